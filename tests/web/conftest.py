"""A real server on a free loopback port, on the test's own loop."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
import pytest
from playwright.async_api import expect
from websockets.asyncio.client import connect

from livehouse.engine.drivers.live import system_clock
from livehouse.runtime.live import LiveHouse
from livehouse.runtime.settings import load_settings
from livehouse.web import create_app
from livehouse.web.server import listen, serving

TOKEN = "a-token-only-for-these-tests"
PATIENCE_S = 30
LONGEST_SKIP_MS = 15_000
LAYOUTS = {"landscape": (960, 540), "portrait": (540, 960)}  # half size, which is quicker to draw
NOTE_TIPPERS = """() => {
  window.tippers = [];
  const slot = document.getElementById("banner-slot");
  const note = () => tippers.push(...[...slot.querySelectorAll(".who")].map((who) => who.textContent));
  new MutationObserver(note).observe(slot, { childList: true });
}"""


class Screen:
    """A client of /ws."""

    def __init__(self, socket):
        self.socket, self.seen, self.on_air = socket, [], False

    async def go_on_air(self):
        """From now on it counts as a screen, and reports what it reads."""
        self.on_air = True
        await self.socket.send(json.dumps({"type": "screen", "on_air": True}))
        return self

    async def until(self, type, **fields):
        async with asyncio.timeout(PATIENCE_S):
            while True:
                self.seen.append(message := json.loads(await self.socket.recv()))
                if self.on_air and message["type"] in ("line", "banner_shown"):
                    await self.socket.send(json.dumps({"type": "shown", "seq": message["seq"]}))
                if message["type"] == type and fields.items() <= message.items():
                    return message


class Clock:
    """The real time, but for what has been skipped."""

    skipped_ms = 0

    def __call__(self):
        return system_clock() + self.skipped_ms


class Site:
    token = TOKEN

    def __init__(self, house, clock):
        self.house, self.app, self._open = house, create_app(house), AsyncExitStack()
        self._clock = clock

    async def start(self, port):
        self.url = await self._open.enter_async_context(serving(self.app, listen("127.0.0.1", port)))
        self.port = int(self.url.rpartition(":")[2])
        self.http = await self._client()
        self.operator = await self._client(Authorization=f"Bearer {TOKEN}")
        self.get, self.post = self.http.get, self.http.post

    def _client(self, **headers):
        options = {"trust_env": False, "verify": False, "timeout": PATIENCE_S}  # loading CAs is slow
        return self._open.enter_async_context(
            httpx.AsyncClient(base_url=self.url, headers=headers, **options)
        )

    async def stop(self):
        await self._open.aclose()

    async def screen(self, query="", **options):
        socket = connect(f"ws://127.0.0.1:{self.port}/ws{query}", proxy=None, close_timeout=0.1, **options)
        screen = Screen(await self._open.enter_async_context(socket))
        screen.hello = await screen.until("hello")
        return screen

    async def tip(self, **body):
        reply = await self.post("/api/mock/tip", json={"platform": "youtube", **body})
        assert reply.status_code == 200, reply.text
        return reply.json()["event"]

    async def control(self, path, **body):
        """A POST if there is a body."""
        url = f"/api/control/{path}"
        reply = await (self.operator.post(url, json=body) if body else self.operator.get(url))
        assert reply.status_code == 200, reply.text
        [payload] = [value for key, value in reply.json().items() if key != "ok"]
        return payload

    def is_settled(self):
        """Whether the model has answered, and the screen has shown whatever is on air and owed."""
        world = self.house.engine.world
        owed_slots = [
            world.air.banner,
            world.air.slot if world.air.on_air and world.air.on_air.owed else None,
        ]
        return not world.pending and all(slot.shown for slot in owed_slots if slot)

    @asynccontextmanager
    async def hurrying(self):
        """Meanwhile the house's short waits, such as for a line to be read, are skipped."""

        async def skip_waits():
            while True:
                await asyncio.sleep(0.02)
                wait_ms = self.house.engine.next_deadline() - self._clock()
                if self.is_settled() and 0 < wait_ms <= LONGEST_SKIP_MS:
                    self._clock.skipped_ms += wait_ms
                    self.house.driver.submit(())

        skipping = asyncio.create_task(skip_waits())
        yield
        skipping.cancel()

    @staticmethod
    async def eventually(check):
        async with asyncio.timeout(PATIENCE_S):
            while not check():
                await asyncio.sleep(0.01)


@pytest.fixture
async def serve(tmp_path, monkeypatch):
    """`await serve(mode, parts={...}, **settings)`. By default, cycles are 10 minutes apart."""
    monkeypatch.chdir(tmp_path)
    clock = Clock()
    async with AsyncExitStack() as running:

        async def start(mode="development", *, parts=None, port=0, **settings):
            defaults = {"time_scale": 1, "livehouse_seed": 1, "livehouse_control_token": TOKEN}
            parts = {"clock": clock} | (parts or {})
            site = Site(LiveHouse(load_settings(mode, {}, **defaults | settings), **parts), clock)
            running.push_async_callback(site.stop)
            await site.start(port)
            return site

        yield start


@pytest.fixture
async def site(serve):
    return await serve()


@pytest.fixture
def watch(new_page):
    """`await watch(site)` opens the game screen. In the page, `tippers` lists each name on a banner."""

    async def open_screen(site, layout="landscape"):
        page = await new_page(*LAYOUTS[layout])
        await page.goto(site.url)
        await expect(page.locator("body")).to_have_attribute("data-connected", "true")
        await page.evaluate(NOTE_TIPPERS)
        return page

    return open_screen
