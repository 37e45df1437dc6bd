"""A vote: opened when people have stayed a while, counted from comments, and then carried out."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from livehouse.core.air import Rank, Segment
from livehouse.core.clock import CYCLE_MINUTES, HOUR_MS, SECOND_MS, day_number
from livehouse.core.errors import BadField, BadInput, unknown
from livehouse.core.events import Acted, Flourish, Gestured, Heard, ViewersCounted
from livehouse.core.inputs import Input
from livehouse.core.numbers import Positive
from livehouse.core.said import Said
from livehouse.core.show import Text
from livehouse.core.signals import Resumed, Signal, Withdrawn
from livehouse.core.view import Panel
from livehouse.core.world import Figure, World
from livehouse.engine import Mechanic, Step, on, timer
from livehouse.household import activity, speech
from livehouse.household.chat.mechanic import claim_comment
from livehouse.household.free_play import digest, is_first_time
from livehouse.household.votes.poll import Poll
from livehouse.household.votes.questions import MOST_OPTIONS, Ballot, Option, Question, ballot_of, is_tied_up
from livehouse.rules.text import quoted

_STAYED_CYCLES, _WITHIN_CYCLES = 3, 6  # people have stayed if they were heard in 3 of the last 6
_SETTLE_MS = 45_000  # so that a vote does not tread on the answer to the comment that set it off
_LAST_CALL_MS = 25_000
_RESULT_MS = 30_000
_REVOCABLE = 200
_LASTING = 4
_MOST_IGNORED = 3
MOST_OWED = 6  # results that wait for someone. No vote opens until there are fewer.


class StartVote(Input, frozen=True):
    """Opens one of the show's questions now, whatever the hour."""

    question: str
    options: tuple[str, ...] = ()  # by id, in this order. By default, three that the house can do.


class CloseVote(Input, frozen=True):
    """Counts the open vote now."""


class BallotWanted(Signal):
    """It is a good moment for a vote. A mechanic that has a question appends it, and goes first."""

    ballots: list[Ballot]


class VoteDecided(Signal):
    question: str
    option: str
    votes: int  # for it. With none, the household chose.


class Outcome(Struct, frozen=True, gc=False, cache_hash=True):
    title: Text
    option: Option
    host: str
    day: int
    had_voters: bool = True


