"""One page's end of /ws."""

import asyncio
from itertools import count
from typing import Annotated

from msgspec import Meta, Struct
from starlette.websockets import WebSocket, WebSocketDisconnect

from livehouse.core.errors import BadInput, NotRunning
from livehouse.ops.latency import AudioStatus, LatencyLedger
from livehouse.plumbing.files import parse_json
from livehouse.web import limits
from livehouse.web.guard import is_local
from livehouse.web.messages import refusal
from livehouse.web.screens import Outbox, Screens

_FRAMES_AT_ONCE = 64
_CLOSE_S = 0.5
_RESTARTING = 1012  # the close code of a server that is stopping

Seq = Annotated[int, Meta(ge=0, le=2**62)]
Closing = tuple[int, str] | None  # a close code and its reason; None if the page has gone


class Shown(Struct, tag="shown"):
    seq: Seq


class Audio(Struct, tag="audio"):
    seq: Seq
    status: AudioStatus
    hold_ms: Annotated[int, Meta(ge=0, le=10**9)] = 0  # how long the voice that has started will last


class OnAir(Struct, tag="screen"):
    on_air: bool


async def screen_socket(socket: WebSocket) -> None:
    screens: Screens = socket.app.state.screens
    outbox = Outbox(monitor=socket.query_params.get("monitor") == "1", local=is_local(socket.scope))
    if not socket.app.state.house.driver.running:
        return await socket.send_denial_response(refusal(503, str(NotRunning())))
    if sum(other.local == outbox.local for other in screens.outboxes) >= limits.MAX_SOCKETS:
        await socket.send_denial_response(
            refusal(503, f"the limit of {limits.MAX_SOCKETS} screens is reached")
        )
        return
    screens.join(outbox)
    try:
        await socket.accept()
        closing = await _converse(socket, outbox)
    finally:
        screens.leave(outbox, is_restart=outbox.close_code == _RESTARTING)
    if closing:
        try:
            await asyncio.wait_for(socket.close(*closing), _CLOSE_S)
        except (TimeoutError, WebSocketDisconnect, RuntimeError):
            return


async def _converse(socket: WebSocket, outbox: Outbox) -> Closing:
    parts = [asyncio.create_task(part(socket, outbox)) for part in (_listen, _talk, _lose_patience)]
    try:
        done, _ = await asyncio.wait(parts, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for part in parts:
            part.cancel()
    closings = [part.result() for part in done]
    return closings[0] if all(closings) else None


async def _talk(socket: WebSocket, outbox: Outbox) -> Closing:
    try:
        for sent in count(1):
            await socket.send_text(await outbox.get())
            if sent % _FRAMES_AT_ONCE == 0:
                await asyncio.sleep(0)  # sending to a quick page never yields by itself
    except (WebSocketDisconnect, RuntimeError):  # the second, when uvicorn has just closed it
        pass
    return None


async def _lose_patience(_: WebSocket, outbox: Outbox) -> Closing:
    await outbox.overflowed.wait()
    return 1013, "this page fell too far behind"


async def _listen(socket: WebSocket, outbox: Outbox) -> Closing:
    while (message := await socket.receive())["type"] == "websocket.receive":
        text = message.get("text") or ""
        if len(text) > limits.MAX_FRAME_BYTES:
            return 1009, f"a frame is larger than the limit of {limits.MAX_FRAME_BYTES:,} bytes"
        try:
            report = parse_json(text, Shown | Audio | OnAir, source="the frame")
        except BadInput:
            return 1008, "a page may send only `screen`, `shown` and `audio` reports"
        if not outbox.monitor:
            _note(socket.app.state.screens, socket.app.state.house.latency, outbox, report)
        await asyncio.sleep(0)  # so that a chatty page cannot hold the loop
    outbox.close_code = message.get("code")
    return None


def _note(screens: Screens, latency: LatencyLedger, outbox: Outbox, report: Shown | Audio | OnAir) -> None:
    if isinstance(report, OnAir):
        screens.set_on_air(outbox, report.on_air)
    elif outbox.standby or screens.shows_scenario:  # a scratch house numbers its events for itself
        return
    elif isinstance(report, Shown):
        latency.shown(report.seq)
        screens.note_shown(outbox, report.seq)
    else:
        latency.audio(report.seq, report.status)
        if report.hold_ms:
            screens.note_shown(outbox, report.seq, report.hold_ms)
