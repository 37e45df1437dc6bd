"""What the LLM may be asked: the daily cap, its pacing, and backing off after failures."""

from contextlib import suppress
from itertools import pairwise
from typing import Any

import msgspec

from livehouse.core.calls import MAX_RETRY_AFTER_MS, Fault, Reply, Request
from livehouse.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, WallMs, midnight_before
from livehouse.core.events import Degraded, Recovered
from livehouse.core.tally import LEAP_MS, DayTotal
from livehouse.core.world import LLMStatus, World
from livehouse.engine.requests import Budget
from livehouse.engine.step import Step

_HEAD_START_MS = 2 * HOUR_MS  # so that the first minutes of a day have something to spend
_FIRST_BACKOFF_MS = 5000
_MAX_BACKOFF_MS = 5 * MINUTE_MS
_MAX_BOOKINGS = 64
_NEWBORN_CYCLES = 3
_METERED = (
    "day_wall_ms", "spent_microusd", "for_tips_microusd", "input_tokens", "output_tokens",
    "last_cost_microusd", "tally",
)  # fmt: skip
# By each hour, the percent of the day's money that may be gone before talk slows. It favours the evening.
_TALK_PLAN = ((0, 5), (8, 20), (18, 58), (22, 84), (24, 94))
_STRETCH_BY_HOUR = [(one, other) for one, other in pairwise(_TALK_PLAN) for _ in range(one[0], other[0])]
_BANTER_MARGIN_PERCENT = 12  # of the day's money, which banter leaves for answers
_SLOWEST_TALK_MS = 8 * MINUTE_MS


def note_reading(world: World, jump_ms: int, *, after_stop: bool) -> None:
    """`jump_ms` is how long after the last reading of the clock this one is."""
    status, now = world.llm, world.wall_ms
    if abs(jump_ms) > LEAP_MS or (jump_ms < 0 and status.tally.carry_wall_ms):
        left_ms = DAY_MS - (now - jump_ms - status.day_wall_ms) % DAY_MS
        status.tally.note_leap(now, jump_ms, left_ms, after_stop=after_stop)
        if world.cycle <= _NEWBORN_CYCLES:  # its first reading may be the wrong one, and all was spent today
            midnight = WallMs(now + DAY_MS - (now - status.day_wall_ms) % DAY_MS)
            status.tally.carry_wall_ms = max(status.tally.carry_wall_ms or midnight, midnight)


def roll_day(world: World, follow_clock: bool) -> None:
    status, now = world.llm, world.wall_ms
    if status.tally.carry_wall_ms:
        status.tally.end_carry_if_due(now)
    if not 0 <= now - status.day_wall_ms < DAY_MS:
        # A rebased snapshot keeps its own midnight, so that it plays the same at any hour.
        day = WallMs(midnight_before(now) if follow_clock else now - (now - status.day_wall_ms) % DAY_MS)
        leaving = DayTotal(status.day_wall_ms, status.spent_microusd)
        status.spent_microusd = status.tally.turn(leaving, day)
        status.day_wall_ms, status.input_tokens, status.output_tokens = day, 0, 0
        status.for_tips_microusd = 0
        status.last_cost_microusd = 0  # or one very dear call would bar every later one
        status.booked_microusd.clear()


def may_ask(step: Step, budget: Budget) -> bool:
    status = step.world.llm
    if status.retry_wall_ms and step.now < status.retry_wall_ms:
        return False
    return _has_room(step, budget, status.last_cost_microusd)


def book(step: Step, budget: Budget, request: Request) -> bool:
    """Counts a call as spent before it is sent, since its answer may never come. Says whether it may go."""
    status, most_cost = step.world.llm, step.options.most_cost_microusd
    cost_microusd = max(status.last_cost_microusd, most_cost(request) if most_cost else 0)
    status.booked_microusd.pop(request.id, None)  # ids repeat after a restore
    if not cost_microusd:
        return True
    if not _has_room(step, budget, cost_microusd):
        return False
    status.spent_microusd += cost_microusd
    status.booked_microusd[request.id] = cost_microusd
    if len(status.booked_microusd) > _MAX_BOOKINGS:
        del status.booked_microusd[next(iter(status.booked_microusd))]  # it stays spent
    return True


def _has_room(step: Step, budget: Budget, cost_microusd: int) -> bool:
    """The cap is let out evenly over the day, but for a reserve that only bigger tips may touch."""
    status, cap = step.world.llm, step.options.daily_cap_microusd
    reserve = cap * step.rules.tip_reserve_percent // 100
    elapsed_ms, total = step.now - status.day_wall_ms + _HEAD_START_MS, status.spent_microusd + cost_microusd
    paced = (cap - reserve) * elapsed_ms // DAY_MS if elapsed_ms < DAY_MS else cap - reserve
    of_reserve = reserve if budget == "reserve" else status.for_tips_microusd and _drawn(step)
    if total < paced + of_reserve and total < cap - status.tally.carried:
        return True
    _degrade(step, "budget", "the daily cap allows no more for now")
    return False


