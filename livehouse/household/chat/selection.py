"""Which comments get an answer. A viewer who has had none for longest comes first."""

from collections.abc import Iterable

from msgspec import Struct

from livehouse.core.records import short_id
from livehouse.core.world import Waiting

VIEWERS_PER_LANGUAGE = 8  # who wait at once
IN_A_ROW = 3  # of one viewer's comments, how many are read together
REMEMBERED_TURNS = 128
_NEWCOMER_POINTS = 100
_QUESTION_ENDINGS = ("?", "の", "かな", "ですか", "ますか")

Thread = list[Waiting]  # one viewer's unanswered comments, oldest first


class Exchange(Struct, frozen=True, gc=False):
    """A comment and its reply, kept so that a follow-up makes sense."""

    viewer_key: str
    comment_key: str
    name: str
    text: str  # "" if it had no verdict
    character: str
    reply: str


def note_turn(turns: list[int], viewer_key: str) -> None:
    if (id := short_id(viewer_key)) in turns:
        turns.remove(id)
    turns.insert(0, id)
    del turns[REMEMBERED_TURNS:]


def score(comment: Waiting, turns: list[int], exchanges: list[Exchange]) -> int:
    """What it says is worth up to 8 points, and each other viewer's turn since its author's last, 1."""
    folded, id, text = comment.folded, short_id(comment.viewer_key), comment.quote.text
    points = 3 * ("?" in folded or folded.endswith(_QUESTION_ENDINGS)) + 3 * bool(comment.mentions)
    points += (len(folded) >= 8) + (comment.first_today and bool(comment.regular or comment.gave))
    points += _NEWCOMER_POINTS * comment.newcomer + (turns.index(id) if id in turns else REMEMBERED_TURNS)
    for exchange in exchanges:
        if exchange.text == text:
            return points - 4
    return points


def admit(waiting: list[Waiting], comment: Waiting) -> None:
    """Keeps each text once, a few comments of each viewer, and only the best viewers of each language."""
    viewer_key, folded, lang = comment.viewer_key, comment.folded, comment.quote.lang
    own: Thread = []
    rivals: dict[str, int] = {}
    for other in waiting:
        if other.folded == folded:
            if other.viewer_key == viewer_key or comment.score <= other.score:
                return
            waiting.remove(other)
            return admit(waiting, comment)
        if other.viewer_key == viewer_key:
            own.append(other)
        elif other.quote.lang == lang and other.score > rivals.get(other.viewer_key, -99):
            rivals[other.viewer_key] = other.score
    if len(own) >= IN_A_ROW:
        waiting.remove(min(own, key=lambda one: one.score))
    elif not own and len(rivals) >= VIEWERS_PER_LANGUAGE:
        weakest = min(rivals, key=rivals.__getitem__)
        if comment.score < rivals[weakest]:
            return
        waiting[:] = [other for other in waiting if other.viewer_key != weakest]
    waiting.append(comment)


def threads_of(comments: Iterable[Waiting]) -> list[Thread]:
    threads: dict[str, Thread] = {}
    for comment in comments:
        threads.setdefault(comment.viewer_key, []).append(comment)
    return list(threads.values())


def select(threads: list[Thread], places: int) -> list[Thread]:
    """The best, with one of each language, newcomers first and otherwise in the order in which they came."""
    threads = sorted(threads, key=lambda thread: not any(one.newcomer for one in thread))
    if len(threads) <= places:
        return threads
    ranked = sorted(threads, key=lambda thread: -max(one.score for one in thread))
    firsts = {thread[-1].quote.lang: thread for thread in reversed(ranked)}
    ranked.sort(key=lambda thread: thread is not firsts[thread[-1].quote.lang])
    chosen = {id(thread) for thread in ranked[:places]}
    return [thread for thread in threads if id(thread) in chosen]


def speakers_for(threads: list[Thread], able: list[str], exchanges: list[Exchange]) -> list[str]:
    """Whom each names, or who last answered its author, or else who has said least."""
    last = {one.viewer_key: one.character for one in exchanges}
    said = dict.fromkeys(able, 0)
    if exchanges and exchanges[-1].character in said:
        said[exchanges[-1].character] = 1
    speakers = []
    for thread in threads:
        wanted = [*(one.mentions for one in reversed(thread)), last.get(thread[0].viewer_key)]
        who = next((who for who in wanted if who in said), None) or min(said, key=said.__getitem__)
        said[who] += 2
        speakers.append(who)
    return speakers
