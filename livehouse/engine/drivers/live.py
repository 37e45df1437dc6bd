"""Runs the house in real time, on asyncio. The engine is only ever touched on the loop's thread."""

import asyncio
import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, Self

from msgspec.structs import replace

from livehouse.core.calls import LLM, Reply, Request
from livehouse.core.clock import SECOND_MS, WallMs, day_number
from livehouse.core.errors import LivehouseError, NotRunning, SaveError
from livehouse.core.inputs import Answer, Input, Tip
from livehouse.core.ports import Feed, FeedState
from livehouse.engine import Engine, Outcome
from livehouse.engine.drivers.daily_backup import DailyBackup
from livehouse.engine.drivers.feeds import Feeds
from livehouse.engine.drivers.inbox import Inbox, Parcel
from livehouse.engine.drivers.standby import Standby
from livehouse.engine.drivers.virtual import BATCH, Listener
from livehouse.engine.leaps import believed_ms
from livehouse.llm.metering import metered_reply
from livehouse.plumbing.threads import in_thread
from livehouse.rules.money import decimal_text
from livehouse.store import retention

log = logging.getLogger("livehouse")

MAX_CALLS_AT_ONCE = 32  # a thread outlives its request when a model does not keep to its time-out
_GATHER_S = 0.05  # how long comments wait for company
_TICK_S = 1.0  # the longest sleep, so that a jump of the clock is noticed
_RETRY_S = 1.0


