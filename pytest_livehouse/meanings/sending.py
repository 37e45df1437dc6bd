"""What viewers and the operator do"""

from decimal import Decimal
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.inputs import MICROS, TIKTOK_COINS, Comment, Mute, Removal
from livehouse.household.votes.mechanic import Votes
from pytest_livehouse.context import ScenarioContext
from pytest_livehouse.gherkin.slots import SAME_VIEWER, STRANGER, read_platform
from pytest_livehouse.gherkin.values import Amount, Bound, amount
from pytest_livehouse.grammar.meaning import does, sets
from pytest_livehouse.meanings import samples
from pytest_livehouse.steps import comments, tips

GIFTS = {"Rose": Amount(Decimal(1), TIKTOK_COINS)}
_TIP = "send viewer someone newcomer platform text item buy ask say comment bare each again times words"
_TIP += (
    " crowd many lang abuse same who fund join before done waiting thank visit perform price thing cheapest"
)
_COMMENT = "send say viewer someone newcomer platform lang times crowd many each again"
_COMMENT += " same who bound before join waiting else only own visit words"


def _count(bound: Bound | None, many: bool = False) -> int:
    count = bound.exact if bound else 10 if many else 1
    if not 1 <= count <= tips.MAX_CROWD:
        raise BadInput(f"the number must be from 1 to {tips.MAX_CROWD:,}")
    return count


def _wish(context: ScenarioContext, item: str, lang: str) -> str:
    name = context.factory.show.items[item].name
    return f"buy {name.en}" if lang == "en" else f"{name.ja}買って"


def _mention(context: ScenarioContext, item: str, lang: str) -> str:
    name = context.factory.show.items[item].name
    return f"I saw a nice {name.en} today" if lang == "en" else f"きょう{name.ja}を見かけたよ"


