"""One call judges a few viewers' comments, and answers them."""

from msgspec.structs import replace

from livehouse.core.air import ANSWER, About, Rank, Segment
from livehouse.core.dice import Dice
from livehouse.core.events import Corrected, LineKind, Quote, Source
from livehouse.core.numbers import Rules
from livehouse.core.said import Said
from livehouse.core.show import emotion_of
from livehouse.core.world import Pending
from livehouse.engine import RequestKind, Step, grief, verdicts
from livehouse.household import notes, projects, speech
from livehouse.household.chat import record, room, selection, topics, writing
from livehouse.household.chat.selection import Thread
from livehouse.household.chat.writing import TalkContext
from livehouse.household.replies import DialogueLine, Talk, TalkAnswer
from livehouse.household.signals import Answered, Note, Noted
from livehouse.rules.compiled import GRIEF
from livehouse.rules.text import is_in, language

MAX_NOTES = 4
_NOTE_CHARS = 120
_CHIME_WITHIN_MS = 4000  # of the answers' end. Later, it would follow something else.


class TalkRequest(RequestKind):
    name = "talk"
    Reply = Talk
    max_tokens = 900
    prompt = staticmethod(writing.prompt)
    fallback = staticmethod(writing.fallback)

    def timeout_ms(self, rules: Rules) -> int:
        return rules.reaction_timeout_ms

    def is_moot(self, pending: Pending) -> bool:
        return not pending.comments

    def is_worth_a_call(self, step: Step, pending: Pending) -> bool:
        return "by_rules" not in pending.details

    def context(self, step: Step, pending: Pending) -> TalkContext:
        world, show, awake = step.world, step.show, speech.awake(step)
        threads, earlier = selection.threads_of(pending.comments), record.exchanges(step)
        return TalkContext(
            step.compiled,
            world.seed,
            pending.number,
            step.house_ms,
            threads=tuple(threads),
            speakers=tuple(selection.speakers_for(threads, awake or list(show.humans), earlier)),
            awake=tuple(awake),
            doing={who: show.actions[world.characters[who].action].name for who in show.humans},
            quarrel=world.quarrel,
            solemn=step.is_solemn,
            recent_lines=room.recent_lines(step),
            earlier=tuple(earlier),
            left_off=notes.left_off(step, [thread[0].viewer_key for thread in threads]),
            projects=projects.as_blanks(step),
        )

    def apply(self, step: Step, pending: Pending, reply: Talk, source: Source) -> None:
        threads, recent_lines = selection.threads_of(pending.comments), room.recent_lines(step)
        passed: dict[str, tuple[Thread, str]] = {}
        flagged = []
        for at, answer in _by_thread(step, threads, reply):
            if answer.verdict == "ok":
                who = self._answer(step, pending, threads, at, answer, source, recent_lines)
                passed[f"c{at + 1}"] = threads[at], who
            elif answer.verdict in verdicts.FLAGS:
                flagged.append((threads[at], answer.verdict))
        if reply.chime_in and passed and not flagged:  # or it may be about the one that was flagged
            _chime_in(step, threads, reply.chime_in, source)
        for thread, verdict in flagged:
            verdicts.flag(step, verdict, thread[0].viewer_key, [one.quote.key for one in thread])
        if source != "rules" and (noted := _notes(step, reply, passed)):
            step.notify(Noted(noted))
        step.notify(Answered())

    def _answer(
        self,
        step: Step,
        pending: Pending,
        threads: list[Thread],
        at: int,
        answer: TalkAnswer,
        source: Source,
        recent_lines: frozenset[str],
    ) -> str:
        """Says who gave it. With no verdict, the screen shows the viewer's name and not their words."""
        thread, who, awake = threads[at], answer.speaker.lower(), speech.awake(step)
        if who not in (awake or step.show.humans):
            who = self.context(step, pending).speakers[at]
        quote = replace(thread[-1].quote, text="" if source == "rules" else writing.joined(thread))
        text = airable(step, who, answer.text, quote, source)
        if not text or (text in recent_lines and source != "rules"):
            dice, source = Dice(step.world.seed, "answer", pending.number), "rules"
            authored = writing.authored_answer(
                self.context(step, pending), thread, who, dice, {*recent_lines}
            )
            text = airable(step, who, authored, quote, source)
        if text:
            kind: LineKind = "greeting" if writing.is_new(thread) else "reply"
            said, emotion = said_in(quote, text), emotion_of(answer.emotion) if who in awake else "tired"
            cue = step.cue(who, said, kind, source, emotion, pending.asked_wall_ms, comment=quote)
            step.queue(Segment([cue], ANSWER, _about(thread)))
            record.note_answer(step, replace(thread[-1], quote=quote), who, text)
            if topics.topic_of(step.compiled, thread) == GRIEF:
                grief.note_griever(step.world, thread[0].viewer_key)
                grief.turn_solemn(step)
        return who


def _by_thread(step: Step, threads: list[Thread], reply: Talk) -> list[tuple[int, TalkAnswer]]:
    """One for each comment that was offered, by its id or its author's name. A flag outranks the rest."""
    called, places = step.compiled.called, {f"c{at + 1}": at for at in range(len(threads))}
    answers: dict[int, TalkAnswer] = {}
    for answer in reply.answers[: 2 * len(threads) + 2]:
        if (at := places.get(answer.to)) is None:
            named = {called(thread[0].quote.name): at for at, thread in enumerate(threads)} | places
            at = named.get(answer.to, named.get(called(answer.to)))
        if at is None:
            step.emit(Corrected("", "reply", "silence", "no such comment was offered"))
        elif at not in answers or answer.verdict in verdicts.FLAGS:
            answers[at] = answer
    return sorted(answers.items())


def _about(*threads: Thread) -> About:
    keys = [one.quote.key for thread in threads for one in thread]
    return About(tuple([thread[0].viewer_key for thread in threads]), tuple(keys))


def said_in(quote: Quote, text: str) -> Said:
    return Said(text, "") if quote.lang == "ja" else Said("", text)


def airable(step: Step, who: str, message: str, quote: Quote, source: Source) -> str:
    """An answer as it may air, or ""."""
    if not (text := step.line(message, source)):
        return ""
    unnamed = text.replace(step.compiled.called(quote.name), "")
    if not is_in(unnamed, quote.lang) and language(text) != quote.lang:
        step.emit(Corrected(who, "reply", "silence", "not in the comment's language"))
        return ""
    return text


def _chime_in(step: Step, threads: list[Thread], lines: tuple[DialogueLine, ...], source: Source) -> None:
    cues, awake = [], speech.awake(step)
    for line in lines[:2]:
        who = line.speaker.lower()
        if who in step.show.pets:
            said = step.compiled.sound(who, line.ja)
        else:
            said = step.airable(Said(line.ja, line.en), source) if who in awake else None
        if said:
            cues.append(step.cue(who, said, "exchange", source, emotion_of(line.emotion)))
    if cues:
        within_ms = step.air_wait_ms(Rank.ANSWER) + _CHIME_WITHIN_MS
        step.queue(Segment(cues, Rank.TALK, _about(*threads), within_ms=within_ms))


def _notes(step: Step, reply: Talk, passed: dict[str, tuple[Thread, str]]) -> list[Note]:
    notes = []
    for note in reply.notes[:MAX_NOTES]:
        if note.about in passed and (text := step.filtered(note.text, _NOTE_CHARS, "line")):
            thread, who = passed[note.about]
            comment = writing.longest(thread)
            notes.append(Note(note.kind, text, who, comment.viewer_key, comment.quote))
    return notes