def system_clock() -> WallMs:
    return WallMs(time.time_ns() // 1_000_000)


class LiveDriver:
    """Use it as an async context manager. It is the `Port` that feeds are given."""

    def __init__(
        self, engine: Engine, llm: LLM, feeds: Iterable[Feed] = (), clock: Callable[[], WallMs] = system_clock
    ) -> None:
        self.engine, self.llm, self._clock = engine, llm, clock
        self.listeners: list[Listener] = []
        self.feeds = Feeds(self)
        self.save_error = ""  # why the last commit failed, until one succeeds
        self.step_error = ""  # set while a bug stops all that is due; inputs are still committed
        self.inputs_refused = 0
        self._first_feeds = list(feeds)
        self._inbox = Inbox()
        self._standby = Standby(engine)
        self._backup = DailyBackup(engine.store.path, engine)
        self._call_slots = threading.Semaphore(MAX_CALLS_AT_ONCE)
        self._timer: asyncio.TimerHandle | None = None
        self._running = False

    @property
    def running(self) -> bool:
        return self._running

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._running = True
        if left := self._standby.open():
            self._inbox.add(Parcel(left), time.monotonic())
        try:
            self.submit(())
        except LivehouseError:
            raise
        except Exception:  # a restart must not turn a house that still takes tips into one that is down
            self._do_what_is_due()
            self._arm()
        for feed in self._first_feeds:
            self.feeds.start(feed)
        await asyncio.sleep(0)  # so that each feed has begun before the first request
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.feeds.stop_all()
        await self._backup.finish()
        self._running = False
        self._arm()
        self._drain()
        unsaved = len(self._inbox.parcels)
        for item in self._inbox.first(unsaved):
            if type(item) is Tip:
                log.error("stopping with a tip that could not be saved: %s", _described(item))
        self._inbox.finish(unsaved, SaveError(self.save_error))

    @property
    def comments_shed(self) -> int:
        return self._inbox.shed

    @property
    def backup_error(self) -> str:
        return self._backup.error

    def now(self) -> WallMs:
        return self._clock()

    def cursor(self, name: str) -> dict[str, Any]:
        return self.engine.store.cursor(name)

    def stale_names(self, platform: str, days: int, limit: int) -> list[str]:
        """The ids of supporters whose names the platform has not given for so many days."""
        today = day_number(self.engine.world.cycle_house_ms)
        return retention.stale_names(self.engine.store.db, platform, today - days, limit)

    def report(self, name: str, state: FeedState, detail: str = "", **figures: int | str) -> None:
        self.feeds.report(name, state, detail, figures)

    def submit(self, inputs: Sequence[Input]) -> Outcome:
        """Commits inputs now, after what was queued that bears on them. If it raises, they were not taken."""
        if not self._running:
            raise NotRunning
        try:
            if self._inbox.parcels and not self._inbox.urgent:
                waiting = 0 if self._inbox.may_be_passed_by(inputs) else len(self._inbox.parcels)
                with suppress(Exception):  # one flush in place of two; whose fault it was is found below
                    return self._step(inputs, waiting)
            if not self._drain():
                raise SaveError(self.save_error)
            return self._step(inputs)
        finally:
            self._arm()

    def post(self, inputs: Sequence[Input]) -> None:
        self._enqueue(Parcel(inputs))

    async def deliver(self, inputs: Sequence[Input]) -> None:
        if not self._running:
            raise NotRunning
        committed = self._loop.create_future()
        self._enqueue(Parcel(inputs, committed))
        await committed

    def _enqueue(self, parcel: Parcel) -> None:
        inbox = self._inbox
        before = bool(inbox.parcels), bool(inbox.urgent)
        inbox.add(parcel, time.monotonic())
        if self.save_error:
            self._standby.keep([parcel])
        elif before != (bool(inbox.parcels), bool(inbox.urgent)):
            self._arm()

    def _drain(self) -> bool:
        """Commits the inbox, in order, and says whether it could. What cannot be saved stays in it."""
        size = BATCH
        try:
            while parcels := self._inbox.parcels:
                try:
                    self._step((), min(size, len(parcels)))
                    size = min(2 * size, BATCH)
                except SaveError:
                    raise
                except Exception:
                    size = self._narrow_down(min(size, len(parcels)))
        except SaveError:
            return False
        return True

    def _narrow_down(self, size: int) -> int:
        """One input that the engine chokes on must not take the others with it."""
        inputs = self._inbox.parcels[0].inputs
        if not self.step_error and not self._do_what_is_due():
            return size  # no input was to blame
        if size > 1:
            return size // 2
        if len(inputs) > 1:
            self._inbox.split_first()
            return 1
        for item in inputs:
            log.exception("the engine refused %s", _described(item))
            self.inputs_refused += not (type(item) is Tip and self._salvage(item))
        self._inbox.finish(1)
        return 1

    def _salvage(self, tip: Tip) -> bool:
        """Tries a tip without its words; then without its consequences; and then as one to hold."""
        bare = replace(tip, username="", message="", gift_name="", amount_text="", sent_wall_ms=None)
        held = replace(bare, amount_micros=None, currency="", amount_text=amount_of(tip))
        for attempt, inputs_only in ((bare, False), (bare, True), (held, True)):
            try:
                self._step([attempt], inputs_only=inputs_only)
            except SaveError:
                raise
            except Exception:
                continue
            return True
        return False

    def _do_what_is_due(self) -> bool:
        try:
            self._step((), inputs_only=False)
        except SaveError:
            raise
        except Exception as error:
            if not self.step_error:
                log.exception("the house has stopped on a bug. Tips are still credited.")
            self.step_error = f"{type(error).__name__}: {error}"
            return False
        self.step_error = ""
        return True

    def _step(self, inputs: Sequence[Input], parcels: int = 0, *, inputs_only: bool | None = None) -> Outcome:
        """Commits the inbox's first `parcels`, and then `inputs`."""
        inputs_only = bool(self.step_error) if inputs_only is None else inputs_only
        inputs = [*self._inbox.first(parcels), *inputs]
        try:
            outcome = self.engine.step(self.now(), inputs, inputs_only=inputs_only)
        except SaveError as error:
            if isinstance(error.__cause__, sqlite3.IntegrityError | sqlite3.DataError):
                raise error.__cause__ from None  # a bug, which no waiting for the disk will mend
            if not self.save_error:
                log.error("%s. Nothing is acknowledged until it can be saved.", error)
                self._standby.keep(self._inbox.parcels)
            self.save_error = str(error)
            raise
        self.save_error = ""
        self._inbox.finish(parcels)
        if not self._inbox.parcels:
            self._standby.release()
        for listener in list(self.listeners):
            try:
                listener(outcome.events)
            except Exception:
                log.exception("a listener failed")
        for request in outcome.requests:  # after the screens are written to, as a thread is slow to start
            self._loop.call_soon(self._begin_call, request)
        return outcome

    def _tick(self) -> None:
        try:
            if self._drain():
                now, engine = self.now(), self.engine
                if (
                    self.save_error
                    or self.step_error
                    or not engine.world.wall_ms <= now < engine.next_deadline()
                ):
                    with suppress(SaveError):
                        self._do_what_is_due()
                self._backup.begin_if_due(believed_ms(engine.world, now))
        finally:
            self._arm()

    def _arm(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not self._running:
            return
        inbox, wait_s = self._inbox, _TICK_S
        if inbox.parcels:
            wait_s = 0 if inbox.urgent else inbox.since_s + _GATHER_S - time.monotonic()
        if self.save_error:
            wait_s = _RETRY_S
        elif not self.step_error:
            wait_s = min(wait_s, (self.engine.next_deadline() - self.now()) / SECOND_MS)
        self._timer = self._loop.call_later(wait_s, self._tick)

    def _begin_call(self, request: Request) -> None:
        if self._running and self._call_slots.acquire(blocking=False):
            try:
                in_thread(lambda: self._call(request), request.key)
                return
            except RuntimeError:  # the system has no thread to give
                self._call_slots.release()
        self._answered(Answer(request.id, Reply(fault="unavailable", detail="too many calls are unfinished")))

    def _call(self, request: Request) -> None:
        """Runs in a thread of its own."""
        started = time.monotonic()
        try:
            reply = metered_reply(self.llm, request)
        except Exception as error:
            log.error("the LLM raised: %s", error, exc_info=not isinstance(error, LivehouseError))
            reply = Reply(fault="rejected", detail=f"the LLM raised {type(error).__name__}")
        finally:
            self._call_slots.release()
        wait_s = max(0.0, reply.delay_ms / SECOND_MS - (time.monotonic() - started))
        with suppress(RuntimeError):  # the loop has closed; a restart asks again
            self._loop.call_soon_threadsafe(
                self._loop.call_later, wait_s, self._answered, Answer(request.id, reply)
            )

    def _answered(self, answer: Answer) -> None:
        if self._running:
            self.post([answer])


def amount_of(tip: Tip) -> str:
    return f"{tip.count} x {decimal_text(tip.amount_micros) or '?'} {tip.currency}"


def _described(item: Input) -> str:
    """For the log, which gets none of a viewer's words."""
    if type(item) is Tip:
        return f"the tip {item.key!a} ({amount_of(item)!a}) from {item.viewer_key!a}"
    return f"{type(item).__name__} {getattr(item, 'key', '')!a}"
