"""Finds what a backup should no longer hold, and replaces it with a copy that lacks that."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeGuard, get_args

import msgspec
from msgspec import Struct

from livehouse.core.clock import DAY_MS, WallMs
from livehouse.core.inputs import Mute, Removal
from livehouse.store import files, retention
from livehouse.store.backups import KEPT, Kind, require_room
from livehouse.store.journal import Place, place_of
from livehouse.store.journal_lines import SUM_BYTES, Commit, body_of, decode
from livehouse.store.migrations import version_of
from livehouse.store.retention import Cutoff

Order = Mute | Removal

_CURSOR = "scrubbed"
_COMMIT = b'{"type":"commit"'
_ORDER = re.compile(rb'"type":"(?:Mute|Removal)"')
_OURS = re.compile(rf"-(?:{'|'.join(get_args(Kind))})\.db(?:\.partial.*)?$")


class Progress(Struct):
    """How far a backup has been scrubbed. A house that is restored from it moves on to another `wall_ms`."""

    wall_ms: WallMs
    place: Place = Place()  # the orders up to this line of the journal are done
    before_day: dict[str, int] = {}  # by platform


class Orders:
    """The mutes, bans and removals in a journal after the line `since`, or all if it lacks that line."""

    def __init__(self, journal: Path, since: Place) -> None:
        self._journal, self._found, self.last = journal, list[tuple[int, Order]](), since
        with suppress(FileNotFoundError), journal.open("rb") as file:
            end = file.seek(done) if (done := self._start_of(since)) > 0 else 0
            for line in file:
                start, end = end, end + len(line)
                if start > done and line.startswith(_COMMIT, SUM_BYTES + 1) and (body := body_of(line)):
                    self.last = Place("", start, line[:SUM_BYTES].decode())
                    if _ORDER.search(body) and type(entry := decode(body)) is Commit:
                        self._found += [(start, one) for one in entry.changes if _erases(one)]

    def __bool__(self) -> bool:
        return bool(self._found)

    def after(self, place: Place) -> list[Order]:
        done = self._start_of(place)
        return [order for start, order in self._found if start > done]

    def _start_of(self, place: Place) -> int:
        with suppress(FileNotFoundError), self._journal.open("rb") as file:
            file.seek(place.line_start)
            return place.line_start if file.read(SUM_BYTES) == place.line_sum.encode() else -1
        return -1


def _erases(change: object) -> TypeGuard[Order]:
    return isinstance(change, Removal) or (isinstance(change, Mute) and change.kind in ("mute", "ban"))


def scrub(
    backup: Path,
    cutoffs: Sequence[Cutoff],
    orders: Orders,
    erase: Callable[[sqlite3.Connection, list[Order]], None],
) -> None:
    """`erase` changes a copy, which then takes the backup's place at one stroke. Raises DamagedSave."""
    with files.reading(backup, at_rest=True, in_full=False) as db:
        if not (world := db.execute("SELECT state_json FROM world").fetchone()):
            return
        progress = _progress_of(db, world[0])
        due = _touching(db, world[0], orders.after(progress.place))
        if not (due or any(_has_aged(db, one, progress.before_day.get(one.platform, -1)) for one in cutoffs)):
            return
    if files.size_of(files.beside(backup, "-wal")):  # a replaced save's, which must not outlast its file
        with closing(files.connect(backup)) as db:
            db.execute("PRAGMA journal_mode = DELETE")
    progress.place = orders.last
    progress.before_day |= {one.platform: one.before_day for one in cutoffs}
    require_room(backup, backup.parent)
    with files.making(backup) as copy:
        with files.reading(backup, at_rest=True) as db:
            db.backup(copy)
        erase(copy, due)
        copy.execute("REPLACE INTO cursors VALUES (?, ?)", (_CURSOR, msgspec.json.encode(progress)))
        copy.execute("VACUUM")


def discard_if_old(file: Path, now: int) -> bool:
    """For a damaged or unfinished backup, which can be neither restored nor scrubbed."""
    if is_old := bool(_OURS.search(file.name)) and file.stat().st_mtime * 1000 < now - KEPT["daily"] * DAY_MS:
        files.remove(file)
    return is_old


def _progress_of(db: sqlite3.Connection, world: bytes) -> Progress:
    fresh = Progress(msgspec.json.decode(world)["wall_ms"], place_of(db))
    noted = db.execute("SELECT value_json FROM cursors WHERE name = ?", (_CURSOR,)).fetchone()
    progress = msgspec.json.decode(noted[0], type=Progress) if noted else fresh
    return progress if progress.wall_ms == fresh.wall_ms else fresh


def _touching(db: sqlite3.Connection, world: bytes, orders: list[Order]) -> list[Order]:
    if not orders:
        return []
    quoted = "SELECT key FROM tips WHERE message != '' UNION SELECT message_key FROM memories"
    messages = retention.keys_in(world) | {key for (key,) in db.execute(quoted)}

    def touches(order: Order) -> bool:
        if isinstance(order, Removal):
            return f"{order.platform}:{order.id}" in messages
        key = f"{order.platform}:{order.user_id}"
        return db.execute("SELECT 1 FROM viewers WHERE key = ?", (key,)).fetchone() is not None

    return [*filter(touches, dict.fromkeys(orders))]


def _has_aged(db: sqlite3.Connection, cutoff: Cutoff, done_day: int) -> bool:
    if version_of(db) == 1 and db.execute("SELECT 1 FROM log").fetchone():  # whose words are of any age
        return True
    named_day = "named_day" if version_of(db) >= 6 else "last_day"
    query = f"""SELECT 1 FROM viewers WHERE {retention.OF_PLATFORM}
            AND (last_day BETWEEN :done AND :day - 1 OR {named_day} BETWEEN :done AND :day - 1)
        UNION ALL SELECT 1 FROM tips WHERE platform = :platform AND received_wall_ms < :ms AND message != ''
        UNION ALL SELECT 1 FROM memories WHERE message_key LIKE :platform || ':%' AND house_ms < :day_ms"""
    values = {"platform": cutoff.platform, "done": done_day, "day": cutoff.before_day}
    values |= {"ms": cutoff.before_ms, "day_ms": cutoff.before_house_ms}
    return db.execute(query, values).fetchone() is not None
