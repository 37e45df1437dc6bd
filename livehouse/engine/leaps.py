"""The system clock may be wrong. Nothing that cannot be undone follows from a reading until it has held."""

import msgspec

from livehouse.core.clock import DAY_MS, WallMs
from livehouse.core.rebase import shifted
from livehouse.core.tally import DOUBT_MS, LEAP_MS
from livehouse.core.world import Leap, World

LONGEST_DOWNTIME_MS = 7 * DAY_MS  # up to this, a leap forward is more likely a stop than a fault


def moved_back(world: World, jump_ms: int) -> World:
    """Every deadline goes back with the clock, so nothing repeats or stalls. The days of spending stay."""
    moved = msgspec.convert(shifted(msgspec.to_builtins(world, str_keys=True), jump_ms), World, str_keys=True)
    moved.llm.day_wall_ms, moved.llm.tally = world.llm.day_wall_ms, world.llm.tally
    return moved


def note_reading(world: World, now: WallMs, jump_ms: int, follow_clock: bool) -> None:
    """`jump_ms` is how long after the last reading this one is."""
    if not 0 <= jump_ms <= LEAP_MS:
        before = believed_ms(world, WallMs(now - jump_ms))
        by_ms = jump_ms + (world.leap.by_ms if world.leap else 0)
        world.leap = Leap(by_ms, WallMs(now + DOUBT_MS)) if abs(by_ms) > LEAP_MS else None
        if jump_ms > 0:  # no timer is brought nearer by the part of the jump that is not believed
            unreal_ms = jump_ms - max(believed_ms(world, now) - before, 0)
            world.timers_wall_ms = {key: WallMs(at + unreal_ms) for key, at in world.timers_wall_ms.items()}
    elif world.leap and now >= world.leap.trusted_wall_ms:
        world.leap = None
    else:
        return
    if follow_clock and world.time_scale == 1 and not world.paused:
        far_off = abs(world.cycle_house_ms - believed_ms(world, now)) > LEAP_MS
        world.next_cycle_wall_ms = now if far_off else world.next_cycle_wall_ms


def believed_ms(world: World, now: WallMs) -> WallMs:
    """The time to go by: while a leap that no stop explains is in doubt, as if it had not happened."""
    leap = world.leap
    return now if leap is None or 0 < leap.by_ms <= LONGEST_DOWNTIME_MS else WallMs(now - leap.by_ms)
