"""The TikTok fake on the wire: the host's page, the sign server and the socket, on one loopback port."""

import asyncio
import json
import logging
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from decimal import Decimal
from http import HTTPStatus
from typing import Literal, Self, TypeVar

from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.typing import Subprotocol

from livehouse.core.inputs import TIKTOK_COINS
from pytest_livehouse.fakes import Totals
from pytest_livehouse.fakes import tiktok_messages as wire

Side = Literal["tiktok", "sign", "socket"]
T = TypeVar("T")

BACKLOG = 30
_MAX_WAITING = 5000
_SIDES: dict[str, Side] = {"/webcast/fetch": "sign", "/socket": "socket"}
# The server would log each request's headers, and a test that looks for leaks would find them.
_SILENT = logging.Logger("tiktok fake", logging.CRITICAL + 1)


class TikTokService:
    handle = "fakehouse"

    def __init__(self, clock: Callable[[], int], heartbeat_s: float) -> None:
        self.clock = clock
        self.heartbeat_s = heartbeat_s
        self.url = ""
        self.room_id = 7001
        self.live = True
        self.captcha = False  # whether the host's page is a captcha, so that only the API finds the room
        self.proxied = False  # whether the first batch lacks `is_first`, as from the sign server's own proxy
        self.deaf = False  # whether new sockets open and then say nothing
        self.delivered = Totals()
        self.calls: Counter[str] = Counter()  # by side, and by the type of the client's frames
        self.requests: deque[Request] = deque(maxlen=200)
        self._faults: dict[Side, tuple[int, dict[str, str], float]] = {}
        self._sockets: set[ServerConnection] = set()
        self._recent: deque[wire.Message] = deque(maxlen=BACKLOG)
        self._waiting: deque[wire.Message] = deque(maxlen=_MAX_WAITING)

    @property
    def connected(self) -> bool:
        return bool(self._sockets)

    @contextmanager
    def serve(self) -> Iterator[Self]:
        """Runs in a thread of its own, on a free loopback port."""
        wire.proto()
        started: Future[asyncio.Event] = Future()

        def run() -> None:
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # for `remove_reader`
                runner.run(self._run(started))

        thread = threading.Thread(target=run, name="tiktok fake", daemon=True)
        thread.start()
        stop = started.result(30)
        try:
            yield self
        finally:
            self._loop.call_soon_threadsafe(stop.set)
            thread.join()
            self.url = ""

    def _do(self, action: Callable[[], T]) -> T:
        """Runs it on the server's thread, and waits for it."""
        if not self.url:
            raise RuntimeError("the TikTok fake is not running: use it inside `serve()`")

        async def act() -> T:
            return action()

        return asyncio.run_coroutine_threadsafe(act(), self._loop).result()

    async def _run(self, started: Future[asyncio.Event]) -> None:
        self._loop, stop = asyncio.get_running_loop(), asyncio.Event()
        async with serve(
            self._talk,
            "127.0.0.1",
            0,
            process_request=self._respond,
            process_response=self._set_heartbeat,
            subprotocols=[Subprotocol("echo-protocol")],
            ping_interval=None,
            close_timeout=0.5,
            open_timeout=2,
            logger=_SILENT,
        ) as server:
            self.url = f"http://127.0.0.1:{next(iter(server.sockets)).getsockname()[1]}"
            started.set_result(stop)
            await stop.wait()
            # asyncio leaks a connection that it has accepted, and not yet set up, when the server closes.
            for listener in server.sockets:
                self._loop.remove_reader(listener)
            await asyncio.sleep(0)

    def _respond(self, _: ServerConnection, request: Request) -> Response | None:
        path = request.path.partition("?")[0]
        side = _SIDES.get(path, "tiktok")
        self.requests.append(request)
        self.calls[side] += 1
        if side in self._faults:
            status, headers, times = self._faults.pop(side)
            if times > 1:
                self._faults[side] = (status, headers, times - 1)
            return _response(status, b"{}", headers)
        if side == "socket":
            return None
        if side == "sign":
            return _response(200, self._first_batch(), {"X-Set-TT-Cookie": "ttwid=fake"})
        return self._page(path, request.path)

    def _page(self, path: str, whole: str) -> Response:
        host = {
            "id": str(wire.user_id(self.handle)),
            "roomId": str(self.room_id),
            "status": 2 if self.live else 4,
        }
        body: object
        if path.endswith("/live"):
            state = (
                {"LiveRoom": {"liveRoomUserInfo": {"user": host}}} if path == f"/@{self.handle}/live" else {}
            )
            script = f'<script id="SIGI_STATE" type="application/json">{json.dumps(state)}</script>'
            return _response(200, b"<p>Drag the slider</p>" if self.captcha else script.encode())
        if path == "/api-live/user/room/":
            known = f"uniqueId={self.handle}&" in whole
            body = {"message": "", "data": {"user": host}} if known else {"message": "user_not_found"}
        elif path == "/webcast/room/check_alive/":
            body = {"data": [{"alive": self.live}]}
        else:
            return _response(404, b"")
        return _response(200, json.dumps(body).encode())

    def _first_batch(self) -> bytes:
        server = self.url.replace("http", "ws") + "/socket"
        return wire.batch(
            list(self._recent),
            self.clock(),
            push_server=server,
            route_params={"wrss": "fake"},
            is_first=not self.proxied,
        )

    def _set_heartbeat(self, _: ServerConnection, __: Request, response: Response) -> None:
        response.headers["Handshake-Options"] = f"ping-interval={self.heartbeat_s}"

    async def _talk(self, socket: ServerConnection) -> None:
        """Nothing is sent until the client has entered the room."""
        try:
            with suppress(ConnectionClosed):
                async for data in socket:
                    kind = wire.proto().WebcastPushFrame().parse(data).payload_type
                    if kind == "im_enter_room" and not self.deaf:
                        self._sockets.add(socket)
                        self._push()
                    self.calls[kind] += 1
                    if kind == "hb" and socket in self._sockets:
                        broadcast([socket], bytes(wire.proto().WebcastPushFrame(payload_type="hb")))
        finally:
            self._sockets.discard(socket)

    def _push(self, *messages: wire.Message) -> None:
        """One frame for each message. With nobody listening, they wait."""
        self._waiting.extend(messages)
        while self._sockets and self._waiting:
            message = self._waiting.popleft()
            broadcast(self._sockets, wire.frame([message], self.clock()))
            self._recent.append(message)
            if (gift := message.gift) and gift.ours:
                before = Decimal(gift.coins * gift.delivered_count)
                self.delivered.add(TIKTOK_COINS, Decimal(gift.coins * message.count), before)
                gift.delivered_count = max(gift.delivered_count, message.count)


def _response(status: int, body: bytes, headers: dict[str, str] | None = None) -> Response:
    every = Headers({"Connection": "close", "Content-Length": str(len(body)), **(headers or {})})
    return Response(status, HTTPStatus(status).phrase, every, body)
