"""Builds one test's houses, and keeps watch over them."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, Self

import pytest

from livehouse import HOUSEHOLD, App
from livehouse.core.calls import LLM, Reply, Request
from livehouse.core.errors import BadInput, LivehouseError, unknown
from livehouse.core.events import Degraded, Event, Flourish, SetAside
from livehouse.core.show import Show
from livehouse.llm.claude import Claude
from livehouse.llm.recording import Recorder
from livehouse.mock import RecordedLLM, RuleBasedLLM, ScriptedLLM, TemplateLLM
from livehouse.runtime.simulation import Simulation
from livehouse.store import Store
from pytest_livehouse import pinning
from pytest_livehouse.commands import command_for
from pytest_livehouse.options import FACTORY, LLM_NAMES
from pytest_livehouse.plan import Plan
from pytest_livehouse.spare_save import empty_save

_LLM_FIXTURES = ("recorded_llm", "template_llm", "rule_based_llm")
_SHIPPED = frozenset(HOUSEHOLD)


def fail(message: str) -> NoReturn:
    """Fails the test with this message alone."""
    raise pytest.fail.Exception(message, pytrace=False) from None


@contextmanager
def failing_plainly() -> Iterator[None]:
    """An error that is written for the user needs no traceback."""
    try:
        yield
    except LivehouseError as error:
        fail(str(error))


def _missing_pictures(events: Sequence[Event], show: Show) -> list[str]:
    if not (names := [event.picture for event in events if type(event) is Flourish]):
        return []
    from livehouse.web.pictures import missing_pictures

    return [f"a Flourish would show nothing: {problem}" for problem in missing_pictures(names, show)]


class _GuardedSimulation(Simulation):
    """Shows the factory each LLM that the test puts in, before it can be called."""

    def __init__(self, admit: Callable[[LLM], None], *arguments: Any, **more: Any) -> None:
        self.admit = admit
        super().__init__(*arguments, **more)

    def _introduce(self, llm: LLM) -> None:
        self.admit(llm)
        super()._introduce(llm)


class HouseFactory:
    """With no `request` it serves `explore`, which plays steps outside any test."""

    def __init__(self, plan: Plan, root: Path, request: pytest.FixtureRequest | None = None) -> None:
        self.plan, self.root, self._request = plan, root, request
        self.snapshot_folders = [root / "snapshots"]
        self.events: list[Event] = []  # of all its houses
        self.seeds: list[int] = []  # one for each house, live or virtual
        self.houses: list[Simulation] = []
        self.on_house: list[Callable[[Simulation], None]] = []
        self.directed = False  # whether the LLM takes directions, as a scenario's does
        self.llms: list[LLM] = []
        self.expected_faults: set[str] = set()
        self.logged_errors: list[str] = []  # during a scenario
        self._refused_llm = ""
        self.closing = ExitStack()

    def __enter__(self) -> Self:
        self.request.node.stash[FACTORY] = self
        self.closing.callback(self.request.node.stash.__delitem__, FACTORY)
        self._guard_claude()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.close()
        for house in self.houses:
            house.driver.listeners.clear()
        self.houses, self.on_house = [], []  # with no cycle left, each is freed at once

    @property
    def request(self) -> pytest.FixtureRequest:
        if self._request is None:
            raise BadInput("this step works only in a test")
        return self._request

    @property
    def _fixture_names(self) -> list[str]:
        return self._request.fixturenames if self._request else []

    def house(self) -> Simulation:
        """The one that steps act on."""
        return self._request.getfixturevalue("house") if self._request else self.simulation()

    @cached_property
    def app(self) -> App:
        return self.plan.chosen_app

    @cached_property
    def show(self) -> Show:
        with failing_plainly():
            return self.app.load_show()

    # Houses

    def simulation(self, snapshot: str | None = None) -> Simulation:
        plan = self.plan
        if snapshot is not None:
            save = self.load(snapshot, plan.first_house_ms)
        else:
            save = self.closing.enter_context(empty_save() if self.directed else Store())
        with failing_plainly():
            house = _GuardedSimulation(
                self.admit,
                self.llm(),
                plan.seed or 0,
                app=self.app,
                db=save,
                time_scale=plan.time_scale,
                daily_cap_microusd=plan.daily_cap_microusd,
                first_house_ms=plan.first_house_ms,
            )
        self.closing.callback(house.close)
        self.seeds.append(house.world.seed)
        self.note(house.events)
        house.subscribe(self.note)
        self.houses.append(house)
        for callback in self.on_house:
            callback(house)
        return house

    def note(self, events: Sequence[Event]) -> None:
        self.events += events

    def load(self, snapshot: str, now_ms: int) -> Store:
        from livehouse.snapshots import FailedPrecondition, load_snapshot

        try:
            store = load_snapshot(snapshot, now_ms, self.snapshot_folders)
        except FailedPrecondition as error:
            fail(f"failed precondition: {error}")
        self.closing.callback(store.close)
        if self.plan.seed is not None and (world := store.world()):
            world.seed = self.plan.seed  # the past stays as it was played; only the draws to come change
            store.begin()
            store.commit(world)
        return store

    # LLMs

    def llm(self) -> LLM:
        directed = self.directed or self.plan.pinned_prompts or "scripted_llm" in self._fixture_names
        return self.script if directed else self._unscripted_llm

    @cached_property
    def script(self) -> ScriptedLLM:
        llm = self._unscripted_llm
        script = llm if isinstance(llm, ScriptedLLM) else ScriptedLLM(llm)
        script.mock = llm.mock  # a real model's lines are not to be labelled as a mock's
        if self.plan.pinned_prompts:
            script.requests = deque()
        self.admit(script)
        return script

    @cached_property
    def _unscripted_llm(self) -> LLM:
        fixtures = [name for name in _LLM_FIXTURES if name in self._fixture_names]
        if len(fixtures) > 1:
            fail(f"a house has one LLM, but this test asks for {' and '.join(fixtures)}")
        llm = self.request.getfixturevalue(fixtures[0]) if fixtures else self.named(self.plan.llm)
        self.admit(llm)
        return llm

    def named(self, llm: str | LLM | type[LLM] | None) -> LLM:
        match llm:
            case None if self.app.llm and self.app.llm.mock:
                return self.app.llm
            case None | "rule-based":
                return RuleBasedLLM()
            case "template":
                return TemplateLLM()
            case "scripted":
                return ScriptedLLM()
            case "recorded":
                return self.recording()
            case str():
                raise unknown("LLM", llm, (*LLM_NAMES, "scripted"))
            case type():
                return llm()
        if not hasattr(llm, "complete"):
            raise BadInput(f"llm must be a mock's name or an LLM, not {llm!r:.60}")
        return llm

    def _own_file(self, folder: str, suffix: str) -> Path:
        item = self.request.node
        name = re.sub(r"[^\w.-]+", "_", item.name).strip("_")
        return Path(item.path.parent, folder, item.path.stem, name + suffix)

    def recording(self, path: Path | None = None) -> LLM:
        path = path or self._own_file("recordings", ".json")
        again = command_for(self.request.node, "--livehouse-record")
        if self.request.config.option.livehouse_record:
            return self._recorder(path)
        if not path.exists():
            fail(f"there is no recording at {path}. This makes it, by calling the model: {again}")
        with failing_plainly():
            return RecordedLLM(path, again=again)

    def _recorder(self, path: Path) -> LLM:
        from livehouse.runtime.parts import build_llm
        from livehouse.runtime.settings import load_settings

        with failing_plainly():
            llm = build_llm(load_settings("staging", mock_llm=False), self.app, self.closing)
        self.plan.real_llm = True
        return Recorder(llm, path)

    # Surprises

    def admit(self, llm: LLM) -> None:
        if not llm.mock:
            self._require_leave_for(llm)
        if llm not in self.llms:
            self.llms.append(llm)
            if isinstance(llm, ScriptedLLM):
                self.admit(llm.otherwise)

    def _require_leave_for(self, llm: LLM) -> None:
        if not (self.plan.real_llm or "anthropic_fake" in self._fixture_names):
            self._refused_llm = (
                f"this test would call the real LLM {llm.name!r}, which was not called. "
                "To allow it, use @pytest.mark.livehouse(real_llm=True), or tag the scenario @real_llm."
            )
            fail(self._refused_llm)

    def _guard_claude(self) -> None:
        """Covers a client that the test's own code built, or wrapped in something that passes for a mock."""
        complete = Claude.complete

        def guarded(claude: Claude, request: Request) -> Reply:
            self._require_leave_for(claude)
            return complete(claude, request)

        self.closing.enter_context(pytest.MonkeyPatch.context()).setattr(Claude, "complete", guarded)

    def fail_on_surprises(self) -> None:
        for house in self.houses:
            house.driver.flush()
            if not _SHIPPED.issuperset(house.app.mechanics) and house.driver.engine.hooks.panels:
                _ = house.state  # so that a user's panel that raises is found too
                house.submit()
        if surprises := list(self._surprises()):
            fail("\n".join(surprises))

    def _surprises(self) -> Iterator[str]:
        if self._refused_llm:
            yield self._refused_llm
        for event in self.events:
            if type(event) is Degraded and not self._asked_for(event):
                yield (
                    f"the house fell into degraded mode ({event.fault}: {event.detail}), so the rules "
                    "answered in the LLM's place. If that is meant, use "
                    "@pytest.mark.livehouse(degraded=True), or tag the scenario @degraded."
                )
                break
        for event in self.events:
            if type(event) is SetAside and not self.plan.set_aside:
                yield (
                    f"the mechanic {event.mechanic} raised {event.error}, and was set aside. The log has the "
                    "traceback. If that is meant, use @pytest.mark.livehouse(set_aside=True)."
                )
        if self.houses and not _SHIPPED.issuperset(self.app.mechanics):
            yield from _missing_pictures(self.events, self.show)
        if self.logged_errors and not (self.plan.logged_errors or self.plan.set_aside):
            yield (
                f"an error was logged during the scenario: {self.logged_errors[0]}. "
                "If that is meant, tag the scenario @logged_errors."
            )
        if self.plan.pinned_prompts:
            path = self._own_file("prompts", ".txt")
            if change := pinning.compare(self.request.node, path, list(self.script.requests)):
                yield change
        for llm in self.llms:
            if isinstance(llm, ScriptedLLM) and llm.unused:
                yield (
                    f"the LLM was given directions that no request met: {', '.join(llm.unused)}. "
                    "Let a cycle pass, or take them out. A sleeper is not asked."
                )

    def _asked_for(self, event: Degraded) -> bool:
        scripted = event.detail == f"scripted {event.fault}"
        return self.plan.degraded or scripted or event.fault in self.expected_faults
