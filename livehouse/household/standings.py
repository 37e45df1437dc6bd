"""Regulars earn a standing by the days on which they came. Money has no part in it."""

from functools import lru_cache

from msgspec import Struct

from livehouse.core.air import About, Rank, Segment
from livehouse.core.clock import MINUTE_MS, WallMs
from livehouse.core.events import Flourish
from livehouse.core.numbers import Positive
from livehouse.core.show import Entry, Show, Text
from livehouse.core.signals import CommentHeard, Withdrawn
from livehouse.core.view import Panel, PanelRow
from livehouse.core.world import World
from livehouse.engine import Mechanic, Step, on, timer
from livehouse.household import speech
from livehouse.household.free_play import is_first_time

_SHOWN = 3
_STAY_MS = 10 * MINUTE_MS
_MOST_WAITING = 8
_ANNOUNCE_MS = 20_000  # after the answer to their comment
_NAME_CHARS = 16


class Standing(Entry, frozen=True):
    days: Positive
    name: Text
    picture: str = ""
    removed: bool = False


class Regular(Struct, frozen=True, gc=False):
    viewer_key: str
    name: str
    days: int
    standing: Standing
    leaves_wall_ms: WallMs


class Standings(Mechanic):
    retry = True

    class Data(Struct, frozen=True, forbid_unknown_fields=True):
        ranks: dict[str, Standing] = {}

    class State(Struct, omit_defaults=True):
        here: list[Regular] = []  # the latest to speak
        risen: list[Regular] = []  # who have not yet been told

    @on(CommentHeard)
    def notice(self, step: Step, state: State, heard: CommentHeard) -> None:
        if heard.newcomer:
            return
        viewer = heard.viewer
        if not (standing := _earned(step.show, viewer.days)) or viewer.name == step.compiled.anonymous.ja:
            return
        regular = Regular(viewer.key, viewer.name, viewer.days, standing, WallMs(step.now + _STAY_MS))
        state.here = [*[one for one in state.here if one.viewer_key != viewer.key], regular][-_SHOWN:]
        step.set_timer(self.see_off, state.here[0].leaves_wall_ms - step.now)
        has_risen = viewer.days == standing.days and len(state.risen) < _MOST_WAITING
        if has_risen and is_first_time(step, f"standing{viewer.days}", viewer.key):
            state.risen.append(regular)
            if not step.has_timer(self.announce):
                step.set_timer(self.announce, _ANNOUNCE_MS)

    @timer
    def announce(self, step: Step, state: State) -> None:
        risen, state.risen, awake = state.risen, [], speech.awake(step)
        for standing in dict.fromkeys(one.standing for one in risen) if awake else ():
            keys = tuple(one.viewer_key for one in risen if one.standing == standing)
            who, days = step.dice("standing").pick(awake), Text(str(standing.days), str(standing.days))
            names = [step.store.viewer(key).name for key in keys]
            lines = speech.naming(step, who, "standing", names, item=standing.name, wish=days)
            cues = [step.cue(who, said, "dialogue", "rules", "happy") for said in lines]
            step.queue(Segment(cues, Rank.ANSWER, About(keys)))
            step.emit(Flourish(standing.picture, who, "beside", duration_ms=10_000))

    @timer
    def see_off(self, step: Step, state: State) -> None:
        state.here = [one for one in state.here if one.leaves_wall_ms > step.now]
        if state.here:
            step.set_timer(self.see_off, state.here[0].leaves_wall_ms - step.now)

    @on(Withdrawn)
    def forget(self, step: Step, state: State, words: Withdrawn) -> None:
        for regulars in (state.here, state.risen):
            regulars[:] = [one for one in regulars if not words.covers(one.viewer_key)]

    def panel(self, world: World, state: State) -> Panel | None:
        rows = [
            PanelRow(
                Text(f"{_short(one.name)}・{one.standing.name.ja}", one.standing.name.en),
                one.days,
                picture=one.standing.picture,
            )
            for one in sorted(state.here, key=lambda one: (-one.days, one.name))
        ]
        return Panel(Text("来てくれた日数", "Days they came"), rows) if rows else None


@lru_cache(maxsize=256)
def _earned(show: Show, days: int) -> Standing | None:
    ranks: dict[str, Standing] = Standings.data(show).ranks
    earned = [one for one in ranks.values() if one.days <= days and not one.removed]
    return max(earned, key=lambda one: one.days, default=None)


def _short(name: str) -> str:
    return name if len(name) <= _NAME_CHARS else f"{name[: _NAME_CHARS - 1]}…"
