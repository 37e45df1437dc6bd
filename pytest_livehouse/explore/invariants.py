"""What must hold after every step: the stock invariants, and a project's own in Python or Gherkin."""

import inspect
import runpy
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from livehouse import Simulation
from livehouse.core.errors import BadInput, unknown
from pytest_livehouse.gherkin.reading import read_feature

Check = Callable[[Simulation], object]

TAG = "invariant"


class Invariant(NamedTuple):
    name: str
    steps: tuple[str, ...]  # of `Then`, so that a feature file can check it too


def no_mechanic_raises(house: Simulation) -> None:
    _ = house.state  # which draws the panels
    for name, error in house.driver.engine.set_aside.items():
        raise AssertionError(f"the mechanic {name} raised {error}")


def the_books_balance(house: Simulation) -> None:
    world = house.world
    booked_lc = sum(entry.balance for entry in house.store.ledger_page(None, 1))
    assert world.balance == booked_lc, f"the balance is {world.balance} LC, and the ledger says {booked_lc}"
    assert world.spare_lc >= 0, f"the balance is {-world.spare_lc} LC short of what the funds hold"


def stats_stay_in_range(house: Simulation) -> None:
    for who, resident in house.world.characters.items():
        for stat in house.show.stats_of(who):
            assert 0 <= resident[stat] <= 100, f"{who}'s {stat} is {resident[stat]}"


_STOCK = {check.__name__: check for check in (no_mechanic_raises, the_books_balance, stats_stay_in_range)}
# A function inside another has no address in its file. It is known only to the process that was given it.
_given: dict[str, Check] = {}


def _named(name: str, address: str) -> Invariant:
    return Invariant(name, (f'the invariant "{address}" holds',))


STOCK = tuple(_named(name, name) for name in _STOCK)


def of_function(check: Check, root: Path) -> Invariant:
    if not inspect.isfunction(check) or inspect.iscoroutinefunction(check):
        raise BadInput(f"an invariant is a plain function that takes the house, not {check!r:.60}")
    path = Path(check.__code__.co_filename).resolve()
    address = (
        f"{(path.relative_to(root) if path.is_relative_to(root) else path).as_posix()}::{check.__qualname__}"
    )
    if "<" in address:
        address += f":{check.__code__.co_firstlineno}"
        _given[address] = check
    return _named(check.__name__.strip("<>"), address)


def is_portable(invariant: Invariant) -> bool:
    return not any(f'"{address}"' in step for address in _given for step in invariant.steps)


def in_file(path: Path, root: Path) -> Iterator[Invariant]:
    """A Python file's public functions of `house` alone, or a feature's scenarios that are tagged."""
    if path.suffix == ".py":
        for name, value in _defined_in(path.resolve()).items():
            if not name.startswith("_") and list(inspect.signature(value).parameters) == ["house"]:
                yield of_function(value, root)
        return
    for scenario in read_feature(path, str(path)).scenarios.values():
        if TAG in scenario.tags | scenario.feature.tags:
            yield of_steps(scenario.name, [(step.type, step.name) for step in scenario.steps], str(path))


def of_steps(name: str, steps: list[tuple[str, str]], where: str) -> Invariant:
    if any(keyword != "then" for keyword, _ in steps):
        raise BadInput(
            f"{where}: the invariant {name!r} must hold whatever happens, so it has only Then steps"
        )
    return Invariant(name, tuple(text for _, text in steps))


@cache
def _defined_in(path: Path) -> dict[str, Check]:
    if not path.is_file():
        raise BadInput(f"{path}: there is no such file of invariants")
    if str(path.parent) not in sys.path:  # as for a script, so that it can import the project's app
        sys.path.append(str(path.parent))
    found = runpy.run_path(str(path)).items()
    return {
        name: one for name, one in found if inspect.isfunction(one) and one.__code__.co_filename == str(path)
    }


@cache
def _function_at(address: str, root: Path) -> Check:
    file, _, name = address.rpartition("::")
    checks = _defined_in((root / file).resolve()) if file else _STOCK
    if name not in checks:
        raise unknown("invariant", name, checks)
    return checks[name]


def check(address: str, root: Path, house: Simulation) -> None:
    """`address` is a stock invariant's name, or `file.py::function`."""
    function = _given.get(address) or _function_at(address, root)
    if function(house) is False:
        raise AssertionError(f"{function.__name__} returned False")
