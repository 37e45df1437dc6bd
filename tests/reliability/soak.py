"""Runs `livehouse start` against the fakes, with Chromium on the screen, a crowd and faults. Linux only.

python -m tests.reliability.soak --minutes 60
"""

import argparse
import asyncio
import json
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from livehouse.platforms.youtube.config import YouTubeConfig
from tests.conftest_browser import OBS_FLAGS, PLAIN_FLAGS, QUIET_FLAGS
from tests.reliability.server import Server
from tests.reliability.soak_stage import Stage

# From the run's third quarter to its last. Bounded buffers are still filling in the first half.
ALLOWED_GROWTH = {"rss_mb": 3, "threads": 4, "files": 8, "page_heap_mb": 2, "page_nodes": 300}
_COMMENTS_TO_JUDGE_RSS = 150_000  # the caches of viewers and words take about half as many to fill
# A tip may wait for the next try of a spent quota, and then for its thanks.
_SETTLE_S = YouTubeConfig(channel="any").quota_retry_ms / 1000 + 120


def credited(server):
    rows = server.query("SELECT tip_key, sum(lc) FROM ledger WHERE kind = 'tip' GROUP BY 1")
    return Counter((key.partition(":")[0], lc) for key, lc in rows)


def unthanked(server):
    return server.query("SELECT count(*) FROM tips WHERE thanks != 'given'")[0][0]


async def eventually(condition):
    deadline = time.monotonic() + _SETTLE_S
    while not condition() and time.monotonic() < deadline:
        await asyncio.sleep(0.25)


async def roll_over(stage, server, gap_s):
    """A chat that closes takes its unread tips with it, so a broadcast ends only once they are in."""
    while True:
        for platform in ("youtube", "tiktok"):
            await asyncio.sleep(gap_s)
            stage.closed_to_tips = {platform}
            await eventually(
                lambda: not any(key[0] in stage.closed_to_tips for key in stage.tips - credited(server))
            )
            getattr(stage, platform).roll_over()
            stage.faults[f"{platform} new broadcast"] += 1
            stage.closed_to_tips = set()


async def sample(server, devtools, gap_s, samples):
    while True:
        await devtools.send("HeapProfiler.collectGarbage")
        metrics = {
            one["name"]: one["value"] for one in (await devtools.send("Performance.getMetrics"))["metrics"]
        }
        page = {"page_heap_mb": round(metrics["JSHeapUsedSize"] / 2**20, 1), "page_nodes": metrics["Nodes"]}
        health = (await asyncio.to_thread(server.client.get, "/healthz")).json()
        samples.append(server.usage() | page | {"status": health["status"], "screens": health["screens"]})
        print(json.dumps(samples[-1]), file=sys.stderr, flush=True)
        await asyncio.sleep(gap_s)


async def play(stage, server, page, seconds, packed):
    # At a packed pace, an outage would outrun what the platforms keep, and tips would never be delivered.
    services = ("llm", "voice") if packed else ("llm", "voice", "youtube", "tiktok")
    samples, devtools = [], await page.context.new_cdp_session(page)
    await devtools.send("Performance.enable")
    await eventually(lambda: stage.tiktok.connected and stage.youtube.calls["messages"])
    stage.tip("youtube")
    stage.tip("tiktok")
    async with asyncio.TaskGroup() as group:
        jobs = [
            stage.crowd(comments_per_s=150 if packed else 10, tip_gap_s=min(3, seconds / 8)),
            sample(server, devtools, min(30, seconds / 4), samples),
            *(stage.break_in_turn(service, min(120, seconds / 2)) for service in services),
        ]
        if not packed:
            jobs.append(roll_over(stage, server, max(seconds / 4.5, 300)))
        tasks = [group.create_task(job) for job in jobs]
        await asyncio.sleep(seconds)
        await eventually(lambda: samples and stage.faults)  # a slow machine may not have got that far
        for task in tasks:
            task.cancel()
    await eventually(lambda: not stage.tips - credited(server) and not unthanked(server))
    return samples


async def soak(folder, seconds, chromium, seed=0, packed=False, **variables):
    """A report, whose "problems" are empty if all is well."""
    from playwright.async_api import async_playwright

    page_errors = []
    with ExitStack() as closing:
        stage = Stage(closing, seed)
        server = closing.enter_context(Server("start", folder, **stage.variables() | variables))
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(
                executable_path=chromium, args=[*QUIET_FLAGS, *OBS_FLAGS, *PLAIN_FLAGS]
            )
            page = await browser.new_page(viewport={"width": 640, "height": 360})
            page.on("pageerror", lambda error: page_errors.append(error.message))
            await page.goto(f"{server.wait_until_ready().url}?on_air=1", timeout=120_000)
            samples = await play(stage, server, page, seconds, packed)
            health = server.client.get("/healthz").json()
            await page.screenshot(path=folder / "screen.png", timeout=120_000)
            await browser.close()
        code, stop_s = server.stop(signal.SIGTERM)
        report = account(stage, server, samples, health) | {"stop_s": round(stop_s, 2)}
        problems = {
            "tips sent and not credited": stage.tips - credited(server),
            "tips credited and not sent": credited(server) - stage.tips,
            "tips not thanked": unthanked(server),
            "the ledger does not explain the balance": report["ledger_lc"] != report["balance_lc"],
            "inputs refused": health["inputs_refused"],
            "the screen is not connected": health["screens"] != 1,
            "page errors": page_errors,
            "requests that the API would refuse": list(stage.anthropic.surprises),
            "tracebacks": server.errors.count("Traceback"),
            "exit code": code,
            "integrity": server.query("PRAGMA integrity_check") != [("ok",)],
            "growth": seconds >= 1200 and growth(report["quarters"], stage.comments),
        }
    return report | {"problems": {name: str(found) for name, found in problems.items() if found}}


def account(stage, server, samples, health):
    size = max(len(samples) // 4, 1)
    quarters = [samples[at : at + size] for at in range(0, len(samples) - size + 1, size)]
    return {
        "comments": stage.comments,
        "comments_shed": health["comments_shed"],
        "tips_sent": stage.tips.total(),
        "sent_lc": sum(lc * times for (_, lc), times in stage.tips.items()),
        "credited_lc": server.query("SELECT sum(lc) FROM ledger WHERE kind = 'tip'")[0][0],
        "ledger_lc": server.query("SELECT sum(lc) FROM ledger")[0][0],
        "balance_lc": json.loads(server.query("SELECT state_json FROM world")[0][0])["balance"],
        "llm_calls": stage.anthropic.calls,
        "faults": dict(sorted(stage.faults.items())),
        "cpu_s": samples[-1]["cpu_s"],
        "quarters": {
            name: [median(one[name] for one in part) for part in quarters] for name in ALLOWED_GROWTH
        },
    }


def growth(quarters, comments):
    return {
        name: medians
        for name, medians in quarters.items()
        if medians[-1] - medians[-2] > ALLOWED_GROWTH[name]
        if name != "rss_mb" or comments >= _COMMENTS_TO_JUDGE_RSS
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="Growth is judged from 20 up.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    parser.add_argument("--packed", action="store_true", help="15 times the chat, so that RSS is judged.")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="livehouse-soak-"))
    print(f"The save, the server's log and a screenshot go to {folder}", file=sys.stderr, flush=True)
    report = asyncio.run(soak(folder, options.minutes * 60, options.chromium, options.seed, options.packed))
    print(json.dumps(report, indent=2))
    sys.exit(bool(report["problems"]))


if __name__ == "__main__":
    main()
