"""Chat can pat a pet, by saying so."""

from functools import lru_cache

from msgspec import Struct

from livehouse.core.clock import WallMs, day_number
from livehouse.core.events import Flourish, Heard
from livehouse.core.show import Show, Text
from livehouse.core.view import Panel, PanelRow
from livehouse.core.world import World
from livehouse.engine import Mechanic, Step, on, timer
from livehouse.household import speech
from livehouse.household.chat.mechanic import claim_comment, give_topic
from livehouse.household.free_play import is_first_time
from livehouse.rules.callwords import Callwords
from livehouse.rules.text import fold

_HAND_MS = 2400
_SOUND_GAP_MS = 20_000
_SPELL_MS = 45_000  # of quiet, after which the patting is over
_CHEERING_PATS = 3  # in a cycle, so that a crowd cannot pin a mood at 100


class Pats(Mechanic):
    retry = True

    class Data(Struct, frozen=True, forbid_unknown_fields=True):
        words: tuple[str, ...] = ()
        padding: tuple[str, ...] = ()
        milestones: tuple[int, ...] = ()  # of pats in a day, on which someone remarks

    class State(Struct, omit_defaults=True):
        day: int = 0
        today: dict[str, int] = {}  # by pet
        cycle: int = 0
        in_cycle: int = 0
        shown: dict[str, Text] = {}  # the names of those being patted
        hand_wall_ms: WallMs | None = None
        sound_wall_ms: WallMs | None = None

    @on(Heard)
    def pat(self, step: Step, state: State, heard: Heard) -> None:
        show, world, text = step.show, step.world, heard.comment.text
        if not is_a_pat(show, text) or world.paused:
            return
        named = step.compiled.mentioned(text, fold(text))
        pet = named if named in show.pets else show.pets[0]
        if state.shown and not heard.newcomer:  # the first of a spell is answered, as any comment may be
            claim_comment(step, heard.comment.key)
        elif not heard.newcomer:
            give_topic(step, heard.comment.key, "pat")
        state.shown[pet] = show.characters[pet].name
        step.set_timer(self.take_down, _SPELL_MS)
        if state.day != (today := day_number(step.house_ms)):
            state.day, state.today = today, {}
        if is_first_time(step, f"pat{step.now // _SOUND_GAP_MS}", heard.viewer_key):
            self._count(step, state, pet)
        if step.now - (state.hand_wall_ms or 0) >= _HAND_MS // 2:
            state.hand_wall_ms = step.now
            step.emit(Flourish("play.hand", pet, "on_head", duration_ms=_HAND_MS))
            step.emit(Flourish("fx.heart", pet, count=3))
        if step.now - (state.sound_wall_ms or 0) >= _SOUND_GAP_MS:
            state.sound_wall_ms = step.now
            step.sound(
                pet, "snore" if world.characters[pet].asleep else step.dice("pat").pick(("pant", "woof"))
            )

    def _count(self, step: Step, state: State, pet: str) -> None:
        me, cycle = step.world.characters[pet], step.world.cycle
        state.today[pet] = count = state.today.get(pet, 0) + 1
        state.cycle, state.in_cycle = cycle, state.in_cycle + 1 if state.cycle == cycle else 1
        if state.in_cycle <= _CHEERING_PATS:
            me["mood"] += 1
            me["stress"] -= 1
        if not me.asleep:
            me.tail_wagging, me.emotion = True, "loving"
        if count in self.data(step.show).milestones and (awake := speech.awake(step)):
            blanks = {"item": Text(str(count), str(count)), "wish": step.show.characters[pet].name}
            who = step.dice("pat").pick(awake)
            speech.remark(step, who, speech.authored(step, who, "patted", **blanks), "happy")

    @timer
    def take_down(self, step: Step, state: State) -> None:
        state.shown = {}

    def prompt(self, step: Step, state: State, who: str) -> str | None:
        if not state.shown:
            return None
        pets = ", ".join(f"{name.en} ({state.today.get(id, 0)} today)" for id, name in state.shown.items())
        return "Viewers are patting you." if who in state.shown else f"Viewers are patting {pets}."

    def panel(self, world: World, state: State) -> Panel | None:
        rows = [
            PanelRow(name, state.today.get(id, 0), picture="play.hand") for id, name in state.shown.items()
        ]
        return Panel(Text("今日のなでなで", "Pats today"), rows) if rows else None


def is_a_pat(show: Show, text: str) -> bool:
    return bool(show.pets and _callwords(show).meaning_of(text))


@lru_cache(maxsize=8)
def _callwords(show: Show) -> Callwords:
    data, pets = Pats.data(show), [show.characters[id] for id in show.pets]
    names = [name for pet in pets for name in (pet.name.ja, pet.name.en, *pet.aliases)]
    return Callwords({"pat": data.words}, [*data.padding, *names])
