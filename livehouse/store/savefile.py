"""Opens a save, or refuses it untouched."""

import atexit
import sqlite3
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from livehouse.core.errors import SaveError
from livehouse.store import migrations
from livehouse.store.backups import back_up, backups
from livehouse.store.files import (
    Marks,
    beside,
    connect,
    is_big,
    journal_of,
    locked,
    making,
    marks_of,
    reading,
    size_of,
    suspicion_of,
)
from livehouse.store.journal import new_house, note_place, place_of, skim
from livehouse.store.migrations import MIGRATIONS, migrate, version_of

_CHECKPOINT_PAGES = 1000  # SQLite's default


def open_save(path: Path | None, production: bool, closing: ExitStack) -> sqlite3.Connection:
    """An up-to-date save, in memory if there is no path. `closing` gets what must be closed."""
    if path:
        closing.enter_context(locked(path))
        if path.exists():
            _admit(path, production)
        else:
            _create(path)
    db = connect(path)
    closing.callback(db.close)
    if path:
        db.execute("PRAGMA journal_mode = WAL")
        # NORMAL can lose the last commits when the power fails, though the journal still has their tips.
        db.execute(f"PRAGMA synchronous = {'FULL' if production else 'NORMAL'}")
        db.execute("PRAGMA journal_size_limit = 16000000")  # the -wal grows during a backup
        db.execute("PRAGMA secure_delete = ON")  # erased words do not linger in free pages
    else:
        _blank(migrations.MIGRATIONS).backup(db)
    migrate(db)
    return db


def put_off_checkpoint(db: sqlite3.Connection, is_put_off: bool) -> None:
    """A checkpoint is two more syncs, so a tip's commit leaves it to another, unless none comes for long."""
    db.execute(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES * (3 if is_put_off else 1)}")


@cache
def _blank(_format: object) -> sqlite3.Connection:
    """Every test makes a house, and copying an empty save is far quicker than building one."""
    db = connect(None)
    atexit.register(db.close)
    migrate(db)
    return db


def check_openable(path: Path, production: bool) -> None:
    """Raises what opening would, but takes no lock and changes nothing."""
    if path.exists():
        with reading(path) as db:
            _check_mode(path, marks_of(db), production)
    else:
        _check_never_was(path)


def _create(path: Path) -> None:
    _check_never_was(path)
    with making(path) as db:
        migrate(db)
        note_place(db, new_house())  # in the file itself, so that it knows its journal even without its -wal


def _check_never_was(path: Path) -> None:
    wal = beside(path, "-wal")
    remains = [file for file in (journal_of(path), wal) if size_of(file)]
    if remains := remains + [backup.parent for backup in backups(path)[:1]]:
        raise SaveError(
            f"the save {path} is gone. To bring the house back, run: livehouse restore --db {path}\n"
            f"To begin a new house instead, first move away {' and '.join(map(str, remains))}"
        )


def _admit(path: Path, production: bool) -> None:
    suspect = suspicion_of(path).exists()
    with reading(path, at_rest=True, in_full=suspect) as db:
        marks, old, place = marks_of(db), version_of(db) < len(MIGRATIONS), place_of(db)
    _check_mode(path, marks, production)
    if old:
        back_up(path, "migration")
    elif is_big(path) and not suspect and not skim(journal_of(path), place).intact:
        with reading(path, at_rest=True):  # the journal is about to be written again from it
            pass


def _check_mode(path: Path, marks: Marks, production: bool) -> None:
    if production and (marks.mocks or marks.forced):
        why = "forced state or a practice copy" if marks.forced else "what mocks made"
        raise SaveError(f"{path} holds {why}, so production refuses it. Give another --db.")
    if marks.production and not production:
        raise SaveError(
            f"{path} is a production save, and only production writes to it. "
            "Add --copy to `livehouse dev` or `staging` to work on a copy, "
            f"or make one with: livehouse backup --db {path} --practice COPY.db"
        )
