"""A save as files: its neighbours, its lock, whether it is sound, and copies of it."""

import os
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import msgspec

from livehouse.core.errors import SaveError, SaveInUse
from livehouse.store.migrations import APPLICATION_ID, MIGRATIONS, version_of

SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")
BIG_BYTES = 8_000_000  # a save or journal of this size is read in full in about a fifth of a second
_GLANCED_ROWS = 1000
_CHECK_CACHE_KB = 64_000
_EVER_GROWING = ("tips", "ledger")
_DECODED_AT_ONCE = 2000


class DamagedSave(SaveError):
    def __init__(self, path: Path | None, why: object) -> None:
        super().__init__(
            f"the save {path} is damaged: {why}. It was left as it is. "
            f"To bring the house back, run: livehouse restore --db {path}"
        )


class Marks(msgspec.Struct):
    """The part of the world that every version has."""

    production: bool = False
    forced: bool = False
    mocks: list[str] = []
    balance: int = 0


def beside(path: Path, suffix: str) -> Path:
    """Links are followed, as SQLite follows them, so that every name of a save has the same neighbours."""
    return Path(f"{path.resolve()}{suffix}")


def journal_of(path: Path) -> Path:
    return beside(path, ".tips")


def reserve_of(path: Path) -> Path:
    return beside(path, ".reserve")


def backups_of(path: Path) -> Path:
    return beside(path, ".backups")


def suspicion_of(path: Path) -> Path:
    """An empty file that says that damage was seen."""
    return beside(path, ".suspect")


def is_big(file: Path) -> bool:
    return size_of(file) > BIG_BYTES


def size_of(file: Path) -> int:
    """0 if it is not there."""
    return file.stat().st_size if file.exists() else 0


@contextmanager
def failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise SaveError(f"{what}: {error}") from error


@contextmanager
def locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(beside(path, ".lock"), blocking=False, thread_local=False))
        except Timeout:
            raise SaveInUse(f"{path} is in use by another livehouse. Stop that one first.") from None
        yield


def connect(path: Path | None) -> sqlite3.Connection:
    # The one writer may be built in one thread and run in another.
    return sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)


@contextmanager
def reading(path: Path, *, at_rest: bool = False, in_full: bool = True) -> Iterator[sqlite3.Connection]:
    """A sound save as of one moment, through a connection that cannot change it.

    `at_rest` promises that nobody is writing, which spares the folder SQLite's -wal and -shm files.
    Without `in_full`, a big save is only glanced at, which is not enough for making a copy of it.
    """
    if not path.is_file():
        raise SaveError(f"there is no save at {path}" + " (that is a folder)" * path.is_dir())
    size = path.stat().st_size
    if not size:  # SQLite would take it for a new database, and delete its -wal
        raise DamagedSave(path, "the file is empty")
    whole = at_rest and not size_of(beside(path, "-wal"))
    uri = f"{path.resolve().as_uri()}?{'immutable=1' if whole else 'mode=ro'}"
    with closing(sqlite3.connect(uri, isolation_level=None, uri=True)) as db:
        db.text_factory = bytes.decode  # so that damaged text is a UnicodeError
        try:
            db.execute("BEGIN")
            _examine(db, path, size if whole else 0)
            if in_full or not is_big(path) or not _looks_sound(db):
                _examine_rows(db, path)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
                raise  # the disk or a permission, not the file
            raise DamagedSave(path, error) from error
        except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeError, TypeError) as error:
            raise DamagedSave(path, error) from error
        yield db


def _examine(db: sqlite3.Connection, path: Path, size: int) -> None:
    if not db.execute("PRAGMA page_count").fetchone()[0]:
        raise DamagedSave(path, "its end is missing")
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        if size_of(journal_of(path)):
            raise DamagedSave(path, "it is not marked as a livehouse save")
        raise SaveError(f"{path} is not a livehouse save. It was left as it is.")
    if version_of(db) > len(MIGRATIONS):
        raise SaveError(f"{path} was saved by a newer livehouse. Upgrade to open it.")
    if size % db.execute("PRAGMA page_size").fetchone()[0]:
        raise DamagedSave(path, "its end is missing")


def _tables(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def _looks_sound(db: sqlite3.Connection) -> bool:
    """Takes the same time at any size."""
    for table in _tables(db):
        deque(db.execute(f'SELECT * FROM "{table}" LIMIT {_GLANCED_ROWS}'), 0)
    latest = db.execute(f"SELECT balance, * FROM ledger ORDER BY id DESC LIMIT {_GLANCED_ROWS}").fetchall()
    deque(db.execute(f"SELECT * FROM tips ORDER BY number DESC LIMIT {_GLANCED_ROWS}"), 0)
    has_house = db.execute("SELECT 1 FROM world").fetchall()
    return bool(has_house) and marks_of(db).balance == (latest[0][0] if latest else 0)


def _examine_rows(db: sqlite3.Connection, path: Path) -> None:
    db.execute(f"PRAGMA cache_size = -{_CHECK_CACHE_KB}")  # each row is looked up in each index
    verdict = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
    if verdict != "ok":
        raise DamagedSave(path, verdict.splitlines()[-1])
    for table in _tables(db):  # that check lets broken UTF-8 through
        if table in _EVER_GROWING:
            _decode_in_bulk(db, table)
        else:
            deque(db.execute(f'SELECT * FROM "{table}"'), 0)
    if db.execute("SELECT EXISTS (SELECT 1 FROM ledger) AND NOT EXISTS (SELECT 1 FROM world)").fetchone()[0]:
        raise DamagedSave(path, "it has a history, but no house")
    marks = marks_of(db)
    # SQLite has no checksums, so a changed number passes its check. Money is kept twice, and is compared.
    if marks.production and marks.balance != db.execute("SELECT total(lc) FROM ledger").fetchone()[0]:
        raise DamagedSave(path, "its ledger does not add up to its balance")


def _decode_in_bulk(db: sqlite3.Connection, table: str) -> None:
    """Text sorts after numbers, so `max` brings up any that is where a number should be."""
    columns = db.execute(f"PRAGMA table_info({table})").fetchall()
    cells = ", ".join(
        f'{"group_concat" if kind == "TEXT" else "max"}("{name}")' for _, name, kind, *_ in columns
    )
    following = f"SELECT min(rowid) FROM {table} WHERE rowid >= :first + {_DECODED_AT_ONCE}"
    rows = f"{table} WHERE rowid >= :first AND rowid < :first + {_DECODED_AT_ONCE}"
    (first,) = db.execute(f"SELECT min(rowid) FROM {table}").fetchone()
    while first is not None:
        first, *_ = db.execute(f"SELECT ({following}), {cells} FROM {rows}", {"first": first}).fetchone()


def marks_of(db: sqlite3.Connection) -> Marks:
    row = db.execute("SELECT state_json FROM world").fetchone()
    return msgspec.json.decode(row[0], type=Marks) if row else Marks()


@contextmanager
def making(target: Path) -> Iterator[sqlite3.Connection]:
    """A new database that appears at `target` whole, or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = beside(target, ".partial")
    remove(partial)
    try:
        with closing(connect(partial)) as db:
            db.execute("PRAGMA synchronous = OFF")  # it is flushed once, below
            yield db
            db.execute("PRAGMA journal_mode = DELETE")  # a copy is one file
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(target.resolve())
        flush_folder(partial.parent)
    finally:
        remove(partial)


def remove(path: Path) -> None:
    for suffix in SQLITE_SUFFIXES:
        beside(path, suffix).unlink(missing_ok=True)


def flush_folder(folder: Path) -> None:
    """Makes a new name outlast a power cut. Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
