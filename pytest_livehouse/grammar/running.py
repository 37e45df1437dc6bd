"""Runs a clause, and lets the time pass that it speaks of: `at 5pm`, `after`, `within` or `for`."""

from functools import partial

from livehouse.core.clock import CYCLE_MS, DAY_CYCLES, SECOND_MS
from livehouse.core.errors import BadInput
from livehouse.core.events import CycleStarted, SceneStarted
from pytest_livehouse.context import Mismatch, ScenarioContext
from pytest_livehouse.gherkin.values import Span
from pytest_livehouse.grammar.calling import do
from pytest_livehouse.grammar.clauses import Clause
from pytest_livehouse.grammar.deadlines import check_bounded, is_bounded
from pytest_livehouse.grammar.fitting import each
from pytest_livehouse.grammar.lexicon import Period, Several
from pytest_livehouse.grammar.links import check_link, refuse_what_has_passed, refuse_yesterdays
from pytest_livehouse.grammar.moments import is_a_state
from pytest_livehouse.grammar.qualifying import COUNTS, check
from pytest_livehouse.grammar.quantities import Window
from pytest_livehouse.meanings.viewers import introduced
from pytest_livehouse.meanings.waiting import await_cycle, time_comes
from pytest_livehouse.steps.passing import time_passes

EVENTUALLY = Span(DAY_CYCLES, 0)
_AWAITED_S = 60  # under Given, where it should have happened already
_MOMENT_MS = 30_000
_LONGEST_AWAITED = Span(7 * DAY_CYCLES, 0)
_SPEECH = ("thank", "say", "reply", "greet")
_WITH_A_THING = ("action", "use", "fund", "paid", "buy", "spending")


class ClauseFailed(Mismatch):
    def __init__(self, mismatch: Mismatch, clause: Clause) -> None:
        super().__init__(mismatch.expected, f"{mismatch.actual}\n  read as:  {clause}")
        self.clause = clause


def run_clauses(context: ScenarioContext, clauses: list[Clause], table: list[list[str]] | None) -> None:
    __tracebackhide__ = True
    for clause in clauses:
        _run(context, clause, table)


def _run(context: ScenarioContext, clause: Clause, table: list[list[str]] | None) -> None:
    __tracebackhide__ = True
    senses = clause.senses
    if "tomorrow" in senses and "tomorrow" not in clause.meaning.allows:
        context.house.run_days()
    _refuse_misreading(clause, context.factory.show.pets)
    if (
        "per_cycle" in senses
        and clause.meaning.checks
        and senses.keys() & {"trend", "delta"}
        and len(context.events(CycleStarted)) > 1
    ):
        raise BadInput("more than one cycle has passed. Say what it comes to in all.")
    began_ms = context.house.house_ms if "after" in senses else 0
    if "after" in senses:
        time_passes(context, senses["after"])
    is_timed = "time" in senses and "time" not in clause.meaning.allows
    bounded = is_timed and clause.meaning.checks and "awaited" not in senses and is_bounded(context, senses)
    if is_timed and not bounded and "till" in senses and clause.meaning.checks:
        time = senses["time"]
        time_comes(context, time.hours[0] if isinstance(time, Period) else time, eve_of=True)
        senses = clause.without("time").senses | ({} if "not" in senses else {"always": True})
    elif is_timed and not bounded:
        time_comes(context, senses["time"])
    lasting = senses.get("span") if "span" not in clause.meaning.allows else None
    clause = clause._replace(senses=introduced(context, senses, clause.meaning))
    if clause.meaning.checks and "directed" in context.marks:
        await_cycle(context)
    refuse_what_has_passed(context, clause)
    try:
        if not clause.meaning.checks:
            do(context, clause, table)
            if "ago" in senses:
                with context.keeping_forced():
                    time_passes(context, senses["ago"])
        elif bounded:
            check_bounded(context, clause)
        elif "awaited" in senses:
            _await(context, clause)
        elif lasting and "not" not in senses:
            _check_throughout(context, clause, lasting)
        elif span := lasting or senses.get("within") or ("eventually" in senses and EVENTUALLY):
            _check_within(context, clause, span)
        elif "after" in senses and senses.keys().isdisjoint({*COUNTS, "not", "by_then", "now", "stay"}):
            _check_at_the_end(context, clause, began_ms)
        else:
            check(context, clause)
        if clause.meaning.checks:
            check_link(context, clause)
            refuse_yesterdays(context, clause)
    except Mismatch as mismatch:
        raise ClauseFailed(mismatch, clause) from None


