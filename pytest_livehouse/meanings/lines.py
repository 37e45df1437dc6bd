"""Picking out lines, and quoting them in a failure"""

from collections.abc import Iterable

from livehouse.core.events import Line
from pytest_livehouse.context import ScenarioContext, listed, mentions, words_of
from pytest_livehouse.grammar.lexicon import data, split
from pytest_livehouse.steps.languages import is_in


def told(lines: Iterable[Line], nothing: str = "silence") -> str:
    return listed((f"{line.character}: {words_of(line)}" for line in lines), nothing)


def said_by(lines: Iterable[Line], who: str) -> list[Line]:
    return [line for line in lines if who in ("", line.character)]


def in_language(lines: Iterable[Line], lang: str, text: str) -> list[Line]:
    """Quoted words are looked for in that language's half of a line."""
    if text and lang in ("ja", "en"):
        return [line for line in lines if mentions(getattr(line, lang), [text])]
    return [line for line in lines if is_in(line, lang)]


def about(context: ScenarioContext, lines: list[Line], text: str, item: str, topic: str = "") -> list[Line]:
    names = context.factory.show.items[item] if item else None
    wanted = [
        [text] if text else [],
        [names.name.ja, names.name.en, *names.aliases] if names else [],
        split(data()["topics"][topic]) if topic else [],
    ]
    return [line for line in lines if all(mentions(words_of(line), words) for words in wanted if words)]
