"""Reads a feature file, and refuses whatever Gherkin would drop or pass without a word."""

import re
from collections.abc import Iterator
from copy import copy, deepcopy
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from gherkin.dialect import Dialect
from gherkin.errors import CompositeParserException, ParserException
from gherkin.parser import Parser
from pytest_bdd.gherkin_parser import GherkinDocument
from pytest_bdd.parser import Feature, FeatureParser, Scenario, ScenarioTemplate

from livehouse.core.errors import BadInput
from livehouse.plumbing.files import read_text
from pytest_livehouse.gherkin.salvage import FENCES, Salvage

MAX_LINE_CHARS = 2000

Node = dict[str, Any]
Problems = Iterator[tuple[int, str]]

_BEFORE_QUOTES = re.compile(r'^[^"“「『|]*')
_BLANK = re.compile(r"<([^\W\d_][\w -]*)>")
# People join steps with these too, though Gherkin's Japanese does not list them.
_JAPANESE_AND = re.compile(r"^( ?)(?:でも|けれど|だが|そして|また|さらに|それから) ")
_LANGUAGE = r"(?m)^ ?# ?language ?: ?(\S+)"


def read_feature(path: Path, shown_as: str) -> Feature:
    """A faulty scenario is left to fail. For any other fault, raises BadInput: `file:line: what is wrong`."""
    if path.suffix.lower() == ".txt":
        raise BadInput(f"{shown_as}:1: the file's name must end in .feature. Take off the .txt.")
    lines = list(_evenly_spaced(read_text(path).split("\n")))
    document, problems = _parsed(lines)
    if problems and not (document := _salvaged(lines, problems)):
        raise BadInput("\n".join(f"{shown_as}:{line}: {problem}" for line, problem in sorted(problems)))
    return _ParsedFeature(path, document).parse()


def _parsed(lines: list[str], salvage: Salvage | None = None) -> tuple[Any, list[tuple[int, str]]]:
    if overlong := [number for number, line in enumerate(lines, 1) if len(line) > MAX_LINE_CHARS]:
        return None, [
            (n, f"this line is longer than the limit of {MAX_LINE_CHARS:,} characters") for n in overlong
        ]
    try:
        document: Any = Parser().parse("\n".join(lines))
    except CompositeParserException as errors:
        return None, [_unparsed(errors.errors[0], lines)]
    if salvage:
        salvage.add_steps(document.get("feature") or {})
    _settle_bullets(document.get("feature") or {})
    return document, list(_Linter(document.get("feature"), lines).problems())


def _salvaged(lines: list[str], problems: list[tuple[int, str]]) -> Any:
    """The file with its faulty scenarios set aside. None if a fault is outside any, or all are faulty."""
    if not (dialect := _dialect_of(lines)):
        return None
    salvage = Salvage(lines, dialect, lambda line: _heading_meant(line, dialect))
    while salvage.set_aside(problems) and salvage.is_any_left:
        document, problems = _parsed(salvage.lines, salvage)
        if not problems:
            return document
    return None


def _dialect_of(lines: list[str]) -> Dialect | None:
    language = re.search(_LANGUAGE, "\n".join(lines))
    return Dialect.for_name(language[1] if language else "en")


def _is_bullet(step: Node) -> bool:
    return bool(step["keyword"].strip() == "*")


def _settle_bullets(node: Node) -> None:
    """pytest-bdd takes a step's kind from the one before, so a first `*` is made a Given."""
    for child in node.get("children", ()):
        _settle_bullets(next(iter(child.values())))
    for step in node.get("steps", [])[:1]:
        if _is_bullet(step):
            step["keywordType"] = "Context"


def filled(template: ScenarioTemplate, row: dict[str, str]) -> Scenario:
    """An outline with one row's values. Only a column's heading is a blank, and `<3 (>_<)` is not."""
    blanks = re.compile("|".join(re.escape(f"<{column}>") for column in row) or "(?!)")

    def fill(text: str) -> str:
        return blanks.sub(lambda blank: row[blank[0][1:-1]], text)

    scenario = template.render({})
    scenario.name = fill(scenario.name)
    scenario.steps = [deepcopy(step) if step.datatable else copy(step) for step in scenario.steps]
    for step in scenario.steps:
        step.name, step.docstring = fill(step.name), step.docstring and fill(step.docstring)
        for cell in (cell for line in (step.datatable.rows if step.datatable else ()) for cell in line.cells):
            cell.value = fill(cell.value)
    return scenario


class _ParsedFeature(FeatureParser):
    def __init__(self, path: Path, document: Node) -> None:
        super().__init__(str(path.parent), path.name)
        self._document = document

    def _parse_feature_file(self) -> GherkinDocument:
        return GherkinDocument.from_dict(self._document)


def _evenly_spaced(lines: list[str]) -> Iterator[str]:
    """Gherkin wants one plain space after a keyword. Quotations, tables and doc strings are left alone."""
    fence = ""
    for line in lines:
        if line.lstrip().startswith(fence or FENCES):
            fence = "" if fence else line.lstrip()[:3]
        elif not fence:
            line = _BEFORE_QUOTES.sub(lambda head: re.sub(r"[\s\u200b\ufeff]+", " ", head[0]), line)
            line = _JAPANESE_AND.sub(r"\1かつ ", line)
        yield line


