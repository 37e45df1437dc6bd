"""Finds the one definition of each step: the project's own, a set wording, or the grammar's reading."""

import inspect
import re
from collections.abc import Iterable, Iterator
from functools import wraps
from typing import Any, NamedTuple

import pytest
from pytest_bdd.compat import get_fixture_names, getfixturedefs
from pytest_bdd.parser import Step
from pytest_bdd.steps import StepFunctionContext, step_function_context_registry

from livehouse import Mechanic
from livehouse.core.errors import BadInput
from livehouse.core.show import Show
from pytest_livehouse.gherkin.salvage import FAULT
from pytest_livehouse.gherkin.slots import COLUMNS
from pytest_livehouse.gherkin.suggestions import why_unknown
from pytest_livehouse.gherkin.vocabulary import Reading, readings
from pytest_livehouse.grammar.attachments import with_doc_string, with_table
from pytest_livehouse.grammar.clauses import Clause
from pytest_livehouse.grammar.lexicon import Several, plain_name
from pytest_livehouse.grammar.parsing import Talk, parse

Definition = StepFunctionContext | Reading | list[Clause]

# A set wording takes anything for a viewer's name. These are more likely a phrase: `she`, `Mika and Ken`.
_PHRASE = re.compile(
    r"(?i:^(?:s?he|they|nobody|everyone|somebody|an?|the)\b)|(?:^| )[a-z\d]\S* | [a-z]|、|視聴者|"
    r"リスナー|^[誰彼]|[\d数]人"
    r"|[一-龥]に.|後に|..と..|さんと"
)
_NO_NAME = re.compile(r"^(?:[Aa]n?|[Ss]omeone|[Ss]omebody) [a-z]| (?:almost|nearly|but|except|than)\b")


class Defined(NamedTuple):
    step: Step
    keyword: str  # which a `*` leaves to its words
    definition: Definition | BadInput


def own_steps(node: pytest.Collector) -> list[StepFunctionContext]:
    """The pytest-bdd steps that a file can see. A nearer conftest.py overrides the same wording."""
    manager = node.session._fixturemanager
    nearest = [(getfixturedefs(manager, name, node) or ())[-1:] for name in get_fixture_names(manager)]
    found = [step_function_context_registry.get(fixture.func) for some in nearest for fixture in some]
    return [context for context in found if context]


def definitions(
    steps: Iterable[Step], own: list[StepFunctionContext], show: Show, mechanics: tuple[Mechanic, ...]
) -> Iterator[Defined]:
    """In order, since a step may speak of someone whom an earlier one named."""
    talk, acted = Talk(), False
    for step in steps:
        keywords = [step.type]
        if step.keyword.strip() == "*":
            keywords = (
                ["when", "then"]
                if acted
                else ["when", "given", "then"]
                if step.type == "given"
                else [step.type, "then"]
            )
        tried = [_defined(step, keyword, own, show, mechanics, talk) for keyword in keywords]
        found = next((one for one in tried if not isinstance(one.definition, BadInput)), tried[0])
        talk, acted = _talk_after(talk, found, show), acted or found.keyword == "when"
        yield found


def _defined(
    step: Step,
    keyword: str,
    own: list[StepFunctionContext],
    show: Show,
    mechanics: tuple[Mechanic, ...],
    talk: Talk,
) -> Defined:
    if (step.docstring or "").startswith(FAULT):
        return Defined(step, keyword, BadInput(str(step.docstring).removeprefix(FAULT)))
    try:
        mine = [one for one in own if one.type in (None, keyword) and one.parser.is_matching(step.name)]
        stock = [
            one
            for one in readings(step.name, show, mechanics)
            if keyword in one.step.keywords and not one.problem
        ]
        if len(mine) + bool(stock) > 1:
            rivals = [f"{one.parser.name!r} at {_place(one)}" for one in mine]
            rivals += [f"the stock step {one.step.phrases[0].wording!r}" for one in stock[:1]]
            raise BadInput(f"this step has more than one definition: {' and '.join(rivals)}. Reword one.")
        if not mine and (not stock or _doubts_viewer(stock[0], step, keyword, talk)):
            if clauses := _clauses(step, keyword, show, talk):
                return Defined(step, keyword, list(clauses))
            if stock and _NO_NAME.search(stock[0].arguments["viewer"]):
                stock = []
            if not stock and (step.datatable or step.docstring is not None):
                what = "table" if step.datatable else "doc string"
                raise BadInput(
                    f"this step and the {what} below it cannot be read together. Write it out as steps."
                )
            if not stock:
                raise BadInput(why_unknown(step.name, keyword, own, show, mechanics, talk))
        function = mine[0].step_func if mine else stock[0].step.run
        for argument, what in (("datatable", "table"), ("docstring", "doc string")):
            if getattr(step, argument) is not None and argument not in inspect.signature(function).parameters:
                raise BadInput(f"this step takes no {what}, so the one below it would be ignored")
        return Defined(step, keyword, _checked(mine[0]) if mine else stock[0])
    except BadInput as error:
        return Defined(step, keyword, error)


