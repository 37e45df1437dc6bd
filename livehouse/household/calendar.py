"""The year: its weather, its holidays, and what is put out for them."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from livehouse.core.clock import DAY_CYCLES, DAY_MS, day_number, in_tokyo, is_in_season
from livehouse.core.dice import Dice
from livehouse.core.events import CycleStarted
from livehouse.core.numbers import Level
from livehouse.core.show import MonthDay, Show, Text, Weather
from livehouse.core.signals import Resumed
from livehouse.core.view import Panel
from livehouse.core.world import Figure, World
from livehouse.engine import Mechanic, Step, on
from livehouse.household.happenings import possible_on

_KINDS: tuple[Weather, ...] = ("cloudy", "rain", "storm", "snow")
_SPELL_CYCLES = DAY_CYCLES // 6
_PICTURE = "ornament."


class Ornament(Struct, forbid_unknown_fields=True):
    season: tuple[MonthDay, MonthDay]
    at: tuple[int, int]


class Calendar(Mechanic):
    retry = True

    class State(Struct):
        day: int = 0
        holiday: Text | None = None

    class Data(Struct, forbid_unknown_fields=True):
        weather: Annotated[list[tuple[Level, Level, Level, Level]], Meta(min_length=12, max_length=12)]
        ornaments: dict[str, Ornament] = {}

    @on(Resumed, CycleStarted)
    def turn(self, step: Step, state: State, cause: object) -> None:
        world, day = step.world, day_number(step.house_ms)
        if day != state.day or isinstance(cause, Resumed):
            state.day = day
            state.holiday, ornaments = _of_day(step.show, day)
            kept = {name: one for name, one in world.figures.items() if not name.startswith(_PICTURE)}
            world.figures = kept | ornaments
        elif world.cycle % _SPELL_CYCLES:
            return
        world.weather = self._weather(step, day)

    def _weather(self, step: Step, day: int) -> Weather:
        """A day has its weather, and for a few hours here and there it clouds over instead."""
        world = step.world
        if Dice(world.seed, "clouds", world.cycle // _SPELL_CYCLES).one_in(5):
            return "cloudy"
        draw = Dice(world.seed, "weather", day).below(100)
        for kind, percent in zip(
            _KINDS, self.data(step.show).weather[in_tokyo(step.house_ms).month - 1], strict=True
        ):
            if (draw := draw - percent) < 0:
                return kind
        return "clear"

    def prompt(self, step: Step, state: State, who: str) -> str:
        return f"Weather: {step.world.weather}." + (f" Today: {state.holiday.en}." if state.holiday else "")

    def panel(self, world: World, state: State) -> Panel | None:
        return Panel(Text(f"今日は{state.holiday.ja}", state.holiday.en)) if state.holiday else None


def possible_weather(show: Show, day: int) -> set[Weather]:
    percents = Calendar.data(show).weather[in_tokyo(day * DAY_MS).month - 1]
    kinds = {kind for kind, percent in zip(_KINDS, percents, strict=True) if percent}
    return kinds | ({"cloudy", "clear"} if sum(percents) < 100 else {"cloudy"})


@lru_cache(maxsize=8)
def _of_day(show: Show, day: int) -> tuple[Text | None, dict[str, Figure]]:
    """Its holiday, and what is put out."""
    holidays = (one.title for _, one in possible_on(show, day) if one.kind == "holiday")
    out = ((id, one) for id, one in Calendar.data(show).ornaments.items() if is_in_season(day, one.season))
    return next(holidays, None), {_PICTURE + id: Figure(*one.at) for id, one in out}
