"""Production's own wiring and the real clients, with every outside service a fake on loopback."""

import asyncio
from collections import Counter
from contextlib import ExitStack, asynccontextmanager, contextmanager

import httpx
from msgspec.structs import replace

from livehouse.core.events import Banner, Thanked
from livehouse.platforms.tiktok import TikTokFeed
from livehouse.platforms.youtube import YouTubeFeed
from livehouse.runtime import live, parts
from livehouse.runtime.settings import load_settings
from livehouse.store import Store
from pytest_livehouse.fakes.anthropic import AnthropicFake
from pytest_livehouse.fakes.loopback import serving
from pytest_livehouse.fakes.tiktok import TikTokFake
from pytest_livehouse.fakes.youtube import YouTubeFake
from tests.production.discord import DiscordFake
from tests.reliability.server import Server

PATIENCE_S = 120
SECRETS = {
    "ANTHROPIC_API_KEY": "sk-ant-hushAnthropic71",
    "YOUTUBE_API_KEY": "AIzahushYouTube72",
    "TIKTOK_SESSION_ID": "hushSession73",
    "SIGN_API_KEY": "euler_hushSign74",
    "LIVEHOUSE_CONTROL_TOKEN": "hushControl75-0123456789abcdef0123",
    "LIVEHOUSE_STREAM_URL": "rtmp://127.0.0.1:9/live/hushStream76",
    "LIVEHOUSE_PORTRAIT_STREAM_URL": "rtmp://127.0.0.1:9/live/hushPortrait77",
}
QUICK_SHOW = "[rules]\nsmall_thanks_gap_ms = 50\nstreak_quiet_ms = 400\n"