def _clauses(step: Step, keyword: str, show: Show, talk: Talk) -> tuple[Clause, ...]:
    if step.docstring is not None:
        return with_doc_string(step.name, step.docstring, keyword, show, talk)
    if step.datatable:
        return with_table(step.name, table_of(step), keyword, show, talk)
    return parse(step.name, keyword, show, talk)


def _doubts_viewer(reading: Reading, step: Step, keyword: str, talk: Talk) -> bool:
    name = reading.arguments.get("viewer")
    if (
        not name
        or name in talk.viewers
        or name[0] == "\0"
        or any(mark + name in step.name for mark in '"「“『')
    ):
        return False
    return (
        keyword == "then" or plain_name(name) in map(plain_name, talk.viewers) or bool(_PHRASE.search(name))
    )


def _talk_after(talk: Talk, found: Defined, show: Show) -> Talk:
    definition = found.definition
    if isinstance(definition, list):
        for clause in definition:
            talk = talk.after(clause.senses)
    elif isinstance(definition, Reading):
        senses = dict(definition.arguments)
        if people := senses.get("people"):
            senses["who"] = Several(tuple(people)) if len(people) > 1 else people[0]
        senses |= {word: True for word in ("comment", "reply") if word in definition.step.phrases[0].wording}
        talk = talk.after(senses)
    elif isinstance(definition, BadInput) and found.keyword != "then":
        # So that the steps after an unknown one are not reported for a name that it brought in.
        name = re.match(r"(?!The)[A-Z]\w+(?= )|\w{1,8}?(?=が)", found.step.name)
        if name and not any(name[0] in (one.name.en, one.name.ja) for one in show.characters.values()):
            talk = talk.after({"viewer": name[0]})
    headings, *rows = table_of(found.step) or [[]]
    for heading, cell in (pair for row in rows for pair in zip(headings, row, strict=True)):
        is_read = isinstance(definition, list) and "table" not in definition[0].senses
        if cell and heading.lower() in COLUMNS["viewer"].split() and not is_read:
            talk = talk.after({"viewer": cell})
    return talk


def table_of(step: Step) -> list[list[str]]:
    return [list(map(str, row)) for row in step.datatable.raw()] if step.datatable else []


def _place(context: StepFunctionContext) -> str:
    code = getattr(inspect.unwrap(context.step_func), "__code__", None)
    return f"{code.co_filename}:{code.co_firstlineno}" if code else repr(context.step_func)


def _checked(context: StepFunctionContext) -> StepFunctionContext:
    """pytest-bdd passes a step whose body never ran, or that returned its verdict instead of asserting it."""
    function = context.step_func
    never_awaited = (
        f"the step at {_place(context)} is async, and would never be awaited. Make it a plain def."
    )
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise BadInput(never_awaited)
    if inspect.isgeneratorfunction(function):
        return context

    @wraps(function)
    def checked(**arguments: Any) -> object:
        __tracebackhide__ = True
        result = function(**arguments)
        if inspect.iscoroutine(result):
            result.close()
            raise BadInput(never_awaited)
        if result is False and not context.target_fixture:
            raise BadInput(f"the step at {_place(context)} returned False. Use assert instead of return.")
        return result

    return StepFunctionContext(
        context.type, checked, context.parser, context.converters, context.target_fixture
    )
