"""An app: a show, its mechanics, its feeds and its model."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib import import_module
from os import PathLike
from pathlib import Path

import msgspec

from livehouse.core.calls import LLM
from livehouse.core.errors import BadInput, unknown
from livehouse.core.platform import BUILT_IN, Platform
from livehouse.core.ports import Feed
from livehouse.core.show import STATS, Show
from livehouse.engine import Mechanic, RequestKind
from livehouse.engine.schemas import schema_of
from livehouse.household import HOUSEHOLD
from livehouse.show import load_show, own_show
from livehouse.show.loader import culprit, layers_of
from livehouse.show.problems import Problem


@dataclass(frozen=True, eq=False, kw_only=True)
class App:
    """`feeds` run beside YouTube's and TikTok's, and `llm` in Claude's place, wherever those would run."""

    show: str | PathLike[str] | Show | None = None
    mechanics: Sequence[Mechanic] = HOUSEHOLD
    feeds: Sequence[Feed] = ()
    llm: LLM | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "mechanics", tuple(self.mechanics))
        object.__setattr__(self, "feeds", tuple(self.feeds))
        if self.show and not isinstance(self.show, Show):  # tests change the working folder
            object.__setattr__(self, "show", Path(self.show).expanduser().absolute())
        _check_mechanics(tuple(self.mechanics))
        _check_parts(self)

    @property
    def platforms(self) -> tuple[Platform, ...]:
        declared = (one for feed in self.feeds for one in getattr(feed, "platforms", ()))
        return (*BUILT_IN, *declared)

    @cached_property
    def request_kinds(self) -> list[str]:
        return [kind.name for mechanic in self.mechanics for kind in mechanic.requests]

    def with_show(self, show: str | PathLike[str] | Show | None) -> "App":
        """The same app with another show, if one is given."""
        return self if show is None else replace(self, show=show)

    def load_show(self) -> Show:
        """With the app's platforms and stats in it, and checked against its mechanics."""
        show = self.show if isinstance(self.show, Show) else load_show(self.show)
        return _fitted(show, tuple(self.mechanics), self.platforms)

    def unread_tables(self) -> list[str]:
        """A warning for each `[mechanics.<name>]` of the show's own that no mechanic of this app reads."""
        show, names = self.load_show(), [one.name for one in self.mechanics]
        problems = [
            Problem(
                ("mechanics", name), f"is not read (is --app missing?): {unknown('mechanic', name, names)}"
            )
            for name in tables_of_others(show, self.mechanics)
        ]
        return [f"{culprit(problem, layers_of(show))}: {problem}" for problem in problems]


def tables_of_others(show: Show, mechanics: Sequence[Mechanic]) -> list[str]:
    """The mechanics for which the show has a table of its own, and which are not among these."""
    known = {*load_show().mechanics, *(one.name for one in mechanics)}
    return [name for name in show.mechanics if name not in known]


@lru_cache(maxsize=32)
def _fitted(show: Show, mechanics: tuple[Mechanic, ...], platforms: tuple[Platform, ...]) -> Show:
    stats = {
        name: msgspec.structs.replace(stat, who=show.named(stat.who))
        for mechanic in mechanics
        for name, stat in mechanic.stats.items()
    }
    # A show that has been fitted already keeps what it has, so that it can be handed on.
    by_name = show.platforms | {platform.name: platform for platform in platforms}
    if (show.stats, show.platforms) != (stats, by_name):
        show = msgspec.structs.replace(show, stats=stats, platforms=by_name)
    for mechanic in mechanics:
        mechanic.data(show)
        if mechanic not in HOUSEHOLD:
            for kind in mechanic.requests:
                schema_of(kind.reply_type(show), show)
    return show


@lru_cache(maxsize=32)
def _check_mechanics(mechanics: tuple[Mechanic, ...]) -> None:
    for mechanic in mechanics:
        if not isinstance(mechanic, Mechanic):
            raise BadInput(
                f"mechanics must be instances of Mechanic, such as Sickness(), not {mechanic!r:.80}"
            )
        try:
            msgspec.convert({}, mechanic.State)
        except (msgspec.ValidationError, TypeError) as error:
            cause = f"must be a Struct whose fields can be saved and all have defaults ({error})"
            raise BadInput(f"{type(mechanic).__name__}.State {cause}") from None
        for kind in mechanic.requests:
            if not isinstance(kind, RequestKind) or not getattr(kind, "name", "").isidentifier():
                raise BadInput(
                    f"{mechanic.name}: requests must be instances of RequestKind, each with a name"
                )
    _require_unique("mechanic", [mechanic.name for mechanic in mechanics])
    _require_unique("request", [kind.name for mechanic in mechanics for kind in mechanic.requests])
    _require_unique("stat", [*STATS, *(name for mechanic in mechanics for name in mechanic.stats)])


def _check_parts(app: App) -> None:
    for feed in app.feeds:
        if isinstance(feed, type) or not (hasattr(feed, "name") and hasattr(feed, "run")):
            raise BadInput(f"a feed is an object with `name` and `async run(port)`, not {feed!r:.80}")
    _require_unique("feed", [feed.name for feed in app.feeds])
    _require_unique("platform", [platform.name for platform in dict.fromkeys(app.platforms)])
    llm = app.llm
    if llm and (isinstance(llm, type) or not all(hasattr(llm, one) for one in ("name", "mock", "complete"))):
        raise BadInput(f"an LLM is an object with `name`, `mock` and `complete(request)`, not {llm!r:.80}")


def _require_unique(what: str, names: list[str]) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise BadInput(f"the app has more than one {what} named {twice[0]!r}")


SHIPPED = App()


def import_app(name: str) -> App:
    """`module:attribute`, with the working folder on the path, as uvicorn does."""
    module_name, _, attribute = name.strip().partition(":")
    if not attribute or module_name.endswith(".py") or not all(map(str.isidentifier, module_name.split("."))):
        raise BadInput(f"name an app as module:name, such as app:app for `app` in app.py, not {name[:80]!r}")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        module = import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise  # something that the module itself imports
        raise BadInput(f"the app {name}: there is no module {module_name} in {here}") from None
    app = getattr(module, attribute, None)
    if not isinstance(app, App):
        raise BadInput(f"the app {name}: {module_name} has no livehouse.App named {attribute}")
    return app


def choose_app(name: str | None, show: str | PathLike[str] | None = None) -> App:
    """What a command plays: the show that is given, or else the app's, or else ./show."""
    app = import_app(name) if name else App()
    return app.with_show(show or (None if app.show else own_show()))
