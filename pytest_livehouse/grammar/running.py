"""Runs a clause: its lists, its `not`, and its `after` or `within`."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from livehouse.core.clock import CYCLE_MS, DAY_CYCLES, SECOND_MS
from livehouse.core.errors import BadInput
from livehouse.core.events import SceneStarted
from pytest_livehouse.context import LAST_SEEN, Mismatch, ScenarioContext
from pytest_livehouse.gherkin.values import Span
from pytest_livehouse.grammar.fitting import each
from pytest_livehouse.grammar.focus import EXCEPT, SOLE
from pytest_livehouse.grammar.lexicon import Several
from pytest_livehouse.grammar.meaning import PLURALS, REST
from pytest_livehouse.grammar.parsing import Clause
from pytest_livehouse.grammar.quantities import Window
from pytest_livehouse.grammar.sequence import beside
from pytest_livehouse.meanings.viewers import introduced
from pytest_livehouse.meanings.waiting import await_cycle, time_comes
from pytest_livehouse.steps.passing import time_passes

EVENTUALLY = Span(DAY_CYCLES, 0)
_AWAITED_S = 60  # under Given, where it should have happened already
_LONGEST_AWAITED = Span(7 * DAY_CYCLES, 0)


class ClauseFailed(Mismatch):
    def __init__(self, mismatch: Mismatch, clause: Clause) -> None:
        super().__init__(mismatch.expected, f"{mismatch.actual}\n  read as:  {clause}")
        self.clause = clause


def run_clauses(context: ScenarioContext, clauses: list[Clause], table: list[list[str]] | None) -> None:
    __tracebackhide__ = True
    for clause in clauses:
        _run(context, clause, table)


def _run(context: ScenarioContext, clause: Clause, table: list[list[str]] | None) -> None:
    __tracebackhide__ = True
    senses = clause.senses
    if "tomorrow" in senses and "tomorrow" not in clause.meaning.allows:
        context.house.run_days()
    if "after" in senses:
        time_passes(context, senses["after"])
    if "time" in senses and "time" not in clause.meaning.allows:
        time_comes(context, senses["time"])
    lasting = senses.get("span") if "span" not in clause.meaning.allows else None
    clause = clause._replace(senses=introduced(context, senses, clause.meaning))
    if clause.meaning.checks and "directed" in context.marks:
        await_cycle(context)
    try:
        if not clause.meaning.checks:
            for arguments in _calls(clause, _arguments(clause, table), either=False):
                clause.meaning.run(context, **arguments)
            if "ago" in senses:
                with context.keeping_forced():
                    time_passes(context, senses["ago"])
        elif "awaited" in senses:
            _await(context, clause)
        elif lasting and "not" not in senses:
            _check_throughout(context, clause, lasting)
        elif span := lasting or senses.get("within") or ("eventually" in senses and EVENTUALLY):
            _check_within(context, clause, span)
        else:
            _check(context, clause)
    except Mismatch as mismatch:
        raise ClauseFailed(mismatch, clause) from None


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


def _check(context: ScenarioContext, clause: Clause) -> None:
    if clause.order:
        (side, other), plain = clause.order, clause._replace(order=None)
        affirmed = plain._replace(senses={name: one for name, one in plain.senses.items() if name != "not"})
        if affirmed == plain:
            _check(context, plain)  # which waits for what is due
        with beside(context, partial(_check, context, affirmed), side, partial(_check, context, other)):
            _check(context, plain)
    elif clause.senses.keys() & {SOLE, EXCEPT}:
        _check_each_of_its_kind(context, clause)
    else:
        _check_as_said(context, clause)


def _check_each_of_its_kind(context: ScenarioContext, clause: Clause) -> None:
    """What holds of those named must not of the others, and the other way round."""
    senses = dict(clause.senses)
    concept = senses.pop(SOLE if SOLE in senses else EXCEPT)
    denied = {name: one for name, one in senses.items() if name != "not"}
    denied |= {} if "not" in senses else {"not": True}
    of_named, of_others = (senses, denied) if SOLE in clause.senses else (denied, senses)
    _check_as_said(context, clause._replace(senses=of_named))
    named, show = each(senses[concept]), context.factory.show
    if concept == "viewer":
        named = tuple(context.latest_from(one).username for one in named)
    kinds = {"viewer": [one.username for one in context.sent], "who": show.characters, "item": show.items}
    for other in dict.fromkeys(one for one in kinds[concept] if one not in named):
        try:
            _check_as_said(context, clause._replace(senses=of_others | {concept: other}))
        except Mismatch as mismatch:
            raise Mismatch(f"{mismatch.expected} ({other})", mismatch.actual) from None
        except BadInput:  # it cannot even be said of them, as a pet has no words
            if "not" not in of_others:
                raise


def _check_as_said(context: ScenarioContext, clause: Clause) -> None:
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


def _await(context: ScenarioContext, clause: Clause) -> None:
    """Time passes until it is so."""
    try:
        _check(context, clause)
    except Mismatch:
        with context.keeping_forced():
            _check_within(context, clause, Span(0, _AWAITED_S) if context.setting_up else _LONGEST_AWAITED)


def _check_throughout(context: ScenarioContext, clause: Clause, span: Span) -> None:
    """`for 2 hours`, from the latest When. A change is over the whole span, and a state holds all along."""
    house, is_change = context.house, not clause.senses.keys().isdisjoint({"trend", "delta", "chatter"})
    if not is_change:
        if context.time_has_passed:
            raise BadInput(f"write `within` or `after` before {span}, or let no time pass in the When")
        clause = clause._replace(senses=clause.senses | {"now": True})
    deadline_ms = context.since_house_ms + span.wall_seconds(1) * SECOND_MS
    while (left_ms := deadline_ms - house.house_ms) > 0:
        house.wait(max(0.001, min(left_ms, CYCLE_MS) / SECOND_MS / house.world.time_scale))
        if left_ms > CYCLE_MS and not is_change:
            _check(context, clause)
    _check(context, clause)


def _check_within(context: ScenarioContext, clause: Clause, span: Span) -> None:
    """From the latest When, or a makeup from its argument. Time runs on, and what is late does not count."""
    house = context.house
    quarrels = [one.house_ms for one in context.events(SceneStarted) if one.kind == "argument"]
    start_ms = quarrels[-1] if quarrels and clause.senses.get("scene") == "makeup" else context.since_house_ms
    deadline_ms = start_ms + span.cycles * CYCLE_MS + span.seconds * SECOND_MS * house.world.time_scale
    if isinstance(span, Window) and "not" not in clause.senses:
        early = clause._replace(senses=clause.senses | {"not": True})
        _check_within(context, early, Span(0, round(span.soonest.wall_seconds(1)) - 1))
    with context.looking_until(deadline_ms):
        while (left_ms := deadline_ms - house.house_ms) > 0:
            if "not" not in clause.senses or "now" in clause.senses:
                try:
                    return _check(context, clause)
                except Mismatch:
                    pass
            pace_ms = CYCLE_MS if left_ms > CYCLE_MS else 5 * SECOND_MS
            house.wait(max(0.001, min(left_ms, pace_ms) / SECOND_MS / house.world.time_scale))
        _check(context, clause)
