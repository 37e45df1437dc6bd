"""What held along the way, for `stays`, `never` and `again`"""

from collections.abc import Callable, Iterable
from itertools import dropwhile, groupby, pairwise
from operator import not_

from livehouse.core.clock import CYCLE_MS, day_number
from livehouse.core.events import Acted, Event
from livehouse.core.records import LedgerEntry
from pytest_livehouse.context import Levels, ScenarioContext, expect


def whole_scenario(context: ScenarioContext) -> list[Levels]:
    return [*context.history, Levels.of(context.world)]


def expect_unbroken(held: Iterable[bool], what: str) -> None:
    """From when it first held, since the When may have brought it about."""
    since = [*dropwhile(not_, held)]
    expect(since and all(since), f"{what} with no break", "it was not so for a time")


def expect_a_return(context: ScenarioContext, held: Iterable[bool], what: str) -> None:
    """A snapshot's past is not known."""
    spells = len([*groupby(held)])
    expect(spells > 1 or context.factory.plan.snapshot, f"{what} again", "it has been so all along")


def changes_in_view(context: ScenarioContext, read: Callable[[Levels], int]) -> list[int]:
    """Each change of a level since the latest When, in a cycle of which some event is being looked at."""
    in_view, first = {one.house_ms // CYCLE_MS for one in context.events(Event)}, context.first_levels
    steps = zip(pairwise(map(read, context.history[first:])), context.cycles_ms[first + 1 :], strict=True)
    return [new - old for (old, new), at_ms in steps if new != old and at_ms // CYCLE_MS in in_view]


def wakings(context: ScenarioContext, who: str) -> list[Acted]:
    """The first deed after each sleep, of those that are being looked at."""
    deeds = [one for one in context.factory.events if isinstance(one, Acted) and one.character == who]
    woken = {after for before, after in pairwise(deeds) if before.action == "sleep" != after.action}
    return [one for one in context.events(Acted) if one in woken]


def todays_tips(context: ScenarioContext) -> list[LedgerEntry]:
    today, rows = day_number(context.house.house_ms), context.house.store.ledger()
    return [one for one in rows if one.kind == "tip" and day_number(one.house_ms) == today]