class Stage:
    def __init__(self, folder, closing):
        self.folder, self.db = folder, folder / "house.db"
        self.youtube = closing.enter_context(YouTubeFake().serve())
        self.tiktok = closing.enter_context(TikTokFake().serve())
        self.anthropic = closing.enter_context(AnthropicFake())
        self.discord = closing.enter_context(DiscordFake().serve())
        monitor = closing.enter_context(serving(lambda _: httpx.Response(200)))
        self.youtube.api_key = SECRETS["YOUTUBE_API_KEY"]
        self.house, self.events = None, []
        self.shown_unheard, self.thanked_unheard = Counter(), Counter()  # by the key of a tip
        (folder / "show").mkdir()
        (folder / "show" / "show.toml").write_text(QUICK_SHOW, "utf-8")
        youtube, tiktok = self.youtube.config(), self.tiktok.config()
        self.environ = SECRETS | {
            "LIVEHOUSE_DB": str(self.db),
            "LIVEHOUSE_SHOW": str(folder / "show"),
            "LIVEHOUSE_DAILY_CAP_USD": "1000",
            "LIVEHOUSE_HEARTBEAT_URL": f"{monitor}/hushHeartbeat78",
            "LIVEHOUSE_WEBHOOK_URL": self.discord.url,
            "ANTHROPIC_BASE_URL": self.anthropic.serve(),
            "YOUTUBE_CHANNEL": youtube.channel,
            "YOUTUBE_DAILY_QUOTA": str(youtube.daily_quota),
            "YOUTUBE_API_URL": youtube.api_url,
            "YOUTUBE_WEB_URL": youtube.web_url,
            "TIKTOK_USERNAME": tiktok.username,
            "TIKTOK_APP_URL": tiktok.app_url,
            "TIKTOK_WEBCAST_URL": tiktok.webcast_url,
            "TIKTOK_SIGN_URL": tiktok.sign_url,
        }

    def build(self, clock=live.system_clock, **variables):
        """The feeds have the settings' own configs, with the fakes' short pauses."""
        settings = load_settings("production", self.environ | variables)
        feeds = [
            YouTubeFeed(_hurried(parts.youtube_config(settings), self.youtube.config())),
            TikTokFeed(_hurried(parts.tiktok_config(settings), self.tiktok.config())),
        ]
        self.house = live.LiveHouse(settings, feeds=feeds, clock=clock)
        self.house.driver.listeners.append(self.events.extend)
        return self.house

    @asynccontextmanager
    async def running(self, **changes):
        async with self.build(**changes) as house:
            yield house
        self.house = None

    @contextmanager
    def process(self, **variables):
        """`livehouse start`, with nothing hurried. It is killed at the end."""
        before = {tip.key: tip.thanks for tip in self.tips()} if self.db.exists() else {}
        with Server("start", self.folder, **self.environ | variables) as server:
            yield server.wait_until_ready()
        # Its events were not heard here, and it may have finished what the last house left half done.
        for tip in self.tips():
            was = before.get(tip.key, "none")
            self.shown_unheard[tip.key] += was == "none" != tip.thanks
            self.thanked_unheard[tip.key] += was != "given" == tip.thanks

    def state(self, platform):
        return self.house.driver.feeds.status[platform].state

    async def reaches(self, platform, state):
        await until(lambda: self.state(platform) == state, lambda: self.house.driver.feeds.status)

    def tips(self):
        if self.house:
            return list(self.house.store.tips())
        with Store.inspect(self.db) as store:
            return list(store.tips())

    def credited(self, platform):
        """How many tips, and how many LC."""
        tips = [tip for tip in self.tips() if tip.platform == platform]
        return sum(tip.key.startswith(f"{platform}:") for tip in tips), sum(tip.lc for tip in tips)

    def sent(self, platform):
        totals = getattr(self, platform).sent
        return totals.tips, totals.lc

    async def caught_up(self, *platforms):
        def tally():
            return [(self.credited(name), self.sent(name)) for name in platforms or ("youtube", "tiktok")]

        await until(lambda: all(credited[1] >= sent[1] for credited, sent in tally()), tally)

    async def all_thanked(self):
        await until(lambda: all(tip.thanks == "given" or tip.unannounced for tip in self.tips()), self.tips)

    def audit(self):
        """The save, against what the fakes sent and delivered."""
        with Store.inspect(self.db) as store:
            tips, ledger, events, world = list(store.tips()), store.ledger(), self.events, store.world()
        platform_of = {tip.key: tip.platform for tip in tips}
        for name in ("youtube", "tiktok"):
            booked = sum(row.lc for row in ledger if row.kind == "tip" and platform_of[row.tip_key] == name)
            assert booked == getattr(self, name).delivered.lc, name
            assert self.credited(name) == self.sent(name), name
        assert world.tipped_lc == self.youtube.sent.lc + self.tiktok.sent.lc
        assert world.balance == ledger[-1].balance
        tips = [tip for tip in tips if not tip.unannounced]  # small late rises, which are only credited
        once_each = Counter(tip.key for tip in tips)
        thanks = [event for event in events if isinstance(event, Thanked)]
        shown = Counter(event.tip_key for event in events if isinstance(event, Banner)) + self.shown_unheard
        thanked = Counter(key for event in thanks for key in event.tip_keys) + self.thanked_unheard
        for what, times in (("shown", shown), ("thanked", thanked)):
            assert times == once_each, f"never {what}: {once_each - times}; twice: {times - once_each}"
        assert {tip.thanks for tip in tips} == {"given"}
        assert {tip.name for tip in tips if not self.thanked_unheard[tip.key]} <= {
            name for event in thanks for name in event.names
        }
        assert not self.anthropic.surprises
        return thanks


@contextmanager
def staged(folder):
    with ExitStack() as closing:
        yield Stage(folder, closing)


def _hurried(config, quick):
    return replace(
        config, **{name: getattr(quick, name) for name in quick.__struct_fields__ if name.endswith("_ms")}
    )


async def until(condition, describe=lambda: ""):
    deadline = asyncio.get_running_loop().time() + PATIENCE_S
    while not condition():
        assert asyncio.get_running_loop().time() < deadline, describe()
        await asyncio.sleep(0.02)
