"""What a tip buys."""

import re
from collections.abc import Collection
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from livehouse.core.clock import day_number, is_in_season
from livehouse.core.events import Duplicate
from livehouse.core.numbers import MAX_TIP_LC
from livehouse.core.show import Entry, Item, Show
from livehouse.core.world import World
from livehouse.rules.callwords import Callwords
from livehouse.rules.mentions import without_word
from livehouse.rules.text import fold
from livehouse.rules.wishes import Wish

_NEAR_PERCENT = 50  # of a tip, what an item must cost for a passing mention to choose it
_SENTENCE_END = re.compile(r"[.!。\n]|(?<=[?])")


class Choice(Struct, frozen=True):
    item_id: str | None = None
    duplicate: Duplicate | None = None
    fund_item_id: str | None = None
    instead_of: str | None = None  # what they already have, or have too much of


class Purpose(Entry, frozen=True):
    """What a tip can be for without naming an item, as one is `for Eve`."""

    items: tuple[str, ...]  # with none, it is for saving
    words: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()  # words that deny it
    needs_fund: bool = False  # whether it counts only while one is open
    orders: tuple[str, ...] = ()  # words that count only as a whole sentence, and not as a question
    padding: tuple[str, ...] = ()  # what may stand around an order
    saves: bool = False  # whether a tip that can pay for none of the items goes toward one

    def is_meant(self, folded_message: str, world: World) -> bool:
        if self.needs_fund and not world.funds:
            return False
        is_said = _has_any(folded_message, self.words) or self._is_ordered(folded_message)
        return is_said and not _has_any(folded_message, self.unless)

    def _is_ordered(self, message: str) -> bool:
        if not self.orders:
            return False
        return any(map(_callwords(self.orders, self.padding).meaning_of, _SENTENCE_END.split(message)))


@cache
def _callwords(orders: tuple[str, ...], padding: tuple[str, ...]) -> Callwords:
    return Callwords({"order": orders}, padding)


def _has_any(folded_message: str, words: tuple[str, ...]) -> bool:
    return any(word in folded_message and without_word(folded_message, word)[1] for word in _folded(words))


@cache
def _folded(words: tuple[str, ...]) -> list[str]:
    return list(map(fold, words))


def choose(
    show: Show,
    world: World,
    lc: int,
    wish: Wish | None,
    refused: Collection[str] = (),
    purpose: Purpose | None = None,
) -> Choice:
    """The first rule that matches decides. The house never picks what the message has `refused`."""
    wished = show.items.get(wish.item_id) if wish else None
    is_for_saving = purpose is not None and not purpose.items
    # To name what has a fund is to mean it, unless the tip says that it is for something else.
    is_meant = wish and (wish.asked or (wish.item_id in world.funds and (is_for_saving or not purpose)))
    if is_for_saving and not is_meant:
        return Choice(fund_item_id=_leading_fund(world, refused))
    if wish is None or wished is None or not (is_meant or _is_near(wished, lc)):
        unfitting = show.items.keys() - set(purpose.items) if purpose else ()
        if purpose and (apt := _dearest(show, world, lc, {*refused, *unfitting})):
            return _buy(world, apt)
        if purpose and purpose.saves and (goal := _nearest_goal(show, world, {*refused, *unfitting})):
            return Choice(fund_item_id=goal)
        for item_id in world.inventory:
            item = None if item_id in refused else show.items.get(item_id)
            if item and item.kind == "story" and item.price == lc and not _has_outing_at(show, world, lc):
                return Choice(duplicate="story_already_unlocked", instead_of=item_id)
    elif wished.kind == "story" and wish.item_id in world.inventory:
        return Choice(duplicate="story_already_unlocked", instead_of=wish.item_id)
    elif wished.kind == "permanent" and wish.item_id in world.inventory:
        if other := _dearest(show, world, min(lc, wished.price), refused):
            return Choice(other, "alternative_selected", instead_of=wish.item_id)
    elif world.inventory.get(wish.item_id, 0) >= 2 * show.rules.shelf_count:
        return replace(_unwished(show, world, lc, refused), instead_of=wish.item_id)
    elif is_available(world, wish.item_id, wished):
        return _buy(world, wish.item_id) if wished.price <= lc else Choice(fund_item_id=wish.item_id)
    return _unwished(show, world, lc, refused)


def _unwished(show: Show, world: World, lc: int, refused: Collection[str]) -> Choice:
    """With the shelves full, it goes to the leading fund, or begins one for the cheapest outing."""
    leading = _leading_fund(world, refused)
    if lc < show.rules.buying_lc:
        return Choice(fund_item_id=leading)
    if item_id := _dearest(show, world, lc, refused):
        return _buy(world, item_id)
    outings = [id for id in _on_sale(show, world) if show.items[id].kind == "outing" and id not in refused]
    return Choice(fund_item_id=leading or _cheapest(show, outings))


def is_available(world: World, item_id: str, item: Item) -> bool:
    if item.is_kept and item_id in world.inventory:
        return False
    return is_in_season(day_number(world.cycle_house_ms), item.season)


def funds_by_lead(world: World) -> list[str]:
    """The items that have a fund, the one with the most money first."""
    return sorted(world.funds, key=lambda item_id: -world.funds[item_id].lc)


def _leading_fund(world: World, refused: Collection[str]) -> str | None:
    return next((id for id in funds_by_lead(world) if id not in refused), None)


def _nearest_goal(show: Show, world: World, refused: Collection[str]) -> str | None:
    """What has the leading fund, or else the cheapest."""
    goals = [id for id in _on_sale(show, world) if id not in refused]
    return _leading_fund(world, world.funds.keys() - goals) or _cheapest(show, goals)


def _cheapest(show: Show, item_ids: list[str]) -> str | None:
    return min(item_ids, key=lambda id: show.items[id].price, default=None)


def _is_near(item: Item, lc: int) -> bool:
    return lc * _NEAR_PERCENT <= item.price * 100 <= lc * 100


def _buy(world: World, item_id: str | None) -> Choice:
    return Choice(item_id, "stacked" if item_id in world.inventory else None)


def _on_sale(show: Show, world: World, budget_lc: int = MAX_TIP_LC) -> list[str]:
    """To a tip that names nothing."""
    return [
        item_id
        for item_id, item in show.items.items()
        if item.price <= budget_lc
        and not item.on_request
        and world.inventory.get(item_id, 0) < show.rules.shelf_count
        and is_available(world, item_id, item)
    ]


def _has_outing_at(show: Show, world: World, lc: int) -> bool:
    return any(show.items[id].kind == "outing" and show.items[id].price == lc for id in _on_sale(show, world))


def _dearest(show: Show, world: World, budget_lc: int, refused: Collection[str]) -> str | None:
    within = [id for id in _on_sale(show, world, budget_lc) if id not in refused]
    # `max` keeps the first of equals, which is catalogue order.
    return max(within, key=lambda id: (show.items[id].price, id not in world.inventory), default=None)
