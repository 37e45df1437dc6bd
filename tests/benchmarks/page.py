"""What the screen costs in a broadcast's Chromium, by day and night, in landscape and portrait. Linux only.

python -m tests.benchmarks.page
python -m tests.benchmarks.page --tree FOLDER    the page of another checkout, in the same browser

`calm` is the house left to its own talk. `busy` has a tip, and everyone off to something new, every 12 s.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress
from itertools import pairwise
from pathlib import Path

import httpx

from livehouse.broadcast.browser import browser
from livehouse.broadcast.children import Launcher
from livehouse.broadcast.desktop import desktop
from livehouse.broadcast.encoder import FPS
from livehouse.broadcast.output import Size
from livehouse.broadcast.programs import find_programs
from livehouse.runtime.settings import VARIABLES
from tests.broadcast import rig
from tests.reliability.server import ROOT

WARM_UP_S = 12
TIP = {"platform": "youtube", "amount": 500, "username": "Mika", "message": "こたつ買って"}
TIP_EVERY_S = 12
# The hour and the weather are set in the browser, since 0.1.0 has no --start.
OUTSIDE = """const parse = JSON.parse;
JSON.parse = (text) => {
  const message = parse(text);
  const outside = { house_ms: Date.UTC(2027, %d, 4, %d - 9), weather: "%s" };
  if (message?.state) Object.assign(message.state, outside);
  return message;
}"""


@asynccontextmanager
async def house(tree, folder):
    port = rig.free_port()
    inherited = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "livehouse", "dev", f"--port={port}"),
        cwd=folder,
        env=inherited | {"TIME_SCALE": "1", "LIVEHOUSE_SEED": "1", "PYTHONPATH": str(tree)},
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
            while True:
                assert process.returncode is None, f"no house starts from {tree}"
                with suppress(httpx.HTTPError):
                    if (await client.get("/healthz")).is_success:
                        break
                await asyncio.sleep(0.2)
            yield client
    finally:
        process.terminate()
        await process.wait()


def cpu_s(folder):
    """By thread, of every process of the Chromium whose profile is in `folder`."""
    used = Counter()
    for process in Path("/proc").glob("[0-9]*"):
        if f"--user-data-dir={folder}/" in (command := rig.command_of(process.name)):
            kind = command.partition("--type=")[2].partition(" ")[0] or "browser"
            for thread in process.glob("task/*"):
                with suppress(OSError):
                    name = (thread / "comm").read_text("utf-8").strip()
                    used[f"{kind}:{name}"] += int((thread / "schedstat").read_text("utf-8").split()[0]) / 1e9
    return used


async def new_frames_a_second(launcher, size, seconds):
    """Grabs the display as the encoder does, and counts the frames that differ from the one before."""
    grab = (
        *(launcher.programs.ffmpeg, "-v", "error", "-probesize", "32", "-f", "x11grab", "-draw_mouse", "0"),
        *("-framerate", str(FPS), "-video_size", str(size), "-i", launcher.environ["DISPLAY"]),
        *("-t", str(seconds), "-c:v", "copy", "-f", "framecrc", "-"),
    )
    async with launcher.run("ffmpeg", *grab) as ffmpeg:
        lines = (await ffmpeg.stdout.read()).splitlines()
    sums = [line.split(b",")[5] for line in lines if not line.startswith(b"#")]
    return sum(one != other for one, other in pairwise(sums)) / seconds


async def keep_busy(client, seconds):
    for _ in range(seconds // TIP_EVERY_S):
        (await client.post("/api/mock/cycle")).raise_for_status()
        await asyncio.sleep(TIP_EVERY_S / 2)
        (await client.post("/api/mock/tip", json=TIP)).raise_for_status()
        await asyncio.sleep(TIP_EVERY_S / 2)


@asynccontextmanager
async def showing(tree, size, month, hour, query, weather="snow"):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        launcher = Launcher(find_programs(), Path(folder))
        async with (
            house(tree, folder) as client,
            desktop(launcher, size),
            browser(launcher, size, "127.0.0.1") as page,
        ):
            await page._call("Page.enable")
            script = OUTSIDE % (month - 1, hour, weather)
            await page._call("Page.addScriptToEvaluateOnNewDocument", source=script)
            await page.open(f"{client.base_url}/?{query}")
            while not await page.shows_house(as_screen=True):
                await asyncio.sleep(0.2)
            await asyncio.sleep(WARM_UP_S)
            yield client, launcher, page


async def measure(client, launcher, size, seconds, busy=True):
    before, began_s = cpu_s(launcher.folder), time.monotonic()
    grabbing = asyncio.create_task(new_frames_a_second(launcher, size, seconds))
    await (keep_busy(client, seconds) if busy else asyncio.sleep(seconds))
    used, span_s = cpu_s(launcher.folder) - before, time.monotonic() - began_s
    threads = ", ".join(f"{name} {each / span_s:.3f}" for name, each in used.most_common(5))
    return f"{used.total() / span_s:.3f} cores, {await grabbing:.1f} new frames a second ({threads})"


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tree", type=Path, default=ROOT)
    parser.add_argument("--size", type=Size.parse, nargs="+", default=[Size(1280, 720), Size(720, 1280)])
    parser.add_argument("--hour", type=int, nargs="+", default=[12, 21])
    parser.add_argument("--month", type=int, default=1)
    parser.add_argument("--weather", default="snow", help="`clear` has the least motion")
    parser.add_argument("--query", default="grabbed=1", help="the page's options, by default a broadcast's")
    parser.add_argument(
        "--seconds", type=int, choices=range(TIP_EVERY_S, 601, TIP_EVERY_S), default=24, metavar="N"
    )
    options = parser.parse_args()
    for size in options.size:
        for hour in options.hour:
            outside = (options.month, hour, options.query, options.weather)
            async with showing(options.tree.absolute(), size, *outside) as shown:
                for pace in ("calm", "busy"):
                    figures = await measure(*shown[:2], size, options.seconds, pace == "busy")
                    print(
                        f"{size} at {hour}:00, {pace}, load {os.getloadavg()[0]:.1f}: {figures}", flush=True
                    )


if __name__ == "__main__":
    asyncio.run(main())
