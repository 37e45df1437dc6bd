"""/api/mock: tips, comments and time for a house that is only practising."""

import asyncio
import re
import secrets
import unicodedata
from decimal import Decimal
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from livehouse.core.errors import BadField, NotRunning
from livehouse.core.inputs import GestureKind, Grant, RunCycle, SetTimeScale, TipKind
from livehouse.core.numbers import MAX_NAME_CHARS, MAX_STREAK_COUNT, MAX_TIME_SCALE, MAX_TIP_LC
from livehouse.core.show import Show
from livehouse.engine.drivers.inbox import MAX_COMMENTS_PER_S, MAX_QUEUED_COMMENTS
from livehouse.engine.streaks import whole_tip
from livehouse.mock import Audience, AudienceFeed, MockPlatform
from livehouse.rules.amounts import read_amount
from livehouse.rules.money import lc_per_unit
from livehouse.rules.text import language
from livehouse.runtime.live import LiveHouse
from livehouse.web.messages import Body, ok, read_body, read_query, refusal
from livehouse.web.monitor import Monitor
from livehouse.web.scenario_api import ScenarioApi


class TipBody(Body, frozen=True, kw_only=True):
    """The mock platform checks the rest. It calls `giftName` and `comboCount` otherwise, so they are here."""

    platform: str
    username: str | None = None
    amount: Decimal = Decimal(100)
    message: str | None = None
    gift_name: Annotated[str, Meta(max_length=MAX_NAME_CHARS)] | None = None
    combo_count: Annotated[int, Meta(ge=1, le=MAX_STREAK_COUNT)] | None = None
    currency: str | None = None
    id: str | None = None
    kind: TipKind | None = None
    final: bool = True
    unreadable: bool = False  # as when the platform's amount cannot be read


class CommentBody(Body, frozen=True, kw_only=True):
    platform: str
    message: str
    username: str | None = None
    language: Literal["ja", "jp", "en"] | None = None  # as on a real platform, the text decides
    id: str | None = None


class GestureBody(Body, frozen=True, kw_only=True):
    platform: str = "tiktok"
    kind: GestureKind
    username: str | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_STREAK_COUNT)] = 1


class ViewersBody(Body, frozen=True, kw_only=True):
    platform: str = "tiktok"
    viewers: Annotated[int, Meta(ge=0, le=10**8)]


class GrantBody(Body, frozen=True):
    lc: Annotated[int, Meta(ge=1, le=MAX_TIP_LC)] | None = None
    item_id: str | None = None


class TimeScaleBody(Body, frozen=True):
    time_scale: Annotated[int, Meta(ge=1, le=MAX_TIME_SCALE)]


class StatusQuery(Body, frozen=True):
    after: int = 0


