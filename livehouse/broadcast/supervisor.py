"""Keeps a broadcast going: whatever fails is started again, and the house is told."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import NoReturn

from livehouse.broadcast.browser import CARD, Browser, browser
from livehouse.broadcast.children import LOOK_EVERY_S, Failure, Launcher
from livehouse.broadcast.desktop import desktop
from livehouse.broadcast.encoder import Progress, Stalled, encode
from livehouse.broadcast.house import House
from livehouse.broadcast.output import Output, Recording, Size, Stream
from livehouse.core.errors import BadInput
from livehouse.ops.broadcasts import MAX_DETAIL_CHARS, REPORT_EVERY_S, BroadcastReport, ReportedState

log = logging.getLogger("livehouse")

RETRY_S = (0.5, 1, 2, 4)
_STEADY_S = 10  # a part that has run for so long starts again from the shortest pause
_ACCEPTED_MS = 1000  # a server may take the first bytes before it refuses the key
_RELOAD_S = 30  # longer than the page takes to load on a busy machine, or to reconnect by itself
_LOOK_AT_PAGE_S = 1.0
_RATE_SAMPLES = 40  # ffmpeg reports twice a second


class Supervisor:
    def __init__(self, launcher: Launcher, house: House, size: Size, output: Output) -> None:
        self._launcher, self._house, self._size, self._output = launcher, house, size, output
        self._progress: deque[tuple[float, Progress]] = deque(maxlen=_RATE_SAMPLES)
        self._faults: dict[str, str] = {}  # by part, until it works again
        self._restarts = 0
        self._sending = self._showing = False
        self._sending_changed, self._news = asyncio.Event(), asyncio.Event()
        self._has_shown, self.on_air = asyncio.Event(), asyncio.Event()

    async def run(self) -> None:
        """Until it is cancelled. A recording cannot be resumed, so it ends with its encoder."""
        if isinstance(self._output, Recording):
            try:
                await self._run_desktop()
            except Failure as failure:
                raise BadInput(f"the recording has ended: {failure}") from None
        try:
            await race(self._keep("desktop", self._run_desktop), self._keep_reporting())
        finally:
            await self._house.report(self.report("stopped"))

    def report(self, state: ReportedState | None = None) -> BroadcastReport:
        fps = kbps = 0.0
        if len(self._progress) > 1:
            (began_s, first), (now_s, last) = self._progress[0], self._progress[-1]
            fps = (last.frames - first.frames) / (now_s - began_s)
            kbps = (last.sent_bytes - first.sent_bytes) * 8 / 1000 / (now_s - began_s)
        return BroadcastReport(
            name=f"{self._output} {self._size}"[-100:],
            state=state or ("sending" if self.on_air.is_set() else "down" if self._faults else "starting"),
            detail="; ".join(self._faults.values())[:MAX_DETAIL_CHARS],
            fps=round(fps, 1),
            kbps=round(kbps),
            restarts=self._restarts,
        )

    async def _keep_reporting(self) -> NoReturn:
        while True:
            self._news.clear()
            await self._house.report(self.report())
            await _wait(self._news, REPORT_EVERY_S)

    async def _keep(self, part: str, run: Callable[[], Awaitable[None]]) -> NoReturn:
        failures = 0
        while True:
            began_s = time.monotonic()
            try:
                await run()
            except Failure as failure:
                if part == "encoder" and isinstance(failure, Stalled):
                    raise  # the display or the sound may be what froze, so all of it starts again
                self._restarts += 1
                self._note(part, str(failure))
            failures = 0 if time.monotonic() - began_s > _STEADY_S else failures + 1
            await asyncio.sleep(RETRY_S[min(failures, len(RETRY_S) - 1)])

    async def _run_desktop(self) -> None:
        async with desktop(self._launcher, self._size) as servers:
            once = isinstance(self._output, Recording)
            encoding = self._record() if once else self._keep("encoder", self._run_encoder)
            await race(encoding, self._keep("browser", self._run_browser), *(one.watch() for one in servers))

    async def _record(self) -> None:
        """A stream starts on the card, to hold its place. A rehearsal begins with the show."""
        await self._has_shown.wait()
        await self._run_encoder()

    async def _run_encoder(self) -> None:
        await encode(self._launcher, self._size, self._output, self._on_progress)

    def _on_progress(self, progress: Progress | None) -> None:
        if progress:
            self._progress.append((time.monotonic(), progress))
        else:
            self._progress.clear()
        sending = progress is not None and progress.sent_ms >= _ACCEPTED_MS
        if sending != self._sending:
            self._sending = sending
            self._sending_changed.set()
            if sending:
                self._faults.pop("encoder", None)
                self._faults.pop("desktop", None)
            self._review()

    async def _run_browser(self) -> None:
        async with browser(self._launcher, self._size, self._house.url.host) as page:
            try:
                while True:
                    mode = await self._open_house(page)
                    # A rehearsal must not use up what real viewers have paid for.
                    await self._show_house(page, isinstance(self._output, Stream) or mode != "production")
            finally:
                self._showing = False
                self._review()

    async def _open_house(self, page: Browser) -> str:
        """Shows the card until the house is there. Returns the house's mode."""
        while True:
            await page.shows_house(as_screen=False)
            self._faults.pop("browser", None)
            if mode := await self._look_for_house():
                if await page.open(self._house.page):
                    return mode
                await page.open(CARD)
                self._note("house", f"Chromium cannot open {self._house.url}")
            await asyncio.sleep(_LOOK_AT_PAGE_S)

    async def _show_house(self, page: Browser, may_be_screen: bool) -> None:
        """While the house is away the page stays, since it says so and reconnects by itself."""
        well_s = time.monotonic()
        while time.monotonic() - well_s < _RELOAD_S:
            self._sending_changed.clear()
            self._showing = await page.shows_house(as_screen=may_be_screen and self._sending)
            if self._showing:
                self._faults.pop("house", None)
                self._has_shown.set()
            self._review()
            if self._showing or not await self._look_for_house():
                well_s = time.monotonic()
            await _wait(self._sending_changed, _LOOK_AT_PAGE_S if self._showing else LOOK_EVERY_S)
        self._note("house", "the house answers, but its page does not connect")
        await page.open(CARD)

    async def _look_for_house(self) -> str | None:
        if not (mode := await self._house.mode()):
            self._note("house", f"no house answers at {self._house.url}")
        return mode

    def _note(self, part: str, fault: str) -> None:
        fault = self._output.redact(fault)
        if self._faults.get(part) != fault:
            self._faults[part] = fault
            log.warning("%s; trying again", fault)
            self._news.set()

    def _review(self) -> None:
        if (self._sending and self._showing) == self.on_air.is_set():
            return
        if self.on_air.is_set():
            self.on_air.clear()
        else:
            self.on_air.set()
            verb = "recording" if isinstance(self._output, Recording) else "on air"
            log.info("%s: %s to %s", verb, self._size, self._output)
        self._news.set()


async def race(*parts: Coroutine[None, None, object]) -> None:
    """Ends as the first of them does, once the others have been cancelled and have cleaned up."""
    tasks = [asyncio.create_task(part) for part in parts]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    done.pop().result()


async def _wait(event: asyncio.Event, longest_s: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(longest_s):
            await event.wait()
