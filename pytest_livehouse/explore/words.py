"""The words that a project's own mechanics may be listening for, so that viewers in a story say them."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

import msgspec

from livehouse import HOUSEHOLD, App, Heard, Mechanic
from livehouse.core.events import Banner
from livehouse.core.signals import CommentHeard, TipArrived
from livehouse.engine.mechanic import marked

_MOST = 60
_SAYABLE = re.compile(r'[^"“”「」『』{}<>|\\\n\t]{1,40}')
_QUOTED = re.compile(r'"([^"\n]+)"|「([^」\n]+)」')
_WITH_WORDS = {Heard, Banner, CommentHeard, TipArrived}


def own_mechanics(app: App) -> list[Mechanic]:
    """By class, since another process has copies of the shipped ones."""
    return [one for one in app.mechanics if type(one) not in map(type, HOUSEHOLD)]


def own_words(app: App, root: Path) -> list[str]:
    """The text in the handlers that see viewers' words, in their show data, and in the project's features."""
    own, show = own_mechanics(app), app.load_show()
    found = [text for one in own for text in _in_handlers(one)]
    found += [text for one in own for text in _strings(msgspec.to_builtins(one.data(show)))]
    for path in sorted(root.glob("features/**/*.feature")) if own else ():
        found += map("".join, _QUOTED.findall(path.read_text("utf-8", "replace")))
    return [*dict.fromkeys(one.strip() for one in found if _SAYABLE.fullmatch(one) and one.strip())][:_MOST]


def _in_handlers(mechanic: Mechanic) -> Iterator[str]:
    for kinds, method in marked(mechanic, "handles"):
        if _WITH_WORDS.intersection(kinds):
            function = inspect.unwrap(method)
            names = {name: getattr(mechanic, name) for name in dir(mechanic)} | function.__globals__
            yield from _in_code(function.__code__, names, set())


def _in_code(code: CodeType, names: dict[str, object], seen: set[CodeType]) -> Iterator[str]:
    """With the constants that it names, and the functions of the same file that it calls."""
    seen.add(code)
    for value in (*code.co_consts, *map(names.get, code.co_names)):
        inner = getattr(value, "__code__", value)
        if not isinstance(inner, CodeType):
            yield from _strings(value)
        elif inner.co_filename == code.co_filename and inner not in seen:
            yield from _in_code(inner, names, seen)


def _strings(value: object, depth: int = 4) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, re.Pattern):
        yield from re.findall(r"[^\W\d_]+(?: [^\W\d_]+)*", re.sub(r"\\.|\(\?\w+\)", "|", str(value.pattern)))
    elif depth and isinstance(value, dict | list | tuple | set | frozenset):
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        for part in sorted(parts, key=repr) if isinstance(value, set | frozenset) else parts:
            yield from _strings(part, depth - 1)
