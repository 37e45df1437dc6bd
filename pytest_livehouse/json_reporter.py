"""Loaded by `livehouse.scenarios` alone: tells the run as lines of JSON on standard output."""

import os
import sys
from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
import pytest
from pytest_bdd.parser import Scenario, Step

from livehouse import LivehouseError
from livehouse.core.events import Event, for_screen
from livehouse.engine.views import state_view
from livehouse.rules.narration import narrate
from livehouse.runtime.simulation import Simulation
from pytest_livehouse.options import FACTORY
from pytest_livehouse.plan import configured_app
from pytest_livehouse.reporting import transcript

# At import, which is before pytest captures anything. From here on all other output goes to standard error.
sys.stdout.flush()
_channel = os.dup(1)
os.dup2(2, 1)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--report-file", action="append", default=[])
    parser.addoption("--report-scratch")
    parser.addoption("--report-events", type=int)


def pytest_configure(config: pytest.Config) -> None:
    config.args = config.option.report_file
    with suppress(LivehouseError):  # each scenario will say so
        configured_app(config)  # now, since its paths start at the project
    os.chdir(config.option.report_scratch)  # away from the project's .env files and saves
    config.pluginmanager.register(_Reporter(config.option.report_events))


def _text(step: Step) -> str:
    return f"{step.keyword.strip()} {step.name}"


class _Reporter:
    def __init__(self, events_per_step: int) -> None:
        self._out = os.fdopen(_channel, "wb")
        self._events_per_step = self._events_left = events_per_step
        self._house: Simulation | None = None
        self._steps: list[Step] = []  # those still to be told
        self._result: dict[str, Any] = {}

    def _send(self, message: object) -> None:
        self._out.write(msgspec.json.encode(message) + b"\n")
        self._out.flush()

    def _send_state(self, kind: str = "state") -> None:
        if house := self._house:
            self._send({"type": kind, "state": state_view(house.driver.engine, house.driver.now)})

    def _watch(self, house: Simulation) -> None:
        if not self._house:
            self._house = house
            self._send_state("house")
            house.subscribe(lambda events: self._send_events(house, events))

    def _send_events(self, house: Simulation, events: Sequence[Event]) -> None:
        if self._events_left > 0 and (aired := for_screen(events)):
            self._events_left -= len(aired)
            for event in aired:
                self._send(msgspec.to_builtins(event) | {"told": narrate(house.show, event)})
            self._send_state()

    def _end_step(self, status: str, error: str = "") -> None:
        step = self._steps.pop(0)
        if status != "skipped":
            self._send_state()
        table = step.datatable.raw() if step.datatable else []
        self._send({"type": "step", "text": _text(step), "table": table, "status": status, "error": error})
        self._events_left = self._events_per_step

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._send({"type": "error", "error": report.longreprtext})

    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        scenario: Scenario = item.scenario  # type: ignore[attr-defined]
        self._house, self._steps = None, list(scenario.steps)
        self._result = {
            "type": "result",
            "name": item.name,
            "status": "passed",
            "error": "",
            "transcript": [],
        }
        about = {"feature": scenario.feature.name, "file": str(item.path), "name": item.name}
        self._send({"type": "scenario", **about, "steps": list(map(_text, scenario.steps))})

    def pytest_bdd_before_scenario(self, request: pytest.FixtureRequest) -> None:
        factory = request.node.stash[FACTORY]
        factory.on_house.append(self._watch)
        for house in factory.houses:
            self._watch(house)

    def pytest_bdd_after_step(self) -> None:
        self._end_step("passed")

    def pytest_bdd_step_error(self, exception: Exception) -> None:
        self._end_step("failed", str(exception) or repr(exception))

    def pytest_bdd_step_func_lookup_error(self, exception: Exception) -> None:
        self._end_step("failed", str(exception))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if not report.passed and self._result["status"] != "failed":
            error = str(call.excinfo.value) if call.excinfo else report.longreprtext
            factory = item.stash.get(FACTORY, None)
            story = transcript(factory) if factory and factory.seeds and report.failed else []
            self._result |= {"status": report.outcome, "error": error, "transcript": story}
        return report

    def pytest_runtest_logfinish(self) -> None:
        while self._steps:
            self._end_step("skipped")
        self._send(self._result)

    def pytest_unconfigure(self) -> None:
        self._out.close()
