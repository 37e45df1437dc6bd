"""Messages that are meant to come in one instant, though each has a step of its own."""

from collections.abc import Sequence

from pytest_livehouse.gherkin.matching import Defined
from pytest_livehouse.gherkin.vocabulary import Reading
from pytest_livehouse.grammar.fitting import each

# A scenario that speaks of one of these would be spoilt if each tip were thanked before the next came.
_HURRIED = frozenset({"at_once", "waiting", "comes_first", "judge", "thanks_shrink"})
_SENDS = frozenset(
    {"tip", "tips", "crowd_tips", "sends_gift", "comment", "comments", "gestures", "table_arrives", "judge"}
)


def bursts_in(steps: Sequence[Defined]) -> dict[int, bool]:
    """The place of each step whose messages are gathered, and whether they are then sent."""
    clauses = [clause for one in steps if isinstance(one.definition, list) for clause in one.definition]
    if all(_HURRIED.isdisjoint([*clause.senses, clause.meaning.run.__name__]) for clause in clauses):
        return {}
    # One message cannot come first among none, so then it goes with those of the Given.
    whens = [one.definition for one in steps if one.keyword == "when" and _sends(one)]
    is_alone = len(whens) == 1 and _count(whens[0]) == 1
    is_alone &= any(clause.meaning.run.__name__ == "comes_first" for clause in clauses)
    return {
        at: not any(
            _sends(later) and (one.keyword == later.keyword or is_alone or _waits(one))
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
        clause.meaning.run.__name__ in _SENDS
        and clause.senses.keys().isdisjoint({"after", "ago", "time", "before"})
        for clause in found
    )


def _count(found: object) -> int:
    return (
        sum(len(each(one.senses.get("viewer"))) + ("crowd" in one.senses) for one in found)
        if isinstance(found, list)
        else 1
    )


def _waits(step: Defined) -> bool:
    return isinstance(step.definition, list) and any("waiting" in one.senses for one in step.definition)
