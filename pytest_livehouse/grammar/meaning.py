"""What a clause can mean: the concepts that it needs, those that it allows, and a function to run."""

import inspect
import pkgutil
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., None])

# A function must take each of these that its shapes allow, or what a sentence says could go unchecked.
_VALUED = (
    "who other viewer item action room stat state emotion scene happening size effect lang "
    "platform gift fault duplicate kind text amount money bound delta target passage times crowd "
    "span time date tier sound level trend than topic option nth weather longer shorter every score"
)
VALUED = frozenset(_VALUED.split())
# And a check must take these. It may leave `who`, if it is of the household as a whole.
QUALIFIERS = frozenset({"only", "singly", "part", "whole", "many", "timing"})
# A parameter of one of these names gets the whole list. With the singular, the function runs for each.
PLURALS = {
    "people": "who",
    "others": "other",
    "effects": "effect",
    "viewers": "viewer",
    "platforms": "platform",
    "options_": "option",
}
REST = "**"  # gets every concept that no other parameter does


@dataclass(frozen=True, eq=False)
class Meaning:
    keywords: tuple[str, ...]
    needs: tuple[frozenset[str], ...]  # one concept of each
    allows: frozenset[str]
    examples: tuple[str, str]
    run: Callable[..., None]
    parameters: tuple[str, ...]
    general: bool  # it gives way to another that fits as well

    @property
    def checks(self) -> bool:
        return "then" in self.keywords

    @cached_property
    def heeds(self) -> frozenset[str]:
        """The concepts that make a difference to it. It merely allows the others."""
        return frozenset(PLURALS.get(name, name.rstrip("_")) for name in self.parameters).union(*self.needs)


_registered: list[Meaning] = []


def _definer(*keywords: str) -> Callable[[str, str, str], Callable[[F], F]]:
    def define(shapes: str, en: str, ja: str) -> Callable[[F], F]:
        """Like `who say|sound [text lang]`. `;` parts alternatives; `~` marks a general one."""

        def register(run: F) -> F:
            _, *declared = inspect.signature(run).parameters.values()
            parameters = tuple(REST if one.kind is one.VAR_KEYWORD else one.name for one in declared)
            for marked in shapes.split(";"):
                shape = marked.replace("~", "")
                needs = tuple(frozenset(one.split("|")) for one in shape.partition("[")[0].split())
                allows = frozenset(re.findall(r"\w+", shape))
                binding = VALUED - {"who"} | QUALIFIERS if "then" in keywords else VALUED
                lost = (allows & binding) - {PLURALS.get(name, name) for name in parameters}
                lost -= QUALIFIERS & {name for group in needs for name in group}
                if lost and REST not in parameters:
                    raise TypeError(f"{run.__name__} would ignore {', '.join(sorted(lost))}")
                _registered.append(Meaning(keywords, needs, allows, (en, ja), run, parameters, "~" in marked))
            return run

        return register

    return define


sets = _definer("given")
does = _definer("given", "when")
checks = _definer("then")


@cache
def meanings() -> list[Meaning]:
    package = import_module("pytest_livehouse.meanings")
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    return sorted(_registered, key=lambda meaning: meaning.run.__module__)
