"""The table of viewers, which every comment reads and writes. Nothing else may change it while it is open."""

import sqlite3
from operator import itemgetter
from typing import Any

import msgspec
from msgspec.structs import astuple

from livehouse.core.records import Viewer
from livehouse.store.tables import upsert

_MOST_AT_HAND = 32_768

_COLUMNS = Viewer.__struct_fields__
# What comments and tips change. No query within a step goes by these, so they can wait for the commit.
_LATE_COLUMNS = (
    "comments", "seen_seq", "english_lean", "wish_item_id", "wish_asked", "wish_wall_ms", "tipped_lc", "gave",
)  # fmt: skip
_late_cells_and_key = itemgetter(*map(_COLUMNS.index, (*_LATE_COLUMNS, "key")))
_other_cells = itemgetter(*(at for at, name in enumerate(_COLUMNS) if name not in _LATE_COLUMNS))

# As one column, since sqlite3 describes each column anew for every query.
_READ = f"SELECT json_array({', '.join(_COLUMNS)}) FROM viewers WHERE key = ?"
_SAVE = upsert("viewers", _COLUMNS)
_SAVE_LATE = f"UPDATE viewers SET {', '.join(f'{name} = ?' for name in _LATE_COLUMNS)} WHERE key = ?"

_decode = msgspec.json.Decoder().decode
# sqlite3 seeks an adapter for each None and bool, which doubles a row's cost. SQLite stores NaN as NULL.
_QUICK_TO_BIND: dict[object, object] = {None: float("nan"), False: 0, True: 1}


class ViewerRows:
    """Keeps the rows that were last saved at hand."""

    def __init__(self) -> None:
        self._at_hand: dict[str, tuple[Any, ...]] = {}
        self._unwritten: set[str] = set()

    def read(self, db: sqlite3.Connection, key: str) -> Viewer:
        if cells := self._at_hand.get(key):
            return Viewer(*cells)
        row = db.execute(_READ, (key,)).fetchone()
        return Viewer(*_decode(row[0])) if row else Viewer(key)

    def save(self, db: sqlite3.Connection, viewer: Viewer) -> None:
        cells, saved = astuple(viewer), self._at_hand.get(viewer.key)
        if saved and _other_cells(saved) == _other_cells(cells) and db.in_transaction:
            self._unwritten.add(viewer.key)
        else:
            if len(self._at_hand) >= _MOST_AT_HAND:
                self.let_go(db)
            db.execute(_SAVE, _bound(cells))
        self._at_hand[viewer.key] = cells

    def flush(self, db: sqlite3.Connection) -> None:
        """Before a commit."""
        if self._unwritten:
            rows = [_bound(_late_cells_and_key(self._at_hand[key])) for key in sorted(self._unwritten)]
            db.executemany(_SAVE_LATE, rows)
            self._unwritten.clear()

    def let_go(self, db: sqlite3.Connection) -> None:
        """Before a statement that changes many rows."""
        self.flush(db)
        self._at_hand.clear()


def _bound(cells: tuple[object, ...]) -> list[object]:
    return [*map(_QUICK_TO_BIND.get, cells, cells)]
