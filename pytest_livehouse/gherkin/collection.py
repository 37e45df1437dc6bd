"""Makes a test of each scenario in a bare feature file, and runs its steps."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from pytest_bdd.parser import Scenario, ScenarioTemplate, Step
from pytest_bdd.parsers import StepParser
from pytest_bdd.scenario import _execute_step_function
from pytest_bdd.steps import StepFunctionContext

from livehouse.core.errors import BadInput, LivehouseError
from pytest_livehouse.commands import shown_path
from pytest_livehouse.context import Mismatch, ScenarioContext
from pytest_livehouse.factory import HouseFactory, fail
from pytest_livehouse.gherkin.bursts import bursts_in
from pytest_livehouse.gherkin.guards import emptiness, errors_logged
from pytest_livehouse.gherkin.matching import Defined, definitions, own_steps, table_of
from pytest_livehouse.gherkin.reading import filled, read_feature
from pytest_livehouse.gherkin.vocabulary import stock_steps
from pytest_livehouse.grammar.running import run_clauses
from pytest_livehouse.options import swept_seeds


class FeatureFile(pytest.Module):
    """A Module, so that module-scoped fixtures work."""

    def _getobj(self) -> ModuleType:
        return ModuleType(self.path.stem)

    @cached_property
    def own_steps(self) -> list[StepFunctionContext]:
        return own_steps(self)

    def collect(self) -> Iterator[pytest.Item]:
        try:
            feature = read_feature(self.path, shown_path(self.config, self.path))
        except BadInput as error:
            raise self.CollectError(str(error)) from None
        names: set[str] = set()
        for template in feature.scenarios.values():
            for name, row, tags in _cases(template):
                while name in names:
                    name += "+"
                names.add(name)
                yield from self._items(_fit_for_a_variable(name), filled(template, row), tags)

    def _items(self, name: str, scenario: Scenario, tags: set[str]) -> Iterator[pytest.Item]:
        def play(request: pytest.FixtureRequest, _livehouse_factory: HouseFactory) -> None:
            __tracebackhide__ = True
            if "invariant" in tags:
                from pytest_livehouse.explore.fixture import check_scenario

                steps = [(step.type, step.name) for step in scenario.steps]
                return check_scenario(request.node, _livehouse_factory.plan.seed, scenario.name, steps)
            _ScenarioRun(request, _livehouse_factory, scenario, self.own_steps).run()

        for tag in sorted(tags):
            mark = re.sub(r"[:(]", "-", tag).lstrip("_")  # what a marker's name cannot hold
            if not any(re.match(rf"{re.escape(mark)}[:(]", line) for line in self.config.getini("markers")):
                self.config.addinivalue_line("markers", f"{mark}: a tag in a feature file")
            self.config.hook.pytest_bdd_apply_tag(tag=mark, function=play)
        for seed in swept_seeds(self.config) or [None]:
            item = ScenarioItem.from_parent(
                self, name=name if seed is None else f"{name}[seed{seed}]", callobj=play
            )
            item.scenario = scenario
            if seed is not None:
                item.swept_seed = seed
            yield item


def _fit_for_a_variable(name: str) -> str:
    """pytest puts a test's name in the environment, which under some locales cannot hold Japanese."""
    encoding = sys.getfilesystemencoding()
    return name.encode(encoding, "backslashreplace").decode(encoding)


def _cases(template: ScenarioTemplate) -> Iterator[tuple[str, dict[str, str], set[str]]]:
    # On the command line `::` and `[` would end the name.
    name = re.sub("::+", ":", template.name).replace("[", "(").replace("]", ")")
    tags = template.tags | template.feature.tags | (template.rule.tags if template.rule else set())
    if not template.examples:
        yield name, {}, tags
    for examples in template.examples:
        for row in examples.as_contexts():
            yield f"{name}[{'-'.join(row.values())}]", row, tags | examples.tags


class ScenarioItem(pytest.Function):
    scenario: Scenario
    swept_seed: int

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.scenario.line_number - 1, self.name


