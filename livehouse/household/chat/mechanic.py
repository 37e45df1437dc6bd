"""When comments are answered: as soon as the air, the pace and the money allow."""

from livehouse.core.air import Rank
from livehouse.core.clock import HOUR_MS, WallMs
from livehouse.core.events import Corrected
from livehouse.core.signals import CommentHeard, Resumed, Withdrawn
from livehouse.core.world import Pending, Waiting
from livehouse.engine import Mechanic, Step, budget, grief, on, timer
from livehouse.household import supporters
from livehouse.household.chat import request, room, selection, writing
from livehouse.household.chat.record import ChatState
from livehouse.household.chat.record import note_exchange as note_exchange
from livehouse.household.chat.request import TalkRequest
from livehouse.household.chat.room import may_name
from livehouse.household.chat.topics import CONSOLING, PARTING, SOLEMN
from livehouse.household.signals import Answered, Decided, Deciding
from livehouse.rules.bots import is_command
from livehouse.rules.text import fold

GATHER_MS = 800  # of quiet, after which a burst is taken to be over
_LONGEST_GATHER_MS = 2500
_LEAD_MS = 4000  # the model writes while this much of the last answers is still to air
_FRESH_MS = 60_000  # an older comment is answered only if there is no other
_STALE_MS = 600_000
_SLACK_MS = 60_000  # how far answers may run ahead of `answers_per_hour`
_NEWCOMER_PATIENCE_MS = 15_000
_STIR_GAP_MS = 60_000


class Chat(Mechanic):
    retry = True
    requests = (TalkRequest(),)
    State = ChatState

    @on(CommentHeard)
    def hear(self, step: Step, state: ChatState, heard: CommentHeard) -> None:
        if is_command(heard.quote.text) or not step.rules.comments_per_cycle:
            return
        world, viewer, folded = step.world, heard.viewer, fold(heard.quote.text)
        comment = Waiting(
            quote=heard.quote,
            viewer_key=viewer.key,
            cycle=world.cycle,
            folded=folded,
            score=0,
            mentions=step.compiled.mentioned(heard.quote.text, folded),
            newcomer=heard.newcomer,
            regular=supporters.is_regular(step, viewer),
            first_today=heard.first_today,
            gave=viewer.gave,
        )
        if grief.is_grieving(world, viewer.key) and step.compiled.topic(folded) not in (*PARTING, *SOLEMN):
            comment.topic = CONSOLING
        comment.score = selection.score(comment, state.turns, state.exchanges)
        is_first_in_step = not state.waiting or state.waiting[-1].quote.received_wall_ms != step.now
        before = len(state.waiting)
        selection.admit(state.waiting, comment)
        if not is_first_in_step:
            world.air.heard += len(state.waiting) - before
        else:
            _count_heard(step, state)
            room.note_topic(step, step.compiled.topic(folded))
            if world.humans_asleep:
                _stir(step, state)
            step.set_timer(self.answer, min(GATHER_MS, _gathering_left_ms(step, state)))

    @on(Answered, Resumed)
    def go_on(self, step: Step, state: ChatState, _: object) -> None:
        _count_heard(step, state)
        if state.waiting and not step.has_timer(self.answer):
            step.set_timer(self.answer)

    @timer
    def answer(self, step: Step, state: ChatState) -> None:
        self._take_the_best(step, state)
        _count_heard(step, state)

    def _take_the_best(self, step: Step, state: ChatState) -> None:
        """The rest are passed over, and their authors rank higher for it next time."""
        state.waiting = [one for one in state.waiting if _age_ms(step, one) < _STALE_MS]
        if not state.waiting or _being_asked(step):
            return
        wait_ms = max(step.air_wait_ms(Rank.ANSWER) - _LEAD_MS, (state.paced_wall_ms or 0) - step.now)
        if wait_ms > 0:
            return step.set_timer(self.answer, wait_ms)
        threads = selection.threads_of(state.waiting)
        if (wait_ms := (state.called_wall_ms or 0) + budget.talk_gap_ms(step) - step.now) > 0:
            step.set_timer(self.answer, wait_ms)
            if wait_ms > _NEWCOMER_PATIENCE_MS and (new := list(filter(writing.is_new, threads))):
                state.waiting = [one for thread in threads if not writing.is_new(thread) for one in thread]
                _ask(step, state, new, by_rules=True)
            return
        state.waiting, state.called_wall_ms = [], step.now
        _ask(step, state, [one for one in threads if _age_ms(step, one[-1]) < _FRESH_MS] or threads)

    @on(Deciding)
    def tell_deciders(self, step: Step, state: ChatState, deciding: Deciding) -> None:
        """What chat has said may sway what they do."""
        if state.for_decisions:
            comments, state.for_decisions = tuple(state.for_decisions), []
            for pending in deciding.asks:
                if pending.subject in step.show.humans:
                    pending.comments = comments

    @on(Decided)
    def follow_up(self, step: Step, _: ChatState, decided: Decided) -> None:
        """Someone who acts on a comment may tell its author so."""
        pending, called = decided.pending, step.compiled.called
        for response in decided.decision.comment_responses[:1]:
            offered = {called(one.quote.name): one.quote for one in pending.comments}
            offered |= {f"c{number}": one.quote for number, one in enumerate(pending.comments, 1)}
            who, quote = pending.subject, offered.get(response.to) or offered.get(called(response.to))
            if quote is None:
                step.emit(Corrected(who, "reply", "silence", "no such comment was offered"))
            elif text := request.airable(step, who, response.message, quote, decided.source):
                said = request.said_in(quote, text)
                step.air(who, said, "reply", decided.source, "", pending.asked_wall_ms, comment=quote)

    @on(Withdrawn)
    def forget(self, step: Step, state: ChatState, words: Withdrawn) -> None:
        for comments in (state.waiting, state.for_decisions):
            comments[:] = [one for one in comments if not words.covers(one.viewer_key, one.quote.key)]
        state.exchanges = [
            one
            for one in state.exchanges
            if not words.covers(one.viewer_key, one.comment_key) and not may_name(step, one.reply, words)
        ]
        self.go_on(step, state, words)  # the call that they waited for may have become moot


