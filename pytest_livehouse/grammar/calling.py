"""Calls a meaning with a clause's senses: once for each of a list, and the other way round under `not`."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from pytest_livehouse.context import LAST_SEEN, Mismatch, ScenarioContext
from pytest_livehouse.grammar.clauses import Clause
from pytest_livehouse.grammar.fitting import each
from pytest_livehouse.grammar.lexicon import Several
from pytest_livehouse.grammar.meaning import PLURALS, REST


def do(context: ScenarioContext, clause: Clause, table: list[list[str]] | None) -> None:
    for arguments in _calls(clause, _arguments(clause, table), either=False):
        clause.meaning.run(context, **arguments)


def _arguments(clause: Clause, table: list[list[str]] | None = None) -> dict[str, Any]:
    senses, arguments = clause.senses, dict[str, Any]()
    for name in clause.meaning.parameters:
        if name == "datatable":
            arguments[name] = table
        elif name == REST:
            taken = {PLURALS.get(one, one) for one in clause.meaning.parameters}
            arguments |= {concept: value for concept, value in senses.items() if concept not in taken}
        elif name == "negated":
            arguments[name] = "not" in senses
        elif name in PLURALS and PLURALS[name] in senses:
            arguments[name] = list(each(senses[PLURALS[name]]))
        elif name.rstrip("_") in senses:
            arguments[name] = senses[name.rstrip("_")]
    return arguments


def _calls(clause: Clause, arguments: dict[str, Any], *, either: bool) -> Iterator[dict[str, Any]]:
    """One for each choice from the lists of one kind: those with `or`, or those with `and`."""
    lists = {
        name: value.values
        for name, value in arguments.items()
        if isinstance(value, Several) and (value.any == either or not clause.meaning.checks)
    }
    for choice in product(*lists.values()):
        yield arguments | dict(zip(lists, choice, strict=True))


def check_as_said(context: ScenarioContext, clause: Clause) -> None:
    negated = "not" in clause.senses
    for arguments in _calls(clause, _arguments(clause), either=False):
        failures = []
        for choice in _calls(clause, arguments, either=True):
            LAST_SEEN.set(("so", "it is so"))
            try:
                clause.meaning.run(context, **choice)
            except Mismatch as mismatch:
                failures.append(mismatch)
            else:
                if negated:
                    expected, actual = LAST_SEEN.get()
                    raise Mismatch(f"not {expected}", actual)
                break
        else:
            if not negated:
                expected, actual = (
                    dict.fromkeys(str(getattr(one, side)) for one in failures)
                    for side in ("expected", "actual")
                )
                raise Mismatch(" or ".join(expected), " | ".join(actual))
