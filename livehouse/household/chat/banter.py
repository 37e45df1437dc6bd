"""Talk that nobody prompted. While someone is there, no silence lasts; with nobody there, it is free."""

from functools import lru_cache
from itertools import filterfalse

from msgspec import Struct

from livehouse.core.air import CHATTER, NOBODY, TALK, About, Cue, Rank, Segment
from livehouse.core.clock import WallMs
from livehouse.core.dice import Dice
from livehouse.core.events import Source
from livehouse.core.numbers import Rules
from livehouse.core.said import Said
from livehouse.core.show import Show, Text, emotion_of
from livehouse.core.signals import Queued, Withdrawn
from livehouse.core.world import Pending
from livehouse.engine import Mechanic, RequestKind, Step, budget, on, timer
from livehouse.household import projects, prompting, speech
from livehouse.household.chat import room, writing
from livehouse.household.replies import BanterReply, Dialogue, DialogueLine
from livehouse.household.signals import Visited
from livehouse.rules.lines import authored_line, authored_scene

BITS = 3  # to a call
_BIT_LINES = 3
_FIRST_WORDS_MS = 4000  # after someone comes into an empty room
_BIT_LASTS_MS = 150_000
_BREATH_MS = 2000
_PROJECT_EVERY = 9  # of someone's authored musings
_SLEEPING_MS = 20_000
# What each call is nudged toward, so that an evening does not circle one subject.
_ANGLES = (
    "what they are doing right now",
    "something that went slightly wrong today",
    "a friendly disagreement that viewers could settle",
    "a thing in the house, and its story",
    "what a viewer said a little while ago, if any did",
    "the season, the hour or the weather",
    "something from when they were small",
    "a plan that one of them has not thought through",
    "food",
    "how someone's project is going, told so that a newcomer can follow",
    "last night's diary, or today's hope",
)


class BanterContext(prompting.RequestContext, frozen=True, kw_only=True):
    awake: tuple[str, ...]
    actions: dict[str, str]
    doing: dict[str, Text]
    quarrel: tuple[str, ...]
    solemn: bool
    recent_lines: frozenset[str]
    projects: dict[str, dict[str, Text]]


class Bit(Struct, frozen=True, gc=False):
    """A few lines that are written and wait for a silence."""

    lines: tuple[DialogueLine, ...]
    source: Source
    about: About
    quarrel: bool
    stale_wall_ms: WallMs
    solemn: bool = False  # whether it was written with a viewer's grief in mind


class BanterRequest(RequestKind):
    name = "banter"
    Reply = BanterReply
    max_tokens = 900

    def timeout_ms(self, rules: Rules) -> int:
        return rules.reaction_timeout_ms

    def is_worth_a_call(self, step: Step, pending: Pending) -> bool:
        return "by_rules" not in pending.details and budget.can_spare(step)

    def context(self, step: Step, pending: Pending) -> BanterContext:
        world, awake = step.world, speech.awake(step)
        actions = {who: world.characters[who].action for who in awake}
        return BanterContext(
            step.compiled,
            world.seed,
            pending.number,
            step.house_ms,
            awake=tuple(awake),
            actions=actions,
            doing={who: step.show.actions[id].name for who, id in actions.items()},
            quarrel=world.quarrel,
            solemn="solemn" in pending.details,
            projects=projects.as_blanks(step),
            recent_lines=frozenset().union(*[world.characters[who].recent_lines for who in awake]),
        )

    def prompt(self, step: Step, context: BanterContext) -> str:
        recalled = prompting.memories(step, context.house_ms, [], idle=list(context.actions.values()))
        return writing.fitted(
            step,
            "banter",
            notes=f"\n{prompting.household(step)}{recalled}{writing.briefing(step, self.name)}",
            awake=" and ".join(context.awake),
            angle=_ANGLES[(context.seed + context.number) % len(_ANGLES)],
        )

    def fallback(self, context: BanterContext) -> BanterReply:
        first = context.seed * 7 + context.number * BITS
        numbers = range(first, first + BITS) if context.awake else ()
        return BanterReply(tuple([Dialogue(_authored(context, number)) for number in numbers]))

    def apply(self, step: Step, pending: Pending, reply: BanterReply, source: Source) -> None:
        state = step.state(Banter)
        about = NOBODY if source == "rules" else room.everyone_in(step.state(room.Room).turns)
        stale = WallMs(step.now + _BIT_LASTS_MS + BITS * step.rules.longest_silence_ms)
        arguing, solemn = step.world.arguing, "solemn" in pending.details
        state.bits = [
            Bit(bit.lines[:_BIT_LINES], source, about, arguing, stale, solemn) for bit in reply.bits[:BITS]
        ]
        if step.air_wait_ms() or _air_next(step, state):
            return _wait_for_silence(step, state)
        if "by_rules" in pending.details or source == "rules":
            step.set_timer(Banter.fill, step.rules.longest_silence_ms)
        else:
            _ask(step, state, by_rules=True)


