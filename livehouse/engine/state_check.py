"""Finds a state that could be saved and not read back, at the commit that makes it and not at a restart."""

from collections.abc import Container
from functools import lru_cache

import msgspec

from livehouse.core.world import World
from livehouse.engine.blame import MechanicFailed, run_as
from livehouse.engine.mechanic import Mechanic


@lru_cache(maxsize=32)
def _unproven(mechanics: tuple[Mechanic, ...]) -> list[Mechanic]:
    """mypy holds the shipped ones to their types."""
    return [one for one in mechanics if not type(one).__module__.startswith("livehouse.")]


class StateCheck:
    def __init__(self, mechanics: tuple[Mechanic, ...]) -> None:
        self._unproven = _unproven(mechanics)
        self._passed: dict[str, bytes] = {}

    def run(self, world: World, set_aside: Container[str]) -> None:
        for mechanic in self._unproven:
            if (name := mechanic.name) in set_aside:
                continue
            if (saved := run_as(name, msgspec.json.encode, world.mechanics[name])) != self._passed.get(name):
                try:
                    msgspec.convert(msgspec.json.decode(saved), mechanic.State, str_keys=True)
                except msgspec.ValidationError as error:
                    raise MechanicFailed(name) from TypeError(f"its State holds a wrong type. {error}")
                self._passed[name] = saved
