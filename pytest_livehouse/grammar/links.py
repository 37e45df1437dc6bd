"""How one clause stands to another in time: `while`, `when`, `because`, `right after`."""

from functools import partial

from livehouse.core.clock import CYCLE_MS, clock_time, day_number
from livehouse.core.errors import BadInput
from pytest_livehouse.context import Mismatch, ScenarioContext, expect
from pytest_livehouse.grammar.clauses import Clause
from pytest_livehouse.grammar.moments import SOON_MS, is_of_the_present, moment_of
from pytest_livehouse.grammar.qualifying import check


def _moment(context: ScenarioContext, clause: Clause) -> int | None:
    return None if "not" in clause.senses else moment_of(context, partial(check, context, _bare(clause)))


def _bare(clause: Clause) -> Clause:
    return clause.without("not", "soon", "at_once").along_with("timed", True)._replace(order=None, link=None)


def refuse_what_has_passed(context: ScenarioContext, clause: Clause) -> None:
    """A state is known only as it is now, so it tells nothing of an earlier cycle."""
    if clause.link:
        kind, event, state = clause.link[0], clause.link[1], clause
    elif clause.order and clause.order[0] == "after":
        kind, event, state = "order", clause, clause.order[1]
    else:
        return
    at_ms = _moment(context, event)
    if at_ms is None or not (
        "now" in state.senses or is_of_the_present(context, partial(check, context, _bare(state)))
    ):
        return
    if at_ms < context.world.cycle_house_ms:
        raise BadInput(
            f"that was at {clock_time(at_ms)}, and a state can be checked only as it is now. Check it sooner."
        )
    if kind == "cause" and context.time_has_passed and state.senses.keys() & {"stat", "state"}:
        raise BadInput("that may have changed its own cause. Check the cause before time passes.")


def check_link(context: ScenarioContext, clause: Clause) -> None:
    """Of a clause that holds."""
    kind, other = clause.link or clause.order or ("", clause)
    is_timed = clause.link or "closely" in clause.senses or (kind and "soon" in clause.senses)
    if not is_timed or (at_ms := _moment(context, clause)) is None:
        return
    if not kind:
        ago_ms = 0 if "time" in clause.senses else context.house.house_ms - at_ms
        return expect(ago_ms <= SOON_MS, "that just now", f"it was at {clock_time(at_ms)}")
    if (other_ms := _moment(context, other)) is None:
        return
    actual = f"at {clock_time(other_ms)} and {clock_time(at_ms)}"
    if kind == "cause" and "trend" in other.senses:  # a level moves all day, for many reasons
        kind = "when"
    if kind == "cause":
        expect(at_ms // CYCLE_MS <= other_ms // CYCLE_MS, "the cause first", actual)
    elif kind not in ("while", "when"):
        expect(abs(at_ms - other_ms) <= SOON_MS, "the two close together", actual)
    elif not (_is_in_cycle(context, clause, other_ms) or _is_in_cycle(context, other, at_ms)):
        if kind == "while" and at_ms < other_ms:
            raise BadInput(
                f"no event tells whether that still went on at {clock_time(other_ms)}. Check it sooner."
            )
        raise Mismatch("the two in one cycle", actual)


def _is_in_cycle(context: ScenarioContext, clause: Clause, at_ms: int) -> bool:
    try:
        with context.looking_at(lambda house_ms: house_ms // CYCLE_MS == at_ms // CYCLE_MS):
            check(context, _bare(clause))
    except Mismatch:
        return False
    return True


def refuse_yesterdays(context: ScenarioContext, clause: Clause) -> None:
    """Of a clause that holds. `today` may be meant loosely, for all since the When."""
    today = day_number(context.house.house_ms)
    if "today" in clause.senses and day_number(context.since_house_ms) != today:
        try:
            with context.looking_at(lambda house_ms: day_number(house_ms) == today):
                check(context, clause)
        except Mismatch:
            raise BadInput("that is so since the When, but not since midnight. Leave out `today`.") from None