class MockApi:
    def __init__(self, house: LiveHouse, platform: MockPlatform, scenarios: ScenarioApi) -> None:
        self._house, self._driver, self._platform = house, house.driver, platform
        self._audience, self._monitor = Audience(), Monitor(house)
        self._scenarios = scenarios
        self._server = secrets.token_hex(4)  # by which the page notices a restart

    def routes(self) -> list[Route]:
        posts = {
            "/tip": self._tip,
            "/comment": self._comment,
            "/gesture": self._gesture,
            "/viewers": self._viewers,
            "/grant": self._grant,
            "/auto/start": self._start_auto,
            "/auto/stop": self._stop_auto,
            "/cycle": self._cycle,
            "/time-scale": self._time_scale,
        }
        return [
            *(Route(path, endpoint, methods=["POST"]) for path, endpoint in posts.items()),
            Route("/status", self._status),
            *self._scenarios.routes(),
        ]

    def invite(self, audience: Audience) -> None:
        self._audience = audience
        self._driver.feeds.start(AudienceFeed(audience, self._house.show, self._platform))

    @property
    def auto(self) -> dict[str, object]:
        return {"running": self._driver.feeds.is_running(AudienceFeed.name), "settings": self._audience}

    async def _status(self, request: Request) -> Response:
        return ok(
            status={
                "server": self._server,
                "state": self._house.state,
                "platforms": list(self._house.show.platforms.values()),
                "items": {id: item.name for id, item in self._house.show.items.items()},
                "auto": self.auto,
                "scenario": self._scenarios.latest,
                "monitor": self._monitor.since(read_query(request, StatusQuery).after),
            }
        )

    async def _tip(self, request: Request) -> Response:
        body = await read_body(request, TipBody)
        tip = self._platform.tip(
            body.platform,
            None if body.unreadable else body.amount,
            message=body.message or "",
            username=body.username,
            id=body.id,
            currency=_currency(self._house.show, body.currency),
            gift_name=body.gift_name or "",
            count=body.combo_count or 1,
            final=body.final,
            kind=body.kind,
        )
        before = whole_tip(self._house.store, tip.key)
        receipt = self._driver.submit([tip]).receipts[0]
        await asyncio.sleep(0)  # the screens first
        news = {"repeat": before is not None, "added_lc": receipt.lc - (before.lc if before else 0)}
        return ok(event={"id": tip.id, **msgspec.structs.asdict(receipt), "effects": receipt.effects, **news})

    async def _gesture(self, request: Request) -> Response:
        body = await read_body(request, GestureBody)
        gesture = self._platform.gesture(body.platform, body.kind, username=body.username, count=body.count)
        self._driver.submit([gesture])
        return ok(event={"platform": gesture.platform, "kind": gesture.kind, "username": gesture.username})

    async def _viewers(self, request: Request) -> Response:
        body = await read_body(request, ViewersBody)
        self._driver.submit([self._platform.viewer_count(body.platform, body.viewers)])
        return ok(event=body)

    async def _grant(self, request: Request) -> Response:
        body = await read_body(request, GrantBody)
        if body.lc is None and body.item_id is None:
            raise BadField("lc", "is needed, or else an item", "金額かアイテムを指定してください")
        self._driver.submit([Grant(body.item_id, lc=body.lc or 0)])
        return ok(status=self._house.state)

    async def _comment(self, request: Request) -> Response:
        body = await read_body(request, CommentBody)
        comment = self._platform.comment(body.platform, body.message, username=body.username, id=body.id)
        if not self._driver.running:
            raise NotRunning
        shed = self._driver.comments_shed
        self._driver.post([comment])
        if self._driver.comments_shed > shed:
            limit = f"{MAX_COMMENTS_PER_S:,} a second, or {MAX_QUEUED_COMMENTS:,} waiting"
            return refusal(429, f"comments are over the limit of {limit}")
        return ok(
            event={
                "id": comment.id,
                "platform": comment.platform,
                "username": comment.username,
                "message": comment.text,
                "language": language(comment.text),
            }
        )

    async def _start_auto(self, request: Request) -> Response:
        self.invite(await read_body(request, Audience))
        return ok(status=self.auto)

    async def _stop_auto(self, _: Request) -> Response:
        self._driver.feeds.stop(AudienceFeed.name)
        return ok(status=self.auto)

    async def _cycle(self, _: Request) -> Response:
        self._driver.submit([RunCycle()])
        return ok(status=self._house.state)

    async def _time_scale(self, request: Request) -> Response:
        self._driver.submit([SetTimeScale((await read_body(request, TimeScaleBody)).time_scale)])
        return ok(status=self._house.state)


def _currency(show: Show, written: str | None) -> str | None:
    """A code, from a code, a sign or a name. A code with no rate passes, to be held as a real tip is."""
    code = unicodedata.normalize("NFKC", written or "").strip().upper()
    if not code or lc_per_unit(show, code) is not None:
        return code or None
    if not any(map(str.isnumeric, code)) and (read := read_amount(f"1 {code}")):
        return read[1]
    if re.fullmatch("[A-Z]{3}", code):
        return code
    raise BadField(
        "currency",
        f"{code[:20]!r} is not one that can be read. Give a code, sign or name, such as JPY, $ or coins.",
        f"「{code[:20]}」は読めません。JPY、円、$、コイン のように書いてください",
    )
