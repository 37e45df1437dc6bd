"""How house time follows from wall time."""

from livehouse.core.clock import CYCLE_MS, MINUTE_MS, HouseMs, WallMs
from livehouse.core.numbers import MAX_TIME_SCALE, whole_number
from livehouse.core.tally import LEAP_MS
from livehouse.core.world import World
from livehouse.engine.leaps import believed_ms

_CATCH_UP_MS = 2 * MINUTE_MS


def cycle_wall_ms(world: World) -> int:
    return CYCLE_MS // world.time_scale


def house_time(world: World, now: int) -> HouseMs:
    """Between cycles house time runs on, but it never reaches the next cycle before that has begun."""
    left_ms = (world.next_cycle_wall_ms - (world.paused_wall_ms or now)) * world.time_scale
    if left_ms > CYCLE_MS:
        return world.cycle_house_ms
    return HouseMs(world.cycle_house_ms + CYCLE_MS - (left_ms if left_ms > 0 else 1))


def move_to_next_cycle(world: World, now: WallMs, follow_clock: bool) -> None:
    """However late it is, one cycle begins: missed ones are not made up."""
    period_ms = cycle_wall_ms(world)
    house_ms = world.cycle_house_ms + CYCLE_MS
    on_time = 0 <= now - world.next_cycle_wall_ms < period_ms
    due_ms = (world.next_cycle_wall_ms if on_time else now) + period_ms
    if follow_clock and world.time_scale == 1:
        believed = believed_ms(world, now)
        present_ms = believed - believed % CYCLE_MS
        if 0 < house_ms - present_ms <= LEAP_MS:
            due_ms += _CATCH_UP_MS  # cycles run a little long until Tokyo has caught up
        else:  # backward only if the clock was far ahead, and has been put right
            house_ms, due_ms = present_ms, now + present_ms + CYCLE_MS - believed
            world.first_house_ms = min(world.first_house_ms, HouseMs(house_ms))
    world.cycle += 1
    world.cycle_house_ms = HouseMs(house_ms)
    world.next_cycle_wall_ms = WallMs(due_ms)


def set_time_scale(world: World, now: WallMs, time_scale: int) -> None:
    whole_number("time_scale", time_scale, 1, MAX_TIME_SCALE)
    if time_scale == world.time_scale:
        return
    since = world.paused_wall_ms or now
    world.next_cycle_wall_ms = WallMs(
        since + (world.next_cycle_wall_ms - since) * world.time_scale // time_scale
    )
    world.time_scale = time_scale
    world.asides.clear()
