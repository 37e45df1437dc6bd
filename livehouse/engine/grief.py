"""When a viewer tells of a grief, the house is solemn for a while, and gentle with them for longer."""

from zlib import crc32

from livehouse.core.clock import MINUTE_MS, WallMs
from livehouse.core.records import Receipt
from livehouse.core.world import World
from livehouse.engine.step import Step
from livehouse.rules.compiled import CompiledShow
from livehouse.rules.text import fold

GRIEF = "grief"  # the show's topic

_GRIEF_CYCLES = 1  # after the one in which they told of it
_MOST_GRIEVING = 8
_SOLEMN_MS = 2 * MINUTE_MS


def is_grief(compiled: CompiledShow, message: str) -> bool:
    return bool(message) and compiled.topic(fold(message)) == GRIEF


def begin(step: Step, viewer_key: str) -> None:
    world, id = step.world, _id(viewer_key)
    others = [one for one in world.grieving.items() if one[1] >= world.cycle and one[0] != id]
    world.grieving = dict([*others, (id, world.cycle + _GRIEF_CYCLES)][-_MOST_GRIEVING:])
    world.solemn_wall_ms = until = WallMs(step.now + _SOLEMN_MS)
    world.asides = [one for one in world.asides if one.wall_ms >= until]


def forget(world: World, viewer_key: str) -> None:
    world.grieving.pop(_id(viewer_key), None)


def is_solemn(step: Step) -> bool:
    return step.now < (step.world.solemn_wall_ms or 0)


def is_grieving(world: World, viewer_key: str) -> bool:
    return bool(world.grieving) and world.grieving.get(_id(viewer_key), -1) >= world.cycle


def is_solemn_tip(compiled: CompiledShow, world: World, tip: Receipt) -> bool:
    """A gift has no words of its own, so its giver's last ones count."""
    return is_grief(compiled, tip.message) if tip.message else is_grieving(world, tip.viewer_key)


def _id(viewer_key: str) -> int:
    """Too short to tell who they are."""
    return crc32(viewer_key.encode(errors="replace")) >> 8
