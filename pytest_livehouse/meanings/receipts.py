"""What a tip is worth, and how it is marked"""

from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import Banner, Credited
from livehouse.core.inputs import Tip
from livehouse.core.records import Receipt
from livehouse.engine.streaks import whole_tip
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.meaning import checks
from pytest_livehouse.meanings.history import todays_tips


def receipt_of(context: ScenarioContext, viewer: str) -> Receipt:
    message = context.latest_from(viewer) if viewer else context.tip
    theirs = (one for one in reversed(context.sent) if one.viewer_key == message.viewer_key)
    tip = next((one for one in theirs if isinstance(one, Tip)), message)
    if not (receipt := whole_tip(context.house.store, tip.key)):
        raise BadInput(f"{message.username} has sent no tip")
    return receipt


def _of_gift(receipt: Receipt, gift: str) -> Receipt:
    expect(gift in ("", receipt.gift_name), f"a {gift}", receipt.gift_name or "a tip of money")
    return receipt


@checks(
    "viewer dearest tip item [stay]",
    "Mika's best gift is the kotatsu",
    "みかの一番のプレゼントはこたつである",
)
def gave(context: ScenarioContext, viewer: str, item: str) -> None:
    best = context.house.store.viewer(context.latest_from(viewer).viewer_key).gave
    expect(best == item, item, best or "nothing")


@checks("viewer credits [air name]", "Mika appears in the credits", "みかは支援者一覧に載る")
def is_in_credits(context: ScenarioContext, viewer: str) -> None:
    supporters, key = context.world.supporters, context.latest_from(viewer).viewer_key
    expect(
        any(one.viewer_key == key for one in supporters),
        "a supporter",
        listed(one.name for one in supporters),
    )


@checks(
    "tip|gift money [worth sized viewer become all total];"
    " worth|sized money [total own who sized viewer become house all whole]",
    "the tip counts as 15 LC",
    "投げ銭は15LCに換算される",
)
def is_worth(context: ScenarioContext, money: Bound, viewer: str = "", gift: str = "", **how: Any) -> None:
    """The latest tip. A total is of all the scenario's."""
    lc = _of_gift(receipt_of(context, viewer), gift).lc
    if how.keys() & {"total", "all"} or how.keys() >= {"today", "by_then"}:
        whose = context.latest_from(viewer).viewer_key if viewer else ""
        keys = {one.key for one in context.sent if isinstance(one, Tip) and whose in ("", one.viewer_key)}
        if "today" in how:
            keys &= {one.tip_key for one in todays_tips(context)}
        lc = sum(receipt.lc for key in keys if (receipt := whole_tip(context.house.store, key)))
    expect_within(money, lc)


@checks(
    "~tip|gift worth|trend [viewer balance times again all whole streak stay]; tip times only;"
    "worth times|again|all|whole|thing|viewer [all whole thing viewer]; ~worth [streak balance stay]",
    "the tip is credited only once",
    "投げ銭は1回だけ計上される",
)
def is_credited(
    context: ScenarioContext,
    viewer: str = "",
    times: Bound | None = None,
    trend: str = "",
    again: bool = False,
    gift: str = "",
    whole: bool = False,
    all_: bool = False,
    balance: bool = False,
    credited: bool = False,
) -> None:
    receipt = _of_gift(receipt_of(context, viewer), gift)
    expect(
        not (whole and receipt.corrected_lc < 0), "all of it", f"{receipt.corrected_lc:,} LC was corrected"
    )
    if balance and not credited and receipt.item_id:
        price = context.factory.show.items[receipt.item_id].price
        expect(
            not (all_ or whole) and price < receipt.lc, "it in the balance", f"it bought {receipt.item_id}"
        )
    if trend == "change":
        raise BadInput("the change stays in the house's balance. Say how much that is.")
    if trend == "down":
        return expect(
            not (receipt.lc or receipt.held), "a tip that is lost", f"{receipt.lc:,} LC in the save"
        )
    rows = sum(one.kind == "tip" and one.tip_key == receipt.key for one in context.house.store.ledger())
    if context.is_narrowed:
        rows = sum(one.tip_key == receipt.key for one in context.events(Credited))
    expect_within(
        times or Bound(1 + again, float("inf"), f"{1 + again} or more"), rows, "credits in the ledger"
    )


