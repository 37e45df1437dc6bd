"""Items and funds: what comes into the house, and what is saved up for."""

from typing import Literal

from msgspec import Struct

from livehouse.core.clock import day_number
from livehouse.core.errors import unknown
from livehouse.core.events import Corrected, FundChanged, ItemGained
from livehouse.core.records import Receipt
from livehouse.core.world import Fund
from livehouse.engine import Step
from livehouse.household import supporters
from livehouse.household.shop.choice import is_available
from livehouse.household.signals import LatePurchase
from livehouse.rules import needs

Via = Literal["tip", "fund", "shop", "grant", "saving"]


class ShopState(Struct):
    shopped_today_lc: int = 0
    funds_opened: int = 0


class _Shop:
    """Where the shop's state is, for the functions that its mechanic imports."""

    name, State = "shop", ShopState


def give(step: Step, item_id: str, count: int = 1) -> None:
    """Puts an item in the house, free. A performance or an outing happens."""
    if item_id not in step.show.items:
        raise unknown("item", item_id, step.show.items)
    gain(step, item_id, "grant", count=count)
    if step.show.items[item_id].is_occasion:
        step.notify(LatePurchase(item_id, []))


def gain(
    step: Step,
    item_id: str,
    via: Via,
    tip: Receipt | None = None,
    count: int = 1,
    price_lc: int | None = None,
) -> None:
    """Pays for an item, unless it is granted, and puts it in the house. `price_lc` is a restored price."""
    world, item = step.world, step.show.items.get(item_id)  # a restored tip may have bought one now dropped
    fund = world.funds.pop(item_id, None)
    if fund and item:
        step.emit(FundChanged(item_id, fund.lc, item.price, "full" if via == "fund" else "released"))
    price_lc = (item.price if item else 0) if price_lc is None else min(price_lc, world.spare_lc)
    if via != "grant" and price_lc:
        step.book_money("shop" if via == "shop" else "purchase", -price_lc, tip.key if tip else None, item_id)
    if not (item and item.is_occasion):
        world.inventory[item_id] = 1 if item and item.is_kept else world.inventory.get(item_id, 0) + count
    if item and item.kind == "story" and via != "grant" and not step.restoring:
        for resident in world.characters.values():
            needs.affect(resident, item.bonus)
    name = step.compiled.item_name(item_id)
    step.emit(ItemGained(item_id, name, world.inventory.get(item_id, 0), via, tip.name if tip else ""))


def use_up(step: Step, item_id: str) -> bool:
    """Takes one out of the house, and says whether there was one."""
    inventory = step.world.inventory
    if (count := inventory.get(item_id, 0)) > 1:
        inventory[item_id] -= 1
    elif count:
        del inventory[item_id]
    return bool(count)


def pay_into_fund(step: Step, item_id: str, lc: int) -> bool:
    """Reserves money for an item, and says whether its fund is now full."""
    world, price = step.world, step.show.items[item_id].price
    if item_id not in world.funds:
        state = step.state(_Shop)
        state.funds_opened += 1
        world.funds[item_id] = Fund(state.funds_opened)
    fund = world.funds[item_id]
    fund.lc += lc
    if fund.lc < price:
        step.emit(FundChanged(item_id, fund.lc, price, "open"))
    return fund.lc >= price


def add_to_fund(step: Step, item_id: str, lc: int) -> int:
    """Moves up to `lc` of the spare balance into an item's fund, and returns how much. A full one buys."""
    world = step.world
    if (item := step.show.items.get(item_id)) is None:
        raise unknown("item", item_id, step.show.items)
    lacking_lc = item.price - (world.funds[item_id].lc if item_id in world.funds else 0)
    lc = min(int(lc), lacking_lc, world.spare_lc)
    if lc <= 0 or not is_available(world, item_id, item):
        return 0
    if pay_into_fund(step, item_id, lc):
        _buy_from_fund(step, item_id)
    return lc


def review_funds(step: Step) -> None:
    """A season's end or an edit of the show can leave a fund with nothing to buy, or with enough."""
    world = step.world
    for item_id, fund in list(world.funds.items()):
        item = step.show.items.get(item_id)
        if item and world.day not in (0, day_number(world.cycle_house_ms)):
            continue  # the date is in doubt, and its day has not begun
        if item is None or not is_available(world, item_id, item):
            del world.funds[item_id]
            step.emit(FundChanged(item_id, fund.lc, item.price if item else 0, "released"))
        elif fund.lc >= item.price:
            _buy_from_fund(step, item_id)


def _buy_from_fund(step: Step, item_id: str) -> None:
    """The purchase goes on the last tip's receipt, so that a restore knows that it has been made."""
    fund_id = step.world.funds[item_id].id
    givers, last = step.store.contributors(fund_id), step.store.last_paid_into(fund_id)
    gain(step, item_id, "fund", last)
    supporters.remember_givers(step, item_id, givers)
    if last:
        last.item_id = item_id
        step.store.save_tip(last)
    step.notify(LatePurchase(item_id, givers, needs_thanks=last is None or last.thanks == "given"))


def correct_fund(step: Step, tip: Receipt, change_lc: int) -> None:
    """A fund that is still open follows the worth of a tip that was paid into it."""
    item_id, funds = tip.fund_item_id or "", step.world.funds
    if (fund := funds.get(item_id)) and fund.id == tip.fund_id and (item := step.show.items.get(item_id)):
        fund.lc = max(fund.lc + change_lc, 0)
        if not fund.lc:
            del funds[item_id]
        step.emit(FundChanged(item_id, fund.lc, item.price, "open" if fund.lc else "released"))


def shopping_budget_lc(step: Step) -> int:
    return min(step.world.spare_lc, step.rules.shop_daily_lc - step.state(_Shop).shopped_today_lc)


def go_shopping(step: Step, who: str, wanted: str) -> str:
    """Buys one consumable, the wanted one if it is on sale within the budget, and returns its id."""
    world, budget_lc = step.world, shopping_budget_lc(step)
    on_sale = [
        id
        for id, item in step.show.items.items()
        if item.price <= budget_lc and item.kind == "consumable" and is_available(world, id, item)
    ]
    item_id = wanted
    if wanted not in on_sale:
        item_id = step.dice(f"shop/{who}").pick(
            [id for id in on_sale if id not in world.inventory] or on_sale
        )
        if wanted:
            step.emit(Corrected(who, f"shop {wanted}", f"shop {item_id}", "not on sale within the budget"))
    step.state(_Shop).shopped_today_lc += step.show.items[item_id].price
    gain(step, item_id, "shop")
    return item_id
