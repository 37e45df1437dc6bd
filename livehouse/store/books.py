"""The ledger with its tips and tippers, a page at a time."""

import sqlite3
from datetime import timedelta
from typing import Any

import msgspec

from livehouse.core.clock import TOKYO

Cells = tuple[Any, ...]

_TOKYO_S = TOKYO.utcoffset(None) // timedelta(seconds=1)
_ENTRY = f"""
    id, datetime(wall_ms / 1000 + {_TOKYO_S}, 'unixepoch'), kind, lc, balance, ifnull(subject, ''), tip_key
"""
_TIP = """
    tips.key, viewer_key, ifnull(name, ''), amount_micros, count, amount_text, currency, gift_name,
    message, mock
"""
_TIPS = "tips LEFT JOIN viewers ON viewers.key = viewer_key"
_NO_TIP = ("", "", "", None, 0, "", "", "", "", False)

_decode = msgspec.json.Decoder(list[Cells]).decode


def page(db: sqlite3.Connection, after_id: int, limit: int) -> list[tuple[Cells, Cells]]:
    """Each entry and its tip, oldest first."""
    rows = "(SELECT * FROM ledger WHERE id > ? ORDER BY id LIMIT ?)"
    entries = sorted(_select(db, _ENTRY, rows, after_id, limit))
    keys = {entry[-1] for entry in entries} - {None}
    # Tips lie nearly in the ledger's order, and a run of them is read far faster than each by its key.
    first = next((entry[-1] for entry in entries if entry[2] == "tip"), None)
    number = "(SELECT number FROM tips WHERE key = ?1)"
    run = f"{_TIPS} WHERE number >= {number} AND number < {number} + ?2"
    tips = {tip[0]: tip for tip in _select(db, _TIP, run, first, len(keys))}
    for key in keys - tips.keys():
        tips |= {tip[0]: tip for tip in _select(db, _TIP, f"{_TIPS} WHERE tips.key = ?", key)}
    return [(entry, tips.get(entry[-1], _NO_TIP)) for entry in entries]


def _select(db: sqlite3.Connection, cells: str, rows: str, *values: object) -> list[Cells]:
    """As one document, since sqlite3 is slow to hand over each cell."""
    query = f"SELECT CAST(json_group_array(json_array({cells})) AS BLOB) FROM {rows}"
    return _decode(db.execute(query, values).fetchone()[0])


def count_tips(db: sqlite3.Connection) -> int:
    count: int = db.execute("SELECT count(*) FROM tips").fetchone()[0]
    return count
