"""Runs a mechanic's code, so that whatever it raises is laid at its door."""

import sqlite3
from collections.abc import Callable
from traceback import walk_tb
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")


class MechanicFailed(Exception):
    """Its cause is what the mechanic raised."""

    def __init__(self, mechanic: str) -> None:
        super().__init__(mechanic)
        self.mechanic = mechanic


def run_as(mechanic: str, function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    except Exception as error:
        blame(mechanic, error)


def blame(mechanic: str, error: Exception) -> NoReturn:
    """But not for the failure of another mechanic, which this one set off."""
    if isinstance(error, MechanicFailed) or _is_the_disks(error):
        raise error
    raise failure_of(mechanic, error)


def failure_of(mechanic: str, error: Exception) -> MechanicFailed:
    failure = MechanicFailed(mechanic)
    failure.__cause__ = error
    return failure


def _is_the_disks(error: Exception) -> bool:
    """A broken constraint is a bug, and a mechanic's own database is its own affair."""
    return type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError) and any(
        frame.f_globals.get("__name__", "").startswith("livehouse.store.")
        for frame, _ in walk_tb(error.__traceback__)
    )
