"""Follows, shares, joins and likes. A quiet room names each one, and a crowd is welcomed together."""

from typing import Annotated

from msgspec import Meta, Struct

from livehouse.core.air import About, Rank, Segment
from livehouse.core.clock import MINUTE_MS, SECOND_MS, WallMs, day_number
from livehouse.core.events import Flourish, Gestured
from livehouse.core.show import Text
from livehouse.core.signals import Withdrawn
from livehouse.core.view import Panel, PanelRow
from livehouse.core.world import World
from livehouse.engine import Mechanic, Step, on, timer
from livehouse.household import speech
from livehouse.household.free_play import is_first_time

_GATHER_MS = 3000
_HEARTS_MS = 1000
_LIKES_A_HEART = 5
_SHOWN_MS = 40_000
_CROWD_GAPS = 3  # a crowd is greeted this many times less often
_LIKES_REMARK_MS = 5 * MINUTE_MS
_PICTURES = {"follow": "play.star", "share": "play.plane"}


class Guest(Struct, frozen=True, gc=False):
    viewer_key: str
    name: str
    known: bool


class Gathering(Struct, gc=False):
    """Those who have made one kind of gesture since it was last welcomed."""

    guests: list[Guest] = []
    count: int = 0
    next_wall_ms: WallMs | None = None


class Thanked(Struct, frozen=True, gc=False):
    guest: Guest
    kind: str


class Welcomes(Mechanic):
    retry = True

    class Data(Struct, frozen=True, forbid_unknown_fields=True):
        # The least time between two lines for each kind. With 0 it gets none.
        gap_seconds: dict[str, Annotated[int, Meta(ge=0, le=86_400)]] = {}
        like_milestones: tuple[int, ...] = ()

    class State(Struct, omit_defaults=True):
        gatherings: dict[str, Gathering] = {}
        shown: list[Thanked] = []
        day: int = 0
        likes_today: int = 0
        new_likes: int = 0
        remarked_wall_ms: WallMs | None = None

    @on(Gestured)
    def gather(self, step: Step, state: State, gesture: Gestured) -> None:
        kind = gesture.kind
        if kind == "like":
            state.new_likes += gesture.count
            if not step.has_timer(self.show_likes):
                step.set_timer(self.show_likes, _HEARTS_MS)
            return
        if not gesture.name or not self.data(step.show).gap_seconds.get(kind):
            return
        gathering = state.gatherings.setdefault(kind, Gathering())
        guests, guest = gathering.guests, Guest(gesture.viewer_key, gesture.name, gesture.days > 0)
        spare = next((one for one in guests if guest.known and not one.known), None)
        if len(guests) < speech.NAMES_IN_A_LINE or spare:
            if not is_first_time(step, f"{kind}{day_number(step.house_ms)}", guest.viewer_key):
                return
            if spare and len(guests) == speech.NAMES_IN_A_LINE:
                guests.remove(spare)
            guests.append(guest)
        elif guest in guests:
            return
        gathering.count += 1
        if kind != "join":
            state.shown = [*state.shown, Thanked(guest, kind)][-3:]
            step.set_timer(self.take_down, _SHOWN_MS)
        if gathering.count == 1:
            gathering.next_wall_ms = WallMs(max(gathering.next_wall_ms or 0, step.now + _GATHER_MS))
            self._wait(step, state)

    def _wait(self, step: Step, state: State) -> None:
        if due := [one.next_wall_ms or 0 for one in state.gatherings.values() if one.count]:
            step.set_timer(self.welcome, min(due) - step.now)

    @timer
    def welcome(self, step: Step, state: State) -> None:
        for kind, gathering in state.gatherings.items():
            if gathering.count and (gathering.next_wall_ms or 0) <= step.now:
                gap_ms = self.data(step.show).gap_seconds.get(kind, 0) * SECOND_MS
                if gathering.count > len(gathering.guests):
                    gap_ms *= _CROWD_GAPS
                _greet(step, kind, gathering)
                state.gatherings[kind] = Gathering(next_wall_ms=WallMs(step.now + gap_ms))
        self._wait(step, state)

    @timer
    def show_likes(self, step: Step, state: State) -> None:
        if state.day != (today := day_number(step.house_ms)):
            state.day, state.likes_today = today, 0
        before, new, state.new_likes = state.likes_today, state.new_likes, 0
        state.likes_today += new
        awake, turn = speech.awake(step), step.now // _HEARTS_MS
        hosts = awake or step.show.humans
        step.emit(Flourish("fx.heart", hosts[turn % len(hosts)], count=min(1 + new // _LIKES_A_HEART, 12)))
        passed = [one for one in self.data(step.show).like_milestones if before < one <= state.likes_today]
        if passed and awake and step.now - (state.remarked_wall_ms or 0) >= _LIKES_REMARK_MS:
            state.remarked_wall_ms, count = step.now, f"{max(passed):,}"
            who = hosts[turn % len(hosts)]
            said = speech.authored(step, who, "gesture.like", item=Text(count, count))
            speech.remark(step, who, said, "happy")

    @timer
    def take_down(self, step: Step, state: State) -> None:
        state.shown = []

    @on(Withdrawn)
    def forget(self, step: Step, state: State, words: Withdrawn) -> None:
        state.shown = [one for one in state.shown if not words.covers(one.guest.viewer_key)]
        for gathering in state.gatherings.values():
            kept = [one for one in gathering.guests if not words.covers(one.viewer_key)]
            gathering.count -= len(gathering.guests) - len(kept)
            gathering.guests = kept

    def panel(self, world: World, state: State) -> Panel | None:
        deeds = {"follow": "フォロー followed", "share": "シェア shared"}
        rows = [
            PanelRow(Text(one.guest.name, ""), deeds[one.kind], picture=_PICTURES[one.kind])
            for one in state.shown
        ]
        return Panel(Text("ありがとう", "Thank you"), rows) if rows else None


def _greet(step: Step, kind: str, gathering: Gathering) -> None:
    """A join gives way to any talk with viewers."""
    guests, awake, rank = gathering.guests, speech.awake(step), Rank.TALK if kind == "join" else Rank.ANSWER
    if not awake or not step.has_air(rank):
        return
    who, pool, is_crowd = awake[step.world.seq % len(awake)], f"gesture.{kind}", gathering.count > len(guests)
    known = [one for one in guests if one.known]
    if kind == "join" and known and (is_crowd or known == guests):
        guests, pool, is_crowd = known, "gesture.back", False
    if is_crowd and (kind == "join" or not guests):
        guests, lines = [], [speech.authored(step, who, "gesture.crowd")]
    elif is_crowd:
        named, label = step.compiled.address(*(one.name for one in guests)), step.show.labels["and_others"]
        others = gathering.count - len(guests)
        everyone = Text(
            label.ja.format(viewer=named.ja, count=others), label.en.format(viewer=named.en, count=others)
        )
        lines = [speech.authored(step, who, pool, viewer=everyone)]
    else:
        lines = [*speech.naming(step, who, pool, [one.name for one in guests])]
    cues = [step.cue(who, said, "welcome", "rules", "happy") for said in lines if said]
    step.queue(Segment(cues, rank, About(tuple(one.viewer_key for one in guests))))
    if kind != "join":
        step.emit(Flourish(_PICTURES[kind], who, count=min(2 + gathering.count, 12), duration_ms=3000))
