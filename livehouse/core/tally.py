"""What has been used of a daily allowance, kept so that a clock which moves to and fro gains nothing."""

from msgspec import Struct

from livehouse.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, WallMs

LEAP_MS = HOUR_MS  # a longer gap between two readings of the clock is a leap
DOUBT_MS = 15 * MINUTE_MS  # how long a leap must hold to be trusted
_KEPT_DAYS = 4
_LONGEST_DAY_MS = DAY_MS + HOUR_MS  # as daylight saving time ends


class DayTotal(Struct, frozen=True, gc=False):
    day_wall_ms: WallMs  # when that day began
    used: int


class Tally(Struct, gc=False):
    """All but today's total, which its owner keeps."""

    on_entering: int = 0  # what today's total was when the clock came to this day
    left: list[DayTotal] = []  # the days that it was last on, the latest last
    # After a leap the true day may not have ended, so what it had used still counts against the allowance.
    carried: int = 0
    carry_wall_ms: WallMs | None = None  # until when

    def note_leap(self, now: int, jump_ms: int, day_left_ms: int, *, after_stop: bool) -> None:
        """`day_left_ms` is by the reading before. A leap that a stop explains is doubted only briefly."""
        if after_stop and jump_ms > 0:
            until_ms = max(self.carry_wall_ms or 0, now + min(DOUBT_MS, day_left_ms))
        elif self.carry_wall_ms is not None and self.carry_wall_ms + jump_ms > now:
            until_ms = self.carry_wall_ms + jump_ms
        else:
            until_ms = now + day_left_ms
        self.carry_wall_ms = WallMs(until_ms)

    def end_carry_if_due(self, now: int) -> None:
        if self.carry_wall_ms is not None and not 0 < self.carry_wall_ms - now <= _LONGEST_DAY_MS:
            self.carried, self.carry_wall_ms = 0, None

    def turn(self, leaving: DayTotal, day_wall_ms: WallMs) -> int:
        """Moves to another day, and returns what counts as used on it."""
        leapt = self.carry_wall_ms is not None
        known = next((one.used for one in self.left if one.day_wall_ms == day_wall_ms), None)
        if known is None:
            used = leaving.used if day_wall_ms < leaving.day_wall_ms else 0
        elif 0 < day_wall_ms - leaving.day_wall_ms <= _LONGEST_DAY_MS and not leapt:
            used = known
        else:  # the clock was wrong meanwhile, so what was used then was used on this day
            used = known + max(leaving.used - self.on_entering, 0)
        self.left = [*(one for one in self.left if one.day_wall_ms != day_wall_ms), leaving][-_KEPT_DAYS:]
        self.on_entering = used
        self.carried = max(self.carried + leaving.used - used, 0) if leapt else 0
        return used