def _drawn(step: Step) -> int:
    """How much of the reserve tips have used."""
    reserve = step.options.daily_cap_microusd * step.rules.tip_reserve_percent // 100
    return min(reserve, step.world.llm.for_tips_microusd)


def _against_plan(step: Step) -> tuple[int, int, int]:
    """What is unspent of the plan so far, what the plan adds in this hour, and all that it has."""
    status = step.world.llm
    whole = step.options.daily_cap_microusd * (100 - step.rules.tip_reserve_percent) // 100
    elapsed_ms = min(DAY_MS - 1, max(0, step.now - status.day_wall_ms))
    (start, low), (end, high) = _STRETCH_BY_HOUR[elapsed_ms // HOUR_MS]
    hourly = whole * (high - low) // 100 // (end - start)
    planned = whole * low // 100 + hourly * (elapsed_ms - start * HOUR_MS) // HOUR_MS
    return planned - status.spent_microusd + _drawn(step), hourly, whole


def talk_gap_ms(step: Step) -> int:
    """How long to leave between answers' calls. It is 0 within the plan, and when the rules would answer."""
    spare, hourly, _ = _against_plan(step)
    status = step.world.llm
    if spare >= 0 or not hourly or (status.retry_wall_ms or 0) > step.now:
        return 0
    return min(_SLOWEST_TALK_MS, -spare * HOUR_MS // hourly // 8)


def is_tight(step: Step) -> bool:
    """Whether tips have used up their reserve, and talk has had to slow."""
    return step.world.llm.for_tips_microusd > _drawn(step) and _against_plan(step)[0] < 0


def can_spare(step: Step) -> bool:
    """Whether there is money for talk that nobody asked for."""
    spare, _, whole = _against_plan(step)
    return not step.world.llm.spent_microusd or spare > whole * _BANTER_MARGIN_PERCENT // 100


def account(step: Step, request_id: int, reply: Reply) -> None:
    """What a call cost takes the place of its booking. A time-out that names no cost may yet be billed."""
    status, usage = step.world.llm, reply.usage
    booked_microusd = status.booked_microusd.pop(request_id, 0)
    if usage.cost_microusd or reply.fault != "timeout" or step.options.llm_mock:
        status.spent_microusd += usage.cost_microusd - booked_microusd
    pending = step.world.pending.get(request_id) if usage.cost_microusd else None
    if pending and step.hooks.kinds[pending.kind][1].budget(pending) == "reserve":
        status.for_tips_microusd += usage.cost_microusd
    status.input_tokens += usage.input_tokens
    status.output_tokens += usage.output_tokens
    if usage.cost_microusd:
        status.last_cost_microusd = max(usage.cost_microusd, status.last_cost_microusd * 9 // 10)


def reading(status: LLMStatus) -> dict[str, Any]:
    """The part of the status that a restore must not take back."""
    return {name: getattr(status, name) for name in _METERED}


def with_reading(status: LLMStatus, reading: dict[str, Any]) -> LLMStatus:
    with suppress(msgspec.ValidationError):  # then the save's own count serves
        merged = msgspec.to_builtins(status, str_keys=True) | msgspec.to_builtins(reading)
        return msgspec.convert(merged, LLMStatus, str_keys=True)
    return status


def note_failure(step: Step, fault: Fault, detail: str, retry_after_ms: int = 0) -> None:
    status = step.world.llm
    _degrade(step, fault, detail)
    if fault in ("refusal", "garbage"):
        return  # the service is up, and the next prompt is another one
    backoff_ms = min(_FIRST_BACKOFF_MS << min(status.failures, 10), _MAX_BACKOFF_MS) if status.failures else 0
    status.failures += 1
    status.retry_wall_ms = WallMs(step.now + max(backoff_ms, min(retry_after_ms, MAX_RETRY_AFTER_MS)))


def note_success(step: Step) -> None:
    status = step.world.llm
    if status.fault:
        status.fault, status.detail, status.failures, status.retry_wall_ms = None, "", 0, None
        step.emit(Recovered())


def _degrade(step: Step, fault: Fault, detail: str) -> None:
    status = step.world.llm
    if status.fault != fault:
        step.emit(Degraded(fault, detail))
    status.fault, status.detail = fault, detail
