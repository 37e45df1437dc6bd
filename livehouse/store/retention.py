"""The SQL that takes viewers' names and words out of the save. No amount is touched."""

import re
import sqlite3

import msgspec

from livehouse.core.clock import DAY_MS, midnight_before

KEPT_VISITOR_DAYS = 90

# Someone whose tip is held or was refunded has paid nothing, and the ledger still needs their row.
_IS_VISITOR = (
    "tipped_lc = 0 AND NOT muted AND NOT EXISTS (SELECT 1 FROM tips WHERE tips.viewer_key = viewers.key)"
)
OF_PLATFORM = "key > :platform || ':' AND key < :platform || ';'"
_KEY = re.compile(rb'"[a-z][a-z0-9_]*:(?:[^"\\]|\\.)+"')


class Cutoff(msgspec.Struct, frozen=True, kw_only=True):
    """What of a platform's is too old to keep."""

    platform: str
    days: int
    before_day: int  # of the house
    before_ms: int  # of wall time
    lapsing: bool  # whether supporters' names go too, unless they were refreshed

    @property
    def before_house_ms(self) -> int:
        return midnight_before(self.before_day * DAY_MS)


def keys_in(json: bytes) -> set[str]:
    """Of viewers and messages."""
    return {msgspec.json.decode(key) for key in _KEY.findall(json)}


def has_tips(db: sqlite3.Connection, viewer_key: str) -> bool:
    return db.execute("SELECT 1 FROM tips WHERE viewer_key = ?", (viewer_key,)).fetchone() is not None


def tips_with_words(db: sqlite3.Connection, viewer_key: str, since_ms: int, until_ms: int) -> list[str]:
    query = "SELECT key FROM tips WHERE viewer_key = ? AND message != '' AND received_wall_ms BETWEEN ? AND ?"
    return [key for (key,) in db.execute(query, (viewer_key, since_ms, until_ms))]


def erase_messages(db: sqlite3.Connection, viewer_key: str) -> None:
    db.execute("UPDATE tips SET message = '' WHERE viewer_key = ? AND message != ''", (viewer_key,))


def expire_messages(db: sqlite3.Connection, platform: str, before_ms: int) -> None:
    query = "UPDATE tips SET message = '' WHERE platform = ? AND received_wall_ms < ? AND message != ''"
    db.execute(query, (platform, before_ms))


def forget_visitors(db: sqlite3.Connection, before_day: int, platform: str = "") -> None:
    """Those of one platform, or of all. Supporters and the muted are kept for ever."""
    query = f"DELETE FROM viewers WHERE {f'{OF_PLATFORM} AND' if platform else ''} last_day < :day AND "
    db.execute(query + _IS_VISITOR, {"platform": platform, "day": before_day})


def lapse_names(db: sqlite3.Connection, platform: str, before_day: int, stand_in: str) -> None:
    """Their `named_day` stays, so they are still due to be refreshed."""
    query = f"UPDATE viewers SET name = :name WHERE {OF_PLATFORM} AND named_day < :day AND name != :name"
    db.execute(query, {"platform": platform, "day": before_day, "name": stand_in})


def stale_names(db: sqlite3.Connection, platform: str, before_day: int, limit: int) -> list[str]:
    """The platform's ids of supporters whose names it last gave before that day, the oldest first."""
    query = (
        f"SELECT key FROM viewers WHERE {OF_PLATFORM} AND named_day < :day AND tipped_lc > 0 "
        "ORDER BY named_day LIMIT :limit"
    )
    rows = db.execute(query, {"platform": platform, "day": before_day, "limit": limit})
    return [key.partition(":")[2] for (key,) in rows]


def empty_write_ahead_log(db: sqlite3.Connection) -> bool:
    """It holds pages as they were. Says whether it could: a reader is in the way, and is not waited for."""
    (patience_ms,) = db.execute("PRAGMA busy_timeout").fetchone()
    try:
        db.execute("PRAGMA busy_timeout = 0")
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        db.execute(f"PRAGMA busy_timeout = {patience_ms}")
