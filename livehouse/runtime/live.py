"""A house in real time."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import AsyncExitStack, ExitStack
from typing import Self

from msgspec.structs import replace

from livehouse.core.calls import LLM
from livehouse.core.clock import FIRST_NOON, HouseMs, WallMs
from livehouse.core.errors import BadInput
from livehouse.core.ports import Feed
from livehouse.core.show import Show
from livehouse.core.view import StateView
from livehouse.engine import Engine, Options
from livehouse.engine.drivers.live import LiveDriver, system_clock
from livehouse.engine.views import state_view
from livehouse.llm.metering import most_cost_of
from livehouse.mock import MockPlatform
from livehouse.ops.broadcasts import Broadcasts
from livehouse.ops.conditions import ConditionWatch
from livehouse.ops.health import Health, health_of
from livehouse.ops.latency import LatencyLedger
from livehouse.rules.running_order import upcoming
from livehouse.runtime import parts
from livehouse.runtime.app import App
from livehouse.runtime.settings import Settings, load_settings
from livehouse.store import Store
from livehouse.voice import SpeechQueue

log = logging.getLogger("livehouse")


class LiveHouse:
    """Building it opens the save; it runs inside `async with`, and is closed after.

    `app`, `llm`, `feeds` and `store` stand in for what the settings would give. A new house that does not
    follow the real clock starts at `first_house_ms`.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        app: App | None = None,
        llm: LLM | None = None,
        feeds: Iterable[Feed] | None = None,
        store: Store | None = None,
        clock: Callable[[], WallMs] = system_clock,
        first_house_ms: int = FIRST_NOON,
    ) -> None:
        self.settings = settings = settings or load_settings()
        self.app = app.with_show(settings.livehouse_show or None) if app else parts.app_of(settings)
        self.show = self.app.load_show()
        self.screens = 0  # how many game screens are connected; the web app keeps it
        self.broadcasts = Broadcasts(clock)
        self.conditions = ConditionWatch(lambda: self.health, clock)
        with ExitStack() as closing:
            # The save comes last, so that a wrong setting leaves no file behind.
            feeds = parts.build_feeds(settings, self.app) if feeds is None else feeds
            self._model = llm or parts.build_llm(settings, self.app, closing)
            self.llm = parts.recorded_if_asked(settings, self._model, clock)
            speaker = parts.build_speaker(settings, self.show, closing)
            if settings.production and self.llm.mock:
                raise BadInput(f"production refuses the mock LLM {self.llm.name!r}")
            self.store = store or Store(settings.db_path, production=settings.production)
            closing.callback(self.store.close)
            options = self._options(HouseMs(first_house_ms))
            self.engine = Engine(self.store, self.show, self.app.mechanics, options, clock())
            self._closing = closing.pop_all()
        for name in self.engine.world.mechanics.keys() - {one.name for one in self.app.mechanics}:
            log.warning(
                "the save has the mechanic %s and this app does not. Its state is kept. See --app.", name
            )
        for warning in self.app.unread_tables():
            log.warning("%s", warning)
        self.driver = LiveDriver(self.engine, self.llm, feeds, clock)
        self.platform = MockPlatform(self.show, self.engine.world.seq) if settings.mock_platform else None
        self.latency = LatencyLedger(clock, self.llm.name, settings.livehouse_effort, self.llm.mock)
        self.voice = (
            SpeechQueue(speaker, self.latency.voice_requested, lambda: upcoming(self.engine.world.air))
            if speaker
            else None
        )
        self.driver.listeners += [part.note for part in (self.latency, self.voice) if part]

    def _options(self, first_house_ms: HouseMs) -> Options:
        settings = self.settings
        return Options(
            seed=secrets.randbelow(10**9) if settings.livehouse_seed is None else settings.livehouse_seed,
            first_house_ms=first_house_ms,
            time_scale=settings.time_scale,
            follow_clock=settings.livehouse_env != "development" and settings.time_scale == 1,
            llm_mock=self.llm.mock,
            daily_cap_microusd=settings.daily_cap_microusd,
            most_cost_microusd=most_cost_of(self._model),
            brief=settings.livehouse_brief,
            lasting_names=parts.lasting_names(settings, self.store),
        )

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as running:
            running.callback(self.close)
            if get_ready := getattr(
                self._model, "wait_until_ready", None
            ):  # or it eats the first calls' time
                await asyncio.to_thread(get_ready)
            await running.enter_async_context(self.driver)
            for helper in self._helpers():
                running.push_async_callback(_cancel, asyncio.create_task(helper))
            self._running = running.pop_all()
        return self

    def _helpers(self) -> Iterator[Coroutine[None, None, None]]:
        yield self.conditions.run()
        if self.voice:
            yield self.voice.run()
        if self.settings.livehouse_webhook_url:
            from livehouse.ops.alerts import Alerts
            from livehouse.ops.webhook import Webhook

            yield Alerts(self.driver, self.conditions, Webhook(self.settings.livehouse_webhook_url)).run()
        if self.settings.livehouse_heartbeat_url:
            from livehouse.ops.heartbeat import Heartbeat

            yield Heartbeat(self.settings.livehouse_heartbeat_url, lambda: self.health).run()

    async def __aexit__(self, *_: object) -> None:
        await self._running.aclose()

    def change_show(self, show: Show) -> None:
        """As a restart with this show would, while the feeds and pages stay connected."""
        self.driver.submit(())
        options = replace(self.engine.options, time_scale=self.engine.world.time_scale)
        self.engine = self.driver.engine = Engine(
            self.store, show, self.app.mechanics, options, self.driver.now()
        )
        self.show = show
        if self.platform:
            self.platform.show = show
        self.driver.submit(())

    def close(self) -> None:
        self._closing.close()

    @property
    def mocks(self) -> list[str]:
        """The mocks that are on now."""
        return ["llm"] * self.llm.mock + ["platform"] * (self.platform is not None)

    @property
    def health(self) -> Health:
        voice_error = self.voice.error if self.voice else ""
        return health_of(
            self.driver,
            self.settings.livehouse_env,
            self.mocks,
            voice_error,
            self.screens,
            self.broadcasts.health,
        )

    @property
    def state(self) -> StateView:
        return state_view(self.engine, self.driver.now())


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
