"""The page on its own: a small server hands out its files, and the test plays the house on its socket."""

import asyncio
import json
import mimetypes
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
import pytest
from websockets import ConnectionClosed, Headers, Response
from websockets.asyncio.server import broadcast, serve

import livehouse
from livehouse import Simulation
from livehouse.core.air import Cue
from livehouse.core.clock import TOKYO
from livehouse.core.events import Banner, BannerShown, Line
from livehouse.core.view import CharacterView
from livehouse.household.showrunner.guide import hints_of
from livehouse.rules.running_order import reading_ms
from livehouse.show import load_show
from livehouse.web.pictures import parse_art
from tests.conftest_browser import watched_page

STATIC = Path(livehouse.__file__).parent / "web" / "static"
ART = Path(livehouse.__file__).parent / "show" / "default" / "art"
CLOCK = Path(__file__).with_name("clock.js")
CSP = "default-src 'self'; img-src 'self' data: blob:"
SIZES = {"landscape": (1920, 1080), "portrait": (1080, 1920)}
EFFECTS = ("banner", "sparkle", "character_celebration")
AT_REST = CharacterView(70, 60, 65, 30, "living_room", "rest", "", "", "relaxed", 0.5, False, True, {})
NOON = Simulation().state
EXPOSE_WORLD = """async () => {
    const { prototype } = (await import("/static/screen/world/world.js")).World;
    const { update } = prototype;
    prototype.update = function (stepS) {
        window.world = this;
        update.call(this, stepS);
    };
}"""


@cache
def shipped_show():
    show = load_show()
    return msgspec.json.encode(
        {
            "characters": show.characters,
            "stats": {},
            "rooms": show.rooms,
            "actions": show.actions,
            "items": show.items,
            "hints": hints_of(show, [one.name for one in livehouse.HOUSEHOLD]),
            "lc_per_coin": "1.5",
        }
    )


@cache
def pictures(*files):
    try:
        return 200, msgspec.json.encode(parse_art(dict(files)))
    except livehouse.BadInput as error:
        return 500, msgspec.json.encode({"error": str(error)})


def response(status, body, kind="application/json", cache="no-store"):
    headers = {"Content-Type": kind, "Content-Length": str(len(body)), "Content-Security-Policy": CSP}
    return Response(status, "", Headers(headers | {"Connection": "close", "Cache-Control": cache}), body)


