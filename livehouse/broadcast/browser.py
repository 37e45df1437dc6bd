"""Chromium on the desktop, steered through its DevTools pipe, which opens no port."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any
from urllib.parse import quote

import msgspec

from livehouse.broadcast.children import Child, Failure, Launcher
from livehouse.broadcast.output import Size

FROZEN_S = 6
LOAD_S = 40
# It is on air while the house is away, and so needs nothing of it: not even a Japanese font.
CARD = "data:text/html," + quote(
    '<body style="margin:0;height:100vh;display:grid;'
    'place-items:center;background:#1d1b2e;color:#fff6e5;font:bold 6vmin sans-serif">Back in a moment'
)
_FLAGS = (
    "--kiosk",
    "--window-position=0,0",
    "--force-device-scale-factor=1",
    "--remote-debugging-pipe",
    "--autoplay-policy=no-user-gesture-required",
    # Nothing of the browser's own may appear on the stream.
    "--no-first-run",
    "--no-default-browser-check",
    "--noerrdialogs",
    "--test-type",
    "--disable-infobars",
    "--hide-scrollbars",
    "--disable-features=Translate,MediaRouter,OptimizationHints",
    "--password-store=basic",
    # Without a graphics card, plain software drawing is far cheaper than an emulated one.
    "--disable-gpu",
    "--audio-buffer-size=2048",  # half as many wakings, for sound that comes some 40 ms later
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--no-proxy-server",
    "--log-level=3",
)
# No flag stops the offer to translate the page, which would cover its corner.
_PREFERENCES = {"translate": {"enabled": False}}
# Chromium wants the pipe's ends as descriptors 3 and 4.
_WITH_PIPE = ("/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh")
_NEXT_FRAME = """globalThis.livehouse?.setStandby?.(%s);
new Promise((resolve) => requestAnimationFrame(() => resolve(document.body?.dataset.connected === "true")))"""


class Refused(Failure):
    """Chromium answered a command with an error."""


class Browser:
    def __init__(self, child: Child) -> None:
        self._child, self._ids = child, count(1)
        self._session: dict[str, str] = {}
        self._patience_s = LOAD_S

    async def attach(self) -> None:
        while not self._session:
            for target in (await self._call("Target.getTargets"))["targetInfos"]:
                if target["type"] == "page":
                    found = await self._call(
                        "Target.attachToTarget", targetId=target["targetId"], flatten=True
                    )
                    self._session = {"sessionId": found["sessionId"]}
                    return
            await asyncio.sleep(0.1)

    async def open(self, url: str) -> bool:
        """Whether it could be fetched."""
        self._patience_s = LOAD_S
        return not (await self._call("Page.navigate", url=url)).get("errorText")

    async def shows_house(self, *, as_screen: bool) -> bool:
        """Tells the page whether viewers see it, and waits for it to draw. True if it is connected."""
        script = _NEXT_FRAME % str(not as_screen).lower()
        try:
            reply = await self._call("Runtime.evaluate", expression=script, awaitPromise=True)
        except Refused as error:
            if "crashed" in str(error):
                raise
            return False  # the page was being replaced
        if connected := reply["result"].get("value") is True:
            self._patience_s = FROZEN_S
        return connected

    async def _call(self, method: str, **params: object) -> dict[str, Any]:
        number, stdin = next(self._ids), self._child.process.stdin
        assert stdin
        message = {"id": number, "method": method, "params": params, **self._session}
        try:
            async with asyncio.timeout(self._patience_s):
                stdin.write(msgspec.json.encode(message) + b"\0")
                while (reply := await self._next_message()).get("id") != number:
                    if reply.get("method") == "Inspector.targetCrashed":
                        raise Failure("Chromium's page crashed")
        except TimeoutError:
            raise Failure(f"Chromium has been frozen for {self._patience_s} s") from None
        if "error" in reply:
            raise Refused(f"Chromium refused {method}: {reply['error'].get('message')}")
        return dict(reply["result"])

    async def _next_message(self) -> dict[str, Any]:
        with suppress(asyncio.IncompleteReadError):
            return dict(msgspec.json.decode((await self._child.stdout.readuntil(b"\0"))[:-1]))
        raise await self._child.failure()


@asynccontextmanager
async def browser(launcher: Launcher, size: Size, house_host: str) -> AsyncIterator[Browser]:
    """It starts on the card, and can reach no host but the house's."""
    profile = launcher.folder / "chromium"
    shutil.rmtree(profile, ignore_errors=True)  # or it offers, on air, to restore the pages of a crash
    (profile / "Default").mkdir(parents=True, exist_ok=True)
    (profile / "Default" / "Preferences").write_bytes(msgspec.json.encode(_PREFERENCES))
    command = (
        *(*_WITH_PIPE, launcher.programs.chromium, *_FLAGS, f"--user-data-dir={profile}"),
        f"--window-size={size.width},{size.height}",
        f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {house_host}",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),  # Chromium has no sandbox for root
        CARD,
    )
    async with launcher.run("Chromium", *command, stdin=asyncio.subprocess.PIPE) as child:
        opened = Browser(child)
        try:
            async with asyncio.timeout(LOAD_S):
                await opened.attach()
        except TimeoutError:
            raise Failure(f"Chromium opened no window in {LOAD_S} s") from None
        try:
            yield opened
        finally:
            child.kill()  # it has nothing to save, and a frozen one would be waited for
