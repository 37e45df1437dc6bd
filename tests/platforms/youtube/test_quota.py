import functools
import math
import random
from asyncio import sleep
from datetime import datetime

import httpx
import pytest

from livehouse.core.inputs import Tip
from livehouse.platforms.failures import FeedError
from livehouse.platforms.youtube import YouTubeConfig
from livehouse.platforms.youtube.quota import Quota
from tests.platforms.support import in_virtual_time

DAY_S = 86_390  # up to the last seconds of the quota's day


@pytest.fixture
def direct(fake, monkeypatch):
    """respx keeps every call, and is too slow for the 43,000 of a day."""

    parsed = functools.cache(httpx.URL)

    async def request(client, method, url, *, params=None, headers=None, json=None, **_):
        return fake.respond(httpx.Request(method, parsed(url), params=params, headers=headers, json=json))

    monkeypatch.setattr(httpx.AsyncClient, "request", request)


@in_virtual_time
async def test_a_day_of_500_super_chats(fake, desk, run, direct, size):
    """At the quick size, the first quarter of such a day."""
    dice, share = random.Random(1), size(0.25, 1)
    count, length_s = round(500 * share), DAY_S * share
    moments = sorted(dice.uniform(5, length_s - 130) for _ in range(count))
    async with run():
        for gap in map(float.__sub__, moments, [0.0, *moments]):
            await sleep(gap)
            fake.api_lag_ms = dice.randint(0, 3000)
            fake.super_chat(500, user=f"viewer {dice.randrange(100)}")
        await sleep(length_s - moments[-1])
    delays_ms = sorted(desk.arrived_ms[tip.id] - tip.sent_wall_ms for tip in desk.of(Tip))
    median_ms, p95_ms = delays_ms[count // 2], delays_ms[count * 95 // 100 - 1]
    print(f"{fake.quota_used} units; ms: median {median_ms}, 95% {p95_ms}, worst {delays_ms[-1]}")
    assert desk.tips == [500] * count
    assert fake.quota_used == desk.cursor("youtube.quota")["used"] < 10_000 * share
    assert p95_ms <= 6000
    assert fake.calls["too_soon"] == 0


@pytest.mark.parametrize("daily_quota", [500, 2000])
@pytest.mark.parametrize("web_works", [True, False])
@in_virtual_time
async def test_the_quota_lasts_the_day_whatever_comes(fake, desk, run, direct, daily_quota, web_works):
    fake.daily_quota = daily_quota
    if not web_works:
        fake.fail("web", times=math.inf)
    async with run(daily_quota=daily_quota, web_poll_ms=60_000):
        for _ in range(DAY_S // 120):
            fake.super_chat(100)
            await sleep(120)
    assert 0.9 * daily_quota < fake.quota_used < daily_quota
    assert len(desk.tips) > 700
    assert not any("spent" in detail for _, detail, _ in desk.reports[:-1])


@in_virtual_time
async def test_the_count_outlives_a_restart(fake, desk, run):
    for _ in range(3):
        async with run():
            await sleep(10)
    assert desk.reports[-1][2]["quota_used"] == fake.quota_used == 19


@pytest.mark.parametrize("midnight", ["2027-01-05T00:00-08:00", "2027-03-15T00:00-07:00"])
async def test_it_resets_at_midnight_pacific(desk, midnight):
    midnight_ms = int(datetime.fromisoformat(midnight).timestamp()) * 1000
    desk.now = lambda: midnight_ms - 5000
    quota = Quota(YouTubeConfig(channel="@house"), desk)
    await quota.spend(9900)
    with pytest.raises(FeedError) as spent:
        await quota.spend(1)
    assert spent.value.wait_ms == 6000
    desk.now = lambda: midnight_ms
    await quota.spend(5)
    assert quota.used == 5
