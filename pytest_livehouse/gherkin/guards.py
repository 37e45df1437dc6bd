"""What fails a scenario although each of its steps held."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_livehouse.context import ScenarioContext
from pytest_livehouse.gherkin.matching import Defined
from pytest_livehouse.gherkin.vocabulary import Reading

_NEGATIVE = re.compile(r"\b(?:no|not|nobody|nothing|never)\b")
_COUNTS = ("bound", "times")


class _Errors(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if not self.messages:
            self.messages.append(f"{record.name}: {record.getMessage()}")


@contextmanager
def errors_logged() -> Iterator[list[str]]:
    """Holds the first, by any logger."""
    handler = _Errors()
    logging.root.addHandler(handler)
    try:
        yield handler.messages
    finally:
        logging.root.removeHandler(handler)


def emptiness(steps: list[Defined], context: ScenarioContext) -> str:
    """Why the scenario could not have failed, if so."""
    checks = [one for one in steps if one.keyword == "then"]
    if not checks:
        return "none of this scenario's steps is a check"
    if not all(edit.is_met for edit in context.marks.get("edits", ())):
        return "the model was never asked for the line or verdict that a step gave it, so that went untested"
    if any(one.keyword == "when" for one in steps) or not all(_is_negative(one, context) for one in checks):
        return ""
    # A Given can set a state that is worth checking, or do what a When does.
    if len(checks) < len(steps) and (not context.looked_back or context.sent):
        return ""
    if context.factory.houses and context.time_has_passed:
        return ""
    return "this scenario has no When, and checks only that things did not happen, so it cannot fail"


def _is_negative(step: Defined, context: ScenarioContext) -> bool:
    found = step.definition
    if isinstance(found, Reading):
        said = [(bool(_NEGATIVE.search(found.step.phrases[0].wording)), found.arguments)]
    elif isinstance(found, list):
        said = [("not" in clause.senses, clause.senses) for clause in found]
    else:
        return False
    return all(
        negated or (context.looked_back and any(name in slots and slots[name].allows(0) for name in _COUNTS))
        for negated, slots in said
    )