class Banter(Mechanic):
    retry = True
    requests = (BanterRequest(),)

    class State(Struct):
        bits: list[Bit] = []
        calls: int = 0

    @on(Visited)
    def begin(self, step: Step, state: State, _: Visited) -> None:
        if step.rules.longest_silence_ms and not step.has_timer(self.fill) and not _being_asked(step):
            step.set_timer(self.fill, _FIRST_WORDS_MS)

    @on(Queued)
    def put_off(self, step: Step, state: State, queued: Queued) -> None:
        segment = queued.segment
        if (
            segment.rank > CHATTER
            and step.has_timer(Banter.fill)
            and segment.cues[0].character in step.show.humans
        ):
            _wait_for_silence(step, state, segment.rank)

    @timer
    def fill(self, step: Step, state: State) -> None:
        if not room.is_anyone_there(step):
            state.bits = []
        elif step.world.humans_asleep:
            step.set_timer(self.fill, _SLEEPING_MS)
        elif wait_ms := step.air_wait_ms():
            step.set_timer(self.fill, wait_ms + _BREATH_MS)
        elif _air_next(step, state):
            _wait_for_silence(step, state)
        elif not _being_asked(step):
            _ask(step, state)

    @on(Withdrawn)
    def forget(self, step: Step, state: State, words: Withdrawn) -> None:
        """The model may have worked them into anything that it has written, or is writing."""
        state.bits = [bit for bit in state.bits if bit.source == "rules"]
        for pending in _being_asked(step):
            if pending.id in step.world.pending:
                step.ask_again(pending)


def _being_asked(step: Step) -> list[Pending]:
    return [one for one in (*step.world.pending.values(), *step.asks) if one.kind == BanterRequest.name]


def _ask(step: Step, state: Banter.State, **details: bool) -> None:
    state.calls += 1
    if step.is_solemn:
        details["solemn"] = True
    step.asks.append(Pending(BanterRequest.name, "", state.calls, details=dict(details)))


def _wait_for_silence(step: Step, state: Banter.State, rank: Rank = CHATTER) -> None:
    """With nothing written, it begins early enough for a call to time out."""
    longest_ms = step.rules.longest_silence_ms
    if state.bits:
        gap_ms = longest_ms * 3 // 4
    else:
        gap_ms = max(longest_ms - step.rules.reaction_timeout_ms - 1000, longest_ms // 4)
    step.set_timer(Banter.fill, step.air_wait_ms(rank) + gap_ms + 1)


def _air_next(step: Step, state: Banter.State) -> bool:
    while state.bits:
        bit = state.bits.pop(0)
        if bit.stale_wall_ms < step.now or bit.quarrel != step.world.arguing:
            continue
        if (bit.solemn or not step.is_solemn) and (cues := _cues(step, bit)):
            step.queue(Segment(cues, TALK, bit.about))
            return True
    return False


def _cues(step: Step, bit: Bit) -> list[Cue]:
    """Half a joke is none, so a bit airs whole or not at all."""
    cast, spoken = step.world.characters, []
    for line in bit.lines:
        if (speaker := cast.get(line.speaker)) is None or (speaker.asleep and not speaker.pet):
            return []
        if speaker.pet:
            said = step.compiled.sound(line.speaker, line.ja)
        elif not (said := step.airable(Said(line.ja, line.en), bit.source)):
            return []
        if said:
            spoken.append((line, said))
    return [
        step.cue(one.speaker, said, "banter", bit.source, emotion_of(one.emotion)) for one, said in spoken
    ]


@lru_cache(maxsize=64)  # the tests of a suite mostly share a seed
def _for_two(show: Show, number: int, humans: tuple[str, ...]) -> tuple[DialogueLine, ...]:
    turns = authored_scene(show, "banter", number, "", humans)
    return tuple([DialogueLine(speaker=who, emotion="happy", ja=said.ja, en=said.en) for who, said in turns])


def _authored(context: BanterContext, number: int) -> tuple[DialogueLine, ...]:
    """Two bits in three are for a pair, when there is one. Pools go in order, to put repeats far apart."""
    show, awake = context.compiled.show, context.awake
    free = tuple(filterfalse(context.quarrel.__contains__, awake)) if context.quarrel else awake
    is_for_two = len(free) > 1 and number % 3 and not context.solemn
    if is_for_two and (lines := _for_two(show, number - number // 3, free)):
        return lines
    turn = number // 3 if len(free) > 1 and not context.solemn else number
    who, turn = awake[turn % len(awake)], turn // len(awake)
    if context.solemn:
        pool, emotion = "musing.solemn", "neutral"
    elif who in context.quarrel:
        pool, emotion = "musing.quarrel", "sad"
    elif turn % _PROJECT_EVERY == 2 and who in context.projects:
        pool, emotion, turn = "project", "relaxed", turn // _PROJECT_EVERY
    elif Dice(context.seed, "musing", number).one_in(4):
        pool, emotion = f"still.{context.actions[who]}", "relaxed"
    else:
        pool, emotion = "musing", "relaxed"
    blanks = context.projects.get(who, {})
    said = authored_line(show, who, pool, turn, context.recent_lines, action=context.doing[who], **blanks)
    return (DialogueLine(speaker=who, emotion=emotion, ja=said.ja, en=said.en),)