def claim_comment(step: Step, comment_key: str) -> None:
    """A mechanic has taken this comment, as a vote or the like, so it needs no answer."""
    state = step.state(Chat)
    state.waiting = [one for one in state.waiting if one.quote.key != comment_key]
    _count_heard(step, state)


def give_topic(step: Step, comment_key: str, topic: str) -> None:
    """If the rules answer this comment, it is from the pool `reply.<topic>`."""
    for one in step.state(Chat).waiting:
        if one.quote.key == comment_key:
            one.topic = topic


def _count_heard(step: Step, state: ChatState) -> None:
    step.world.air.heard = len(state.waiting) + sum(len(one.comments) for one in _being_asked(step))


def _age_ms(step: Step, comment: Waiting) -> int:
    return step.now - (comment.quote.received_wall_ms or step.now)


def _gathering_left_ms(step: Step, state: ChatState) -> int:
    return _LONGEST_GATHER_MS - _age_ms(step, state.waiting[0])


def _being_asked(step: Step) -> list[Pending]:
    return [one for one in (*step.world.pending.values(), *step.asks) if one.kind == TalkRequest.name]


def _ask(step: Step, state: ChatState, threads: list[selection.Thread], **details: bool) -> None:
    chosen = writing.fitting(selection.select(threads, step.rules.comments_per_cycle))
    for thread in chosen:
        selection.note_turn(state.turns, thread[0].viewer_key)
    paced = max(state.paced_wall_ms or 0, step.now - _SLACK_MS)
    state.paced_wall_ms = WallMs(paced + len(chosen) * HOUR_MS // step.rules.answers_per_hour)
    state.calls += 1
    comments = tuple(one for thread in chosen for one in thread)
    step.asks.append(Pending(TalkRequest.name, "", state.calls, comments=comments, details=dict(details)))


def _stir(step: Step, state: ChatState) -> None:
    if not step.world.paused and step.now - (state.stirred_wall_ms or 0) >= _STIR_GAP_MS:
        state.stirred_wall_ms = step.now
        for pet in step.show.pets[:1]:
            step.sound(pet, "stir")
