"""When a viewer tells of a grief, the house is solemn for a while, and gentle with them for longer."""

from livehouse.core.air import Rank
from livehouse.core.clock import MINUTE_MS, WallMs
from livehouse.core.inputs import Tip
from livehouse.core.numbers import MAX_MESSAGE_CHARS
from livehouse.core.records import short_id
from livehouse.core.world import World
from livehouse.engine import air
from livehouse.engine.step import Step
from livehouse.rules.compiled import GRIEF
from livehouse.rules.text import fold

_GRIEF_CYCLES = 1  # after the one in which they told of it
_MOST_GRIEVING = 8
_SOLEMN_MS = 2 * MINUTE_MS


def hear_tip(step: Step, tip: Tip) -> bool:
    """Says whether it is solemn. Words that the gate will block count, and so do its sender's last ones."""
    if tip.message and step.compiled.topic(fold(tip.message[:MAX_MESSAGE_CHARS])) == GRIEF:
        note_griever(step.world, tip.viewer_key)
    return is_grieving(step.world, tip.viewer_key)


def note_griever(world: World, viewer_key: str) -> None:
    id = short_id(viewer_key)
    others = [one for one in world.grieving.items() if one[1] >= world.cycle and one[0] != id]
    world.grieving = dict([*others, (id, world.cycle + _GRIEF_CYCLES)][-_MOST_GRIEVING:])


def forget_griever(world: World, viewer_key: str) -> None:
    world.grieving.pop(short_id(viewer_key), None)


def is_grieving(world: World, viewer_key: str) -> bool:
    return bool(world.grieving) and world.grieving.get(short_id(viewer_key), -1) >= world.cycle


def turn_solemn(step: Step) -> None:
    """The talk that waits was written with no thought of it, and so is dropped."""
    world = step.world
    world.solemn_wall_ms = until = WallMs(step.now + _SOLEMN_MS)
    world.asides = [one for one in world.asides if one.wall_ms >= until]
    air.drop(step, lambda one: one.rank <= Rank.TALK, "dropped")
