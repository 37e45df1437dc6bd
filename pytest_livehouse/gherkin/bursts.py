"""Messages that are meant to come in one instant, though each has a step of its own."""

from collections.abc import Sequence

from pytest_livehouse.gherkin.matching import Defined
from pytest_livehouse.gherkin.vocabulary import Reading

# A scenario that speaks of one of these would be spoilt if each tip were thanked before the next came.
_HURRIED = frozenset({"at_once", "first", "last", "than", "verdict", "waiting"})
_SENDS = frozenset({"tip", "tips", "crowd_tips", "sends_gift", "comment", "comments", "gestures", "judge"})


def bursts_in(steps: Sequence[Defined]) -> dict[int, bool]:
    """The place of each step whose messages are gathered, and whether they are then sent."""
    clauses = [clause for one in steps if isinstance(one.definition, list) for clause in one.definition]
    if all(_HURRIED.isdisjoint(clause.senses) for clause in clauses):
        return {}
    return {
        at: not any(
            _sends(later) and (one.keyword == later.keyword or _waits(one))
            for later in steps[at + 1 : at + 2]
        )
        for at, one in enumerate(steps)
        if _sends(one)
    }


def _sends(step: Defined) -> bool:
    found = step.definition
    if isinstance(found, Reading):
        return found.step.run.__name__ in _SENDS
    return isinstance(found, list) and all(
        clause.meaning.run.__name__ in _SENDS and clause.senses.keys().isdisjoint({"after", "ago", "time"})
        for clause in found
    )


def _waits(step: Defined) -> bool:
    return isinstance(step.definition, list) and any("waiting" in one.senses for one in step.definition)