@does(
    f"amount tip|send|viewer|someone|crowd|gift|ask [only tip gift bound streak size worth "
    f"{_TIP}]; gift [tip bound streak {_TIP}]; "
    f"tip [size bound {_TIP}];"
    "~viewer|someone item buy|send|own [platform who again before done]",
    'Mika sends a ¥500 Super Chat with the message "こたつ買って"',
    "みかさんが「こたつ買って」と1万円のスパチャを送る",
)
def tip(
    context: ScenarioContext,
    viewer: str = STRANGER,
    amount: Amount | None = None,
    platform: str | None = None,
    text: str = "",
    item: str = "",
    gift: str = "",
    size: str = "",
    lang: str = "ja",
    bound: Bound | None = None,
    times: Bound | None = None,
    crowd: Bound | None = None,
    many: bool = False,
    streak: bool = False,
    abuse: Any = None,
    same: bool = False,
    again: bool = False,
    cheapest: bool = False,
    price: bool = False,
    people: Any = (),
) -> None:
    """With no amount, it is the price of the item asked for, a Rose's coin, or ¥500."""
    show = context.factory.show
    if (same or again) and not (amount or item or gift or size):
        last = context.tip
        amount, gift = Amount(Decimal(last.amount_micros or 0) / MICROS, last.currency), last.gift_name
        text = text or last.message
    if bound and not (amount or gift or size or bound.text[-1] in "件つ個本"):
        raise BadInput(f"cannot read '{bound}' as an amount. Write it like ¥{bound} or {bound} coins.")
    if price and times:
        raise BadInput("give the amount itself, as in ¥1000")
    if cheapest and item and not amount:
        amount = Amount(Decimal(show.items[item].price // 2), "JPY")
    sizes = {"small": show.rules.medium_lc // 2, "medium": show.rules.medium_lc, "large": show.rules.large_lc}
    amount = (
        amount
        or GIFTS.get(gift)
        or Amount(Decimal(show.items[item].price if item else sizes.get(size, 500)), "JPY")
    )
    if abuse:
        text = text or samples.words(context, abuse, lang)
    details: dict[str, Any] = {"message": text or (item and _wish(context, item, lang)), "gift_name": gift}
    if gift or (streak and amount.currency == TIKTOK_COINS):
        details["count"], bound, times = _count(bound or times, many), None, times if bound else None
        many = False
    if bound and not times and viewer == STRANGER:  # 30 tips are from 30 viewers
        crowd, bound = crowd or bound, None
    for _ in range(_count(times or bound)):
        senders = range(_count(crowd, many))
        context.send(*(tips.tip_from(context, viewer, amount, platform, **details) for _ in senders))


@does(
    "same tip|id [again send times platform id reconnect]; tip again send [times platform reconnect]",
    "the same tip is delivered twice",
    "同じ投げ銭が再送される",
)
def same_tip_again(context: ScenarioContext, times: Bound | None = None, platform: str = "") -> None:
    """With the same id."""
    for _ in range(_count(times)):
        context.resend()


@does(
    f"text [comment ask question greet cheer abuse {_COMMENT}];"
    f"comment|question|greet|cheer|abuse [{_COMMENT} comment question greet cheer abuse ask thing within];"
    f"viewer reply text [who platform]; item ask|comment [buy {_COMMENT} ask comment];"
    f" option comment|send|say [{_COMMENT} comment];"
    f"~lang|viewer|someone say [{_COMMENT} thing]; ~lang send [{_COMMENT}]",
    'a newcomer writes "Go John!" in the TikTok chat',
    "たなかが英語でコメントする",
)
def comment(
    context: ScenarioContext,
    viewer: str = STRANGER,
    text: str = "",
    platform: str | None = None,
    item: str = "",
    lang: str = "",
    people: Any = (),
    bound: Bound | None = None,
    times: Bound | None = None,
    crowd: Bound | None = None,
    many: bool = False,
    same: bool = False,
    abuse: Any = None,
    question: bool = False,
    cheer: bool = False,
    option: str = "",
    ask: bool = False,
    before: bool = False,
    buy: bool = False,
) -> None:
    """With no words given, they are made up to suit, in the language of the step."""
    lang = lang or context.marks.get(f"lang {viewer}") or context.step_lang
    if bound and not (text or crowd) and viewer != STRANGER and context.house.state_of(Votes).poll:
        option, bound = str(bound.exact), None  # Mika comments 2
    text, count = text or option, _count(crowd or times or bound, many)
    kind = abuse or ("question" if question else "cheer" if cheer else "plain")
    if same and not text and (earlier := [one for one in context.sent if isinstance(one, Comment)]):
        text = earlier[-1].text
    for _ in range(count):
        words = text or (item and (_wish if ask or buy else _mention)(context, item, lang))
        if not words:
            words = samples.words(context, kind, lang)
            if len(people) == 1:
                words = f"{getattr(context.factory.show.characters[people[0]].name, lang)}, {words}"
            if not same and (count > 1 or any(getattr(one, "text", "") == words for one in context.sent)):
                words += f" {len(context.sent) + 1}"  # or it would be taken for a repeat
        comments.comments(context, viewer, words, platform)
    if before:  # and so was answered long ago
        context.await_replies()


@sets("viewer reply [who]", "Mika was answered a minute ago", "みかはさっき返事をもらった")
def was_answered(context: ScenarioContext, viewer: str, people: Any = ()) -> None:
    """They comment, if they have not yet."""
    if not any(isinstance(one, Comment) and viewer in (one.username, SAME_VIEWER) for one in context.sent):
        comment(context, viewer, people=people[:1])
    comments.gets_reply(context, viewer)


@does(
    "table [following comment tip send someone platform say each many crowd]",
    "viewers post the following comments",
    "視聴者が以下のコメントを投稿する",
)
def table_arrives(
    context: ScenarioContext,
    datatable: list[list[str]] | None,
    platform: str | None = None,
    tip: bool = False,
    crowd: Any = None,
) -> None:
    """Columns: viewer, message, platform and, for tips, amount."""
    for row in comments.rows_of(datatable, "amount" if tip else "message"):
        where = read_platform(row["platform"], context.factory.show) if row.get("platform") else platform
        viewer, text = row.get("viewer") or STRANGER, row.get("message", "")
        if tip or row.get("amount"):
            tips.tips(context, viewer, amount(row.get("amount", "")), where, text)
        else:
            comments.comments(context, viewer, text, where)


@does(
    "tip unreadable|held [viewer someone send unreadable held platform currency]",
    "Mika sends an unreadable tip",
    "みかが不明な通貨で投げ銭する",
)
def unreadable_tip(context: ScenarioContext, viewer: str = STRANGER, platform: str = "") -> None:
    context.platforms |= {viewer: platform} if platform else {}
    tips.tips_unreadably(context, viewer)


@does(
    "~operator money [tip say worth held send]",
    "the operator says that the tip was worth 500 LC",
    "運営が投げ銭を500LCと入力する",
)
def value_held_tip(context: ScenarioContext, money: Bound) -> None:
    tips.resolves_held(context, money.exact)


@does(
    "member [viewer someone join become newcomer]", "Mika joins as a member", "みかがメンバーシップに加入する"
)
def membership(context: ScenarioContext, viewer: str = STRANGER) -> None:
    comments.joins(context, viewer)


@does("viewer mute|ban|unmute|time_out [operator someone]", "Troll is banned", "荒らしをミュートする")
def moderate(
    context: ScenarioContext, viewer: str, ban: bool = False, unmute: bool = False, time_out: bool = False
) -> None:
    sender = context.sender(viewer, None)
    kind: Any = "unmute" if unmute else "ban" if ban else "time_out" if time_out else "mute"
    context.house.submit(Mute(sender["platform"], sender["username"], kind))


@does(
    "comment remove [operator viewer]", "a moderator deletes the comment", "モデレーターがコメントを削除する"
)
def remove_comment(context: ScenarioContext, viewer: str = "") -> None:
    message = context.latest_from(viewer or SAME_VIEWER)
    context.house.submit(Removal(message.platform, message.id))


@does("audience fresh|present [watch fresh present]", "an ordinary audience is watching", "普通の観客がいる")
def audience(context: ScenarioContext) -> None:
    """They comment and tip."""
    comments.audience_watches(context, "normal")
