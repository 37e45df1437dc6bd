"""The room as the cast knows it: who is there, their mood, and all that has just been said."""

from functools import lru_cache
from itertools import repeat

from msgspec import Struct

from livehouse.core.air import NOBODY, About
from livehouse.core.clock import MINUTE_MS, HouseMs, WallMs, clock_time
from livehouse.core.events import Banner, Gestured, ViewersCounted
from livehouse.core.signals import CommentHeard, Queued, Withdrawn
from livehouse.engine import Mechanic, Step, on
from livehouse.household.signals import Visited
from livehouse.rules.compiled import CompiledShow
from livehouse.rules.names import has_name
from livehouse.rules.text import quoted

TURNS = 16
_TURNS_WHEN_EMPTY = 8
_TURN_CHARS = 120
_OLDEST_TURN_MS = 90 * MINUTE_MS
_COUNT_LASTS_MS = 11 * MINUTE_MS  # YouTube counts every five
_MOOD_MS = 5 * MINUTE_MS
_MOOD_COMMENTS = 12


class Turn(Struct, frozen=True, gc=False, omit_defaults=True, cache_hash=True):
    house_ms: HouseMs
    text: str
    character: str = ""  # or else a viewer said it
    name: str = ""  # of the viewer who said it, or to whom it was said
    about: About = NOBODY
    scene: str = ""


class Count(Struct, frozen=True, gc=False):
    viewers: int
    lapses_wall_ms: WallMs


class Room(Mechanic):
    retry = True

    class State(Struct):
        turns: list[Turn] = []
        visited_wall_ms: WallMs | None = None  # of the last comment, tip or gesture
        counts: dict[str, Count] = {}  # by platform
        topics: list[str] = []  # of the last comments; "" for one with none

    @on(CommentHeard)
    def note_comment(self, step: Step, state: State, heard: CommentHeard) -> None:
        if step.now - (state.visited_wall_ms or 0) > _MOOD_MS:
            state.topics.clear()
        _visit(step, state)

    @on(Banner, Gestured)
    def note_visit(self, step: Step, state: State, event: Banner | Gestured) -> None:
        if not step.restoring and not getattr(event, "test", False):
            _visit(step, state)

    @on(ViewersCounted)
    def note_count(self, step: Step, state: State, count: ViewersCounted) -> None:
        state.counts[count.platform] = Count(count.viewers, WallMs(step.now + _COUNT_LASTS_MS))
        if count.viewers:
            step.notify(Visited())

    @on(Queued)
    def note_lines(self, step: Step, state: State, queued: Queued) -> None:
        segment, turns, pets = queued.segment, state.turns, step.show.pets
        scene = segment.scene.kind if segment.scene else ""
        for cue in segment.cues:
            if cue.character in pets:
                continue
            if (quote := cue.comment) and quote.text:
                note_words(step, quote.name, quote.text, segment.about)
            text, name = (cue.ja or cue.en)[:_TURN_CHARS], quote.name if quote else ""
            turns.append(Turn(step.house_ms, text, cue.character, name, segment.about, scene))
        is_empty = step.now - (state.visited_wall_ms or 0) > _OLDEST_TURN_MS and not watching(step)
        del turns[: -(_TURNS_WHEN_EMPTY if is_empty else TURNS)]

    @on(Withdrawn)
    def forget(self, step: Step, state: State, words: Withdrawn) -> None:
        state.turns = [
            turn
            for turn in state.turns
            if not is_about(turn.about, words) and not may_name(step, turn.text, words)
        ]


def _visit(step: Step, state: Room.State) -> None:
    if state.visited_wall_ms != step.now:
        state.visited_wall_ms = step.now
        step.notify(Visited())


def may_name(step: Step, text: str, words: Withdrawn) -> bool:
    """A model may have called a supporter by an earlier name, from a memory, so any of its lines may."""
    if not words.erased:
        return False
    return bool(step.store.viewer(words.viewer_key).tipped_lc or (words.name and has_name(text, words.name)))


def is_about(about: About, words: Withdrawn) -> bool:
    if words.message_key:
        return words.message_key in about.message_keys
    return words.viewer_key in about.viewer_keys


def note_words(step: Step, name: str, text: str, about: About) -> None:
    """A viewer's words that have had their verdict."""
    step.state(Room).turns.append(Turn(step.house_ms, text[:_TURN_CHARS], "", name, about))


def recent_lines(step: Step) -> frozenset[str]:
    return frozenset([turn.text for turn in step.state(Room).turns])


def note_topic(step: Step, topic: str) -> None:
    topics = step.state(Room).topics
    topics.append(topic)
    del topics[:-_MOOD_COMMENTS]


def watching(step: Step) -> int:
    """As the platforms count them. 0 may mean that they do not say."""
    viewers = 0
    for count in step.state(Room).counts.values():
        viewers += count.viewers if count.lapses_wall_ms > step.now else 0
    return viewers


def is_anyone_there(step: Step) -> bool:
    visited = step.state(Room).visited_wall_ms
    return bool(visited and step.now - visited < step.rules.presence_ms) or watching(step) > 0


def mood(step: Step) -> str:
    """The room and any quarrel, in a line or two. It holds nobody's words, since most have no verdict."""
    state, cast = step.state(Room), step.show.characters
    topics = state.topics if step.now - (state.visited_wall_ms or 0) <= _MOOD_MS else []
    chat = "silent" if not topics else "slow" if len(topics) < _MOOD_COMMENTS else "lively"
    text = f"Chat is {chat}" + (f", with {count} watching" if (count := watching(step)) else "")
    shared = [id for id in dict.fromkeys(topics) if id and topics.count(id) > 1] if len(topics) > 1 else []
    if shared:
        common = sorted(shared, key=topics.count, reverse=True)[:2]
        text += f". Its mood: {', '.join(common).replace('_', ' ')}"
    if quarrel := step.world.quarrel:
        pair = " and ".join(cast[who].name.en for who in quarrel)
        text += f". {pair} have quarrelled: curt with each other, kind to viewers, and not making up yet"
    return text + "."


def transcript(step: Step, chars: int) -> tuple[str, list[Turn]]:
    """As many of the last turns as fit, and which they are."""
    turns, oldest_ms = step.state(Room).turns, step.house_ms - _OLDEST_TURN_MS * step.world.time_scale
    if turns and turns[0].house_ms < oldest_ms:
        turns = [turn for turn in turns if turn.house_ms >= oldest_ms]
    text = "\n".join(map(_row, repeat(step.compiled), turns))
    if len(text) >= chars:  # a row is one line, since its words are quoted
        text = text[len(text) - chars :].partition("\n")[2]
        turns = turns[-1 - text.count("\n") :] if text else []
    return text or "(nothing)", turns


@lru_cache(maxsize=2 * TURNS)  # a turn stays in view for several prompts
def _row(compiled: CompiledShow, turn: Turn) -> str:
    name = turn.name and quoted(compiled.called(turn.name))
    speaker = f"{turn.character} to {name}" if turn.character and name else turn.character or name
    return f"{clock_time(turn.house_ms)} {speaker}{turn.scene and f' ({turn.scene})'}: {quoted(turn.text)}"


def everyone_in(turns: list[Turn]) -> About:
    """Whom a line may be about, if it was written with these turns in view."""
    viewers: tuple[str, ...] = ()
    messages: tuple[str, ...] = ()
    for turn in turns:
        if turn.name:
            viewers += turn.about.viewer_keys
            messages += turn.about.message_keys
    return About(tuple(dict.fromkeys(viewers)), tuple(dict.fromkeys(messages)))