def _unparsed(error: ParserException, lines: list[str]) -> tuple[int, str]:
    number = error.location["line"]
    line = lines[number - 1].strip() if number <= len(lines) else ""
    language = re.search(_LANGUAGE, "\n".join(lines[:number]))
    if line.startswith(("機能", "フィーチャ")) and not language:
        return (
            number,
            "a Japanese feature file needs `# language: ja` as its first line, with a half-width colon",
        )
    if "expected:" not in str(error) or not line:
        return min(number, len(lines)), str(error).partition("): ")[2]
    return number, _what_is_wrong(line, Dialect.for_name(language[1] if language else "en"))


def _headings(dialect: Dialect) -> list[str]:
    return [
        *dialect.feature_keywords,
        *dialect.rule_keywords,
        *dialect.background_keywords,
        *dialect.scenario_keywords,
        *dialect.scenario_outline_keywords,
        *dialect.examples_keywords,
    ]


def _heading_meant(line: str, dialect: Dialect) -> str | None:
    head, colon, _ = line.replace("：", ":").partition(":")
    near = get_close_matches(head.strip().capitalize(), _headings(dialect), 1, 0.75) if colon else []
    return near[0] if near else None


def _what_is_wrong(line: str, dialect: Dialect | None) -> str:
    assert dialect is not None
    if heading := _heading_meant(line, dialect):
        if line.startswith(f"{heading}:"):
            return f"`{heading}:` cannot come here"
        return f"{line!r} is not a heading. Begin it with `{heading}:`, with a half-width colon."
    keywords = [
        *dialect.given_keywords,
        *dialect.when_keywords,
        *dialect.then_keywords,
        *dialect.and_keywords,
    ]
    if line.startswith(tuple(keywords)):
        return f"{line!r} is outside any scenario. Look at the heading above it."
    near = get_close_matches(f"{line.split()[0].capitalize()} ", keywords, 1, 0.5)
    hint = (
        f"Did you mean to begin it with `{near[0].strip()}`?" if near else "Begin it with a step's keyword."
    )
    return f"{line!r} is not a step. {hint} If it is a note, begin it with #."


class _Linter:
    def __init__(self, feature: Node | None, lines: list[str]) -> None:
        self._feature, self._lines = feature, lines
        dialect = Dialect.for_name(feature["language"] if feature else "en")
        assert dialect is not None
        self._dialect = dialect
        self._lines_by_name: dict[str, int] = {}

    def problems(self) -> Problems:
        found = list(self._group(self._feature)) if self._feature else []
        yield from found
        if not found and not self._lines_by_name:
            yield 1, "there is no scenario in this file"

    def _description(self, node: Node) -> Iterator[tuple[int, str]]:
        at = node["location"]["line"]
        for line in filter(None, map(str.strip, node["description"].split("\n"))):
            at = next(n for n in range(at, len(self._lines)) if self._lines[n].strip() == line) + 1
            yield at, line

    def _group(self, group: Node) -> Problems:
        """A feature or a rule. Its description is prose, which swallows a mistyped heading and its steps."""
        dialect = self._dialect
        openers = tuple(word for word in (*dialect.given_keywords, *dialect.then_keywords) if word != "* ")
        for number, line in self._description(group):
            if line.startswith(openers) or _heading_meant(line, dialect):
                yield number, _what_is_wrong(line, dialect)
                break
        for child in group["children"]:
            if "rule" in child:
                yield from self._group(child["rule"])
            elif stray := list(self._strays(child.get("background") or child["scenario"])):
                yield stray[0]
            elif "scenario" in child:
                yield from self._scenario(child["scenario"])

    def _strays(self, node: Node) -> Problems:
        """Before the first step, Gherkin takes any line that it does not know for a description."""
        for part in (node, *node.get("examples", ())):
            for number, line in self._description(part):
                yield number, _what_is_wrong(line, self._dialect)
        for step in node["steps"][:1]:
            if step["keywordType"] not in ("Context", "Action", "Outcome"):
                yield (
                    step["location"]["line"],
                    f"the first step cannot begin with `{step['keyword'].strip()}`",
                )

    def _scenario(self, scenario: Node) -> Problems:
        number, name = scenario["location"]["line"], scenario["name"]
        if not name:
            yield number, "this scenario needs a name"
        elif (first := self._lines_by_name.setdefault(name, number)) != number:
            yield number, f"the scenario on line {first} is also named {name!r}. Give each a name of its own."
        if not any(step["keywordType"] == "Outcome" or _is_bullet(step) for step in scenario["steps"]):
            yield (
                number,
                f"{name!r} has no `{self._dialect.then_keywords[-1].strip()}` step, so it checks nothing",
            )
        if not scenario["examples"] and scenario["keyword"] in self._dialect.scenario_outline_keywords:
            yield number, f"the outline {name!r} has no `{self._dialect.examples_keywords[0]}:` table"
        for examples in scenario["examples"]:
            yield from self._examples(examples, scenario["steps"])

    def _examples(self, examples: Node, steps: list[Node]) -> Problems:
        number = examples["location"]["line"]
        if not examples["tableBody"]:
            yield number, "these examples need a row of headings, and at least one row below it"
            return
        columns = [cell["value"] for cell in examples["tableHeader"]["cells"]]
        if len(set(columns)) < len(columns):
            yield number, "two columns of these examples have the same heading"
        for step in steps:
            cells = [
                cell["value"] for row in step.get("dataTable", {}).get("rows", ()) for cell in row["cells"]
            ]
            for blank in {blank for text in (step["text"], *cells) for blank in _BLANK.findall(text)}:
                if blank not in columns:
                    yield (
                        step["location"]["line"],
                        f"<{blank}> is not among the columns: {', '.join(columns)}",
                    )
