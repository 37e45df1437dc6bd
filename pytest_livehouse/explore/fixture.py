"""The `explore` fixture."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pytest

from livehouse import App
from pytest_livehouse.explore.exploring import Effort, breaches_in, explore_app
from pytest_livehouse.explore.invariants import Check, Invariant, of_function, of_steps
from pytest_livehouse.explore.report import Report
from pytest_livehouse.factory import fail, failing_plainly
from pytest_livehouse.plan import plan_for

T = TypeVar("T")

QUICK = Effort(seeds=1, days=3, stories=60, workers=1)


def _explore_for(
    item: pytest.Item,
    seed: int | None,
    own: list[Invariant],
    effort: Effort,
    explore: Callable[[App, list[Invariant], Path, Effort], T],
) -> T:
    with failing_plainly():
        plan = plan_for(item, seed)
        return explore(plan.chosen_app, own, item.config.rootpath, effort._replace(first_seed=plan.seed or 0))


def check_scenario(item: pytest.Item, seed: int | None, name: str, steps: list[tuple[str, str]]) -> None:
    """As a test, a scenario that is tagged @invariant is a brief exploration."""
    __tracebackhide__ = True
    with failing_plainly():
        invariant = of_steps(name, steps, item.path.name)
    for breach in _explore_for(item, seed, [invariant], QUICK, breaches_in):
        fail(f"{breach.why}\n\n{breach.feature}")


@pytest.fixture
def explore(
    request: pytest.FixtureRequest, livehouse_seed: int | None, tmp_path: Path
) -> Callable[..., Report]:
    def run(*invariants: Check | str, check: bool = True, **effort: int) -> Report:
        __tracebackhide__ = True
        root = request.config.rootpath
        with failing_plainly():
            own = [
                Invariant(one, (one,)) if isinstance(one, str) else of_function(one, root)
                for one in invariants
            ]
        report = _explore_for(request.node, livehouse_seed, own, Effort(**effort), explore_app)
        if check and not report.ok:
            fail(
                "\n".join(
                    [report.findings, *(f"Written to {path}" for path in report.write_features(tmp_path))]
                )
            )
        return report

    return run
