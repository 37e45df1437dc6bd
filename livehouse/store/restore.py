"""Puts a backup in a save's place. The tips since then come back when an engine next opens it."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from livehouse.core.errors import SaveError
from livehouse.store import files, journal
from livehouse.store.backups import backups, next_name
from livehouse.store.checking import suspect
from livehouse.store.files import failing_as, journal_of, reading
from livehouse.store.journal_lines import Header
from livehouse.store.migrations import migrate
from livehouse.store.store import Store


class Swap(Struct, frozen=True):
    backup: Path | None  # None if there was only the journal
    kept: Path | None  # where the save that was replaced is now
    passed_over: list[str]  # why newer backups would not do
    production: bool
    had_journal: bool


class _Sound(Struct, frozen=True):
    """A backup that has been read in full."""

    path: Path
    place: journal.Place
    production: bool


def swap_in(path: Path, backup: Path | None = None) -> Swap:
    """Without `backup`, the newest sound one is taken."""
    with failing_as(f"could not restore {path}"):
        earlier = backups(path)  # opening an older save backs it up, and that copy is no step back
        if not (backup or earlier or journal_of(path).exists()):
            raise SaveError(f"there is no backup or journal of {path} to restore from")
        _complete_journal(path)
        with files.locked(path):
            header, passed_over = _header_of(path), list[str]()
            house = header.house if header else ""
            chosen = _checked(backup, house) if backup else _newest_sound(earlier, house, passed_over)
        if not chosen or journal.skim(journal_of(path), chosen.place).damaged_lines:
            suspect(path)  # this is the save's last chance to mend lines that are about to be needed
            if _complete_journal(path) and not chosen:
                raise SaveError(
                    " ".join([f"{path} is sound, and has no backup to go back to.", *passed_over])
                )
        if not (chosen or header):
            raise SaveError(" ".join([f"nothing sound is left to restore {path} from.", *passed_over]))
        backup = chosen.path if chosen else None
        with files.locked(path):
            kept = _replace(path, backup, house)
    production = any(one.production for one in (header, chosen) if one)
    return Swap(backup, kept, passed_over, production, bool(files.size_of(journal_of(path))))


def _header_of(path: Path) -> Header | None:
    return journal.first_header(journal_of(path)) or journal.survey(journal_of(path)).header


def _complete_journal(path: Path) -> bool:
    """Whether the save can still be opened, which rewrites whatever its journal has lost."""
    with suppress(SaveError):
        with files.locked(path), reading(path, at_rest=True, in_full=False) as db:
            production, house = files.marks_of(db).production, journal.place_of(db).house
        if not (header := _header_of(path)) or header.house in ("", house):
            Store(path, production=production).close()
            return True
    return False


def _newest_sound(newest_first: list[Path], house: str, passed_over: list[str]) -> _Sound | None:
    for backup in newest_first:
        try:
            return _checked(backup, house)
        except SaveError as error:
            passed_over.append(str(error).partition(" It was left")[0])
    return None


def _checked(backup: Path, house: str) -> _Sound:
    with reading(backup, at_rest=True) as db:
        place = journal.place_of(db)
        if house and place.house != house:
            raise SaveError(f"{backup} is a save of another house, so the journal's tips are not its own.")
        return _Sound(backup, place, files.marks_of(db).production)


def _replace(path: Path, backup: Path | None, house: str) -> Path | None:
    kept = next_name(path, "replaced")
    with files.making(path) as db:
        if backup:
            with reading(backup, at_rest=True, in_full=False) as source:
                source.backup(db)
        else:
            migrate(db)
            journal.note_place(db, journal.Place(house))
        # The save goes first: killed after that, it is refused as gone, and is never opened without its -wal.
        for suffix in files.SQLITE_SUFFIXES:
            if (file := files.beside(path, suffix)).exists():
                kept.parent.mkdir(exist_ok=True)
                file.rename(f"{kept}{suffix}")
    return kept if kept.exists() else None
