"""Counts the Data API's daily units, and paces them to last until they reset at midnight Pacific."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import msgspec

from livehouse.core.clock import DAY_MS, HOUR_MS, SECOND_MS, WallMs
from livehouse.core.inputs import Cursor
from livehouse.core.ports import Port
from livehouse.core.tally import LEAP_MS, DayTotal, Tally
from livehouse.platforms.failures import FeedError, sleep_ms
from livehouse.platforms.youtube.config import YouTubeConfig

POLL_UNITS = 5
CURSOR = "youtube.quota"
QUOTA_FIX = "It resets at midnight Pacific. Give livehouse a Google Cloud project of its own."
_START_POLLS = 2  # a start also looks for the broadcast
_PACIFIC = "America/Los_Angeles"


class _Count(msgspec.Struct):
    day: str = ""
    used: int = 0
    called_wall_ms: WallMs = WallMs(0)
    tally: Tally = msgspec.field(default_factory=Tally)


def _midnight_ms(day: str) -> WallMs:
    midnight = datetime.combine(date.fromisoformat(day), time(), ZoneInfo(_PACIFIC))
    return WallMs(int(midnight.timestamp()) * SECOND_MS)


def _next_midnight_ms(day: date) -> WallMs:
    return _midnight_ms((day + timedelta(days=1)).isoformat())


class Quota:
    def __init__(self, config: YouTubeConfig, port: Port) -> None:
        self._config = config
        self._port = port
        # One unit in a hundred is left for `livehouse doctor`.
        self._usable = config.daily_quota - config.daily_quota // 100
        self._count = msgspec.convert(port.cursor(CURSOR), _Count)
        self._started = False
        self._read_ms = self._count.called_wall_ms  # the last reading of the clock
        self._running = False

    @property
    def used(self) -> int:
        count, today = self._count, self._pacific().date().isoformat()
        self._note_reading(self._port.now())
        if count.day and count.day != today:
            count.used = count.tally.turn(DayTotal(_midnight_ms(count.day), count.used), _midnight_ms(today))
        count.day = today
        return count.used

    def _note_reading(self, now: WallMs) -> None:
        count, jump_ms = self._count, now - self._read_ms
        if count.day and self._read_ms and abs(jump_ms) > LEAP_MS:
            left_ms = _next_midnight_ms(date.fromisoformat(count.day)) - self._read_ms
            count.tally.note_leap(now, jump_ms, left_ms, after_stop=not self._running)
        count.tally.end_carry_if_due(now)
        self._read_ms, self._running = now, True

    async def spend(self, units: int) -> None:
        """Commits the count before the call: failed calls cost too, and so do those cut by a crash."""
        if not self._started:
            await sleep_ms(self._restart_wait_ms())
            self._started = True
        if self.used + self._count.tally.carried + units > self._usable:
            raise self.spent()
        self._count.used, self._count.called_wall_ms = self.used + units, self._port.now()
        await self._port.deliver([Cursor(CURSOR, msgspec.to_builtins(self._count), lasting=True)])

    def _restart_wait_ms(self) -> int:
        """A start calls at once, unless starts have come so often that the day's units would not last."""
        share = self._usable * (DAY_MS - self._until_reset_ms() + HOUR_MS) // DAY_MS // 2
        if self.used <= share:
            return 0
        gap_ms = self.even_gap_ms() * _START_POLLS
        since_ms = max(self._port.now() - self._count.called_wall_ms, 0)
        return max(0, min(gap_ms - since_ms, self._until_reset_ms()))

    def spent(self) -> FeedError:
        # Google's count is not copied into ours: were our clock early, that would waste the whole new day.
        wait_ms = min(self._until_reset_ms() + SECOND_MS, self._config.quota_retry_ms)
        return FeedError("the Data API's daily quota is spent; tips wait for it", QUOTA_FIX, wait_ms)

    def even_gap_ms(self) -> int:
        """The gap between polls at which what is left just lasts the day."""
        return max(left_ms // max(units // POLL_UNITS, 1) for units, left_ms in self._allowances())

    def urgent_gap_ms(self) -> int:
        """No gap while there is more than the day's routine polls need, and the even one after that."""
        for units, left_ms in self._allowances():
            routine_units = left_ms * POLL_UNITS // self._config.api_poll_ms
            if units <= min(routine_units, self._usable * left_ms // DAY_MS // 2) + POLL_UNITS:
                return self.even_gap_ms()
        return 0

    def _allowances(self) -> Iterator[tuple[int, int]]:
        """The units that are left, and how long they must last: today's, and those of a day in doubt."""
        units, tally = self._usable - self.used, self._count.tally
        yield units, self._until_reset_ms()
        if tally.carried and tally.carry_wall_ms:
            yield units - tally.carried, tally.carry_wall_ms - self._port.now()

    def _pacific(self) -> datetime:
        return datetime.fromtimestamp(self._port.now() / SECOND_MS, ZoneInfo(_PACIFIC))

    def _until_reset_ms(self) -> int:
        return _next_midnight_ms(self._pacific().date()) - self._port.now()
