"""/api/control: what the operator can see and do, in every mode."""

from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from livehouse.core.errors import BadField, BadInput
from livehouse.core.inputs import (
    ClearScreen,
    CorrectTip,
    DismissHeld,
    Mute,
    Pause,
    Removal,
    ResolveHeld,
    ShowTestBanner,
)
from livehouse.core.numbers import MAX_ID_CHARS, MAX_NAME_CHARS, MAX_TIP_LC
from livehouse.core.records import Receipt
from livehouse.household.showrunner.mechanic import Showrunner
from livehouse.ops.advice import ADVICE
from livehouse.platforms.gaps import gaps_of
from livehouse.rules.money import decimal_text
from livehouse.runtime.live import LiveHouse
from livehouse.web.ledger import Row, ledger_csv, row_of
from livehouse.web.messages import Body, Json, ok, read_body, read_query
from livehouse.web.recent import RecentViewers
from livehouse.web.show_api import show_routes

_HELD_SHOWN = 50
_RECENT_SHOWN = 40
_MUTED_SHOWN = 1000


class LedgerQuery(Body, frozen=True):
    before: Annotated[int, Meta(ge=1, le=2**62)] | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 20


class ViewerQuery(Body, frozen=True):
    find: Annotated[str, Meta(max_length=MAX_NAME_CHARS)] = ""
    blocked: bool = False


class PauseBody(Body, frozen=True):
    paused: bool


class BannerBody(Body, frozen=True):
    lc: int = 500


class TipBody(Body, frozen=True):
    tip_key: str


class ResolveBody(TipBody, frozen=True):
    lc: int | None = None
    lc_each: Decimal | None = None  # for one gift, since a streak may rise while the operator types


class CorrectBody(TipBody, frozen=True):
    lc: int


class MuteBody(Body, frozen=True):
    viewer_key: str
    muted: bool = True


class RemoveBody(Body, frozen=True):
    message_key: str


