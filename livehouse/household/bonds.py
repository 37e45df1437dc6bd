"""How close any two of them are."""

from functools import lru_cache

from msgspec import Struct

from livehouse.core.clock import day_number
from livehouse.core.dice import Dice
from livehouse.core.errors import BadInput
from livehouse.core.inputs import SetLove
from livehouse.core.numbers import Level, whole_number
from livehouse.core.show import Show
from livehouse.core.signals import DayStarted, Resumed
from livehouse.core.world import World
from livehouse.engine import Mechanic, Step, on
from livehouse.rules.needs import clamp

_USUAL = 80  # where a bond settles
_HEADROOM = 8  # above where it settles, a bond grows ever more slowly, and by this much at most
_DAILY_FADE = 2
_CONTRAST = 12  # between one spell's level and the next's, if the show has such
_SPELL_DAYS = (5, 11)


class Spell(Struct, frozen=True, forbid_unknown_fields=True):
    """A week or so in which love settles at another level."""

    level: Level
    note: str = ""  # for the two's prompts


class Bonds(Mechanic):
    retry = True

    class State(Struct):
        spell: str = ""  # the show's first, until that is over
        until_day: int = 0

    class Data(Struct, forbid_unknown_fields=True):
        spells: dict[str, Spell] = {}

    @on(Resumed)
    def keep_to_the_floor(self, step: Step, _: object, resumed: Resumed) -> None:
        if step.world.relationships:
            _set_love(step.world, max(step.world.love, step.rules.love_floor))

    @on(DayStarted)
    def fade(self, step: Step, state: State, _: DayStarted) -> None:
        spells, today = self.data(step.show).spells, day_number(step.house_ms)
        if today >= state.until_day and len(spells) > 1:
            dice = step.dice("spell")
            if state.until_day:
                level = _spell(step).level
                unlike = [id for id, spell in spells.items() if abs(spell.level - level) >= _CONTRAST]
                state.spell = dice.pick(unlike or list(spells))
            state.until_day = today + dice.between(*_SPELL_DAYS)
        levels = step.world.relationships
        for key, level in levels.items():
            if (excess := level - _settles_at(step, key)) > 0:
                levels[key] -= min(excess, max(_DAILY_FADE, excess // 3))

    def prompt(self, step: Step, state: State, who: str) -> str | None:
        return _notes(step.show, state.spell).get(who)

    @on(SetLove)
    def force(self, step: Step, _: object, order: SetLove) -> None:
        step.mark_forced()
        if not step.world.relationships:
            raise BadInput("a cast of one has no love to set")
        _set_love(step.world, whole_number("love", order.love, step.rules.love_floor, 100))


@lru_cache(maxsize=8)
def _notes(show: Show, spell_id: str) -> dict[str, str]:
    """For the two who are in love."""
    return dict.fromkeys(next(iter(show.bonds), "").split("-"), _spell_of(show, spell_id).note)


def _set_love(world: World, love: int) -> None:
    world.relationships[next(iter(world.relationships))] = love


def strengthen(step: Step, key: str, gain: int) -> None:
    """`key` is from `show.pairs`. Two who have quarrelled grow no closer until they make up."""
    world = step.world
    if world.quarrel and key == step.show.pairs[world.quarrel[0], world.quarrel[1]]:
        return
    level = world.relationships[key]
    room = _settles_at(step, key) + _HEADROOM - level
    if room > _HEADROOM or Dice(world.seed, key, world.cycle).below(2 * _HEADROOM) < room:
        world.relationships[key] = clamp(level + gain)


def move_love(step: Step, change: int) -> None:
    if change and step.world.relationships:
        _set_love(step.world, max(step.rules.love_floor, clamp(step.world.love + change)))


def _spell(step: Step) -> Spell:
    return _spell_of(step.show, step.state(Bonds).spell)


def _spell_of(show: Show, id: str) -> Spell:
    spells: dict[str, Spell] = Bonds.data(show).spells
    return spells.get(id) or next(iter(spells.values()), None) or Spell(_USUAL)


def _settles_at(step: Step, key: str) -> int:
    is_love = key == next(iter(step.world.relationships))
    return max(_spell(step).level if is_love else _USUAL, step.rules.love_floor)
