"""One save in memory serves scenario after scenario, emptied between them.

Its connection keeps the statements that it has compiled, which are a quarter of a short scenario's time.
"""

import atexit
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from livehouse.store import Store

_SCHEMA_VERSION = "PRAGMA schema_version"  # which any change of a table or trigger moves on

_spare: list[Store] = []  # one at most


@atexit.register
def _close_spare() -> None:
    while _spare:
        _spare.pop().close()


@contextmanager
def empty_save() -> Iterator[Store]:
    owner = _spare.pop() if _spare else Store()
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
    try:
        db.rollback()
        version, has_rows, deletions = _as_new()
        if db.execute(_SCHEMA_VERSION).fetchone() != version:
            return False
        if db.execute(has_rows).fetchone()[0]:  # most scenarios end before their first commit
            db.executescript(deletions)
    except sqlite3.Error:
        return False
    return True


@cache
def _as_new() -> tuple[object, str, str]:
    """A new save's schema version, what asks whether it has rows, and what empties it."""
    with Store() as new:
        tables = new.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return (
            new.db.execute(_SCHEMA_VERSION).fetchone(),
            "SELECT " + " OR ".join(f"EXISTS (SELECT 1 FROM {name})" for (name,) in tables),
            "; ".join(f"DELETE FROM {name}" for (name,) in tables),
        )
