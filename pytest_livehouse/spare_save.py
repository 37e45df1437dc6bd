"""One save in memory serves scenario after scenario, emptied between them.

Its connection keeps the statements that it has compiled, which are a quarter of a short scenario's time.
"""

import atexit
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from livehouse.store import Store

_MOST_PAGES = 256  # a bigger one is quicker made anew

_spare: list[Store] = []  # one at most


@atexit.register
def _close_spare() -> None:
    while _spare:
        _spare.pop().close()


@contextmanager
def empty_save() -> Iterator[Store]:
    owner = _spare.pop() if _spare else Store()
    schema = _pragma(owner.db, "schema_version")
    try:
        yield Store(db=owner.db)
    finally:
        if not _spare and _has_emptied(owner.db, schema):
            _spare.append(owner)
        else:
            owner.close()


def _has_emptied(db: sqlite3.Connection, schema: int) -> bool:
    """A step of the user's may have altered it, or closed it."""
    try:
        db.rollback()
        if _pragma(db, "schema_version") != schema or _pragma(db, "page_count") > _MOST_PAGES:
            return False
        with db:
            db.execute("BEGIN")
            for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                db.execute(f"DELETE FROM {table}")
    except sqlite3.Error:
        return False
    return True


def _pragma(db: sqlite3.Connection, name: str) -> int:
    value: int = db.execute(f"PRAGMA {name}").fetchone()[0]
    return value
