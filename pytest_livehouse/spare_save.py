"""One save in memory serves scenario after scenario, emptied between them.

Its connection keeps the statements that it has compiled, which are a quarter of a short scenario's time.
"""

import atexit
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from livehouse.store import Store

_SCHEMA = "SELECT type, name FROM sqlite_master WHERE type != 'index'"

_spare: list[Store] = []  # one at most


@atexit.register
def _close_spare() -> None:
    while _spare:
        _spare.pop().close()


@contextmanager
def empty_save() -> Iterator[Store]:
    owner = _spare.pop() if _spare else Store()
    try:
        yield Store(db=owner.db)
    finally:
        if not _spare and _has_emptied(owner.db):
            _spare.append(owner)
        else:
            owner.close()


def _has_emptied(db: sqlite3.Connection) -> bool:
    """A step of the user's may have altered it, or closed it."""
    try:
        db.rollback()
        with db:
            db.execute("BEGIN")
            if (schema := db.execute(_SCHEMA).fetchall()) != _usual_schema():
                return False
            for kind, name in schema:
                if kind == "table":
                    db.execute(f"DELETE FROM {name}")
    except sqlite3.Error:
        return False
    return True


@cache
def _usual_schema() -> list[tuple[str, str]]:
    with Store() as new:
        return new.db.execute(_SCHEMA).fetchall()
