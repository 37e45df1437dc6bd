"""The workings: ids, held tips, wishes, streaks, spending and the LLM's choices"""

from collections import Counter
from math import inf
from typing import Any

from msgspec.structs import replace

from livehouse.core.clock import SECOND_MS, WallMs, day_number
from livehouse.core.errors import BadInput
from livehouse.core.events import Corrected, CycleStarted
from livehouse.core.inputs import Tip
from livehouse.household.shop.goods import ShopState
from livehouse.household.shop.mechanic import Shop
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed
from pytest_livehouse.gherkin.slots import STRANGER
from pytest_livehouse.gherkin.values import Amount, Bound, Span
from pytest_livehouse.grammar.meaning import checks, does, sets
from pytest_livehouse.meanings.sending import GIFTS
from pytest_livehouse.meanings.waiting import await_cycle
from pytest_livehouse.steps import passing, tips


@does(
    "id text amount [tip send viewer someone platform done]; id text again|same [tip send again same times]",
    'a ¥80 tip with id "sc-1" has been processed',
    "ID「tip-42」の90円の投げ銭が届く",
)
def tip_with_id(
    context: ScenarioContext,
    text: str,
    amount: Amount | None = None,
    viewer: str = STRANGER,
    platform: str | None = None,
    times: Bound | None = None,
) -> None:
    earlier = [one for one in context.sent if isinstance(one, Tip) and one.id == text]
    if not (earlier or amount):
        raise BadInput(f"no tip has had the id {text!r}")
    for _ in range(times.exact if times else 1):
        context.send(tips.tip_from(context, viewer, amount, platform, id=text) if amount else earlier[-1])


@does("streak silence|quiet span", "the streak goes quiet for 5 seconds", "連打が5秒途切れる")
def streak_pauses(context: ScenarioContext, span: Span) -> None:
    passing.time_passes(context, span)


@does("~viewer again send", "Mika's is delivered again", "みかの分がまた届く")
def id_again(context: ScenarioContext, viewer: str) -> None:
    """The tip with that id, or that viewer's latest."""
    earlier = [one for one in context.sent if one.id == viewer]
    context.send(earlier[-1] if earlier else context.latest_from(viewer))


@sets("not held [tip]", "no tip is on hold", "保留なし")
def none_is_held(context: ScenarioContext) -> None:
    held_tips(context, Bound(0, 0, "none"))


@checks(
    "corrected [who act llm degraded buy impossible decision]",
    "John's choice is corrected",
    "ジョンの行動が修正される",
)
def is_corrected(context: ScenarioContext, who: str = "") -> None:
    wanted = [one.wanted for one in context.events(Corrected) if who in ("", one.character)]
    expect(wanted, "a correction", listed(wanted))


@does(
    "currency text [viewer someone tip send bound unreadable]",
    'Mika tips 10 in the currency "XYZ"',
    "みかが通貨「XYZ」で投げ銭する",
)
def tip_in_currency(
    context: ScenarioContext, text: str, viewer: str = STRANGER, bound: Bound | None = None
) -> None:
    sender = context.sender(viewer, None)
    context.send(context.house.platform.tip(amount=bound.exact if bound else 10, currency=text, **sender))


@does(
    "streak open|stay amount|gift|bound [viewer someone own tip gift amount bound each platform send]",
    "Mika has an open streak of 20 gifts at 5 coins each",
    "みかがバラの連打を開始する",
)
def streak_is_open(
    context: ScenarioContext,
    viewer: str = STRANGER,
    amount: Amount | None = None,
    gift: str = "Gift",
    bound: Bound | None = None,
    platform: str | None = None,
) -> None:
    details = {"gift_name": gift, "count": bound.exact if bound else 1, "final": False}
    context.send(tips.tip_from(context, viewer, amount or GIFTS["Rose"], platform, **details))


@does(
    "streak bound|target|times trend|become [viewer tip gift trend become]",
    "the streak rises to 10",
    "連打が10回に増える",
)
def streak_rises(context: ScenarioContext, **how: Any) -> None:
    tips.streak_reaches(context, (how.get("target") or how.get("bound") or how["times"]).exact)


@does(
    "streak over|closed [viewer tip gift]; viewer over tip|gift [send]", "the combo is over", "コンボが終わる"
)
def streak_ends(context: ScenarioContext, viewer: str = "", gift: str = "") -> None:
    tip = context.latest_from(viewer) if viewer else context.tip
    if not isinstance(tip, Tip):
        raise BadInput(f"the latest thing that {tip.username} sent is not a gift")
    context.send(replace(tip, final=True))


@does(
    "llm action [who buy ever act say ask decision attempt cue stay advance following];"
    " who act action [advance following]",
    'the model is set to choose "work" for Sara',
    "モデルがサラに「仕事」を選ばせる",
)
def llm_chooses(context: ScenarioContext, action: str, people: Any = (), ever: bool = False) -> None:
    """At the next decision of whoever is named, or of each human. With `always`, at every one."""
    for who in people or context.factory.show.humans:
        is_spent = not context.world.characters[who].energy  # and will sleep unasked
        context.script.decide(who, action, **({"times": None} if ever or is_spent else {}))
    context.marks["directed"] = True


@does(
    "llm impossible [who act buy decision thing]",
    "the model picks an impossible action for John",
    "モデルがジョンに不可能な行動を選ぶ",
)
def llm_chooses_badly(context: ScenarioContext, people: Any = ()) -> None:
    llm_chooses(context, "fly", people or context.factory.show.humans[:1])


