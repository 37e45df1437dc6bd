"""One commit in progress: all that a mechanic can read and do."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr

from livehouse.core.air import CHATTER, NOBODY, SCENE, TALK, About, Cue, Rank, Segment
from livehouse.core.calls import Request
from livehouse.core.clock import MINUTE_MS, HouseMs, WallMs, in_tokyo
from livehouse.core.dice import Dice
from livehouse.core.errors import BadInput, unknown
from livehouse.core.events import Blocked, Corrected, Event, LineKind, Quote, Source
from livehouse.core.numbers import MAX_TIP_LC, Rules, whole_number
from livehouse.core.records import LedgerKind, Memory, Receipt
from livehouse.core.said import Said
from livehouse.core.show import Show, emotion_of
from livehouse.core.signals import Ending, Queued, SegmentEnded, Signal
from livehouse.core.world import Pending, World
from livehouse.engine.blame import MechanicFailed, blame
from livehouse.engine.hooks import Hooks, Named, S, Stateful, state_of
from livehouse.engine.options import Options
from livehouse.rules import running_order
from livehouse.rules.compiled import CompiledShow
from livehouse.rules.line_judge import LINE_CHARS, ONE_LANGUAGE
from livehouse.rules.memory import RECENT_LINES, Memories
from livehouse.show.texts import names_in, with_cast_names
from livehouse.store import Store

REMEMBERED_CHARS = 60
_STOCK_PHRASE_CHARS = 12  # a line no longer than this may be said again
MAX_REACTIONS = 10_000  # events that mechanics may make of one another's, before it is taken for a loop


class Step(Struct, gc=False):
    world: World
    store: Store
    memories: Memories
    compiled: CompiledShow
    show: Show
    rules: Rules
    options: Options
    hooks: Hooks
    opened_seq: int  # the last event before this engine opened the save
    now: WallMs
    house_ms: HouseMs
    restoring: bool = False  # while tips come back from the journal; none of it is shown
    events: list[Event] = []
    requests: list[Request] = []
    receipts: list[Receipt] = []
    asks: list[Pending] = []  # sent at the end of the step, so that prompts show all that it changed
    unheard: list[Event] = []  # those of its events that some mechanic has still to hear
    applying: Pending | None = None  # the request whose reply is being applied

    # Looking

    @property
    def time(self) -> datetime:
        """The house's time, in Tokyo."""
        return in_tokyo(self.house_ms)

    @property
    def is_solemn(self) -> bool:
        """Whether a viewer has just told of a grief."""
        return self.now < (self.world.solemn_wall_ms or 0)

    def state(self, mechanic: Stateful[S]) -> S:
        state: S = self.world.mechanics.get(mechanic.name)  # type: ignore[assignment]
        return state if type(state) is mechanic.State else state_of(self.world, mechanic)

    def dice(self, purpose: str) -> Dice:
        """The same draws for the same purpose within one cycle."""
        return Dice(self.world.seed, purpose, self.world.cycle)

    def prompt_lines(self, who: str) -> list[str]:
        """What the mechanics want this character to know."""
        states, lines = self.world.mechanics, []
        try:
            for mechanic, prompt in self.hooks.prompts:
                if line := prompt(self, states[mechanic], who):
                    if not isinstance(line, str):
                        raise TypeError(f"`prompt` must return a str or None, not {line!r:.60}")
                    lines.append(line[:LINE_CHARS])
        except Exception as error:
            blame(mechanic, error)
        return lines

    # Events and signals

    def emit(self, event: Event) -> None:
        """Mechanics hear of it once whatever is running has finished, within the same commit."""
        self.world.seq = seq = self.world.seq + 1
        force_setattr(event, "seq", seq)
        force_setattr(event, "house_ms", self.house_ms)
        self.events.append(event)
        if type(event) in self.hooks.handlers:
            self.unheard.append(event)

    def notify(self, signal: Signal) -> None:
        for mechanic, handle in self.hooks.handlers.get(type(signal), ()):
            try:
                handle(self, self.world.mechanics[mechanic], signal)
            except Exception as error:
                blame(mechanic, error)

    def dispatch(self) -> None:
        """The engine calls this, between one piece of work and the next."""
        if not (unheard := self.unheard):
            return
        events, handlers, states = self.events, self.hooks.handlers, self.world.mechanics
        limit = len(events) + MAX_REACTIONS
        for event in unheard:  # which grows meanwhile
            for mechanic, handle in handlers[type(event)]:
                try:
                    handle(self, states[mechanic], event)
                except Exception as error:
                    blame(mechanic, error)
                if len(events) > limit:
                    raise MechanicFailed(mechanic) from RecursionError("it reacts to its own events for ever")
        unheard.clear()

    # Timers and requests

    def set_timer(self, method: Callable[..., None], after_ms: int = 0, *, house_minutes: int = 0) -> None:
        """Calls a `@timer` method later, once. Setting it again moves it. It waits while the house pauses."""
        if house_minutes:
            after_ms += house_minutes * MINUTE_MS // self.world.time_scale
        due = WallMs(self.now + int(after_ms)) if after_ms > 0 else self.now
        self.world.timers_wall_ms[_timer_key(method)] = due

    def cancel_timer(self, method: Callable[..., None]) -> None:
        self.world.timers_wall_ms.pop(_timer_key(method), None)

    def has_timer(self, method: Callable[..., None]) -> bool:
        return _timer_key(method) in self.world.timers_wall_ms

    def ask(self, kind: Named, subject: str = "", **details: Any) -> None:
        """Asks the model. If it does not answer well and in time, the kind's fallback is applied instead."""
        if kind.name not in self.hooks.kinds:
            raise BadInput(f"the request {kind.name!r} is not in any mechanic's `requests`")
        details = msgspec.to_builtins(details, str_keys=True)
        self.asks.append(Pending(kind.name, str(subject), self.world.cycle, details=details))

    def ask_again(self, pending: Pending) -> None:
        """Asks anew, under a new id, so that an answer to the earlier request is ignored."""
        del self.world.pending[pending.id]
        self.asks.append(pending)

    # Words

    def filtered(self, text: str, limit: int, what: Literal["name", "comment", "tip_message", "line"]) -> str:
        """The text as it may air, or "" if the gate blocks it."""
        shown, reason = self.compiled.screen(text, limit, what)
        if reason:
            self.emit(Blocked(what, reason))
            return ""
        return shown

    def say(self, who: str, ja: str, en: str, *, emotion: str = "", source: Source = "rules") -> bool:
        """A human's line, through the gate. An id in braces is that name. Says whether it passed."""
        if who not in self.show.humans:
            raise unknown("speaker", who, self.show.humans)
        ja = with_cast_names(ja, names_in(self.show, "ja"))
        en = with_cast_names(en, names_in(self.show, "en"))
        if said := self.airable(Said(ja, en), source):
            self.air(who, said, "dialogue", source, emotion and emotion_of(emotion))
        return said is not None

    def sound(self, pet: str, sound_id: str, kind: LineKind = "sound", source: Source = "rules") -> None:
        """One of the show's sounds, so that no model can put words in a pet's mouth."""
        if said := self.compiled.sound(pet, sound_id):
            self.air(pet, said, kind, source)

    def airable(self, said: Said, source: Source = "rules") -> Said | None:
        """The line, cleaned, if it exists in both languages and the gate passes both."""
        shown, reason = (self.compiled.authored if source == "rules" else self.compiled.written).said(said)
        if reason == ONE_LANGUAGE:
            self.emit(Corrected("", "a line", "silence", reason))
        elif reason:
            self.emit(Blocked("line", reason))
        elif shown and source != "rules" and self._is_repeat(shown.ja):
            if source == "model":  # a mock has only so many lines, which is no fault
                self.emit(Corrected("", "a line", "silence", "it has just been said"))
            return None
        return shown

    def line(self, text: str, source: Source) -> str:
        """A line in one language as it may air, or "". A model's must also not ask for money."""
        shown, reason = (self.compiled.authored if source == "rules" else self.compiled.written).text(text)
        if reason:
            self.emit(Blocked("line", reason))
            return ""
        return shown

    def _is_repeat(self, ja: str) -> bool:
        """Thanks may repeat, since they are owed."""
        if len(ja) <= _STOCK_PHRASE_CHARS or (self.applying and self.applying.tip_keys):
            return False
        start = ja[:REMEMBERED_CHARS]
        for one in self.world.characters.values():
            if start in one.recent_lines:
                return True
        return False

    # The air

    def air(
        self,
        who: str,
        said: Said,
        kind: LineKind,
        source: Source,
        emotion: str = "",
        asked_wall_ms: WallMs | None = None,
        *,
        comment: Quote | None = None,
        about: About | None = None,
    ) -> None:
        """Queues one line that has passed the gate, with the rank of its kind."""
        cue = self.cue(who, said, kind, source, emotion, asked_wall_ms, comment=comment)
        self.queue(Segment([cue], running_order.RANKS.get(kind, SCENE), about or self.about(comment)))

    def cue(
        self,
        who: str,
        said: Said,
        kind: LineKind,
        source: Source,
        emotion: str = "",
        asked_wall_ms: WallMs | None = None,
        *,
        comment: Quote | None = None,
        tip_key: str = "",
    ) -> Cue:
        """A line for a segment, from text that has passed the gate."""
        speaker = self.world.characters[who]
        if comment is None and not speaker.pet:
            speaker.recent_lines.append(said.ja[:REMEMBERED_CHARS])
            del speaker.recent_lines[:-RECENT_LINES]
        return Cue(
            who, said.ja, said.en, kind, emotion or speaker.emotion, source, comment, tip_key, asked_wall_ms
        )

    def about(self, comment: Quote | None = None) -> About:
        """The viewers and messages of the request that is being applied; or only those of this comment."""
        pending = self.applying
        if pending is None or not (pending.comments or pending.viewer or pending.tip_keys):
            return About((), (comment.key,)) if comment else NOBODY
        if comment:
            return About(_authors_of(comment, pending), (comment.key,))
        tips = map(self.store.tip, pending.tip_keys)
        viewers = [one.viewer_key for one in (*pending.comments, *tips, pending.viewer) if one]
        messages = (*[one.quote.key for one in pending.comments], *pending.tip_keys)
        return About(tuple(dict.fromkeys(viewers)), messages)

    def queue(self, segment: Segment) -> None:
        """Puts it in the running order. Each of its lines is emitted when its turn comes."""
        world = self.world
        if not segment.cues:
            return
        if spare := running_order.admit(world.air, segment, self.now, world.time_scale):
            self.end_segment(spare, "dropped")
        if spare is not segment and not segment.parked:
            self.notify(Queued(segment))

    def end_segment(self, segment: Segment, ending: Ending) -> None:
        """The engine calls this, for one that is not on air."""
        air = self.world.air
        queue = air.queue
        air.queue = queue[1:] if queue and queue[0] is segment else running_order.without(queue, segment)
        if segment.tag:
            self.notify(SegmentEnded(segment, ending))

    def air_wait_ms(self, rank: Rank = CHATTER) -> int:
        """About how long a segment of this rank would wait. By default, until the air is free."""
        return running_order.wait_ms(self.world.air, self.now, rank)

    def has_air(self, rank: Rank) -> bool:
        """Whether a segment of this rank would air before it went stale. Ask before asking the model.

        While the house is solemn, there is none for light talk.
        """
        if rank <= TALK and self.is_solemn:
            return False
        return self.air_wait_ms(rank) < running_order.patience_ms(rank, self.world.time_scale)

    # Money

    def earn(self, lc: int, reason: str) -> None:
        self.book_money("income", whole_number("lc", lc, 1, MAX_TIP_LC), subject=reason)

    def spend(self, lc: int, reason: str) -> bool:
        """Pays out of the spare balance, if that is enough, and says whether it was."""
        if enough := whole_number("lc", lc, 1, MAX_TIP_LC) <= self.world.spare_lc:
            self.book_money("expense", -lc, subject=reason)
        return enough

    def book_money(
        self, kind: LedgerKind, lc: int, tip_key: str | None = None, subject: str | None = None
    ) -> None:
        """The only way in which the balance changes."""
        self.world.balance += lc
        self.store.add_entry(self.now, self.house_ms, kind, lc, self.world.balance, tip_key, subject)

    # Memory

    def remember(
        self,
        importance: int,
        text: str,
        about: str = "",
        viewer_key: str | None = None,
        message_key: str | None = None,
    ) -> None:
        """`importance` is from 1 to 10. `about` has the words that bring it to mind, if not its own."""
        world = self.world
        world.memories_made += 1
        memory = Memory(
            world.memories_made,
            world.cycle_house_ms,
            importance,
            text,
            about or text,
            viewer_key,
            message_key,
        )
        self.store.save_memory(memory)
        if forgotten := self.memories.add(memory):
            self.store.delete_memory(forgotten)

    def forget(self, memory: Memory) -> None:
        self.memories.remove(memory)
        self.store.delete_memory(memory)

    # What production refuses

    def mark_mock(self, part: Literal["llm", "platform"]) -> None:
        if part not in self.world.mocks:
            self.require_not_production(f"a mock {part}")
            self.world.mocks.append(part)

    def mark_forced(self) -> None:
        self.require_not_production("forced state")
        self.world.forced = True

    def require_not_production(self, what: str) -> None:
        if self.world.production:
            raise BadInput(f"production refuses {what}")


def _authors_of(comment: Quote, pending: Pending) -> tuple[str, ...]:
    return tuple(one.viewer_key for one in pending.comments if one.quote.key == comment.key)


def _timer_key(method: Any) -> str:
    key: str = getattr(method, "timer_key", "")
    if not key:
        raise BadInput(f"{getattr(method, '__name__', method)} is not a mechanic's method with @timer")
    return key