def _refuse_misreading(clause: Clause, pets: tuple[str, ...]) -> None:
    senses = clause.senses
    is_shared = "crowd" in senses or any(isinstance(one, Several) for one in senses.values())
    is_of_the_household = clause.meaning.checks and "who" not in clause.meaning.heeds
    if is_of_the_household and "who" in senses and set(each(senses["who"])) <= set(pets):
        raise BadInput("this is said of the humans or the whole household, and not of a pet")
    is_misplaced = "place" in senses or ("party" in senses and not senses.keys().isdisjoint(_SPEECH))
    if is_misplaced and senses.keys().isdisjoint(_WITH_A_THING):
        raise BadInput(
            "a thing cannot be checked as a place, a speaker or a listener. "
            "Write `thanks for the kotatsu`, `talks about the kotatsu` or `uses the kotatsu`."
        )
    if "time_side" in senses and ("time" in clause.meaning.allows or senses.keys() & {"span", "within"}):
        raise BadInput(f"`{senses['time_side']}` a time cannot be checked here. Give the time itself.")
    if "tomorrow" in senses and "happening" in senses:
        raise BadInput("give the date itself, as in `it is 4 February`")
    if "total" in senses and is_shared and not clause.meaning.checks:
        raise BadInput("give the number for each of them, and not the total")
    if (
        "ago" in senses
        and senses.keys() & {"bedtime", "waking", "time"}
        and senses["ago"].cycles < DAY_CYCLES
    ):
        raise BadInput("give the time itself, as in `it is 21:00`")


def _check_at_the_end(context: ScenarioContext, clause: Clause, began_ms: int) -> None:
    """What is said to happen `an hour later` did not happen at once."""
    ended_ms = began_ms + clause.senses["after"].wall_seconds(1) * SECOND_MS
    from_ms = max(ended_ms - CYCLE_MS, (began_ms + ended_ms) // 2) if ended_ms - began_ms > _MOMENT_MS else 0
    check(context, clause)
    try:
        with context.looking_at(lambda house_ms: house_ms >= from_ms):
            check(context, clause)
    except Mismatch:
        raise Mismatch(f"that after {clause.senses['after']}", "it came sooner. Write `within`.") from None


def _await(context: ScenarioContext, clause: Clause) -> None:
    """Time passes until it is so."""
    try:
        check(context, clause)
    except Mismatch:
        with context.keeping_forced():
            _check_within(context, clause, Span(0, _AWAITED_S) if context.setting_up else _LONGEST_AWAITED)


def _check_throughout(context: ScenarioContext, clause: Clause, span: Span) -> None:
    """`for 2 hours`, from the latest When. A change is over the whole span, and a state holds all along."""
    house, is_change = context.house, not clause.senses.keys().isdisjoint({"trend", "delta", "chatter"})
    deadline_ms = context.since_house_ms + span.wall_seconds(1) * SECOND_MS
    if is_change and "chatter" not in clause.senses and house.house_ms - CYCLE_MS > deadline_ms:
        raise BadInput(f"more than {span} has passed. Say what it comes to in all.")
    if not is_change:
        if context.time_has_passed:
            raise BadInput(f"write `within` or `after` before {span}, or let no time pass in the When")
        clause = clause.along_with("now", True)
    while (left_ms := deadline_ms - house.house_ms) > 0:
        house.wait(max(0.001, min(left_ms, CYCLE_MS) / SECOND_MS / house.world.time_scale))
        if left_ms > CYCLE_MS and not is_change:
            check(context, clause)
    check(context, clause)
    if not is_change and not is_a_state(context, partial(check, context, clause)):
        raise BadInput(f"this happens at one moment, and does not last {span}. Write `within {span}`.")


def _check_within(context: ScenarioContext, clause: Clause, span: Span) -> None:
    """From the latest When, or a makeup from its argument. Time runs on, and what is late does not count."""
    house = context.house
    quarrels = [one.house_ms for one in context.events(SceneStarted) if one.kind == "argument"]
    start_ms = quarrels[-1] if quarrels and clause.senses.get("scene") == "makeup" else context.since_house_ms
    deadline_ms = start_ms + span.cycles * CYCLE_MS + span.seconds * SECOND_MS * house.world.time_scale
    if isinstance(span, Window) and "not" not in clause.senses:
        early = clause._replace(senses=clause.senses | {"not": True})
        _check_within(context, early, Span(0, round(span.soonest.wall_seconds(1)) - 1))
    with context.looking_until(deadline_ms):
        while (left_ms := deadline_ms - house.house_ms) > 0:
            if "not" not in clause.senses or "now" in clause.senses:
                try:
                    return check(context, clause)
                except Mismatch:
                    pass
            pace_ms = CYCLE_MS if left_ms > CYCLE_MS else 5 * SECOND_MS
            house.wait(max(0.001, min(left_ms, pace_ms) / SECOND_MS / house.world.time_scale))
        check(context, clause)