class Votes(Mechanic):
    retry = True

    class Data(Struct, frozen=True, forbid_unknown_fields=True):
        automatic: bool = True
        open_seconds: Annotated[int, Meta(ge=30, le=3600)] = 120
        rest_minutes: Positive = 50
        padding: tuple[str, ...] = ()
        questions: dict[str, Question] = {}

    class State(Struct, omit_defaults=True):
        poll: Poll | None = None  # open, or showing its result
        heard_cycles: list[int] = []
        quiet_until_cycle: int = 0
        ignored: int = 0  # votes in a row in which nobody voted
        asked: dict[str, int] = {}  # the hour in which each question last was
        last: Outcome | None = None
        owed: bool = False  # `last` has yet to be carried out
        overtaken: list[Outcome] = []  # earlier results that have yet to be, the oldest first
        doing: Outcome | None = None  # the last whose action was begun
        shown_until_cycle: int = 0  # its picture is, by whoever carries it out
        lasting: dict[str, Outcome] = {}

        @property
        def waiting(self) -> list[Outcome]:
            return [*self.overtaken, self.last] if self.last and self.owed else [*self.overtaken]

    # Opening

    @on(Heard, Gestured, ViewersCounted)
    def note_company(self, step: Step, state: State, event: Heard | Gestured | ViewersCounted) -> None:
        cycle, heard = step.world.cycle, state.heard_cycles
        if (heard and heard[-1] == cycle) or (isinstance(event, ViewersCounted) and not event.viewers):
            return
        heard[:] = [*heard, cycle][-_STAYED_CYCLES:]
        has_stayed = len(heard) == _STAYED_CYCLES and cycle - heard[0] < _WITHIN_CYCLES
        if has_stayed and cycle >= state.quiet_until_cycle and self.data(step.show).automatic:
            step.set_timer(self.consider, _SETTLE_MS // step.world.time_scale)

    @timer
    def consider(self, step: Step, state: State) -> None:
        world, hour = step.world, step.house_ms // HOUR_MS
        if state.poll or state.waiting or world.arguing or world.humans_asleep or world.air.staged_id:
            return
        if not step.has_air(Rank.TALK):
            return
        step.notify(wanted := BallotWanted([]))
        rested = [
            (id, one)
            for id, one in self.data(step.show).questions.items()
            if not one.removed and (id not in state.asked or hour - state.asked[id] >= one.rest_hours)
        ]
        # One that has its hours goes first, since they pass.
        rested.sort(key=lambda pair: (not pair[1].hours, state.asked.get(pair[0], 0)))
        own = (ballot_of(step, id, one, timely=True) for id, one in rested)
        if ballot := next(iter(wanted.ballots), None) or next(filter(None, own), None):
            put_to_vote(step, ballot)

    @on(StartVote)
    def start(self, step: Step, _: State, order: StartVote) -> None:
        questions = {id: one for id, one in self.data(step.show).questions.items() if not one.removed}
        if order.question not in questions:
            raise unknown("question", order.question, questions)
        question = questions[order.question]
        if stranger := next((id for id in order.options if id not in question.options), None):
            raise unknown("option", stranger, question.options)
        if not (ballot := ballot_of(step, order.question, question, timely=False, chosen=order.options)):
            raise BadField(
                "question", "has too few options that this house can do", "この家でできる選択肢が足りません"
            )
        require_room_for_a_vote(step)
        put_to_vote(step, ballot)

    @on(Resumed)
    def drop_broken(self, step: Step, state: State, _: Resumed) -> None:
        """A snapshot keeps no words but the show's, so the operator's own options are gone from it."""
        if state.poll and len(state.poll.counts) < 2:
            state.poll = None

    # Counting

    @on(Heard)
    def count(self, step: Step, state: State, heard: Heard) -> None:
        poll = state.poll
        if not poll or not (choice := poll.choice_in(heard.comment.text, self.data(step.show).padding)):
            return
        if not heard.newcomer:  # who is still greeted
            claim_comment(step, heard.comment.key)
        if not poll.winner and is_first_time(step, f"vote{poll.number}", heard.viewer_key):
            poll.counts[choice] += 1
            poll.voters[digest(heard.viewer_key)] = choice
            if len(poll.voters) > _REVOCABLE:
                del poll.voters[next(iter(poll.voters))]

    @on(Withdrawn)
    def take_back(self, step: Step, state: State, words: Withdrawn) -> None:
        poll = state.poll
        if poll and words.erased and (choice := poll.voters.pop(digest(words.viewer_key), None)):
            poll.counts[choice] -= 1

    @timer
    def last_call(self, step: Step, state: State) -> None:
        if not (poll := state.poll):
            return
        poll.closing = True
        step.set_timer(self.close, _LAST_CALL_MS)
        most, second, *_ = sorted(poll.counts.values(), reverse=True)
        if most:
            leader = poll.ballot.options[max(poll.counts, key=poll.counts.__getitem__)]
            _say(step, poll.ballot.host, "vote.level" if most == second else "vote.leading", leader.name)

    # The result

    @on(CloseVote)
    def close_early(self, step: Step, state: State, _: CloseVote) -> None:
        if not state.poll or state.poll.winner:
            raise BadField("question", "is not open, so there is no vote to close", "投票は行われていません")
        step.cancel_timer(self.last_call)
        step.cancel_timer(self.close)
        self.close(step, state)

    @timer
    def close(self, step: Step, state: State) -> None:
        if not (poll := state.poll):
            return
        ballot, most, total = poll.ballot, max(poll.counts.values()), sum(poll.counts.values())
        leaders = [id for id, count in poll.counts.items() if count == most]
        poll.winner, poll.voters = step.dice(f"tie/{poll.number}").pick(leaders), {}
        option = ballot.options[poll.winner]
        state.ignored = 0 if total else min(state.ignored + 1, _MOST_IGNORED)
        rest_cycles = self.data(step.show).rest_minutes * (1 + state.ignored) // CYCLE_MINUTES
        state.quiet_until_cycle = step.world.cycle + rest_cycles
        state.overtaken = state.waiting
        state.last = Outcome(ballot.title, option, ballot.host, day_number(step.house_ms), total > 0)
        state.owed = True
        if ballot.stays_at:
            step.world.figures[option.picture] = Figure(*ballot.stays_at)
        if ballot.lasting:
            state.lasting = dict([*state.lasting.items(), (ballot.id, state.last)][-_LASTING:])
        pool = "vote.nobody" if not total else "vote.tied" if len(leaders) > 1 else "vote.won"
        _say(step, ballot.host, pool, option.name)
        how = f"Chat voted, {most} of {total}" if total else "Nobody voted, so you chose"
        about = f"{option.action} {option.name.ja} {option.name.en} {ballot.title.ja} {ballot.title.en}"
        step.remember(6 if ballot.lasting else 3 if total else 1, f"{how}: {_told(state.last)}", about)
        step.set_timer(self.take_down, _RESULT_MS)
        self.carry_out(step, state)
        step.notify(VoteDecided(ballot.id, poll.winner, most))

    @timer
    def carry_out(self, step: Step, state: State) -> None:
        """The oldest result that someone is free for. The next has its turn a cycle later."""
        for at, outcome in enumerate(state.waiting):
            if who := _doer(step, outcome):
                if at < len(state.overtaken):
                    del state.overtaken[at]
                else:
                    state.owed = False
                _do(step, state, replace(outcome, host=who))
                break
        if state.waiting:
            step.set_timer(self.carry_out, house_minutes=CYCLE_MINUTES)

    @on(Acted)
    def show_what_won(self, step: Step, state: State, acted: Acted) -> None:
        doing = state.doing
        is_fresh = step.world.cycle < state.shown_until_cycle
        if is_fresh and doing and (acted.character, acted.action) == (doing.host, doing.option.action):
            _hold_up(step, doing)

    @timer
    def take_down(self, step: Step, state: State) -> None:
        state.poll = None

    # Telling

    def prompt(self, step: Step, state: State, who: str) -> str | None:
        if (not state.last and not state.poll) or who in step.show.pets:
            return None
        settled = [*state.lasting.values()]
        if state.last and state.last.day == day_number(step.house_ms) and state.last not in settled:
            settled.insert(0, state.last)
        parts = [*_settled_lines(*settled)]
        if (poll := state.poll) and not poll.winner:
            tally = {poll.ballot.options[id].name.en: count for id, count in poll.counts.items()}
            parts.insert(0, f"Chat is voting by number on {quoted(poll.ballot.title.en)}: {quoted(tally)}.")
        return " ".join(parts)

    def panel(self, world: World, state: State) -> Panel | None:
        return state.poll.tally() if state.poll else None


def require_room_for_a_vote(step: Step) -> None:
    if step.world.paused:
        raise BadField("question", "must wait: the house is paused", "一時停止中です。再開してください")
    if (poll := step.state(Votes).poll) and not poll.winner:
        raise BadField("question", "must wait: a vote is still open", "前の投票がまだ続いています")
    if len(step.state(Votes).waiting) >= MOST_OWED:
        raise BadField(
            "question",
            f"must wait: {MOST_OWED} results have yet to be carried out",
            f"まだ実行されていない投票結果が{MOST_OWED}件あります",
        )


def put_to_vote(step: Step, ballot: Ballot) -> bool:
    """Opens a vote, if there is room for one, and says whether it did. `VoteDecided` tells how it ends."""
    state = step.state(Votes)
    if not 2 <= len(ballot.options) <= MOST_OPTIONS:
        raise BadInput(f"a vote has 2 to {MOST_OPTIONS} options, not {len(ballot.options)}")
    if (state.poll and not state.poll.winner) or len(state.waiting) >= MOST_OWED:
        return False
    state.poll = Poll(ballot, step.world.seq, dict.fromkeys(ballot.options, 0))
    if ballot.id in Votes.data(step.show).questions:
        state.asked[ballot.id] = step.house_ms // HOUR_MS
    step.cancel_timer(Votes.take_down)
    step.set_timer(Votes.last_call, Votes.data(step.show).open_seconds * SECOND_MS - _LAST_CALL_MS)
    numbered = list(enumerate((one.name for one in ballot.options.values()), 1))
    choices = Text(
        "、".join(f"{number}番「{name.ja}」" for number, name in numbered),
        ", ".join(f"{number} for {name.en}" for number, name in numbered),
    )
    if who := _speaker(step, ballot.host):
        asking = ballot.ask and step.airable(Said(ballot.ask.ja, ballot.ask.en))
        lines = (
            asking or speech.authored(step, who, "vote.ask", item=ballot.title),
            speech.authored(step, who, "vote.choices", item=choices),
        )
        cues = [step.cue(who, said, "dialogue", "rules", "happy") for said in lines if said]
        step.queue(Segment(cues, Rank.ANSWER))
    return True


def _speaker(step: Step, host: str) -> str:
    awake = speech.awake(step)
    return host if host in awake else next(iter(awake), "")


def _say(step: Step, host: str, pool: str, name: Text) -> None:
    if (who := _speaker(step, host)) and (said := speech.authored(step, who, pool, item=name)):
        step.queue(Segment([step.cue(who, said, "dialogue", "rules", "excited")], Rank.ANSWER))


def _doer(step: Step, outcome: Outcome) -> str:
    """Someone who is up, and for an action also free and at home. The host, if they are."""
    able = [who for who in speech.awake(step) if not (outcome.option.action and is_tied_up(step, who))]
    return outcome.host if outcome.host in able else next(iter(able), "")


def _do(step: Step, state: Votes.State, outcome: Outcome) -> None:
    option, who = outcome.option, outcome.host
    if option.action in step.show.actions:
        activity.start_action(step, who, option.action)
        state.doing, state.shown_until_cycle = outcome, step.world.characters[who].until_cycle
    else:
        _hold_up(step, outcome)
    if option.line and (said := step.airable(Said(option.line.ja, option.line.en))):
        step.queue(Segment([step.cue(who, said, "dialogue", "rules", "happy")], Rank.ANSWER))


def _hold_up(step: Step, outcome: Outcome) -> None:
    if outcome.option.picture:
        step.emit(Flourish(outcome.option.picture, outcome.host, "beside", duration_ms=2 * _RESULT_MS))


@lru_cache(maxsize=8)
def _settled_lines(*settled: Outcome) -> list[str]:
    return [
        f"{how}: {told}."
        for how, had_voters in (("Settled by vote", True), ("Nobody voted, so you chose", False))
        if (told := "; ".join(_told(one) for one in settled if one.had_voters == had_voters))
    ]


def _told(outcome: Outcome) -> str:
    return f"{quoted(outcome.title.en)} {quoted(outcome.option.name.en)} ({quoted(outcome.option.name.ja)})"
