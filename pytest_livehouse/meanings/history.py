"""What held along the way, for `stays`, `never` and `again`"""

from collections.abc import Iterable
from itertools import dropwhile, groupby
from operator import not_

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
