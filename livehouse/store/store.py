"""Reads and writes the save's rows. Only the engine writes."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
from msgspec.structs import astuple, replace

from livehouse.core.clock import DAY_MS
from livehouse.core.events import Size
from livehouse.core.inputs import IN_DOUBT, Mute, Removal
from livehouse.core.records import LedgerEntry, LedgerKind, Memory, OwedScene, Receipt, Viewer
from livehouse.core.world import World
from livehouse.store import owed, retention
from livehouse.store.files import DamagedSave, failing_as, journal_of, marks_of, reading
from livehouse.store.journal import KEPT_WORD_DAYS, Journal
from livehouse.store.journal_lines import (
    Change,
    Commit,
    Purchased,
    Record,
    ScenesOwed,
    ThanksGiven,
    Words,
    wordless,
    words_of,
)
from livehouse.store.migrations import migrate
from livehouse.store.savefile import open_save, put_off_checkpoint
from livehouse.store.tables import upsert
from livehouse.store.viewer_rows import ViewerRows

Row = TypeVar("Row", bound=msgspec.Struct)

KEPT_MESSAGE_IDS = 20_000  # platforms replay a few hundred at most

_encode = msgspec.json.Encoder().encode

# A viewer's name is in their own row alone, so that one write renames or erases it.
_NAME = "coalesce((SELECT name FROM viewers WHERE viewers.key = viewer_key), '')"
_TIP_COLUMNS = [field for field in Receipt.__struct_fields__ if field != "name"]
_cells_of_tip = attrgetter(*_TIP_COLUMNS)
_OWN_PURCHASES = "FROM ledger WHERE kind = 'purchase' AND tip_key IS NULL"
_SAVE_TIP = upsert("tips", _TIP_COLUMNS)
_SAVE_MEMORY = upsert("memories", Memory.__struct_fields__)
_SAVE_WORLD = (
    "INSERT INTO world VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET state_json = excluded.state_json"
)
_TIPS = f"SELECT {', '.join(_NAME if one == 'name' else one for one in Receipt.__struct_fields__)} FROM tips"
_TIP = f"{_TIPS} WHERE key = ?"
_MOST_TIPS_AT_HAND = 256


@cache
def _maker_of(row: type[Row]) -> Callable[[Sequence[Any]], Row]:
    flags = [at for at, kind in enumerate(row.__annotations__.values()) if kind is bool]

    def make(found: Sequence[Any]) -> Row:
        cells = list(found)
        for at in flags:  # which SQLite gives back as numbers
            cells[at] = bool(cells[at])
        return row(*cells)

    return make


class _Due(msgspec.Struct):
    """What the commit in progress owes the journal."""

    changes: list[Change] = []
    words: list[Words] = []
    paid_lc: dict[str, int] = {}
    blanks: set[tuple[str, str]] = set()
    blank_before_ms: int = 0
    caught_up: bool = False


class Store:
    """The save at `path`, which it locks, or with no path a new one in memory, or the open copy `db`."""

    def __init__(
        self,
        path: str | PathLike[str] | None = None,
        *,
        production: bool = False,
        db: sqlite3.Connection | None = None,
    ) -> None:
        self.path = None if path is None else Path(path)
        self.production = production
        self.is_scratch = False  # whether nobody will read it once its house has gone
        self.journal: Journal | None = None
        self._due = _Due()
        self._scenes: list[OwedScene] | None = None  # as the journal was last told
        self._viewers = ViewerRows()
        self._tips_read: dict[str, Receipt | None] = {}
        self._tips_read_at = -1  # the count of changes at which those were read
        self._erased = True  # a kill may have come between an erasure and the emptying of the -wal
        with ExitStack() as closing, failing_as(f"cannot open the save {self.path}"):
            self.db = db or open_save(self.path, production, closing)
            self._run = self.db.cursor().execute
            self._empty_wal = partial(retention.empty_write_ahead_log, self.db)
            if self.path:
                self.journal = Journal(journal_of(self.path), self.db, production, self._retell)
            self._closing = closing.pop_all()

    @classmethod
    def inspect(cls, path: str | PathLike[str]) -> Self:
        """A copy in memory of a save as it is now. It takes no lock, so the house may be running."""
        with ExitStack() as closing, failing_as(f"cannot read the save {path}"):
            store = cls()
            closing.callback(store.close)
            with reading(Path(path)) as db:
                db.backup(store.db)
            migrate(store.db)
            store.production = marks_of(store.db).production
            closing.pop_all()
        return store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.close()

    def begin(self) -> None:
        if self.journal and self._scenes is None:
            self._scenes = owed.scenes(self.world())
        if not self.db.in_transaction:
            self._run("BEGIN IMMEDIATE")

    def commit(self, world: World) -> None:
        self._viewers.flush(self.db)
        self._run(_SAVE_WORLD, (_encode(world),))
        due, journal = self._due, self.journal
        scenes = owed.scenes(world) if journal else None
        if scenes != self._scenes:
            due.changes.append(ScenesOwed(scenes or []))
        if journal and (due.blanks or due.blank_before_ms):
            journal.blank(due.blanks, due.blank_before_ms)
        if journal:
            put_off_checkpoint(self.db, bool(due.changes))
        if journal and (due.changes or due.caught_up):
            entry = Commit(world.wall_ms, world.cycle_house_ms, world.seq, due.changes)
            journal.write([*due.words, entry] if due.changes else [])
            self._run("COMMIT")
            journal.keep(due.caught_up)
        else:
            self._run("COMMIT")
        if journal:
            self._due, self._scenes = _Due(), scenes
            if self._erased:
                with suppress(sqlite3.Error):  # the commit stands, and the next one tries again
                    self._erased = not self._empty_wal()

    def rollback(self) -> None:
        self._due = _Due()
        self._viewers = ViewerRows()
        self._tips_read.clear()
        self.db.rollback()
        if self.journal:
            self.journal.take_back()

    def changed_rows(self) -> int:
        """How many, since the save was opened."""
        self._viewers.flush(self.db)
        return self.db.total_changes

    def world(self) -> World | None:
        row = self._run("SELECT state_json FROM world").fetchone()
        try:
            return row and msgspec.json.decode(row[0], type=World)
        except msgspec.DecodeError as error:
            raise DamagedSave(self.path, error) from error

    def _rows(self, row: type[Row], query: str, *values: object) -> Iterator[Row]:
        return map(_maker_of(row), self.db.execute(query, values))

    def _first(self, row: type[Row], query: str, *values: object) -> Row | None:
        found = self._run(query, values).fetchall()
        return _maker_of(row)(found[0]) if found else None

    # The journal

    @property
    def behind(self) -> bool:
        """Whether the journal holds tips that the save lacks."""
        return self.journal is not None and self.journal.ahead

    def missed(self) -> Iterator[Commit]:
        """What the save lacks. Apply all of it in one transaction: it is not journalled a second time."""
        for entry in self.journal.missed() if self.journal else ():
            yield entry
            self._due = _Due()
        self._due.caught_up = self.journal is not None

    def note_moderation(self, order: Mute | Removal) -> None:
        """So that a restore does not bring back what was removed, or someone who was put out."""
        if self.journal:
            self._due.changes.append(order)

    def note_erasure(self) -> None:
        """Words have left the save, so after the commit its -wal file must not hold them either."""
        self._erased = True

    def blank_words(self, viewer_key: str, tip_key: str = "") -> None:
        """Takes one tip's message out of the journal, or else the viewer's name and all their messages."""
        self._erased = True
        if self.journal:
            due = self._due
            due.blanks.add((viewer_key, tip_key))
            due.words = [w for w in due.words if w.viewer_key != viewer_key or tip_key not in ("", w.tip_key)]

    def blank_words_before(self, wall_ms: int) -> None:
        self._erased, self._due.blank_before_ms = True, wall_ms

    def _retell(self) -> Iterator[Record]:
        world = self.world()
        if world is None:
            return
        paid_lc = dict(self.db.execute("SELECT tip_key, -lc FROM ledger WHERE kind = 'purchase'"))
        for tip in self.tips():
            if tip.received_wall_ms >= world.wall_ms - KEPT_WORD_DAYS * DAY_MS:
                yield from words_of(tip)
            yield Commit(
                tip.received_wall_ms, world.cycle_house_ms, 0, [wordless(tip, paid_lc.get(tip.key, 0))]
            )
        for wall_ms, house_ms, item_id, lc in self.db.execute(
            f"SELECT wall_ms, house_ms, subject, -lc {_OWN_PURCHASES}"
        ):
            yield Commit(wall_ms, house_ms, 0, [Purchased(item_id, lc)])
        put_out = self.db.execute("SELECT key, muted FROM viewers WHERE muted OR banned")
        mutes: list[Change] = []
        for key, muted in put_out:
            platform, _, user_id = key.partition(":")
            mutes.append(Mute(platform, user_id, "mute" if muted else "ban"))
        yield Commit(world.wall_ms, world.cycle_house_ms, world.seq, [*mutes, ScenesOwed(owed.scenes(world))])

    # Tips and the ledger

    def tip(self, key: str) -> Receipt | None:
        """Its banner, its thanks and their prompt each read it, so a row is kept until anything changes."""
        if key not in (read := self._tips_at_hand()):
            read[key] = self._first(Receipt, _TIP, key)
        return (tip := read[key]) and replace(tip)

    def _tips_at_hand(self) -> dict[str, Receipt | None]:
        if self._tips_read_at != self.db.total_changes or len(self._tips_read) > _MOST_TIPS_AT_HAND:
            self._tips_read_at, self._tips_read = self.db.total_changes, {}
        return self._tips_read

    def save_tip(self, tip: Receipt) -> None:
        if self.journal and not self._run("SELECT 1 FROM tips WHERE key = ?", (tip.key,)).fetchone():
            self._due.words += words_of(tip)
        self._run(_SAVE_TIP, _cells_of_tip(tip))
        if self.journal:
            self._due.changes.append(wordless(tip, self._due.paid_lc.pop(tip.key, 0)))

    def tips(self) -> Iterator[Receipt]:
        return self._rows(Receipt, f"{_TIPS} ORDER BY number")

    def held_tips(self) -> list[Receipt]:
        return list(self._rows(Receipt, f"{_TIPS} WHERE state = 'held' ORDER BY number"))

    def priced_gift(self, gift: Receipt) -> Receipt | None:
        """The last gift like this one whose worth the operator gave."""
        query = (
            f"{_TIPS} WHERE priced_seq > 0 AND gift_name = ? AND platform = ? AND currency = ? "
            "AND amount_micros IS ? AND lc + corrected_lc > 0 AND instr(amount_text, ?) != 1 "
            "ORDER BY priced_seq DESC LIMIT 1"
        )
        alike = (gift.gift_name, gift.platform, gift.currency, gift.amount_micros, IN_DOUBT.strip())
        return self._first(Receipt, query, *alike)

    def last_paid_into(self, fund_id: int) -> Receipt | None:
        query = f"{_TIPS} WHERE fund_id = ? ORDER BY number DESC LIMIT 1"
        return self._first(Receipt, query, fund_id)

    def tips_to_thank(self, size: Size, limit: int) -> list[Receipt]:
        query = f"{_TIPS} WHERE thanks = 'due' AND size = ? ORDER BY lc DESC, number LIMIT ?"
        tips, read = list(self._rows(Receipt, query, size, limit)), self._tips_at_hand()
        for tip in tips:
            read[tip.key] = replace(tip)
        return tips

    def mark_thanked(self, keys: Sequence[str]) -> None:
        self.db.executemany("UPDATE tips SET thanks = 'given' WHERE key = ?", [(key,) for key in keys])
        if self.journal:
            self._due.changes.append(ThanksGiven(tuple(keys)))

    def contributors(self, fund_id: int) -> list[tuple[str, str]]:
        """The key and name of each viewer who paid into a fund, the most generous first."""
        query = f"SELECT viewer_key, {_NAME} FROM tips WHERE fund_id = ? AND lc + corrected_lc > 0"
        query += " GROUP BY 1 ORDER BY sum(lc + corrected_lc) DESC, 1"
        return self._run(query, (fund_id,)).fetchall()

    def add_entry(
        self,
        wall_ms: int,
        house_ms: int,
        kind: LedgerKind,
        lc: int,
        balance: int,
        tip_key: str | None,
        subject: str | None,
    ) -> None:
        values = (wall_ms, house_ms, kind, lc, balance, tip_key, subject)
        self._run("INSERT INTO ledger VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)
        if self.journal and tip_key and kind == "purchase":
            self._due.paid_lc[tip_key] = -lc
        elif self.journal and subject and kind == "purchase":
            self._due.changes.append(Purchased(subject, -lc))

    def has_purchased_since(self, item_id: str, wall_ms: int) -> bool:
        """With no tip."""
        query = f"SELECT wall_ms {_OWN_PURCHASES} AND subject = ? ORDER BY id DESC LIMIT 1"
        return any(last_ms >= wall_ms for (last_ms,) in self._run(query, (item_id,)).fetchall())

    def ledger(self, after_id: int = 0, limit: int = -1) -> list[LedgerEntry]:
        return list(
            self._rows(LedgerEntry, "SELECT * FROM ledger WHERE id > ? ORDER BY id LIMIT ?", after_id, limit)
        )

    def ledger_page(self, before_id: int | None, limit: int) -> list[LedgerEntry]:
        """Newest first."""
        query = "SELECT * FROM ledger WHERE id < ? ORDER BY id DESC LIMIT ?"
        return list(self._rows(LedgerEntry, query, 2**63 - 1 if before_id is None else before_id, limit))

    # Viewers

    def first_sight(self, key: str) -> bool:
        """Notes a free message's id, and says whether it is new."""
        cursor = self._run("INSERT OR IGNORE INTO seen VALUES (NULL, ?)", (key,))
        if not cursor.rowcount:
            return False
        if cursor.lastrowid and cursor.lastrowid % 1000 == 0:
            self._run("DELETE FROM seen WHERE id <= ?", (cursor.lastrowid - KEPT_MESSAGE_IDS,))
        return True

    def has_seen(self, key: str) -> bool:
        return self._run("SELECT 1 FROM seen WHERE key = ?", (key,)).fetchone() is not None

    def viewer(self, key: str) -> Viewer:
        return self._viewers.read(self.db, key)

    def save_viewer(self, viewer: Viewer) -> None:
        self._viewers.save(self.db, viewer)

    def forget_visitors(self, before_day: int, platform: str = "") -> None:
        self._viewers.let_go(self.db)
        retention.forget_visitors(self.db, before_day, platform)

    def lapse_names(self, platform: str, before_day: int, stand_in: str) -> None:
        self._viewers.let_go(self.db)
        retention.lapse_names(self.db, platform, before_day, stand_in)

    def muted_viewers(self, limit: int) -> list[Viewer]:
        self._viewers.flush(self.db)
        return list(self._rows(Viewer, "SELECT * FROM viewers WHERE muted ORDER BY key LIMIT ?", limit))

    # Memories and cursors

    def memories(self) -> list[Memory]:
        return list(self._rows(Memory, "SELECT * FROM memories ORDER BY id"))

    def save_memory(self, memory: Memory) -> None:
        self._run(_SAVE_MEMORY, astuple(memory))

    def delete_memory(self, memory: Memory) -> None:
        self._run("DELETE FROM memories WHERE id = ?", (memory.id,))

    def cursor(self, name: str) -> dict[str, Any]:
        row = self._run("SELECT value_json FROM cursors WHERE name = ?", (name,)).fetchone()
        return msgspec.json.decode(row[0], type=dict[str, Any]) if row else {}

    def save_cursor(self, name: str, value: dict[str, Any]) -> None:
        self._run("REPLACE INTO cursors VALUES (?, ?)", (name, _encode(value)))