class Stagehand:
    """Opens the page, sends it messages, and keeps what it reports. The page's clock moves only when told."""

    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self.art = {path.name: path.read_text(encoding="utf-8") for path in ART.iterdir()}
        self.show = json.loads(shipped_show())
        self.state = msgspec.to_builtins(NOON) | {"mocks": [], "panels": {}}
        self.state["characters"] = {who: msgspec.to_builtins(AT_REST) for who in ("john", "sara", "eve")}
        self.greeting = {"mode": "development", "mocks": [], "voice": {"on": False, "credits": []}}
        self.clips = {}  # seq -> WAV bytes, or None for one that never comes
        self.sockets = []
        self.reports = []
        self.fetched = []
        self.seq = 0

    async def open(self, layout="landscape", query=""):
        width, height = SIZES.get(layout, layout)
        await self.page.set_viewport_size({"width": width, "height": height})
        await self.page.goto(f"{self.origin}/{query}")
        await self.page.wait_for_selector("body[data-connected=true]", state="attached")
        return self.page

    async def expose_world(self):
        """As `world`, for what is drawn and so is not in the DOM."""
        await self.page.evaluate(EXPOSE_WORLD)
        await self.wait()

    async def blank(self):
        """For a test that only imports the page's modules."""
        await self.page.goto(f"{self.origin}/blank")
        return self.page

    async def answer(self, connection, request):
        self.fetched.append(path := urlsplit(request.path).path)
        if path == "/ws":
            return None
        if path == "/blank":
            return response(200, b"", "text/html")
        if path == "/api/pictures":
            return response(*pictures(*self.art.items()))
        if path == "/api/sound":
            return response(200, b'{"tracks": 0, "calls": {}}')
        if path.startswith("/voice/"):
            if (clip := self.clips.get(int(Path(path).stem), b"")) is None:
                await connection.wait_closed()
            return response(200 if clip else 404, clip or b"", "audio/wav")
        file = STATIC / (path.removeprefix("/static/") if path != "/" else "screen/index.html")
        kind = "text/javascript" if file.suffix == ".js" else mimetypes.guess_type(file)[0]
        return response(200, file.read_bytes(), kind or "font/woff2", "max-age=3600")

    async def listen(self, socket):
        self.sockets.append(socket)
        self.hello()
        with suppress(ConnectionClosed):
            async for text in socket:
                self.reports.append(json.loads(text))

    def send(self, message):
        broadcast(self.sockets[-1:], msgspec.json.encode(message).decode())

    def hello(self, **more):
        self.send({"type": "hello", "state": self.state, "show": self.show, **self.greeting, **more})

    def event(self, kind, /, **fields):
        self.seq += 1
        self.send(kind(seq=self.seq, **fields))
        return self.seq

    def tip(self, name, lc, **more):
        rank = (lc >= 100) + (lc >= 5000)
        size = {"size": ("small", "medium", "large")[rank], "effects": EFFECTS[: rank + 1]}
        money = {"platform": "youtube", "amount": str(lc), "currency": "JPY", "lc": lc}
        banner = Banner(**{"tip_key": name, "name": name, **money, **size, **more})
        self.send(banner)
        return self.event(BannerShown, banners=(banner,), tips=(1,), tip_keys=(name,), duration_ms=6000)

    def say(self, ja, en="", kind="dialogue", character="john", **more):
        more = {"duration_ms": reading_ms(Cue(character, ja, en, kind))} | more
        return self.event(Line, character=character, ja=ja, en=en, kind=kind, **more)

    def change(self, at=None, john=(), sara=(), eve=(), **fields):
        if at:
            fields["house_ms"] = int(datetime.fromisoformat(at).replace(tzinfo=TOKYO).timestamp()) * 1000
        self.state.update(fields, seq=self.seq)
        for who, changes in zip(("john", "sara", "eve"), (john, sara, eve), strict=True):
            self.state["characters"][who].update(changes)
        if self.sockets:
            self.send({"type": "state", "state": self.state})

    async def delivered(self):
        """Waits until the page has had every message: they arrive in order, so a marker comes last."""
        self.change(day=self.state["day"] + 1)
        await self.page.locator("#day", has_text=f"{self.state['day']}日目").wait_for(state="attached")

    async def wait(self, seconds=0.1, step_s=0.5):
        """Moves the page's clock on, with a heartbeat as a live house would send."""
        await self.delivered()
        await self.move_clock(min(seconds, step_s), times=max(1, round(seconds / step_s)))
        with suppress(ConnectionClosed):
            await (await self.sockets[-1].ping())  # what the page has reported comes first

    async def move_clock(self, seconds, times=1):
        moves = "async ([ms, times]) => { while (times--) await moveClock(ms); }"
        await self.page.evaluate(moves, [round(seconds * 1000), times])

    async def fonts_of(self, selector):
        """The fonts with which Chromium has drawn that node's text."""
        await self.page.screenshot()
        devtools = await self.page.context.new_cdp_session(self.page)
        await devtools.send("DOM.enable")
        await devtools.send("CSS.enable")
        root = (await devtools.send("DOM.getDocument"))["root"]["nodeId"]
        node = await devtools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
        fonts = (await devtools.send("CSS.getPlatformFontsForNode", node))["fonts"]
        await devtools.detach()
        return fonts

    async def reported(self, **fields):
        """Waits for a report with these fields."""
        async with asyncio.timeout(30):
            while not any(fields.items() <= report.items() for report in self.reports):
                await asyncio.sleep(0.02)


class Theatre:
    """One server and one tab. Each test loads the page anew, but its scripts and fonts are in the cache."""

    def __init__(self, browser):
        self.browser, self.errors, self.hand = browser, [], None

    async def new_tab(self):
        page = await watched_page(self.browser, self.errors)
        await page.add_init_script(path=CLOCK)
        return page


@pytest.fixture(scope="session")
async def theatre(browser):
    """Requests that Playwright answered for the page would cost more than all the rest of a test."""
    theatre = Theatre(browser)
    async with serve(
        lambda socket: theatre.hand.listen(socket),
        "127.0.0.1",
        0,
        process_request=lambda *request: theatre.hand.answer(*request),
        compression=None,
        ping_interval=None,
        open_timeout=None,
        close_timeout=0.1,
    ) as server:
        theatre.origin = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        theatre.tab = await theatre.new_tab()
        yield theatre
        await theatre.tab.context.close()


@pytest.fixture
async def screen(theatre):
    theatre.hand = Stagehand(theatre.tab, theatre.origin)
    yield theatre.hand
    await theatre.tab.goto(f"{theatre.origin}/blank")
    errors, theatre.errors[:] = list(theatre.errors), []
    assert errors == []


@pytest.fixture
async def lone_screen(screen, theatre):
    """In a tab of its own, for a test that alters the tab or measures it."""
    screen.page = await theatre.new_tab()
    yield screen
    await screen.page.context.close()