class _Arguments(StepParser):
    """Hands pytest-bdd the arguments of a stock step, which have been read already."""

    def __init__(self, name: str, arguments: dict[str, Any]) -> None:
        super().__init__(name)
        self._arguments = arguments

    def parse_arguments(self, name: str) -> dict[str, Any]:
        return self._arguments

    def is_matching(self, name: str) -> bool:
        return name == self.name


class _ScenarioRun:
    """One run of a scenario. It calls pytest-bdd's hooks, so that its reporters work."""

    def __init__(
        self,
        request: pytest.FixtureRequest,
        factory: HouseFactory,
        scenario: Scenario,
        own: list[StepFunctionContext],
    ) -> None:
        self._request, self._factory, self._scenario, self._own = request, factory, scenario, own
        self._context = ScenarioContext(factory)
        self._about = {"request": request, "feature": scenario.feature, "scenario": scenario}

    def run(self) -> None:
        __tracebackhide__ = True
        hook, factory, context = self._request.config.hook, self._factory, self._context
        steps = list(definitions(self._scenario.steps, self._own, factory.show, tuple(factory.app.mechanics)))
        context.tracking = any(isinstance(one.definition, list) for one in steps)
        hook.pytest_bdd_before_scenario(**self._about)
        try:
            with errors_logged() as errors:
                previous, bursts = "", bursts_in(steps) if context.tracking else {}
                for at, one in enumerate(steps):
                    if one.keyword == "when" and previous != "when":
                        context.look_from_here()
                    if at in bursts:
                        context.burst = context.burst or []
                    self._perform(one, steps[at + 1 :])
                    if bursts.get(at):
                        context.send_burst()
                    previous = one.keyword
        finally:
            hook.pytest_bdd_after_scenario(**self._about)
        if problem := emptiness(steps, context):
            fail(f"{self._file}:{self._scenario.line_number}: {problem}")
        factory.logged_errors += errors

    def _perform(self, defined: Defined, later: list[Defined]) -> None:
        __tracebackhide__ = True
        step, context = defined.step, self._context
        context.setting_up = defined.keyword == "given"
        context.step_lang = "ja" if self._scenario.feature.language == "ja" else "en"
        try:
            _execute_step_function(self._request, self._scenario, step, self._function(defined))
        except (Mismatch, LivehouseError, pytest.fail.Exception) as error:
            if isinstance(error, pytest.xfail.Exception):
                raise
            fail("\n".join([f"{_where(self._file, step)}\n  {error}", *unknown_steps(self._file, later)]))
        except Exception as error:
            error.add_note(_where(self._file, step))
            raise

    def _function(self, defined: Defined) -> StepFunctionContext:
        step, _, found = defined
        if isinstance(found, BadInput):
            self._request.config.hook.pytest_bdd_step_func_lookup_error(
                step=step, exception=found, **self._about
            )
            raise found
        if isinstance(found, StepFunctionContext):
            return found
        run: Callable[..., None]
        slots: dict[str, Any] = {}
        if isinstance(found, list):
            table = table_of(step) or None
            run = lambda context: run_clauses(context, found, table)  # noqa: E731
        elif found.step in stock_steps():
            run, slots = found.step.run, found.arguments
        else:  # pytest-bdd passes only the arguments that a function names
            run = lambda context: found.step.run(context, **found.arguments)  # noqa: E731
        return StepFunctionContext(None, run, _Arguments(step.name, {"context": self._context, **slots}))

    @cached_property
    def _file(self) -> str:
        return shown_path(self._request.config, self._request.path)


def _where(file: str, step: Step) -> str:
    return f"{file}:{step.line_number}: {step.keyword.strip()} {step.name}"


def unknown_steps(file: str, steps: Iterable[Defined]) -> list[str]:
    return [
        f"{_where(file, one.step)}\n  {one.definition}"
        for one in steps
        if isinstance(one.definition, BadInput)
    ]
