"""Funds, savings and the pantry"""

from decimal import Decimal
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import FundChanged, ItemGained, Line, SceneStarted
from livehouse.household.gifts.saving import Saving
from pytest_livehouse.context import ScenarioContext, expect, listed, words_of
from pytest_livehouse.gherkin.slots import STRANGER
from pytest_livehouse.gherkin.values import Amount
from pytest_livehouse.grammar.meaning import checks, does, sets
from pytest_livehouse.meanings import sending
from pytest_livehouse.meanings.levels import ANY_HOW, HOW, measure, setting
from pytest_livehouse.meanings.lines import said_by
from pytest_livehouse.meanings.receipts import receipt_of
from pytest_livehouse.steps import passing, tips

_NEARLY_PERCENT = 70


def _leading(context: ScenarioContext, item: str = "") -> str:
    funds = context.world.funds
    return item or max(funds, key=lambda id: funds[id].lc, default="")


@checks(
    f"~fund [item join air ask short open own balance rest fresh leading {ANY_HOW.replace('level', '')}];"
    f"~fund {HOW} [item join air ask short open own tip all balance rest fresh buy leading {ANY_HOW}];"
    "~item short money [who own again trend buy]",
    "the TV fund has 2,000 LC",
    "テレビの積み立てが始まる",
)
def fund(context: ScenarioContext, item: str = "", **how: Any) -> None:
    """With no item, the fund that holds the most."""
    funds, leader, named, item = context.world.funds, _leading(context), item, _leading(context, item)
    actual = listed((f"{one.lc:,} LC for {id}" for id, one in funds.items()), "no fund")
    if "again" in how and how.keys().isdisjoint(HOW.split("|")):
        changes = context.events(FundChanged, ever=True)
        is_again = (
            len(funds) > 1 if not named else any(c.item_id == item and c.status != "open" for c in changes)
        )
        expect(is_again, "a fund that follows another", actual)
    is_begun = "begins" in how and "by_then" not in how and not context.setting_up
    if ("fresh" in how or is_begun or {"ever", "not"} <= how.keys()) and how.keys().isdisjoint(
        HOW.split("|")
    ):
        begun = [
            one.item_id for one in context.events(FundChanged) if one.item_id not in context.before.funds
        ]
        if "not" in how and ("fresh" in how or is_begun or begun):
            return expect(
                named in begun if named else begun, f"a new fund for {named or 'something'}", actual
            )
        expect("not" in how or (named in begun if named else begun), "a fund that is new", actual)
    if "leading" in how:
        expect(item == leader, f"the fund for {item} in the lead", actual)
    if "nearly" in how:
        least_lc = context.factory.show.items[item].price * _NEARLY_PERCENT // 100 if item else 1
        expect(item in funds and funds[item].lc >= least_lc, f"{least_lc:,} LC or more for {item}", actual)
    if {"again", "trend"} <= how.keys() and "not" not in how:
        moves = sum(one.item_id == item for one in context.events(FundChanged, ever=True))
        expect(moves > 1 or context.factory.plan.snapshot, "that it had also happened before", "it had not")
    if not how.keys() & set(HOW.split("|")):
        return expect(item in funds, f"a fund for {item or 'something'}", actual)
    if how.get("trend") and "money" in how and not how.keys() & {"target", "delta"} and "not" not in how:
        how["delta"] = how.pop("money")
    price = context.factory.show.items[item].price if item and "short" in how else 0
    if price and item not in funds:
        expect(item not in context.world.inventory, f"a fund for {item}", f"they own {item}")
    what = f"what the fund for {item} lacks" if price else f"the fund for {item or 'anything'}"
    measure(context, what, lambda levels: abs(price - levels.funds.get(item, 0)), how, float("inf"))


