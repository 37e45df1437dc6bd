"""Scrubs a save of 0.1.0 in its own format, so that the backup made before an upgrade can still undo it.

It works on plain JSON and names every field itself, so that no later change to a struct can alter it.
"""

import sqlite3
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from livehouse.core.inputs import Mute, Removal
from livehouse.rules.text import quoted
from livehouse.store import retention
from livehouse.store.retention import OF_PLATFORM, Cutoff

_ANONYMOUS = "匿名さん"
_LAPSED = "匿名"  # on a tip, where the upgrade takes the other for a ban and 0.1.0 cannot thank no name


def erase(db: sqlite3.Connection, cutoffs: Sequence[Cutoff], orders: Sequence[Mute | Removal]) -> None:
    removed = {f"{one.platform}:{one.id}" for one in orders if isinstance(one, Removal)}
    put_out = {f"{one.platform}:{one.user_id}" for one in orders if isinstance(one, Mute)}
    put_out |= {key for (key,) in db.execute("SELECT key FROM viewers WHERE muted")}
    unnamed, silent = set(put_out), set(put_out)
    db.execute("BEGIN")
    for cutoff in cutoffs:
        values = {"platform": cutoff.platform, "day": cutoff.before_day, "ms": cutoff.before_house_ms}
        away = {
            key
            for (key,) in db.execute(
                f"SELECT key FROM viewers WHERE {OF_PLATFORM} AND last_day < :day", values
            )
        }
        silent |= away
        unnamed |= {key for key in away if cutoff.lapsing or not retention.has_tips(db, key)}
        db.execute("DELETE FROM memories WHERE message_key LIKE :platform || ':%' AND house_ms < :ms", values)
        retention.expire_messages(db, cutoff.platform, cutoff.before_ms)
    for key in removed:
        db.execute("UPDATE tips SET message = '' WHERE key = ?", (key,))
        db.execute("DELETE FROM memories WHERE message_key = ?", (key,))
    for key in unnamed:
        _unname(db, key, key in put_out)
    for cutoff in cutoffs:
        retention.forget_visitors(db, cutoff.before_day, cutoff.platform)
    db.execute("DELETE FROM log")  # of recent events, which quote viewers and which no start needs
    _edit(db, "world", "state_json", lambda world: _scrub_world(world, unnamed, silent | removed))
    _edit(db, "cursors", "value_json", _scrub_cursor)
    db.execute("COMMIT")


def _unname(db: sqlite3.Connection, key: str, is_put_out: bool) -> None:
    if is_put_out or not retention.has_tips(db, key):
        retention.erase_messages(db, key)
        db.execute("DELETE FROM memories WHERE viewer_key = ?", (key,))
    # What they gave is remembered, with their name as its first quotation.
    for id, text in db.execute("SELECT id, text FROM memories WHERE viewer_key = ?", (key,)).fetchall():
        _, gave, what = text.rpartition(" gave you ")
        if gave:
            db.execute("UPDATE memories SET text = ? WHERE id = ?", (quoted(_ANONYMOUS) + gave + what, id))
        else:
            db.execute("DELETE FROM memories WHERE id = ?", (id,))
    db.execute("UPDATE tips SET name = ? WHERE viewer_key = ?", (_ANONYMOUS if is_put_out else _LAPSED, key))
    db.execute("UPDATE viewers SET name = ? WHERE key = ?", (_ANONYMOUS, key))


def _edit(db: sqlite3.Connection, table: str, column: str, change: Callable[[Any], None]) -> None:
    for row, data in db.execute(f"SELECT rowid, {column} FROM {table}").fetchall():
        change(value := msgspec.json.decode(data))
        db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (msgspec.json.encode(value), row))


def _scrub_world(world: dict[str, Any], unnamed: set[str], silent: set[str]) -> None:
    def kept(talk: list[Any]) -> list[Any]:
        return [one for one in talk if silent.isdisjoint(retention.keys_in(msgspec.json.encode(one)))]

    asked = world["pending"].values()
    named = [*world["supporters"], *world["night_supporters"], *world["members"], *world["givers"].values()]
    for one in [*named, *(pending["viewer"] for pending in asked if pending.get("viewer"))]:
        if one["viewer_key"] in unnamed:
            one["name"] = _ANONYMOUS
    for pending in asked:
        pending["comments"] = kept(pending.get("comments", []))
    world["waiting"], world["chats"], world["asides"] = kept(world["waiting"]), kept(world["chats"]), []
    for resident in world["characters"].values():
        resident["recent_lines"] = []


def _scrub_cursor(value: Any) -> None:
    """YouTube's notes hold the tips that it had yet to confirm."""
    if isinstance(value, dict):
        value |= {field: "" for field in ("username", "message") if field in value}
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _scrub_cursor(part)
