"""A mechanic: one subject of the show, with its state, rules, requests and prompt lines."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, TypeVar

from msgspec import Struct

from livehouse.core.errors import BadInput
from livehouse.core.events import Event
from livehouse.core.inputs import Input
from livehouse.core.show import Show, Stat
from livehouse.core.signals import Signal
from livehouse.core.view import Panel
from livehouse.core.world import World
from livehouse.engine.hooks import Hooks
from livehouse.engine.requests import RequestKind
from livehouse.engine.step import Step
from livehouse.show import mechanic_data

F = TypeVar("F", bound=Callable[..., Any])


class Wording(NamedTuple):
    """A Gherkin step, as a mechanic words it. The pytest plugin runs it."""

    keyword: str
    en: str
    ja: str


class Nothing(Struct, forbid_unknown_fields=True):
    """The state, or the data, of a mechanic that declares none."""


class Mechanic:
    """Subclass it, and put an instance in `App(mechanics=...)`. Keep all that changes in its `State`."""

    name: ClassVar[str] = ""  # its state is saved under this; by default the class's name, in snake case
    State: type = Nothing  # a Struct whose fields all have defaults
    Data: type = Nothing  # a Struct, read from the show's [mechanics.<name>]
    stats: ClassVar[Mapping[str, Stat]] = {}
    requests: ClassVar[Sequence[RequestKind]] = ()
    retry: ClassVar[bool] = False  # after it raises, whether it comes back with the next cycle or a restart

    def __init_subclass__(cls) -> None:
        cls.name = cls.name or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()
        for name, member in vars(cls).items():
            if hasattr(member, "timer_key"):
                member.timer_key = f"{cls.name}.{name}"

    @classmethod
    def data(cls, show: Show) -> Any:
        """Its `Data`, as this show gives it."""
        return mechanic_data(show, cls.name, cls.Data)

    def prompt(self, step: Step, state: Any, who: str) -> str | None:
        """A line for this character's prompts."""
        return None

    def panel(self, world: World, state: Any) -> Panel | None:
        """What the screen shows for it now. It must change nothing."""
        return None


def on(*kinds: type[Event | Signal | Input]) -> Callable[[F], F]:
    """The method is called as `(step, state, event)`, inside the commit."""
    if not kinds or not all(isinstance(k, type) and issubclass(k, Event | Signal | Input) for k in kinds):
        raise BadInput("write @on(KIND), with a class of event, signal or input, such as @on(DayStarted)")
    return _marking("handles", kinds)


def timer(method: F) -> F:
    """The method is called as `(step, state)`, when `step.set_timer` says."""
    method.timer_key = ""  # type: ignore[attr-defined]
    return method


def _marking(attribute: str, marks: tuple[object, ...]) -> Callable[[F], F]:
    def mark(method: F) -> F:
        if inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
            raise BadInput(f"{method.__qualname__} would never run: make it a plain def")
        setattr(method, attribute, (*getattr(method, attribute, ()), *marks))
        return method

    return mark


def _wording(keyword: str) -> Callable[..., Callable[[F], F]]:
    def define(en: str, ja: str = "") -> Callable[[F], F]:
        """The method is called with the test's `house`, and the step's slots by name."""
        return _marking("wordings", (Wording(keyword, en, ja),))

    return define


given, when, then = map(_wording, ("given", "when", "then"))


def marked(mechanic: Mechanic, attribute: str) -> Iterator[tuple[Any, Callable[..., Any]]]:
    """Each mark of this kind, with its method, in the order of writing. An override keeps its marks."""
    marks = {
        name: getattr(member, attribute)
        for cls in reversed(type(mechanic).__mro__[:-1])
        for name, member in vars(cls).items()
        if hasattr(member, attribute)
    }
    return ((mark, getattr(mechanic, name)) for name, mark in marks.items())


@lru_cache(maxsize=32)
def hooks_of(mechanics: tuple[Mechanic, ...]) -> Hooks:
    hooks = Hooks({}, {}, [], [], {})
    for mechanic in mechanics:
        name = mechanic.name
        for kinds, method in marked(mechanic, "handles"):
            for kind in kinds:
                hooks.handlers.setdefault(kind, []).append((name, method))
        hooks.timers.update({key: (name, method) for key, method in marked(mechanic, "timer_key")})
        if type(mechanic).prompt is not Mechanic.prompt:
            hooks.prompts.append((name, mechanic.prompt))
        if type(mechanic).panel is not Mechanic.panel:
            hooks.panels.append((name, mechanic.panel))
        hooks.kinds.update({kind.name: (name, kind) for kind in mechanic.requests})
    return hooks
