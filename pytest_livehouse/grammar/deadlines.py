"""A time of day in a check: `at`, `by`, `before`, `after` or `until` it. It may have gone by already."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from livehouse.core.clock import CYCLE_MS, DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, clock_time, midnight_before
from livehouse.core.errors import BadInput
from pytest_livehouse.context import Mismatch, ScenarioContext
from pytest_livehouse.grammar.clauses import Clause
from pytest_livehouse.grammar.lexicon import Period
from pytest_livehouse.grammar.moments import is_of_the_present
from pytest_livehouse.grammar.qualifying import check
from pytest_livehouse.grammar.quantities import Senses
from pytest_livehouse.meanings.waiting import time_comes

_AWAITED_MS = 6 * HOUR_MS  # for what comes `after` a time
_CLOSE_MS = 30 * MINUTE_MS  # `just before` or `just after` one


def _side(senses: Senses) -> str:
    return str(
        senses.get("time_side") or ("until" if "till" in senses else "by" if "by_then" in senses else "at")
    )


def is_bounded(context: ScenarioContext, senses: Senses) -> bool:
    """Otherwise it is enough to let time pass until then."""
    if (side := _side(senses)) in ("at", "until"):
        is_today = context.house.house_ms - context.since_house_ms < DAY_MS
        is_exact = side == "until" or not isinstance(senses["time"], Period)
        return is_exact and is_today and _moment(context, senses) <= context.house.house_ms - CYCLE_MS
    return "tomorrow" not in senses or side != "by"


def _moment(context: ScenarioContext, senses: Senses) -> int:
    """Its first coming since the latest When. A deadline just before that is missed, and not tomorrow's."""
    side, time, from_ms = _side(senses), senses["time"], context.since_house_ms
    if "tomorrow" in senses:
        from_ms = context.house.house_ms
    elif side in ("by", "before"):
        from_ms = max(from_ms - HOUR_MS, context.world.first_house_ms + 1)
    elif side == "after":
        from_ms = max(from_ms - HOUR_MS, context.world.first_house_ms)
    else:
        from_ms += 1
    minute = time.hours[0] if side == "until" and isinstance(time, Period) else time
    return int(from_ms + (midnight_before(from_ms) + minute * MINUTE_MS - from_ms) % DAY_MS)


def check_bounded(context: ScenarioContext, clause: Clause) -> None:
    side, at_ms, house = _side(clause.senses), _moment(context, clause.senses), context.house
    time, is_denied = clock_time(at_ms), "not" in clause.senses
    if house.house_ms - at_ms > DAY_MS:
        raise BadInput(f"{time} has come more than once since the When. Let less time pass in it.")
    is_past = at_ms <= house.house_ms - CYCLE_MS
    if side == "after":
        return _check_after(context, clause, at_ms)
    if at_ms - house.house_ms > DAY_MS // 2 and "tomorrow" not in clause.senses and not is_denied:
        with suppress(Mismatch):
            check(context, clause.without("time"))
            raise BadInput(
                f"this is so already, and the last {time} is nearer than the next. Give another time."
            )
    if at_ms > house.house_ms:
        time_comes(context, clause.senses["time"]) if side == "by" else _wait(context, at_ms - SECOND_MS)
    clause = clause if side == "at" else clause.without("time", "till")
    if is_past and ((side == "until" and not is_denied) or _is_of_the_present(context, clause)):
        raise BadInput(f"{time} has gone by, and this can be checked only as it is now. Check it sooner.")
    last_ms = {"at": at_ms + DAY_MS // 2, "by": at_ms + MINUTE_MS}.get(side, at_ms)
    first_ms = at_ms - _CLOSE_MS if "closely" in clause.senses else 0
    _check_in(context, clause, range(first_ms, last_ms).__contains__, f"{side} {time}")


def _check_after(context: ScenarioContext, clause: Clause, at_ms: int) -> None:
    house, clause, when = context.house, clause.without("time"), f"after {clock_time(at_ms)}"
    view = range(at_ms, at_ms + (_CLOSE_MS if "closely" in clause.senses else DAY_MS + 1))
    if "since" in clause.senses and _is_of_the_present(context, clause):
        raise BadInput("this can be checked only as it is now. Say what has happened since then.")
    if at_ms >= house.house_ms:
        if "not" in clause.senses:
            raise BadInput(f"no time has passed {when}, so this shows nothing. Let some pass in a When.")
        _wait(context, at_ms)
        while house.house_ms < at_ms + _AWAITED_MS and not _is_of_the_present(context, clause):
            try:
                return _check_in(context, clause, view.__contains__, when)
            except Mismatch:
                house.run_cycles()
        if house.house_ms > at_ms + CYCLE_MS and _is_of_the_present(context, clause):
            raise Mismatch(f"that {when}", f"it was not so until {clock_time(house.house_ms)}")
    _check_in(context, clause, view.__contains__, when)


def _wait(context: ScenarioContext, until_ms: int) -> None:
    house = context.house
    with context.keeping_forced():
        house.wait(max(0, until_ms - house.house_ms) / SECOND_MS / house.world.time_scale)


def _check_in(context: ScenarioContext, clause: Clause, is_in_view: Callable[[int], bool], when: str) -> None:
    try:
        with context.looking_at(is_in_view):
            check(context, clause)
    except Mismatch as mismatch:
        raise Mismatch(f"{mismatch.expected}, {when}", mismatch.actual) from None


def _is_of_the_present(context: ScenarioContext, clause: Clause) -> bool:
    return is_of_the_present(context, partial(check, context, clause.without("not")))
