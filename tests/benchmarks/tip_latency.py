"""Times a tip's POST to its banner going up under a rain of comments, against the least that could do it.

The two servers take turns, so that a busy machine slows both alike.
"""

import asyncio
import json
import multiprocessing
import sqlite3
import statistics
import tempfile
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute
from websockets.asyncio.client import connect

from livehouse.engine import banners
from livehouse.mock import ScriptedLLM
from livehouse.plumbing.interpreter import tune_for_a_command, tune_for_serving
from livehouse.runtime.live import LiveHouse
from livehouse.runtime.settings import load_settings
from livehouse.web import create_app
from livehouse.web.server import listen, serving
from tests.benchmarks.measure import beside

COMMENTS_PER_S = 500
COMMENTERS = 20
ROUNDS, TIPS_PER_ROUND, TIP_GAP_S = 10, 100, 0.023


def bare_app(save):
    db, screens = sqlite3.connect(save, isolation_level=None), []
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE tips (body)")

    async def tip(request):
        body = await request.json()
        db.execute("INSERT INTO tips VALUES (?)", (json.dumps(body),))
        for screen in screens:
            await screen.send_json({"type": "banner_shown", **body})
        return JSONResponse({"ok": True})

    async def comment(request):
        return JSONResponse({"ok": True, "event": await request.json()})

    async def feed(screen):
        await screen.accept()
        screens.append(screen)
        await screen.receive()
        screens.remove(screen)

    posts = [Route(f"/api/mock/{route.__name__}", route, methods=["POST"]) for route in (tip, comment)]
    return Starlette(routes=[*posts, WebSocketRoute("/ws", feed)])


def house_app(save):
    stalled = ScriptedLLM().then(times=None, delay_ms=3_600_000)
    # A banner comes down halfway to the next tip, so that each finds the stage free.
    banners._ALONE_MS = dict.fromkeys(banners._ALONE_MS, 10)
    banners._NOTICE_MS = 0
    house = LiveHouse(load_settings("development", {}, livehouse_db=save), llm=stalled)
    house.store.db.execute("PRAGMA synchronous = FULL")  # as in production
    return create_app(house)


def serve(make_app, save, listener):
    async def for_ever():
        async with serving(make_app(save), listener):
            tune_for_a_command()  # as the runner does, and for the bare route too
            tune_for_serving()
            await asyncio.Future()

    asyncio.run(for_ever())


async def post(connection, what, **fields):
    """By hand, because an HTTP library would take more of the machine than the server does."""
    reader, writer = connection
    body = json.dumps({"platform": "youtube", **fields}).encode()
    head = f"POST /api/mock/{what} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    writer.write(head.encode() + body)
    reply = await reader.readuntil(b"\r\n\r\n")
    assert reply.startswith(b"HTTP/1.1 200"), reply
    await reader.readexactly(int(reply.split(b"content-length: ")[1].split()[0]))


async def chatter(port, offset, sent, done):
    connection, started = await asyncio.open_connection("127.0.0.1", port), time.perf_counter()
    for number in count(offset, COMMENTERS):
        await asyncio.sleep(started + number / COMMENTS_PER_S - time.perf_counter())
        if done.is_set():
            return connection[1].close()
        message = f"ジョン、今日の晩ごはんは？ {number}"
        await post(connection, "comment", username=f"viewer{number % 3000}", message=message)
        sent.append(number)


async def one_round(port, took_ms, rates):
    sent, done, started = [], asyncio.Event(), time.perf_counter()
    async with connect(f"ws://127.0.0.1:{port}/ws", proxy=None) as screen, asyncio.TaskGroup() as group:
        for offset in range(COMMENTERS):
            group.create_task(chatter(port, offset, sent, done))
        connection = await asyncio.open_connection("127.0.0.1", port)
        for _ in range(TIPS_PER_ROUND):
            await asyncio.sleep(TIP_GAP_S)
            asked = time.perf_counter()
            posting = group.create_task(post(connection, "tip", amount=500, message="こたつ買って"))
            while json.loads(await screen.recv())["type"] != "banner_shown":
                pass
            took_ms.append(1000 * (time.perf_counter() - asked))
            await posting
        done.set()
        connection[1].close()
        rates.append(len(sent) / (time.perf_counter() - started))


def compare():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stopping:
        results = {}
        for make_app in (bare_app, house_app):
            listener = stopping.enter_context(listen("127.0.0.1", 0))
            save = Path(folder, f"{make_app.__name__}.db")
            server = multiprocessing.Process(target=serve, args=(make_app, save, listener))
            server.start()
            stopping.callback(server.join)
            stopping.callback(server.kill)
            port = listener.getsockname()[1]
            asyncio.run(one_round(port, [], []))  # warms it up
            results[make_app.__name__] = (port, [], [])
        for _ in range(ROUNDS):
            for result in results.values():
                asyncio.run(one_round(*result))
    bare_p99_ms = statistics.quantiles(results["bare_app"][1], n=100)[98]
    for name, (_, took_ms, rates) in results.items():
        cuts, load = statistics.quantiles(took_ms, n=100), f"{statistics.mean(rates):.0f} comments a second"
        times = cuts[98] / bare_p99_ms
        ratio = "" if name == "bare_app" else "  " + beside(f"{times:.2f}×", "3×", times <= 3)
        yield f"{name}: p50 {cuts[49]:.2f} ms, p99 {cuts[98]:.2f} ms at {load}{ratio}"
