"""What the model's provider would bill, by the true day, whatever became of the answers."""

from collections import Counter

from livehouse.core.clock import day_number
from pytest_livehouse.faults.oracle import require

MOST_MICROUSD = 10_000  # for one call


class Bill:
    def __init__(self, cap_microusd: int) -> None:
        self.cap_microusd = cap_microusd
        self.wrong_by_ms = 0  # while the clock is wild
        self.blind = False  # after the clock was set for good, until the house has come to trust it
        self._by_day: Counter[int] = Counter()

    def clock_was_set(self) -> None:
        """Nobody can say any more which calls were on which day."""
        self._by_day.clear()
        self.blind = True

    def charge(self, now: int, cost_microusd: int) -> None:
        if self.blind:
            return
        day = day_number(now - self.wrong_by_ms)
        self._by_day[day] += cost_microusd
        require(self._by_day[day] <= self.cap_microusd, "the daily cap was passed", self._by_day[day])
