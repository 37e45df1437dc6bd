"""How the air is shared: how long a line takes, where a segment stands in the queue, and which goes next."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from livehouse.core.air import ANSWER, PAID, Air, Cue, Rank, Segment
from livehouse.core.clock import CYCLE_MS, WallMs
from livehouse.core.numbers import Rules

MAX_UNPAID = 40
MAX_PAID = 40
MOST_MESSAGE_MS = 20_000  # for a tip's message to be read
# After this much of what was paid for, an answer that waits goes first.
PAID_TURN_MS = 10_000
_PAID_PER_ANSWER = 2  # so answers have about a third of the air
_MOST_PAID_MS = 40_000  # a longer scene earns them no more, since tips are waiting too
_MOST_PASSED = 3  # dearer segments may go before one that was paid for. Then the two kinds take turns.

_GLANCE_MS = 1400
_WIDE_CHAR_MS = 125
_LATIN_CHAR_MS = 50
_QUOTED_CHARS = 120  # as many as the screen shows of a comment
_PATIENCE_MS = {
    Rank.CHATTER: 30_000,
    Rank.TALK: 60_000,
    Rank.SCENE: 180_000,
    Rank.ANSWER: 90_000,
    Rank.PAID: 300_000,
}
_LEAST_PATIENCE_MS = 8000

RANKS = {
    **dict.fromkeys(("aside", "sleep_talk"), Rank.CHATTER),
    **dict.fromkeys(("dialogue", "sound", "exchange", "emergency"), Rank.TALK),
    **dict.fromkeys(("reply", "greeting", "welcome", "thanks"), Rank.ANSWER),
}


def text_ms(text: str) -> int:
    if text.isascii():
        return len(text) * _LATIN_CHAR_MS
    latin = len(text.encode("ascii", "ignore"))
    return latin * _LATIN_CHAR_MS + (len(text) - latin) * _WIDE_CHAR_MS


@lru_cache(maxsize=256)  # a line is measured each time that a wait is reckoned
def _line_ms(ja: str, en: str) -> int:
    ja_ms, en_ms = text_ms(ja), text_ms(en)
    return _GLANCE_MS + (ja_ms if ja_ms > en_ms else en_ms)


def reading_ms(cue: Cue) -> int:
    """A viewer reads the comment that it quotes, and then their own language. It is real time."""
    own_ms = _line_ms(cue.ja, cue.en)
    if cue.comment is None:
        return own_ms
    if cue.kind == "thanks":  # a tip's message, which is shown whole
        return own_ms + min(text_ms(cue.comment.text), MOST_MESSAGE_MS)
    return own_ms + text_ms(cue.comment.text[:_QUOTED_CHARS]) * 3 // 4


def length_ms(segment: Segment) -> int:
    total_ms = segment.scene.lead_in_ms if segment.scene and not segment.begun else 0
    for cue in segment.cues:
        total_ms += reading_ms(cue) + cue.pause_ms
    return total_ms


def patience_ms(rank: Rank, time_scale: int) -> int:
    """How long what nobody paid for is still worth airing."""
    if time_scale > 1 and rank <= Rank.TALK:  # talk of two cycles ago no longer fits the picture
        return min(_PATIENCE_MS[rank], max(_LEAST_PATIENCE_MS, 2 * CYCLE_MS // time_scale))
    return _PATIENCE_MS[rank]


def admit(air: Air, segment: Segment, now: int, time_scale: int) -> Segment | None:
    """Puts a segment in its place. If the queue is full, returns the one that must make room."""
    air.segments = segment.id = air.segments + 1
    if segment.worth_lc:
        segment.rank = PAID
    else:
        segment.stale_wall_ms = WallMs(now + (segment.within_ms or patience_ms(segment.rank, time_scale)))
    queue = air.queue
    at = len(queue)
    while at and _standing(queue[at - 1]) < _standing(segment):
        at -= 1
    if segment.rank is ANSWER and not _is_welcome(segment):  # the two take turns
        while at > 1 and _is_welcome(queue[at - 1]) and _is_welcome(queue[at - 2]):
            at -= 1
    queue.insert(at, segment)
    return _one_too_many(air, segment.owed) if len(queue) > MAX_UNPAID or len(queue) > MAX_PAID else None


def _one_too_many(air: Air, owed: bool) -> Segment | None:
    alike = [one for one in air.queue if one.owed == owed]
    if len(alike) > (MAX_PAID if owed else MAX_UNPAID):
        return next(one for one in reversed(alike) if not is_under_way(air, one))
    return None


def without(queue: list[Segment], segment: Segment) -> list[Segment]:
    return [one for one in queue if one is not segment]


def _standing(segment: Segment) -> tuple[int, int, bool, bool]:
    """A tip's thanks come after the performance that it asked for, and before the story that it bought."""
    is_performance = segment.scene is not None and segment.scene.kind == "performance"
    return segment.rank, segment.worth_lc, is_performance, bool(segment.tip_keys)


def _is_welcome(segment: Segment) -> bool:
    return segment.rank is ANSWER and segment.cues[0].kind == "welcome"


