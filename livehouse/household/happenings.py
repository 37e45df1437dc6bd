"""What happens by chance or by the calendar: family events, mishaps, visits and holidays."""

from functools import lru_cache

from msgspec import Struct

from livehouse.core.clock import between, day_number, is_in_season, minute_of, minute_of_day, weekday_of
from livehouse.core.dice import Dice
from livehouse.core.errors import unknown
from livehouse.core.events import CycleStarted, SceneEnded, SceneStarted
from livehouse.core.show import WEEKDAYS, Happening, Show
from livehouse.core.world import Figure
from livehouse.engine import Mechanic, Step, on
from livehouse.household import bonds, scenes, speech
from livehouse.rules import needs

_VISITOR = "visitor."
_PRIME = 2**31 - 1  # modulo a prime, any multiple of a fair draw is fair too
_AT_THE_GATE = Figure(369, 188)


class Happenings(Mechanic):
    retry = True

    class State(Struct):
        quiet_until_cycle: int = 0
        happened: dict[str, int] = {}  # the day on which each last did
        last_mishap: str = ""

    @on(CycleStarted)
    def roll(self, step: Step, state: State, cycle: CycleStarted) -> None:
        world, day = step.world, day_number(step.house_ms)
        if world.arguing or step.is_solemn:
            return
        if won := _winners(step.show, day, step.dice("happenings").below(_PRIME)):
            kinds = _kinds_allowed(step, state)
            for id in won:
                happening = step.show.happenings[id]
                is_rested = day - state.happened.get(id, 0) >= happening.rest_days
                if happening.kind in kinds and is_rested and _is_timely(step, happening):
                    return happen(step, id)

    @on(SceneStarted, SceneEnded)
    def show_the_visitor(self, step: Step, _: State, event: SceneStarted | SceneEnded) -> None:
        world = step.world
        world.figures = {name: one for name, one in world.figures.items() if not name.startswith(_VISITOR)}
        happening = step.show.happenings.get(event.id) if isinstance(event, SceneStarted) else None
        if happening and happening.visitor:
            world.figures[_VISITOR + happening.visitor] = _AT_THE_GATE


@lru_cache(maxsize=8)
def possible_on(show: Show, day: int) -> list[tuple[str, Happening]]:
    """Holidays come first, since they cannot wait."""
    found = [
        (id, one)
        for id, one in show.happenings.items()
        if is_in_season(day, one.season) and WEEKDAYS[weekday_of(day)] in (one.weekdays or WEEKDAYS)
    ]
    return sorted(found, key=lambda pair: pair[1].kind != "holiday")


@lru_cache(maxsize=8)
def _tickets(show: Show, day: int) -> list[tuple[str, int, int]]:
    """Each one's id, number and odds. One draw serves them all, and a new one changes no other's luck."""
    return [
        (id, Dice(0, "ticket", id).between(1, _PRIME - 1), 1 if one.kind == "holiday" else one.one_in)
        for id, one in possible_on(show, day)
    ]


@lru_cache(maxsize=64)  # the tests of a suite mostly share a seed
def _winners(show: Show, day: int, draw: int) -> list[str]:
    return [id for id, number, chances in _tickets(show, day) if not draw * number % _PRIME % chances]


def _kinds_allowed(step: Step, state: Happenings.State) -> tuple[str, ...]:
    world = step.world
    at_home, rooms = True, set()
    for who, one in world.characters.items():
        # At bedtime they decide to sleep just after this.
        is_off_to_bed = step.compiled.is_night_for(who, step.house_ms) and not one.pet
        rooms.add(room := "" if one.asleep or is_off_to_bed else one.room)
        at_home &= one.pet or room not in ("", "outside", "bathroom")
    if world.cycle < state.quiet_until_cycle:
        return ("holiday",) * at_home
    together = len(rooms) == 1 and rooms.isdisjoint(("", "outside"))
    return ("mishap",) + ("holiday", "visit") * at_home + ("family",) * together


def _is_timely(step: Step, happening: Happening) -> bool:
    world = step.world
    if happening.hours and not between(minute_of_day(step.house_ms), *map(minute_of, happening.hours)):
        return False
    if happening.kind == "mishap":
        sufferer = world.characters[happening.who]
        if sufferer.action not in happening.during if happening.during else sufferer.asleep:
            return False
    if happening.needs and happening.needs not in world.inventory:
        return False
    return not happening.weather or world.weather in happening.weather


def happen(step: Step, happening_id: str) -> None:
    """Starts it now, whatever its conditions."""
    if happening_id not in step.show.happenings:
        raise unknown("happening", happening_id, step.show.happenings)
    world, state, happening = step.world, step.state(Happenings), step.show.happenings[happening_id]
    state.quiet_until_cycle = world.cycle + step.rules.happening_cooldown_cycles
    state.happened[happening_id] = day_number(step.house_ms)
    state.last_mishap = happening_id if happening.kind == "mishap" else ""
    if happening.kind == "mishap":
        needs.affect(world.characters[happening.who], happening.effects)
        # It needs no model: the sufferer's next decision, which remembers it, does the reacting.
        cues = scenes.authored(step, "mishap", happening_id, happening.who)
        if not cues and (said := speech.authored(step, happening.who, "mishap")):
            cues = [step.cue(happening.who, said, "mishap", "rules", "sad")]
        scenes.play(step, "mishap", happening_id, happening.title, happening.who, cues)
    else:
        for resident in world.characters.values():
            needs.affect(resident, happening.effects)
        for key in world.relationships if not happening.love else ():
            bonds.strengthen(step, key, 1)
        scenes.ask(step, "scene", happening_id, "family")
    bonds.move_love(step, happening.love)
    importance = {"mishap": 3, "holiday": 5}.get(happening.kind, 4)
    scenes.remember(step, importance, happening_id, happening.title, happening.premise)