@checks(
    "fund tip|viewer [tip viewer item join trend leading all ask else amount open fresh send balance]",
    "the tip goes into the leading fund",
    "投げ銭はテレビの積立に入る",
)
def joins_fund(
    context: ScenarioContext,
    item: str = "",
    viewer: str = "",
    trend: str = "",
    leading: bool = False,
    amount: Amount | None = None,
    fresh: bool = False,
    open_: bool = False,
    join: bool = False,
    begins: bool = False,
) -> None:
    receipt, before = receipt_of(context, viewer), context.before.funds
    item = item or (max(before, key=before.__getitem__, default="") if leading else "")
    holds = receipt.fund_item_id and item in ("", receipt.fund_item_id) and trend != "down"
    if holds and (fresh or begins or (open_ and not (trend or join))):
        first = next(one for one in context.house.store.tips() if one.fund_id == receipt.fund_id)
        expect(first.key == receipt.key, "a new fund", f"it joined one that {first.name} began")
    paid = Amount(Decimal(receipt.amount_micros or 0) / 10**6, receipt.currency)
    expect(
        holds and amount in (None, paid),
        f"the fund for {item or 'something'}",
        f"{receipt.lc:,} LC to {receipt.fund_item_id or 'no fund'}",
    )


@checks(
    "fund closed|buy [item closed buy become thing]",
    "the TV fund is closed",
    "テレビの積立が満額になる",
)
def fund_is_closed(context: ScenarioContext, item: str = "", buy: bool = False) -> None:
    ended = [one for one in context.events(FundChanged, ever=True) if item in ("", one.item_id)]
    ended = [one for one in ended if one.status == "full" or (one.status == "released" and not buy)]
    expect(ended, "a fund that has closed", f"open: {listed(context.world.funds)}")


@sets(
    "fund item [money bound target own balance trend open short leading viewer someone crowd tip send "
    "price rest];"
    "fund money|open|leading|short [money own balance trend open short leading rest]",
    "the TV fund holds 3,000 LC",
    "テレビの積立が3000LCある",
)
def set_fund(context: ScenarioContext, item: str = "", viewers: Any = (), **how: Any) -> None:
    """Viewers tip what it lacks. With no amount, it is half full; with no item, it is the dearest thing's."""
    items = context.factory.show.items
    item = _leading(context, item) or max(
        (id for id in items if items[id].kind == "permanent"), key=lambda id: items[id].price
    )
    fund, how = context.world.funds.get(item), {name: value for name, value in how.items() if name != "trend"}
    price, held = items[item].price, fund.lc if fund else 0
    payers = viewers or [STRANGER] * (how["crowd"].exact if "crowd" in how else 1)
    if not how.keys() & {"money", "bound", "target"}:
        lacking = price // 10 if how.keys() & {"short", "rest"} else price - price // 2
        each_lc = (price - lacking - held) // len(payers)
    elif how.keys() & {"short", "rest"}:
        each_lc = (price - setting(how) - held) // len(payers)
    else:
        each_lc = setting(how) if viewers else (setting(how) - held) // len(payers)
    if held + each_lc * len(payers) >= price or each_lc < 0:
        raise BadInput(f"the {items[item].name.en} costs {price:,} LC, so its fund cannot hold that")
    for viewer in payers if each_lc else ():
        sending.tip(context, viewer, Amount(Decimal(each_lc), "JPY"), item=item)


@does(
    "lacking tip|send|fund [viewer someone item fund tip send lacking closed balance ask become platform]",
    "Mika tips enough to fill the fund",
    "みかが残りの金額を投げ銭する",
)
def fills_fund(
    context: ScenarioContext, viewer: str = STRANGER, item: str = "", platform: str | None = None
) -> None:
    if (item := _leading(context, item)) not in context.world.funds:
        raise BadInput(f"there is no fund{item and f' for the {item}'} to fill")
    lacking = context.factory.show.items[item].price - context.world.funds[item].lc
    sending.tip(context, viewer, Amount(Decimal(lacking), "JPY"), platform, item=item)


def _a_cycle_passes(context: ScenarioContext) -> None:
    if not context.time_has_passed and not context.setting_up:
        context.house.run_cycles()


