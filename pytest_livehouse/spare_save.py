"""One save in memory serves scenario after scenario, emptied between them.

Its connection keeps the statements that it has compiled, which are a quarter of a short scenario's time.
"""

import atexit
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from livehouse.store import Store

_SCHEMA_VERSION = "PRAGMA schema_version"  # which any change of a table or trigger moves on

_MARK, _BACK_TO_MARK = "SAVEPOINT empty", "ROLLBACK TO empty"

_spare: list[Store] = []  # one at most


@atexit.register
def _close_spare() -> None:
    while _spare:
        _spare.pop().close()


@contextmanager
def empty_save() -> Iterator[Store]:
    if not _spare:
        _spare.append(Store())
        _spare[0].db.execute(_MARK)
    owner = _spare.pop()
    save = Store(db=owner.db)
    save.is_scratch = True
    try:
        yield save
    finally:
        if not _spare and _has_emptied(owner.db):
            _spare.append(owner)
        else:
            owner.close()


def _has_emptied(db: sqlite3.Connection) -> bool:
    """A step of the user's may have altered it, or closed it."""
    with suppress(sqlite3.Error):  # most scenarios end before their first commit, which takes the mark away
        db.execute(_BACK_TO_MARK)
        return True
    try:
        db.rollback()
        version, deletions = _as_new()
        if db.execute(_SCHEMA_VERSION).fetchone() != version:
            return False
        db.executescript(deletions)
        db.execute(_MARK)
    except sqlite3.Error:
        return False
    return True


@cache
def _as_new() -> tuple[object, str]:
    """A new save's schema version, and what empties it."""
    with Store() as new:
        tables = new.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return (
            new.db.execute(_SCHEMA_VERSION).fetchone(),
            "; ".join(f"DELETE FROM {name}" for (name,) in tables),
        )