def is_under_way(air: Air, segment: Segment) -> bool:
    return segment.id == air.staged_id or (air.slot is not None and air.slot.segment_id == segment.id)


def ready(air: Air) -> Sequence[Segment]:
    """What was paid for waits for a screen that is expected back."""
    if air.screen != "none":
        return air.queue
    return _ready_unseen(air)


def _ready_unseen(air: Air) -> list[Segment]:
    return [one for one in air.queue if not one.owed or not (one.parked or air.awaited_wall_ms)]


def upcoming(air: Air) -> Iterator[Cue]:
    """The lines that wait, in the order in which they will likely air."""
    on_air = air.slot.segment_id if air.slot and not air.slot.is_title else 0
    for segment in sorted(ready(air), key=lambda one: one.id != air.staged_id):
        yield from segment.cues[segment.id == on_air :]


def choose(air: Air, rules: Rules) -> Segment | None:
    """Whose line is next. A scene gives way only to a tip that outprices it, and never to a small one."""
    waiting = ready(air)
    if len(waiting) < 2:
        return waiting[0] if waiting else None
    if scene := air.staged:
        least_lc = max(scene.worth_lc + 1, rules.medium_lc)
        dearer = (one for one in waiting if one.worth_lc >= least_lc and not one.scene)
        if scene.passed >= _MOST_PASSED:
            dearer = (one for one in dearer if one.begun or one.worth_lc >= rules.large_lc)
        return next(dearer, scene)
    first = waiting[0]
    if first.rank is not PAID or first.begun:
        return first
    paid = [one for one in waiting if one.rank is PAID]
    if any(one.begun and one.passed for one in paid):  # it is not interrupted twice
        return next(one for one in paid if one.begun)
    if air.paid_ms >= PAID_TURN_MS and (answer := next((one for one in waiting if one.rank is ANSWER), None)):
        return answer
    if first.worth_lc >= rules.large_lc and not first.scene:  # thanks shrink, so these cannot fill the air
        return first
    overdue = (one for one in paid if one.passed >= _MOST_PASSED)
    return min(overdue, key=lambda one: (one.scene is not None, one.id), default=first)  # thanks are short


def note_beginning(air: Air, segment: Segment) -> None:
    """Counts it against those that were paid for before it, and still wait."""
    out_of_turn = segment.passed >= _MOST_PASSED
    for one in air.queue:
        if one.rank is PAID and one is not segment:
            if out_of_turn and not (one.begun or one.id == air.staged_id):
                one.passed = min(one.passed, _MOST_PASSED - 1)
            elif one.id < segment.id or one.begun or one.id == air.staged_id:
                one.passed += 1


def note_airtime(air: Air, rank: Rank, duration_ms: int) -> None:
    """Keeps the account by which answers get their share. With no comment waiting, they earn one turn."""
    if rank is PAID:
        wanted = air.heard or any(one.rank is ANSWER for one in air.queue)
        air.paid_ms = min(air.paid_ms + duration_ms, _MOST_PAID_MS if wanted else PAID_TURN_MS)
    elif air.paid_ms:
        air.paid_ms = _after_answer(air.paid_ms, duration_ms) if rank is ANSWER else 0


def _after_answer(paid_ms: int, duration_ms: int) -> int:
    return max(0, min(paid_ms, _MOST_PAID_MS) - _PAID_PER_ANSWER * duration_ms)


def wait_ms(air: Air, now: int, rank: Rank) -> int:
    """About how long a new segment of this rank would wait."""
    if not air.queue:
        return 0
    slot, paid_ms = air.slot, air.paid_ms
    total_ms = slot.until_wall_ms - now if slot else 0
    turns: list[int] = []  # what was paid for, and can give way
    answers: list[int] = []
    for one in ready(air):
        if rank is ANSWER and _is_welcome(one):
            continue  # it waits for one at most, and a stream of them must not put off its writing
        if one.rank >= rank or one.id == air.staged_id:
            own_ms = length_ms(one)
            if slot and slot.segment_id == one.id and not slot.is_title:
                own_ms -= reading_ms(one.cues[0]) + one.cues[0].pause_ms
            total_ms += own_ms
            if one.rank is ANSWER:
                answers.append(own_ms)
            elif one.id == air.staged_id or (not turns and (one.begun or is_under_way(air, one))):
                paid_ms += own_ms * (one.rank is PAID)
            else:
                turns.append(own_ms)
    if turns and rank is ANSWER:
        total_ms -= _overtaken_ms(turns, answers, paid_ms)
    return total_ms if total_ms > 0 else 0


def _overtaken_ms(turns: list[int], answers: list[int], paid_ms: int) -> int:
    """How much of what was paid for would still be waiting when one more answer began."""
    left = iter(turns)
    for answer_ms in (*answers, 0):
        while paid_ms < PAID_TURN_MS:
            paid_ms += next(left, PAID_TURN_MS)
        paid_ms = _after_answer(paid_ms, answer_ms)
    return sum(left)
