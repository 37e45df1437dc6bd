"""The house on a virtual clock: the library's front door, and the `house` fixture."""

from collections import deque
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, Self, TypeVar

from msgspec.structs import replace

from livehouse.core.air import ScreenKind
from livehouse.core.calls import LLM
from livehouse.core.clock import DAY_CYCLES, FIRST_NOON, SECOND_MS, HouseMs, WallMs
from livehouse.core.errors import BadInput, unknown
from livehouse.core.events import Event, Line
from livehouse.core.inputs import Grant, Input, Pause, ScreenChanged, SetLove, SetStats, SetTimeScale
from livehouse.core.numbers import DAILY_CAP_MICROUSD
from livehouse.core.records import Receipt
from livehouse.core.show import Show
from livehouse.core.view import StateView
from livehouse.core.world import World
from livehouse.engine import Engine, Options, Outcome
from livehouse.engine.drivers.virtual import VirtualDriver
from livehouse.engine.hooks import Stateful, state_of
from livehouse.engine.timekeeping import house_time
from livehouse.engine.views import state_hash, state_view
from livehouse.household import HOUSEHOLD
from livehouse.llm.metering import most_cost_of
from livehouse.mock import Audience, MockPlatform, RuleBasedLLM, ScriptedLLM
from livehouse.mock.platform import Amount
from livehouse.runtime.app import SHIPPED, App
from livehouse.store import Store

E = TypeVar("E", bound=Event)
S = TypeVar("S")

KEPT_EVENTS = 10_000