@checks(
    "saving [who ask thing item open rest balance fund own buy fresh trend]; "
    "saving money who|rest|ask [who ask thing open rest balance fresh]",
    "they start saving toward something that they want",
    "欲しいもののために貯金を始める",
)
def are_saving(context: ScenarioContext, item: str = "", **how: Any) -> None:
    """If no cycle has passed, one does. A fund counts too."""
    funds = context.world.funds
    if (item in funds if item else funds) and how.keys().isdisjoint({"ask", "buy", "money", "rest"}):
        return expect(True, "something saved for", f"a fund for {listed(funds)}")
    _a_cycle_passes(context)
    world, want = context.world, context.house.state_of(Saving).want
    bought = [one.item_id for one in context.events(ItemGained) if one.via == "saving"]
    wants = bought if "buy" in how else [*bought, *([want.item_id] if want else [])]
    spare = world.spare_lc - Saving.data(context.factory.show).keep_lc
    why = "" if world.tipped_lc else "; they save only once someone has tipped"
    expect(item in wants if item else wants, "something saved for", f"{listed(wants, 'nothing')}{why}")
    if (money := how.get("money")) and money.low == money.high:
        expect(money.allows(spare), money, f"{spare:,} LC saved")


@does(
    "saving [who ask thing open own fund]; saving buy|closed [who ask thing own fund buy closed balance]",
    "they buy what they have been saving for",
    "欲しいもののために貯金している",
)
def save_up(context: ScenarioContext, people: Any = (), buy: bool = False, closed: bool = False) -> None:
    """Time passes until they do. Viewers tip the money for it, if it is not there."""
    house = context.house
    if not context.world.tipped_lc:
        sending.tip(context, amount=Amount(Decimal(99), "JPY"))
    least_lc = Saving.data(house.show).keep_lc + 1
    house.grant(lc=lacking) if (lacking := least_lc - context.world.spare_lc) > 0 else None
    passing.run_until(context, lambda: bool(house.state_of(Saving).want), "something to save for")
    if (want := house.state_of(Saving).want) and (buy or closed):
        house.grant(lc=want.price + house.show.rules.shop_daily_lc)
        passing.until_scene(context, "saving")


@checks(
    "thank backer [who name all say]",
    "they thank those who paid for it",
    "お金を出してくれた人にお礼を言う",
)
def thanks_backers(context: ScenarioContext, people: Any = ()) -> None:
    """By name: all who paid into a full fund, or someone whose change was saved."""
    context.await_thanks()
    store, lines = context.house.store, context.events(Line)
    if len(people) == 1:
        lines = said_by(lines, people[0])
    filled = [one.fund_id for one in store.tips() if one.fund_id and one.item_id]
    if saved := [line for line in lines if line.kind in ("saving", "outing") and not filled]:
        named = [one.name for one in store.tips() if tips.is_named(context, one.name, saved)]
        return expect(named, "a backer's name", listed(map(words_of, saved)))
    names = [name for id in filled for _, name in store.contributors(id)] or [context.tip.username]
    lines = [line for line in tips.thanks_lines(context) if line in lines]
    unnamed = [name for name in names if not tips.is_named(context, name, lines)]
    expect(
        not unnamed, f"thanks that name {listed(unnamed or names)}", listed(map(words_of, lines), "no thanks")
    )


@checks(
    "neighbour rest|item|food|share [who rest item food share send tip gesture thing trend]",
    "the spare noodles go to the neighbours",
    "余った分はご近所におすそ分けされる",
)
def food_is_shared(context: ScenarioContext, item: str = "", **_: Any) -> None:
    """If no cycle has passed, one does."""
    _a_cycle_passes(context)
    shared = [one.id for one in context.events(SceneStarted) if one.kind == "sharing"]
    expect(item in shared if item else shared, f"{item or 'food'} shared", listed(shared, "nothing was"))
