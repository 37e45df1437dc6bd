"""What every source of tips must do, mock or real, judged by the real engine's books."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from livehouse.core.events import Banner, Cleared, Heard
from livehouse.core.inputs import Removal
from livehouse.engine.hooks import state_of
from livehouse.household import Chat
from livehouse.mock import MockPlatform
from livehouse.platforms.tiktok import TikTokFeed
from livehouse.platforms.youtube import YouTubeFeed
from livehouse.runtime.live import LiveHouse
from livehouse.runtime.settings import load_settings
from livehouse.show import load_show
from tests.platforms.support import until

# Each audience can pay 300 LC, send a streak of 3 LC gifts, comment, and have its platform repeat itself.


class MockAudience:
    is_mock = True
    name = "youtube"

    def __init__(self, request):
        self._platform = MockPlatform(load_show())
        self._said = []
        self._port = None

    def feed(self):
        return self

    async def run(self, port):
        self._port = port
        port.report(self.name, "live")
        self.repeat()
        try:
            await asyncio.Event().wait()
        finally:
            self._port = None

    def _say(self, one):
        self._said.append(one)
        if self._port:
            self._port.post([one])
        return one

    def pay(self, user="Viewer"):
        self._say(self._platform.tip("youtube", 300, username=user))

    def streak(self, count):
        for so_far in range(1, count + 1):
            self._say(
                self._platform.tip("tiktok", 2, id="streak", username="Viewer", count=so_far, final=False)
            )

    def comment(self, text):
        return self._say(self._platform.comment("youtube", text, username="Viewer"))

    def remove(self, comment):
        self._say(Removal("youtube", comment.id))

    def repeat(self):
        self._port.post(list(self._said))

    cut = repeat


class YouTubeAudience:
    is_mock = False
    key = True

    def __init__(self, request):
        self._fake = fake = request.getfixturevalue("youtube_fake")
        self.comment, self.remove, self.repeat = fake.comment, fake.remove, fake.replay_backlog

    def feed(self):
        return YouTubeFeed(self._fake.config(api_key=self._fake.api_key if self.key else ""))

    def pay(self, user="Viewer"):
        self._fake.super_chat(300, user=user)

    def streak(self, count):
        gift = None
        for _ in range(count):
            gift = self._fake.jewels(2, after=gift)

    def cut(self):
        self._fake.cut("api")
        self._fake.cut("web")


class KeylessYouTubeAudience(YouTubeAudience):
    key = False


class TikTokAudience:
    is_mock = False

    def __init__(self, request):
        self._fake = fake = request.getfixturevalue("tiktok_fake")
        self.comment, self.remove, self.repeat, self.cut = (
            fake.comment,
            fake.remove,
            fake.replay_backlog,
            fake.cut,
        )

    def feed(self):
        return TikTokFeed(self._fake.config())

    def pay(self, user="Viewer"):
        self._fake.gift(200, user=user)

    def streak(self, count):
        self._fake.streak(*range(1, count + 1), coins=2, end=False)


@pytest.fixture(params=[MockAudience, YouTubeAudience, KeylessYouTubeAudience, TikTokAudience])
def audience(request):
    return request.param(request)


@pytest.fixture
def events():
    return []


@pytest.fixture
def open_house(audience, events, tmp_path):
    """Each use is a new start on the same save."""

    @asynccontextmanager
    async def open_house():
        environ = {"DB_MODE": "file", "TIME_SCALE": "1", "LIVEHOUSE_DB": str(tmp_path / "house.db")}
        feed = audience.feed()
        house = LiveHouse(load_settings("development", environ=environ), feeds=[feed])
        house.driver.listeners.append(events.extend)
        async with house:
            await until(lambda: house.driver.feeds.status[feed.name].state == "live")
            yield house

    return open_house


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


async def books(house, audience, events):
    """The number of tips and their LC, once a last tip shows that all before it have come."""
    audience.pay(user="Last")
    await until(lambda: any(banner.name == "Last" for banner in of(Banner, events)))
    assert sum(entry.lc for entry in house.store.ledger()) == house.engine.world.balance
    return len(list(house.store.tips())) - 1, house.engine.world.tipped_lc - 300


async def test_a_tip_is_credited_shown_and_labelled(audience, open_house, events):
    async with open_house():
        audience.pay(user="ゆず")
        await until(lambda: of(Banner, events))
    [banner] = of(Banner, events)
    assert (banner.name, banner.lc, banner.mock) == ("ゆず", 300, audience.is_mock)


async def test_two_equal_tips_are_two(audience, open_house, events):
    async with open_house() as house:
        audience.pay()
        audience.pay()
        assert await books(house, audience, events) == (2, 600)


@pytest.mark.parametrize("mishap", ["repeat", "cut"])
async def test_nothing_is_lost_or_doubled_by_a_mishap(audience, open_house, events, mishap):
    async with open_house() as house:
        audience.pay()
        audience.streak(4)
        await until(lambda: house.engine.world.tipped_lc == 312)
        getattr(audience, mishap)()
        audience.pay()
        assert (await books(house, audience, events))[1] == 612


async def test_a_restart_repeats_nothing_and_collects_what_it_missed(audience, open_house, events):
    async with open_house() as house:
        audience.comment("Go John!")
        audience.pay()
        await until(lambda: house.engine.world.tipped_lc and of(Heard, events))
    audience.pay()
    async with open_house() as house:
        assert await books(house, audience, events) == (2, 600)
    assert len(of(Heard, events)) == 1


async def test_a_removed_comment_is_not_answered(audience, open_house, events):
    async with open_house() as house:
        comment = audience.comment("What is for dinner?")
        await until(lambda: of(Heard, events))
        audience.remove(comment)
        await until(lambda: of(Cleared, events))
        assert state_of(house.engine.world, Chat).waiting == []
    assert of(Heard, events)[0].comment.text == "What is for dinner?"
