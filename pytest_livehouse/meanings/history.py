"""What held along the way, for `stays`, `never` and `again`"""

from collections.abc import Callable, Iterable
from itertools import dropwhile, groupby, pairwise
from operator import not_

from livehouse.core.clock import CYCLE_MS
from livehouse.core.events import Event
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
