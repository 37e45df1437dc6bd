"""Sets a faulty scenario aside, so that it fails by itself and the rest of its file runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gherkin.dialect import Dialect

FAULT = "\0"  # begins the doc string of a step that stands for a fault
FENCES = ('"""', "```")


class Fault(NamedTuple):
    line: int
    text: str
    problem: str


class Salvage:
    """`heading_of` gives the heading that a line is, or was meant to be."""

    def __init__(self, lines: list[str], dialect: Dialect, heading_of: Callable[[str], str | None]) -> None:
        self.lines, self._written, self._dialect = list(lines), lines, dialect
        self.faults: dict[int, list[Fault]] = {}  # by the line of their scenario's heading
        self._headings: dict[int, str] = {}
        fence = ""
        for number, line in enumerate(map(str.strip, lines), 1):
            if line.startswith(fence or FENCES):
                fence = "" if fence else line[:3]
            elif not fence and (heading := heading_of(line)) and heading not in dialect.examples_keywords:
                self._headings[number] = heading
        scenarios = (*dialect.scenario_keywords, *dialect.scenario_outline_keywords)
        self._scenarios = [number for number, heading in self._headings.items() if heading in scenarios]

    @property
    def is_any_left(self) -> bool:
        return len(self.faults) < len(self._scenarios)

    def set_aside(self, problems: list[tuple[int, str]]) -> bool:
        """Leaves only the heading of each scenario with one of these. Says whether each lay in a new one."""
        starts = [max((at for at in self._headings if at <= number), default=0) for number, _ in problems]
        if any(start not in self._scenarios or start in self.faults for start in starts):
            return False
        for start, (number, problem) in zip(starts, problems, strict=True):
            self.faults.setdefault(start, []).append(
                Fault(number, self._written[number - 1].strip(), problem)
            )
            end = min((at for at in self._headings if at > start), default=len(self.lines) + 1) - 1
            while end > start and self._written[end - 1].strip()[:1] in ("", "@", "#"):
                end -= 1  # the next one's tags
            name = self._written[start - 1].replace("：", ":").partition(":")[2].strip()[:200]
            heading = f"{self._dialect.scenario_keywords[-1]}: {name} (line {start})"
            self.lines[start - 1 : end] = [heading] + [""] * (end - start)
        return True

    def add_steps(self, group: dict[str, Any]) -> None:
        """Gives each of those scenarios a step for each of its faults."""
        for child in group.get("children", ()):
            if "rule" in child:
                self.add_steps(child["rule"])
            elif (scenario := child.get("scenario")) and scenario["location"]["line"] in self.faults:
                scenario["steps"] = list(map(_step, self.faults[scenario["location"]["line"]]))


def _step(fault: Fault) -> dict[str, Any]:
    where = {"line": fault.line, "column": 1}
    return {
        "id": f"fault{fault.line}",
        "keyword": "* ",
        "keywordType": "Outcome",
        "location": where,
        "text": fault.text[:200],
        "docString": {"content": FAULT + fault.problem, "delimiter": '"""', "location": where},
    }
