"""A clause as it was read, and how it stands to the others of its sentence."""

import re
from itertools import takewhile
from typing import Any, NamedTuple

from pytest_livehouse.grammar.fitting import each
from pytest_livehouse.grammar.joining import THEN
from pytest_livehouse.grammar.lexicon import ENDING, Several, Token
from pytest_livehouse.grammar.meaning import Meaning
from pytest_livehouse.grammar.quantities import Senses
from pytest_livehouse.grammar.rewording import LINKS

_CLOSELY = re.compile(r"\b(?:just|right|straight|shortly|soon) (?:after|before)\b|直[後前]")
_JUST_NOW = re.compile(r"\b(?:has|have) just\b")


class Clause(NamedTuple):
    meaning: Meaning
    senses: Senses
    order: "tuple[str, Clause] | None" = None  # "before" or "after", and what
    link: "tuple[str, Clause] | None" = None  # how it gives the time or the cause of that one

    def without(self, *names: str) -> "Clause":
        return self._replace(senses={name: one for name, one in self.senses.items() if name not in names})

    def along_with(self, name: str, value: Any) -> "Clause":
        return self._replace(senses=self.senses | {name: value})

    def __str__(self) -> str:
        parts = [
            name if value is True else f"{name} {_shown(value)}"
            for name, value in self.senses.items()
            if name not in ("not", "timed")
        ]
        title = self.meaning.run.__name__.replace("_", " ")
        order = "".join(f" {one}" for one in self.order or ())
        return f"{'not ' * ('not' in self.senses)}{title} ({', '.join(parts)}){order}"


def _shown(value: Any) -> str:
    joiner = " or " if isinstance(value, Several) and value.any else " and "
    return joiner.join(str(one).replace("\0", "") for one in each(value))


def with_closeness(clauses: tuple[Clause, ...], cut: list[Token]) -> tuple[Clause, ...]:
    """`right after` says more than `after`, and `has just` more than `has`."""
    words = " ".join(one.text for one in cut if "text" not in one.senses)
    close = (
        [one for one in clauses if one.order or one.senses.keys() & {"time_side", "side"}]
        if _CLOSELY.search(words)
        else []
    )
    close += clauses[:1] if _JUST_NOW.search(words) else ()
    return tuple(one.along_with("closely", True) if one in close else one for one in clauses)


def _joins(token: Token) -> bool:
    return "and" in token.senses or ENDING in token.senses


def linked(clause: Clause, later: list[Token], rest: tuple[Clause, ...]) -> tuple[Clause, ...]:
    """What gives a time or a cause is checked after the other. In Japanese it is written first."""
    (following, *others), between = rest, [*takewhile(_joins, later)]
    joiner = next((one for one in between if one.text in LINKS), between[0])
    if kind := LINKS.get(joiner.text):
        main, minor = (clause, following) if joiner.text.isascii() else (following, clause)
        main = main.along_with("timed", True)
        return main, minor._replace(link=("cause" if _is_a_reason(joiner, main) else kind, main)), *others
    is_next = any(one.text in THEN for one in between) or (
        "soon" in following.senses and not joiner.text.isascii()
    )
    if is_next and "not" not in clause.senses and not following.order:
        return clause, following._replace(order=("after", clause)), *others
    return clause, *rest


def _is_a_reason(joiner: Token, main: Clause) -> bool:
    return joiner.text == "as" and "at_once" not in main.senses
