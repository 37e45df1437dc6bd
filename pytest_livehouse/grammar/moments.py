"""When something happened, found by trying a check on parts of the scenario's events."""

from bisect import bisect_left
from collections.abc import Callable

from livehouse.core.clock import CYCLE_MS
from livehouse.core.errors import BadInput
from pytest_livehouse.context import Mismatch, ScenarioContext

Check = Callable[[], None]

SOON_MS = CYCLE_MS * 3 // 2  # the next cycle, and what it puts on air


def _holds(context: ScenarioContext, check: Check, first: int, last: int | None) -> bool:
    with context.looking_between(first, last):
        try:
            check()
        except (Mismatch, BadInput):
            return False
    return True


def is_a_state(context: ScenarioContext, check: Check) -> bool:
    """It holds with no event at all."""
    return _holds(context, check, 0, 0)


def is_of_the_present(context: ScenarioContext, check: Check) -> bool:
    """It holds with no event, or fails without asking for one."""
    had_looked, context.looked_back = context.looked_back, False
    is_state = is_a_state(context, check) or not context.looked_back
    context.looked_back |= had_looked
    return is_state


def first_holds(context: ScenarioContext, check: Check, first: int) -> int:
    """The place just after the event that first makes it hold."""
    places = range(first, len(context.factory.events) + 1)
    return first + bisect_left(places, True, key=lambda last: _holds(context, check, first, last))


def moment_of(context: ScenarioContext, check: Check) -> int | None:
    """The house time at which it came to hold. A state has none."""
    events = context.factory.events
    turn = 0 if is_a_state(context, check) else first_holds(context, check, context.first_event)
    return events[turn - 1].house_ms if context.first_event < turn <= len(events) else None


def side_of(context: ScenarioContext, own: Check, side: str, other: Check) -> tuple[int, int | None]:
    """The events that are `before` or `after` the other."""
    if side == "before" and (is_a_state(context, own) or is_a_state(context, other)):
        raise BadInput("one of these is a state, which has no moment. Check it in a step between.")
    turn = first_holds(context, other, context.first_event)
    return (context.first_event, turn - 1) if side == "before" else (turn, None)


def require_earlier(context: ScenarioContext, check: Check) -> None:
    """For `again`. A state may come back unseen, and a snapshot's past is not among the events."""
    if context.factory.plan.snapshot or is_a_state(context, check):
        return
    if not _holds(context, check, first_holds(context, check, 0), None):
        raise Mismatch("that it had also happened before", "this was the first time")
