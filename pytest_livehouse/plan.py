"""What a test has asked of its house: by marker, by option, or by the first steps of a scenario."""

import os
from contextlib import chdir
from dataclasses import dataclass, fields
from decimal import Decimal
from pathlib import Path
from typing import Any

import pytest

from livehouse import LLM, App
from livehouse.core.clock import FIRST_NOON
from livehouse.core.errors import BadInput, unknown
from livehouse.core.numbers import DAILY_CAP_MICROUSD
from livehouse.runtime.app import SHIPPED, import_app

# As tags, these do for a scenario what the marker's argument of the same name does.
PERMISSIONS = ("degraded", "real_llm", "set_aside", "logged_errors", "pinned_prompts")


@dataclass
class Plan:
    snapshot: str | None = None
    seed: int | None = None  # None leaves a new house at 0, and a snapshot with its own
    llm: str | LLM | None = None
    time_scale: int = 1
    app: App | str | None = None
    show: str | Path | None = None
    daily_cap_usd: Decimal | float = Decimal(DAILY_CAP_MICROUSD) / 1_000_000
    first_house_ms: int = FIRST_NOON
    degraded: bool = False
    real_llm: bool = False
    set_aside: bool = False
    logged_errors: bool = False
    pinned_prompts: bool = False

    @property
    def chosen_app(self) -> App:
        return (self.app if isinstance(self.app, App) else SHIPPED).with_show(self.show)

    @property
    def daily_cap_microusd(self) -> int:
        return round(self.daily_cap_usd * 1_000_000)


_ARGUMENTS = [field.name for field in fields(Plan)]


def plan_for(item: pytest.Item, seed: int | None) -> Plan:
    """What the test names outranks the command line, since its assertions may rest on it."""
    config = item.config
    asked: dict[str, Any] = {"seed": seed, "llm": config.option.livehouse_llm, "show": _show_folder(config)}
    for mark in reversed(list(item.iter_markers())):
        if mark.name in PERMISSIONS:
            asked[mark.name] = True
        elif mark.name == "livehouse":
            asked |= _arguments(mark, config.rootpath)
    if isinstance(app := asked.get("app"), str):
        asked["app"] = _imported(app, _root(config))
    elif app is None:
        asked["app"] = configured_app(config)
    return Plan(**asked)


def configured_app(config: pytest.Config) -> App | None:
    if name := os.environ.get("LIVEHOUSE_APP", "").strip():
        return _imported(name, config.invocation_params.dir)
    name = config.getini("livehouse_app").strip()
    return _imported(name, _root(config)) if name else None


def _imported(name: str, folder: Path) -> App:
    with chdir(folder):
        return import_app(name)


def _root(config: pytest.Config) -> Path:
    return config.inipath.parent if config.inipath else config.rootpath


def _arguments(mark: pytest.Mark, root: Path) -> dict[str, Any]:
    if mark.args:
        raise BadInput(f"@pytest.mark.livehouse takes keywords only, such as snapshot={mark.args[0]!r}")
    for name in mark.kwargs:
        if name not in _ARGUMENTS:
            raise unknown("argument of @pytest.mark.livehouse", name, _ARGUMENTS)
    given = {name: value for name, value in mark.kwargs.items() if value is not None}
    if "show" in given:
        given["show"] = root / given["show"]
    return given


def _show_folder(config: pytest.Config) -> Path | None:
    if folder := os.environ.get("LIVEHOUSE_SHOW", "").strip():
        return config.invocation_params.dir / Path(folder).expanduser()
    if folder := config.getini("livehouse_show").strip():
        return _root(config) / Path(folder).expanduser()
    return None