@checks(
    "rate [tip worth money currency sized house balance trend]",
    "the tip is converted through yen",
    "投げ銭はレート表で換算される",
)
def is_converted(context: ScenarioContext, money: Bound | None = None, trend: str = "") -> None:
    """At the rate in the show's table, to within the rounding."""
    tip, rates = context.tip, context.factory.show.rates.yen_per
    if tip.currency not in rates or tip.amount_micros is None:
        raise BadInput(f"the show's table has no rate for {tip.currency or 'that tip'}")
    expect(trend != "down", "a fall", "a tip only adds")
    yen, lc = rates[tip.currency] * tip.amount_micros * tip.count / 10**6, context.receipt.lc
    expect(abs(yen - lc) <= 1 and (not money or money.allows(lc)), money or f"{yen:,.0f} LC", f"{lc:,} LC")


@checks(
    "same tip ignore; again tip ignore; same ignore",
    "the duplicate tip is ignored",
    "重複した投げ銭は無視される",
)
def repeat_is_ignored(context: ScenarioContext) -> None:
    if sum(isinstance(one, Tip) and one.key == context.tip.key for one in context.sent) < 2:
        raise BadInput("the latest tip has not been sent twice")
    is_credited(context, times=Bound(1, 1, "1"))


@checks(
    "held [tip viewer operator mark stay balance]; operator ask|notice|waiting|owed [tip viewer]",
    "the tip is put on hold",
    "投げ銭は保留される",
)
def is_held(context: ScenarioContext, viewer: str = "") -> None:
    receipt = receipt_of(context, viewer)
    expect(receipt.held, "held", f"{receipt.state}, at {receipt.lc:,} LC")


@checks(
    "duplicate [same buy tip mark item notice say air kind thing viewer receipt own become sized]",
    "the noodles stack",
    "体験済みとして扱われる",
)
def is_marked(
    context: ScenarioContext, duplicate: str, item: str = "", kind: str = "", viewer: str = ""
) -> None:
    receipt = receipt_of(context, viewer)
    is_of = [context.factory.show.items[id].kind for id in (receipt.item_id, receipt.wish_item_id) if id]
    expect(not (kind and is_of) or kind in is_of, kind, listed(is_of))
    expect(receipt.duplicate == duplicate, duplicate, receipt.duplicate or "no mark")
    expect(
        item in ("", receipt.item_id, receipt.wish_item_id),
        f"{duplicate} {item}",
        receipt.duplicate and f"{duplicate} {receipt.item_id}",
    )


@checks(
    "same receipt|mark [tip mark receipt own level earn]",
    "the receipt has a duplicate mark",
    "レシートに重複の印が付く",
)
def has_mark(context: ScenarioContext, level: str = "") -> None:
    mark = context.receipt.duplicate
    expect(bool(mark) != (level == "bottom"), "no mark" if level else "a mark", mark or "no mark")


@checks(
    "rest|all|tip balance [rest all tip own trend stay]; rest stay",
    "the rest stays in the balance",
    "残りは残高に入る",
)
def rest_is_kept(
    context: ScenarioContext, rest: bool = False, trend: str = "", negated: bool = False
) -> None:
    """The balance has risen by the tips, less what they bought."""
    items, banners = context.factory.show.items, context.events(Banner)
    left = sum(one.lc - (items[one.item_id].price if one.item_id and rest else 0) for one in banners)
    risen = context.world.balance - context.before.balance
    expect(
        banners and trend != "down" and left and (risen == left or (negated and rest)),
        f"a rise of {left:,} LC",
        f"{risen:,}",
    )