class Simulation:
    """A house that never waits. It starts at noon, in memory, unless `db` names a save to make or go on with.

    `llm` is the rule-based mock unless another is given: an app's real model runs only as `llm=app.llm`.
    `show` outranks the app's. `wall_ms` is the wall time to start at; by default a new house's is its house
    time, and a save's is where it stopped.

    Close a house that has a `db`, or use `with`. A tip's amount is for one gift, in yen on YouTube and
    coins on TikTok; None is one that cannot be read. A comment with no `username` is from a new viewer.
    """

    def __init__(
        self,
        llm: LLM | None = None,
        seed: int = 0,
        *,
        app: App | None = None,
        db: str | PathLike[str] | Store | None = None,
        show: str | PathLike[str] | Show | None = None,
        time_scale: int = 1,
        daily_cap_microusd: int = DAILY_CAP_MICROUSD,
        brief: bool = False,
        first_house_ms: int = FIRST_NOON,
        wall_ms: int | None = None,
    ) -> None:
        if isinstance(seed, bool) or not isinstance(seed, int) or abs(seed) >= 2**63:
            raise BadInput(f"seed must be a whole number of at most 18 digits, not {seed!r}")
        self.app = (app or SHIPPED).with_show(show)
        self.show = self.app.load_show()
        llm = llm or (self.app.llm if self.app.llm and self.app.llm.mock else RuleBasedLLM())
        self._introduce(llm)
        self.store = db if isinstance(db, Store) else Store(db)
        try:
            options = Options(
                seed=seed,
                first_house_ms=HouseMs(first_house_ms),
                time_scale=time_scale,
                llm_mock=llm.mock,
                daily_cap_microusd=daily_cap_microusd,
                most_cost_microusd=most_cost_of(llm),
                brief=brief,
            )
            engine = Engine(
                self.store, self.show, self.app.mechanics, options, WallMs(wall_ms or first_house_ms)
            )
            self.driver = VirtualDriver(engine, llm, WallMs(wall_ms or engine.world.wall_ms))
            self.driver.shares_commits = not self.store.path and set(self.app.mechanics) <= set(HOUSEHOLD)
            self.platform = MockPlatform(self.show, engine.world.seq)
            self._events: deque[Event] = deque(maxlen=KEPT_EVENTS)
            self.subscribe(self._events.extend)
            self.submit()
        except BaseException:
            self.store.close()
            raise

    def _introduce(self, llm: LLM) -> None:
        if isinstance(llm, ScriptedLLM):
            llm.expect(self.app.request_kinds, self.show.characters)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if hasattr(self, "driver"):
            self.store.close()

    def close(self) -> None:
        try:
            self.driver.flush()
        finally:
            self.store.close()

    # What viewers do

    def tip(self, platform: str = "youtube", amount: Amount | None = 100, **details: Any) -> Receipt:
        """Sends a tip, with the details of `MockPlatform.tip`. A repeated id returns the first receipt."""
        return self.submit(self.platform.tip(platform, amount, **details)).receipts[0]

    def comment(self, platform: str, message: str, **details: Any) -> None:
        """Sends a comment, with the details that `MockPlatform.comment` takes."""
        self.driver.post((self.platform.comment(platform, message, **details),))

    def invite(self, audience: Audience) -> None:
        """From now on a generated audience comments and tips as time passes."""
        self.driver.follow(audience.timeline(self.show, self.platform))

    def submit(self, *inputs: Input) -> Outcome:
        """Gives the engine any of `livehouse.core.inputs`, in one transaction, and lets the air finish."""
        with self.driver.stretch():
            outcome = self.driver.submit(inputs)
            self.driver.let_air_finish()
        return outcome

    def send(self, *inputs: Input) -> Outcome:
        """As `submit`, but no time passes. With `wait`, it plays the house at the speed of a live one."""
        with self.driver.stretch():
            return self.driver.submit(inputs)

    # The screen

    def let_air_finish(self) -> None:
        """Wall time passes until the lines and banners that are waiting have aired. No cycle begins."""
        with self.driver.stretch():
            self.driver.let_air_finish()

    def drop_screen(self) -> None:
        """As when OBS closes. What was paid for is owed until `connect_screen`."""
        self._set_screen("none")

    def connect_screen(self) -> None:
        self._set_screen("assumed")
        self.let_air_finish()

    def _set_screen(self, screen: ScreenKind) -> None:
        self.driver.engine.options = replace(self.driver.engine.options, screen=screen)
        self.send(ScreenChanged(screen))

    # Time

    def run_cycles(self, cycles: int = 1) -> None:
        if isinstance(cycles, bool) or not isinstance(cycles, int) or cycles < 0:
            raise BadInput(f"cycles must be a whole number, 0 or more, not {cycles!r}")
        if self.world.paused:
            raise BadInput("the house is paused, so no cycle will come: resume it first")
        driver = self.driver
        with driver.stretch():
            for _ in range(cycles):
                driver.run_until(max(driver.now, driver.engine.world.cycle_due_wall_ms))
            driver.let_air_finish()

    def run_days(self, days: int = 1) -> None:
        self.run_cycles(days * DAY_CYCLES)

    def wait(self, seconds: float) -> None:
        """Lets wall time pass."""
        with self.driver.stretch():
            self.driver.run_until(self.driver.now + _milliseconds("seconds", seconds))

    def set_time_scale(self, time_scale: int) -> None:
        self.send(SetTimeScale(time_scale))

    def pause(self) -> None:
        self.send(Pause(True))

    def resume(self) -> None:
        self.submit(Pause(False))

    def restart(self, downtime_s: float = 0) -> None:
        """As if the process had died and come back: only what is in the save survives."""
        driver = self.driver
        driver.flush()
        driver.engine.commit()
        options = replace(driver.engine.options, time_scale=self.world.time_scale)
        driver.now = WallMs(driver.now + _milliseconds("downtime_s", downtime_s))
        driver.replace_engine(Engine(self.store, self.show, self.app.mechanics, options, driver.now))
        self.submit()

    # Forcing. Each of these marks the save as forced.

    def set_stats(self, character: str, **stats: int) -> None:
        self.send(SetStats(character, stats))

    def set_love(self, love: int) -> None:
        self.send(SetLove(love))

    def grant(self, item_id: str | None = None, count: int = 1, *, lc: int = 0) -> None:
        self.send(Grant(item_id, count, lc))

    # Looking

    @property
    def llm(self) -> LLM:
        return self.driver.llm

    @llm.setter
    def llm(self, llm: LLM) -> None:
        engine = self.driver.engine
        self._introduce(llm)
        self.driver.llm = llm
        engine.options = replace(engine.options, llm_mock=llm.mock, most_cost_microusd=most_cost_of(llm))

    @property
    def world(self) -> World:
        """The state itself, to read. Change it only through inputs."""
        self.driver.flush()
        return self.driver.engine.world

    @property
    def wall_ms(self) -> WallMs:
        return self.driver.now

    @property
    def house_ms(self) -> HouseMs:
        return house_time(self.world, self.driver.now)

    @property
    def state(self) -> StateView:
        self.driver.flush()
        return state_view(self.driver.engine, self.driver.now)

    def state_of(self, mechanic: Stateful[S]) -> S:
        """A mechanic's state, to read. Give the mechanic or its class."""
        if mechanic.name not in (names := [one.name for one in self.app.mechanics]):
            raise unknown("mechanic", mechanic.name, names)
        return state_of(self.world, mechanic)

    @property
    def state_hash(self) -> str:
        return state_hash(self.world)

    @property
    def events(self) -> list[Event]:
        """The latest `KEPT_EVENTS` events, oldest first. `subscribe` sees them all."""
        self.driver.flush()
        return list(self._events)

    def events_of(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def lines(self) -> list[Line]:
        return self.events_of(Line)

    def subscribe(self, listener: Callable[[Sequence[Event]], object]) -> None:
        """Calls `listener` with each step's events. Talk may come late, so go by an event's own time."""
        self.driver.listeners.append(listener)


def _milliseconds(name: str, seconds: float) -> int:
    if not isinstance(seconds, int | float) or not 0 <= seconds < float("inf"):
        raise BadInput(f"{name} must be a number, 0 or more, not {seconds!r}")
    return round(seconds * SECOND_MS)
