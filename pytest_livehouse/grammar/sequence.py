"""Where in the events a check looks, when it is said to come before or after another."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from livehouse.core.errors import BadInput
from pytest_livehouse.context import Mismatch, ScenarioContext

Check = Callable[[], None]


@contextmanager
def beside(context: ScenarioContext, own: Check, side: str, other: Check) -> Iterator[None]:
    """Only the events on that side of the one that first makes `other` hold are looked at."""
    first, end = context.first_event, len(context.factory.events)

    def holds_by(check: Check, last: int) -> bool:
        with context.looking_between(first, last):
            try:
                check()
            except (Mismatch, BadInput):
                return False
        return True

    turn = first + bisect_left(range(first, end + 1), True, key=lambda last: holds_by(other, last))
    if side == "before" and (turn == first or holds_by(own, first)):
        raise BadInput(
            "one of these is a state and no event, so it has no moment. Check it in a step between."
        )
    with context.looking_between(*((first, turn - 1) if side == "before" else (turn, None))):
        yield
