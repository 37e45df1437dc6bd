"""A story is the steps of a scenario. Exploring plays stories, so whatever it finds is a feature already."""

from collections.abc import Sequence
from datetime import date
from operator import add
from typing import NamedTuple

from hypothesis import strategies as st

from livehouse import App
from livehouse.core.clock import DAY_CYCLES
from livehouse.core.show import Item
from livehouse.engine.mechanic import marked
from livehouse.mock.chatter import COMMENTS
from livehouse.show import load_show
from pytest_livehouse.explore.invariants import Invariant

Move = str | int  # a When step, or so many cycles passing

MUTING = "the operator mutes "

_VIEWERS = ("Mika", "Ken", "ゆず")
_YEAR = date(2027, 1, 4), date(2028, 1, 3)


class Story(NamedTuple):
    givens: tuple[str, ...]
    moves: tuple[Move, ...]

    @property
    def size(self) -> tuple[int, int, int]:
        cycles = sum(move for move in self.moves if isinstance(move, int))
        return len(self.givens) + len(self.joined()), cycles, len(str(self))

    def joined(self) -> list[Move]:
        moves: list[Move] = []
        for move in self.moves:
            if moves and isinstance(move, int) and isinstance(last := moves[-1], int):
                moves[-1] = last + move
            else:
                moves.append(move)
        return moves


class Breach(NamedTuple):
    invariant: Invariant
    why: str
    story: Story  # it ends at the moment of the breach

    @property
    def steps(self) -> list[str]:
        whens = [move if isinstance(move, str) else _passing(move) for move in self.story.joined()]
        parts = {"Given": self.story.givens, "When": whens, "Then": self.invariant.steps}
        return [
            f"{'And' if at else word} {text}"
            for word, texts in parts.items()
            for at, text in enumerate(texts)
        ]

    @property
    def feature(self) -> str:
        steps = "".join(f"    {step}\n" for step in self.steps)
        why = " ".join(self.why.split())[:300]
        return f"Feature: Found by exploring\n\n  # {why}\n  Scenario: {self.invariant.name}\n{steps}"


def _passing(cycles: int) -> str:
    units = (("day", DAY_CYCLES), ("hour", DAY_CYCLES // 24), ("cycle", 1))
    unit, length = next(one for one in units if cycles % one[1] == 0)
    return f"1 {unit} passes" if cycles == length else f"{cycles // length} {unit}s pass"


def stories(app: App, most_cycles: int, words: Sequence[str] = ()) -> st.SearchStrategy[Story]:
    """What viewers, the operator and the clock can do. Nothing is forced, so a breach could happen on air."""
    show = app.load_show()
    givens = st.tuples(
        _maybe(st.dates(*_YEAR).map("a new house on {}".format)),
        _maybe(st.integers(1, 999).map("the seed is {}".format)),
        _maybe(st.just("the LLM is the template mock")),
    ).map(lambda some: tuple(filter(None, some)))
    viewer, items = st.sampled_from(_VIEWERS), list(show.items.values())
    yen = st.sampled_from([100, 500, 1000, 5000, 10_000, 50_000]) | st.integers(100, 50_000)
    said = [text for texts in COMMENTS.values() for text in texts if not {"{", '"'} & set(text)]
    moves: list[st.SearchStrategy[Move]] = [
        st.builds("{} tips ¥{}".format, viewer, yen),
        st.integers(1, most_cycles),
        st.builds('{} comments "{}"'.format, viewer, st.sampled_from(["Hello!", *said])),
        st.builds("{} viewers each tip ¥{}".format, st.integers(2, 12), yen),
        st.builds("{} tips {} coins on TikTok".format, viewer, st.integers(1, 3000)),
        st.sampled_from([*_own_moves(app), "the house restarts", "the house restarts after 3 hours"]),
        viewer.map(MUTING.__add__) | st.builds("{} becomes a member".format, viewer),
    ]
    own_items = [item for id, item in show.items.items() if id not in load_show().items]
    for some in filter(None, (items, own_items)):
        moves.insert(2, st.builds(_wish, viewer, st.sampled_from(some), st.sampled_from([1, 2])))
    plots = [st.lists(st.one_of(moves), min_size=1, max_size=12)]
    if words:
        plots.append(st.sampled_from(words).flatmap(lambda word: _about(word, viewer, yen, moves)))
    return st.builds(Story, givens, st.one_of(plots).map(tuple))


def _about(
    word: str,
    viewer: st.SearchStrategy[str],
    yen: st.SearchStrategy[int],
    moves: list[st.SearchStrategy[Move]],
) -> st.SearchStrategy[list[Move]]:
    """A few viewers say it, and then anything may happen. Drawn at random, it would seldom come twice."""
    comment = viewer.map(lambda name: f'{name} comments "{word}"')
    tip = st.builds(lambda name, amount: f'{name} tips ¥{amount} saying "{word}"', viewer, yen)
    opening = st.lists(comment, min_size=1, max_size=4) | st.lists(comment | tip, min_size=1, max_size=4)
    return st.builds(add, opening, st.lists(st.one_of(comment, *moves), max_size=6))


def _wish(viewer: str, item: Item, share: int) -> str:
    """At half the price it opens a fund."""
    name = item.name.en.replace('"', "")
    return f'{viewer} tips ¥{max(100, item.price // share)} saying "please buy the {name}"'


def _maybe(step: st.SearchStrategy[str]) -> st.SearchStrategy[str]:
    return st.just("") | step


def _own_moves(app: App) -> list[str]:
    """A mechanic's When steps that have no slot or choice."""
    wordings = [one for mechanic in app.mechanics for some, _ in marked(mechanic, "wordings") for one in some]
    return [one.en for one in wordings if one.keyword == "when" and not set("{[(") & set(one.en)]