class ControlApi:
    def __init__(self, house: LiveHouse) -> None:
        self._house, self._store, self._driver = house, house.store, house.driver
        self._recent = RecentViewers(house)

    def routes(self) -> list[Route]:
        return [
            Route("/status", self._status),
            Route("/ledger", self._ledger),
            Route("/ledger.csv", self._ledger_csv),
            Route("/latency", self._latency),
            Route("/latency.json", self._latency_json),
            Route("/viewers", self._viewers),
            Route("/muted", self._muted),
            Route("/mute", self._mute, methods=["POST"]),
            Route("/remove", self._remove, methods=["POST"]),
            Route("/resolve", self._resolve, methods=["POST"]),
            Route("/dismiss", self._dismiss, methods=["POST"]),
            Route("/correct", self._correct, methods=["POST"]),
            Route("/refund", self._refund, methods=["POST"]),
            Route("/pause", self._pause, methods=["POST"]),
            Route("/clear", self._clear, methods=["POST"]),
            Route("/test-banner", self._test_banner, methods=["POST"]),
            *show_routes(self._house),
        ]

    async def _status(self, _: Request) -> Response:
        house, held = self._house, [_held(tip) for tip in self._store.held_tips()[:_HELD_SHOWN]]
        gaps = [gap for name in house.health.platforms for gap in gaps_of(self._driver, name)]
        return ok(
            status={
                "health": house.health,
                "conditions": house.conditions.current(),
                "gaps": {"advice": ADVICE["gap"]._asdict(), "list": gaps[::-1]},
                "state": house.state,
                "held": held,
                "missed_cue": getattr(house.engine.world.mechanics.get(Showrunner.name), "missed_cue", ""),
                "now_wall_ms": self._driver.now(),
                "mock_page": house.settings.mock_web_ui,
            }
        )

    async def _ledger(self, request: Request) -> Response:
        query = read_query(request, LedgerQuery)
        entries = self._store.ledger_page(query.before, query.limit + 1)
        rows = [row_of(self._store, self._house.show, entry) for entry in entries[: query.limit]]
        marked = [asdict(row) | self._standing(row) for row in rows]
        return ok(result={"rows": marked, "more": len(entries) > query.limit})

    def _standing(self, row: Row) -> dict[str, object]:
        """How the row's viewer and tip stand now."""
        tip = self._store.tip(row.tip_key)
        return {"muted": self._store.viewer(row.viewer_key).muted, "worth_lc": tip.worth_lc if tip else 0}

    async def _ledger_csv(self, _: Request) -> Response:
        headers = {"Content-Disposition": 'attachment; filename="ledger.csv"'}
        return StreamingResponse(ledger_csv(self._store, self._house.show), 200, headers, "text/csv")

    async def _latency(self, _: Request) -> Response:
        return ok(result=self._house.latency.export()["summary"])

    async def _latency_json(self, _: Request) -> Response:
        return Json(self._house.latency.export())

    async def _viewers(self, request: Request) -> Response:
        query = read_query(request, ViewerQuery)
        return ok(result=self._recent.find(query.find, _RECENT_SHOWN, only_blocked=query.blocked))

    async def _muted(self, _: Request) -> Response:
        muted = self._store.muted_viewers(_MUTED_SHOWN)
        names = {viewer.key: self._recent.erased_names.get(viewer.key, viewer.name) for viewer in muted}
        return ok(result=[{"viewer_key": key, "name": name} for key, name in names.items()])

    async def _mute(self, request: Request) -> Response:
        body = await read_body(request, MuteBody)
        platform, _, user_id = body.viewer_key.partition(":")
        platforms = self._house.show.platforms
        # A viewer of a platform that nobody declares any more can still be muted, and unmuted.
        known = platform in platforms or self._store.viewer(body.viewer_key).days
        if not known or not 0 < len(user_id) <= MAX_ID_CHARS:
            forms = " or ".join(f"{name}:ID" for name in platforms)
            raise BadInput(f"viewerKey must be {forms}, with the platform's id for the viewer")
        self._driver.submit([Mute(platform, user_id, "mute" if body.muted else "unmute")])
        return ok(status={"viewer_key": body.viewer_key, "muted": body.muted})

    async def _remove(self, request: Request) -> Response:
        key = (await read_body(request, RemoveBody)).message_key
        # The engine takes any id, since a platform's removal can outrun its message. Here it is a slip.
        if not (self._store.tip(key) or self._store.has_seen(key)):
            raise BadField("messageKey", "is no tip or recent comment", "そのメッセージは見つかりません")
        self._driver.submit([Removal(*key.split(":", 1))])
        return ok(status={"message_key": key})

    async def _dismiss(self, request: Request) -> Response:
        body = await read_body(request, TipBody)
        return ok(event=self._driver.submit([DismissHeld(body.tip_key)]).receipts[0])

    async def _resolve(self, request: Request) -> Response:
        body = await read_body(request, ResolveBody)
        if body.lc is not None and body.lc_each is None:
            lc = body.lc
        elif body.lc_each is not None and body.lc is None:
            lc = self._whole_worth(body.tip_key, body.lc_each)
        else:
            raise BadInput("give either lc, for the whole tip, or lcEach, for one of its gifts")
        return ok(event=self._driver.submit([ResolveHeld(body.tip_key, lc)]).receipts[0])

    def _whole_worth(self, tip_key: str, lc_each: Decimal) -> int:
        self._driver.submit(())  # a rise may be waiting in the inbox
        count = tip.count if (tip := self._store.tip(tip_key)) else 1
        if not lc_each.is_finite() or not 0 < lc_each <= Decimal(MAX_TIP_LC) / count:
            raise BadField(
                "lcEach",
                f"must be more than 0, and come to {MAX_TIP_LC:,} LC at most",
                f"0より大きく、合計 {MAX_TIP_LC:,} LC 以下にしてください",
            )
        return max(int((lc_each * count).to_integral_value(ROUND_HALF_UP)), 1)

    async def _correct(self, request: Request) -> Response:
        body = await read_body(request, CorrectBody)
        return ok(event=self._driver.submit([CorrectTip(body.tip_key, body.lc)]).receipts[0])

    async def _refund(self, request: Request) -> Response:
        body = await read_body(request, TipBody)
        return ok(event=self._driver.submit([CorrectTip(body.tip_key, 0)]).receipts[0])

    async def _pause(self, request: Request) -> Response:
        self._driver.submit([Pause((await read_body(request, PauseBody)).paused)])
        return ok(status=self._house.state)

    async def _clear(self, _: Request) -> Response:
        self._driver.submit([ClearScreen()])
        return ok(status=self._house.state)

    async def _test_banner(self, request: Request) -> Response:
        self._driver.submit([ShowTestBanner((await read_body(request, BannerBody)).lc)])
        return ok(status=self._house.state)


def _held(tip: Receipt) -> dict[str, object]:
    amount = tip.amount_text or f"{decimal_text(tip.amount_micros) or '?'} {tip.currency}".strip()
    shown = ("key", "platform", "kind", "name", "message", "gift_name", "count", "received_wall_ms")
    return {"amount": amount, **{field: getattr(tip, field) for field in shown}}
