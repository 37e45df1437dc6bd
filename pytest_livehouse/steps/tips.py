"""Tips and streaks: "the tip" is the latest one"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import Banner, BannerShown, BannerWords, Line, Thanked
from livehouse.core.inputs import TIKTOK_COINS, ResolveHeld, Tip
from livehouse.core.show import Show
from livehouse.rules.compiled import compile_show
from livehouse.rules.mentions import without_word
from pytest_livehouse.context import (
    Mismatch,
    ScenarioContext,
    expect,
    expect_within,
    listed,
    mentions,
    words_of,
)
from pytest_livehouse.gherkin.slots import STRANGER
from pytest_livehouse.gherkin.values import Amount, Bound
from pytest_livehouse.gherkin.vocabulary import then, when

MAX_CROWD = 10_000


def tip_from(
    context: ScenarioContext, viewer: str, amount: Amount, platform: str | None, **details: Any
) -> Tip:
    for own in context.factory.show.platforms.values():
        if own.currency == amount.currency and (own.lc_per_unit or own.currency == TIKTOK_COINS):
            platform = platform or own.name
    sender = context.sender(viewer, platform)
    return context.house.platform.tip(amount=amount.value, currency=amount.currency, **sender, **details)


@when(
    "{viewer} tips {amount}[ on {platform}][ saying {text}]",
    "{viewer}が[{platform}で][{text}と(言って|添えて)]{amount}[を]投げ銭する",
)
def tips(
    context: ScenarioContext, viewer: str, amount: Amount, platform: str | None = None, text: str = ""
) -> None:
    """Coins come by TikTok, and the rest by YouTube, unless it says otherwise."""
    context.send(tip_from(context, viewer, amount, platform, message=text))


@when(
    "{viewer} sends (a|an|one) {text} worth {amount}[ on {platform}]",
    "{viewer}が[{platform}で]{amount}の{text}を贈る",
)
def sends_gift(
    context: ScenarioContext, viewer: str, text: str, amount: Amount, platform: str | None = None
) -> None:
    context.send(tip_from(context, viewer, amount, platform, gift_name=text))


@when(
    "{number} viewers each tip {amount}[ on {platform}]", "{number}人が[{platform}で]{amount}ずつ投げ銭する"
)
def crowd_tips(context: ScenarioContext, number: int, amount: Amount, platform: str | None = None) -> None:
    if not 1 <= number <= MAX_CROWD:
        raise BadInput(f"the crowd must be from 1 to {MAX_CROWD:,} viewers")
    context.send(*(tip_from(context, STRANGER, amount, platform) for _ in range(number)))


@when(
    "{viewer} starts a streak of {text} worth {amount} each[ on {platform}]",
    "{viewer}が[{platform}で]{amount}の{text}の連打を始める",
)
def starts_streak(
    context: ScenarioContext, viewer: str, text: str, amount: Amount, platform: str | None = None
) -> None:
    context.send(tip_from(context, viewer, amount, platform, gift_name=text, final=False))


@when("the streak (reaches|reports) {number}", "連打が{number}[回]になる")
def streak_reaches(context: ScenarioContext, number: int) -> None:
    """A lower count than before is an update that came late."""
    context.resend(count=number, final=False)


@when("the streak ends[ at {number}]", "連打が[{number}[回]で]終わる")
def streak_ends(context: ScenarioContext, number: int | None = None) -> None:
    context.resend(count=context.receipt.count if number is None else number, final=True)


@when("the same tip arrives again", "同じ投げ銭がもう一度届く")
def tip_repeats(context: ScenarioContext) -> None:
    """With the same id, as after a reconnect."""
    context.resend()


@when("{viewer} tips an amount that cannot be read", "{viewer}が読めない金額を投げ銭する")
def tips_unreadably(context: ScenarioContext, viewer: str) -> None:
    context.send(context.house.platform.tip(amount=None, **context.sender(viewer, None)))


@when("the operator values the tip at {number} LC", "運営が投げ銭を{number}LCと確定する")
def resolves_held(context: ScenarioContext, number: int) -> None:
    context.house.submit(ResolveHeld(context.tip.key, number))


@then("the tip is worth {bound}", "投げ銭は{bound}[になる]")
def worth(context: ScenarioContext, bound: Bound) -> None:
    expect_within(bound, context.receipt.lc)


@then("the tip is held", "投げ銭は保留になる")
def held(context: ScenarioContext) -> None:
    expect(context.receipt.held, "held", f"{context.receipt.state}, at {context.receipt.lc:,} LC")


def _bought(context: ScenarioContext) -> str:
    item_id = context.receipt.item_id
    item = context.factory.show.items.get(item_id or "")
    return f"{item_id} ({item.price:,} LC, tier {item.tier})" if item else "nothing"


@then("the tip buys {item}", "投げ銭で{item}を買う")
def buys(context: ScenarioContext, item: str) -> None:
    expect(context.receipt.item_id == item, item, _bought(context))


@then("the tip buys nothing", "投げ銭では何も買わない")
def buys_nothing(context: ScenarioContext) -> None:
    expect(context.receipt.item_id is None, "nothing", _bought(context))


@then("the tip buys something other than {item}", "投げ銭で{item}以外の品を買う")
def buys_other(context: ScenarioContext, item: str) -> None:
    expect(context.receipt.item_id not in (None, item), f"an item, but not {item}", _bought(context))


@then("the tip buys a tier {number} item", "投げ銭でティア{number}の品を買う")
def buys_tier(context: ScenarioContext, number: int) -> None:
    item = context.factory.show.items.get(context.receipt.item_id or "")
    expect(item and item.tier == number, f"an item of tier {number}", _bought(context))


@then("the tip buys an item costing {bound}", "投げ銭で{bound}の品を買う")
def buys_at_price(context: ScenarioContext, bound: Bound) -> None:
    item = context.factory.show.items.get(context.receipt.item_id or "")
    expect(item and bound.allows(item.price), f"an item costing {bound}", _bought(context))


@then("the tip is marked {duplicate}", "投げ銭は{duplicate}の扱いになる")
def marked(context: ScenarioContext, duplicate: str) -> None:
    expect(context.receipt.duplicate == duplicate, duplicate, context.receipt.duplicate or "no mark")


def _banner(context: ScenarioContext) -> Banner:
    return banner_of(context, context.tip.key)


def banner_of(context: ScenarioContext, tip_key: str) -> Banner:
    for banner in reversed(context.events(Banner, ever=True)):
        if banner.tip_key == tip_key:
            return banner
    raise Mismatch("a banner for the tip", "none yet")


def message_on(context: ScenarioContext, banner: Banner) -> str:
    """As a viewer saw it, which is only after its verdict."""
    shown = [one for event in context.events(BannerShown, ever=True) for one in event.banners]
    told: list[Banner | BannerWords] = [*shown, *context.events(BannerWords, ever=True)]
    return next((one.message for one in told if one.tip_key == banner.tip_key and one.message), "")


@then("the reaction is {size}", "リアクションは{size}")
def reaction(context: ScenarioContext, size: str) -> None:
    expect(_banner(context).size == size, size, _banner(context).size)


@then("the (effect is|effects are) {effects}", "演出は{effects}")
def effects_are(context: ScenarioContext, effects: list[str]) -> None:
    """These and no others."""
    shown = _banner(context).effects
    expect(set(shown) == set(effects), ", ".join(effects), ", ".join(shown))


@then("the notice says {texts}", "お知らせに{texts}と出る")
def notice_says(context: ScenarioContext, texts: list[str]) -> None:
    notice = _banner(context).notice
    words = f"{notice.ja} / {notice.en}" if notice else ""
    expect(mentions(words, texts), " or ".join(texts), words or "no notice")


@then("the banner names {text}", "バナーの名前は{text}")
def banner_names(context: ScenarioContext, text: str) -> None:
    expect(_banner(context).name == text, text, _banner(context).name)


@then("the banner has no message", "バナーにメッセージは出ない")
def banner_is_bare(context: ScenarioContext) -> None:
    message = message_on(context, _banner(context))
    expect(not message, "no message", message)


@then("{bound} (banner is|banners are) shown", "バナーは{bound}[出る]")
def banners(context: ScenarioContext, bound: Bound) -> None:
    """One that several tippers share counts for each tip."""
    expect_within(bound, sum(sum(shown.tips) for shown in context.events(BannerShown) if not shown.unseen))


def thanks_lines(context: ScenarioContext) -> list[Line]:
    return [line for line in context.events(Line) if line.kind in ("thanks", "breakfast") and not line.unseen]


def thanks_given(context: ScenarioContext) -> list[Thanked]:
    return context.events(Thanked)


def is_named(context: ScenarioContext, name: str, lines: list[Line]) -> bool:
    """As a whole name: not the Ken of Kenji, nor the みか of みかん."""
    show = context.factory.show
    called = compile_show(show).called
    others = [*(called(one.username) for one in context.sent), *_item_names(show)]
    name, said = called(name), "\n".join(map(words_of, lines))
    for longer in sorted([one for one in others if name in one and one != name], key=len, reverse=True):
        said = said.replace(longer, " ")
    return name in said and without_word(said, name)[1]


@lru_cache(maxsize=8)
def _item_names(show: Show) -> list[str]:
    return [words for item in show.items.values() for words in (item.name.ja, item.name.en)]


def _expect_named(context: ScenarioContext, names: Iterable[str]) -> None:
    context.await_thanks()
    lines = thanks_lines(context)
    unnamed = [name for name in names if not is_named(context, name, lines)]
    expect(not unnamed, f"thanks that name {listed(unnamed)}", listed(map(words_of, lines), "no thanks"))


@then("the tip is thanked[ by {author}]", "投げ銭に[{author}が]お礼を言う")
def thanked(context: ScenarioContext, author: str = "") -> None:
    sources = {line.source for line in thanks_lines(context) if line.tip_key == context.tip.key}
    expect(sources, "thanks for the tip", "none")
    by = "rules" if sources == {"rules"} else "llm"
    expect(author in ("", by), f"thanks by the {author}", f"thanks by the {by}")


@then("nobody is thanked", "誰にもお礼を言わない")
def not_thanked(context: ScenarioContext) -> None:
    expect(not thanks_lines(context), "no thanks", listed(map(words_of, thanks_lines(context))))


@then("{viewer} is thanked by name", "{viewer}は名前入りでお礼を言われる")
def thanked_by_name(context: ScenarioContext, viewer: str) -> None:
    """They must have tipped: in this scenario, or in its save."""
    show = context.factory.show
    called, sent = compile_show(show).called, {one.username for one in context.sent if isinstance(one, Tip)}
    name = context.latest_from(viewer).username if viewer[0] == "\0" else viewer
    if name not in sent:
        tippers = sent | {one.name for one in context.house.store.tips()}
        expect(
            called(name) in map(called, tippers),
            f"a tip from {name}",
            f"tips from {listed(tippers, 'nobody')}",
        )
    _expect_named(context, [name])


@then("every tipper is thanked by name", "全員が名前入りでお礼を言われる")
def all_thanked(context: ScenarioContext) -> None:
    _expect_named(
        context, {context.tip.username, *(one.username for one in context.sent if isinstance(one, Tip))}
    )
