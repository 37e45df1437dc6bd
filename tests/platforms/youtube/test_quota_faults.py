from asyncio import sleep

import pytest

from livehouse.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from livehouse.platforms.failures import FeedError
from livehouse.platforms.youtube import YouTubeConfig
from livehouse.platforms.youtube.quota import Quota, _midnight_ms
from tests.platforms.support import START_MS, in_virtual_time


@in_virtual_time
async def test_a_crash_loop_leaves_the_day_its_quota(fake, desk, run):
    """Unpaced, these 360 starts would use twice the whole day's units in one hour."""
    fake.daily_quota = 1000
    for _ in range(360):
        async with run(daily_quota=1000, web_poll_ms=60_000):
            await sleep(10)
    assert 20 < fake.quota_used < 1000 / 12


@pytest.mark.parametrize("wrong_ms", [DAY_MS, 900 * DAY_MS, -2 * DAY_MS, -900 * DAY_MS])
async def test_a_corrected_clock_keeps_the_count(desk, wrong_ms):
    for at_ms, units in ((0, 1000), (wrong_ms, 5), (0, 5)):
        desk.now = lambda at_ms=at_ms: START_MS + DAY_MS // 2 + at_ms
        quota = Quota(YouTubeConfig(channel="@house"), desk)
        await quota.spend(units)
    assert quota.used == 1010


@pytest.mark.parametrize("restart", [False, True])
async def test_a_clock_that_leaps_ahead_gets_no_new_quota_while_the_old_day_may_still_be_on(desk, restart):
    def at(ms):
        desk.now = lambda: _midnight_ms("2027-01-04") + ms

    at(12 * HOUR_MS)
    quota = Quota(config := YouTubeConfig(channel="@house"), desk)
    await quota.spend(9895)
    at(leapt_ms := 2 * DAY_MS + 20 * HOUR_MS)
    quota = Quota(config, desk) if restart else quota
    await quota.spend(5)
    with pytest.raises(FeedError, match="quota"):
        await quota.spend(5)
    for minutes in range(15, 12 * 60 + 1, 15):
        at(leapt_ms + minutes * MINUTE_MS)
        assert bool(quota.urgent_gap_ms()) == (not restart and minutes < 12 * 60)
    await quota.spend(5)
