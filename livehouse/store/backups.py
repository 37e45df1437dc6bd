"""Copies of a save. None of them needs its lock, so the house may be running."""

import re
import shutil
import sqlite3
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec

from livehouse.core.clock import TOKYO
from livehouse.core.errors import SaveError
from livehouse.store import files
from livehouse.store.files import backups_of, failing_as, making, reading

Kind = Literal["daily", "migration", "manual", "replaced"]

KEPT: dict[Kind, int] = {"daily": 7, "migration": 3}  # the other kinds are never removed
_SPARE_BYTES = 16_000_000
_SERIAL = re.compile(r"-n(\d{1,18})-[a-z]+\.db$")


def backups(path: Path, kind: Kind | None = None) -> list[Path]:
    """Newest first. Saves that a restore replaced are left out unless they are asked for."""
    found = backups_of(path).glob(f"*-{kind or '*'}.db")
    wanted = (file for file in found if kind or not file.stem.endswith("-replaced"))
    return sorted(wanted, key=lambda file: (_serial(file), file.name), reverse=True)


def _serial(backup: Path) -> int:
    """Backups are numbered as they are made, since the clock that dates them may be wrong."""
    return int(match[1]) if (match := _SERIAL.search(backup.name)) else 0


def has_daily_backup(path: Path, day: datetime) -> bool:
    return any(backup.name.startswith(f"{day:%Y%m%d}-") for backup in backups(path, "daily")[:1])


def next_name(path: Path, kind: Kind, now: datetime | None = None) -> Path:
    serial = 1 + max(map(_serial, backups_of(path).glob("*.db")), default=0)
    return backups_of(path) / f"{now or datetime.now(TOKYO):%Y%m%d-%H%M%S.%f}-n{serial}-{kind}.db"


def back_up(path: Path, kind: Kind = "manual", now: datetime | None = None) -> Path:
    """A damaged save is refused, so that it never pushes a sound backup out."""
    target = next_name(path, kind, now)
    with failing_as(f"could not back up {path}"):
        _copy(path, target)
        if kind in KEPT:
            for old in backups(path, kind)[KEPT[kind] :]:
                old.unlink()
            for unfinished in target.parent.glob(f"*-{kind}.db.partial*"):
                unfinished.unlink()
    return target


def require_room(source: Path, folder: Path) -> None:
    if shutil.disk_usage(folder).free < 2 * source.stat().st_size + _SPARE_BYTES:
        raise OSError("the copy would fill the disk")


def _copy(path: Path, target: Path) -> None:
    with reading(path) as source, making(target) as copy:
        require_room(path, target.parent)
        source.backup(copy)
        copy.execute("VACUUM")  # the unused parts of a page may hold words that were erased


def copy_for_practice(
    source: str | PathLike[str], target: str | PathLike[str], *, replace: bool = False
) -> None:
    """Makes a copy that development and staging may write to, and that production refuses.

    With `replace`, it takes the place of a save at `target`, unless that is in use or is production's.
    """
    source, target = Path(source), Path(target)
    with failing_as(f"could not copy {source} to {target}"), reading(source) as db, files.locked(target):
        if target.exists():
            _check_replaceable(source, target, replace)
        elif files.journal_of(target).exists() and not replace:
            raise SaveError(f"{files.journal_of(target)} belongs to another save. Give another name.")
        with making(target) as copy:
            db.backup(copy)
            _mark_as_practice(copy)
            copy.execute("VACUUM")
            files.remove(target)


def _check_replaceable(source: Path, target: Path, replace: bool) -> None:
    if not replace or target.samefile(source):
        raise SaveError(f"{target} already exists. Give another name.")
    with reading(target, at_rest=True) as db:
        if files.marks_of(db).production:
            raise SaveError(f"{target} is a production save, so a practice copy may not replace it.")


def _mark_as_practice(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM journal")  # from here on it is another house
    for (state,) in db.execute("SELECT state_json FROM world").fetchall():
        world = msgspec.json.decode(state) | {"production": False, "forced": True}
        db.execute("UPDATE world SET state_json = ?", (msgspec.json.encode(world),))