@does("~llm who text [act buy]", 'the model chooses "fly" for John', "モデルがジョンの行動に「飛ぶ」を選ぶ")
def llm_chooses_anything(
    context: ScenarioContext, who: str, text: str, buy: bool = False, act: bool = False
) -> None:
    """An action that the show may not have."""
    if not (buy or act):
        raise BadInput("say whether the LLM chooses this as an action, or has them say it")
    llm_chooses(context, text, [who])


@does(
    "system_clock span [leap backward pass]", "the system clock jumps back 2 hours", "システム時計が2時間戻る"
)
def clock_jumps(context: ScenarioContext, span: Span, backward: bool = False) -> None:
    driver, jump_ms = context.house.driver, round(span.wall_seconds(1) * SECOND_MS)
    driver.flush()
    driver.now = WallMs(driver.now + (-jump_ms if backward else jump_ms))
    context.house.submit()


@does(
    "house|it stopped span [again open restart resume]; stopped span restart|resume",
    "the house is stopped for 3 hours and started again",
    "配信を3時間停止して再起動する",
)
def downtime(context: ScenarioContext, span: Span) -> None:
    passing.restart(context, span)


@sets(
    "comment|tip level|bound [comment tip held waiting]", "the chat is empty", "未処理のコメントが0件である"
)
def nothing_waits(
    context: ScenarioContext, level: str = "", bound: Bound | None = None, tip: bool = False
) -> None:
    if tip or (bound.exact if bound else level != "bottom"):
        raise BadInput("say that they are sent, as in `3 comments arrive`")
    expect(not context.sent, "no messages", len(context.sent))


@checks("cycle times|bound [pass]; span pass", "exactly 1 cycle has run", "サイクルが1回実行される")
def cycles_ran(
    context: ScenarioContext, span: Span | None = None, times: Bound | None = None, bound: Bound | None = None
) -> None:
    if span and not span.cycles:
        raise BadInput("this step belongs under Given or When, and here it is under Then")
    count = times or bound or Bound(span.cycles, span.cycles, str(span))  # type: ignore[union-attr]
    expect_within(count, len(context.events(CycleStarted)))


@checks(
    "llm called|call who [times bound decision act each]",
    "no LLM call is made for Sara",
    "サラのLLMは呼ばれない",
)
def llm_is_asked_for(
    context: ScenarioContext, who: str, times: Bound | None = None, bound: Bound | None = None
) -> None:
    times = times or bound
    keys = [one.key for one in context.requests() if one.key.split("/")[1] == who]
    expect(times.allows(len(keys)) if times else keys, times or "a call", listed(keys))


@checks("held tip bound|times", "there are 0 held tips", "保留中の投げ銭が0件である")
def held_tips(context: ScenarioContext, bound: Bound | None = None, times: Bound | None = None) -> None:
    expect_within(next(filter(None, (bound, times))), sum(one.held for one in context.house.store.tips()))


@checks(
    "ask [item tip comment sized worth mark thing say]",
    "the kotatsu is treated as a wish",
    "「パン」が希望として扱われない",
)
def is_wished(context: ScenarioContext, item: str = "") -> None:
    wish = context.receipt.wish_item_id
    expect(wish and item in ("", wish), f"a wish for {item or 'something'}", wish or "no wish")


@checks(
    "spending|action money [who action spending house daily span buy]",
    "shopping spends at most 600 LC a day",
    "買い物の支出合計が600LC以下である",
)
def shopping_spends(
    context: ScenarioContext,
    money: Bound,
    action: str = "",
    daily: bool = False,
    span: Any = None,
) -> None:
    """Since the latest When, or on the dearest day. With `shopping`, what tips bought is left out."""
    if action not in ("", "shop"):
        raise BadInput("only shopping spends money")
    kinds, days = ("shop",) if action else ("shop", "purchase", "expense"), Counter[int]()
    for one in context.house.store.ledger():
        if one.kind in kinds and one.house_ms >= context.since_house_ms:
            days[day_number(one.house_ms) if daily or span else 0] -= one.lc
    if daily and action:
        days[day_number(context.house.house_ms)] = _shop(context).shopped_today_lc
    expect_within(money, max(days.values(), default=0))


def _shop(context: ScenarioContext) -> ShopState:
    state: ShopState = context.house.state_of(Shop)
    return state


@sets(
    "spending money [who action daily done use]; action money daily [who];"
    " action cap spent [who daily money spending]",
    "they have spent 600 LC on shopping today",
    "今日はすでに買い物で600LC使っている",
)
def have_spent(
    context: ScenarioContext, money: Bound | None = None, people: Any = (), action: str = ""
) -> None:
    """Forces the day's count, and leaves the balance as it is."""
    _shop(context).shopped_today_lc = money.exact if money else context.factory.show.rules.shop_daily_lc


@checks(
    "decision [who times bound each llm call awake]",
    "John makes exactly one decision",
    "ジョンは1回だけ判断する",
)
def decides(context: ScenarioContext, who: str = "", **how: Any) -> None:
    """In a call to the model. With nobody named, it is so of each who is awake."""
    await_cycle(context)
    asked = Counter(one.character for one in context.requests() if one.kind.endswith("decision"))
    count = how.get("times") or how.get("bound") or Bound(1, inf, "a decision")
    awake = [id for id, one in context.world.characters.items() if not one.asleep]
    for one in awake if not who or ("awake" in how and who not in awake) else [who]:
        expect_within(count, asked[one], context.name_of(one))
    expect(who or awake, "someone awake", "all are asleep")


@checks("reserved money|bound [balance]", "0 LC is reserved", "予約済みの金額が0LCである")
def is_reserved(context: ScenarioContext, money: Bound | None = None, bound: Bound | None = None) -> None:
    expect_within(next(filter(None, (money, bound))), context.world.reserved_lc)
