"""The save's format. A released migration is never edited: add the next one."""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from livehouse.store.regrouping import regroup_world

APPLICATION_ID = 0x4C495645  # "LIVE"


class Migration(NamedTuple):
    name: str
    statements: tuple[str | Callable[[sqlite3.Connection], None], ...]


MIGRATIONS = (
    Migration(
        "0001_first_house",
        (
            f"PRAGMA application_id = {APPLICATION_ID}",
            "CREATE TABLE world (id INTEGER PRIMARY KEY CHECK (id = 1), state_json BLOB NOT NULL)",
            """CREATE TABLE tips (
                key TEXT NOT NULL UNIQUE, platform TEXT NOT NULL, viewer_key TEXT NOT NULL,
                name TEXT NOT NULL, kind TEXT NOT NULL, amount_micros INTEGER, currency TEXT NOT NULL,
                amount_text TEXT NOT NULL, message TEXT NOT NULL, gift_name TEXT NOT NULL,
                mock INTEGER NOT NULL, sent_wall_ms INTEGER, received_wall_ms INTEGER NOT NULL,
                count INTEGER NOT NULL, lc INTEGER NOT NULL CHECK (lc >= 0), state TEXT NOT NULL,
                size TEXT NOT NULL, wish_item_id TEXT, wish_asked INTEGER NOT NULL, item_id TEXT,
                duplicate TEXT, fund_item_id TEXT, fund_id INTEGER, thanks TEXT NOT NULL,
                number INTEGER PRIMARY KEY
            )""",
            "CREATE INDEX tips_to_thank ON tips (size, lc DESC) WHERE thanks = 'due'",
            "CREATE INDEX tips_held ON tips (state) WHERE state = 'held'",
            "CREATE INDEX tips_by_fund ON tips (fund_id) WHERE fund_id IS NOT NULL",
            "CREATE INDEX tips_by_viewer ON tips (viewer_key)",
            """CREATE TABLE ledger (
                id INTEGER PRIMARY KEY, wall_ms INTEGER NOT NULL, house_ms INTEGER NOT NULL,
                kind TEXT NOT NULL, lc INTEGER NOT NULL, balance INTEGER NOT NULL CHECK (balance >= 0),
                tip_key TEXT, subject TEXT
            )""",
            """CREATE TABLE viewers (
                key TEXT PRIMARY KEY, name TEXT NOT NULL, last_day INTEGER NOT NULL, days INTEGER NOT NULL,
                comments INTEGER NOT NULL, tipped_lc INTEGER NOT NULL, gave TEXT NOT NULL,
                muted INTEGER NOT NULL, wish_item_id TEXT, wish_asked INTEGER NOT NULL, wish_wall_ms INTEGER,
                seen_seq INTEGER NOT NULL
            ) WITHOUT ROWID""",
            """CREATE TABLE memories (
                id INTEGER PRIMARY KEY, house_ms INTEGER NOT NULL, importance INTEGER NOT NULL,
                text TEXT NOT NULL, about TEXT NOT NULL, viewer_key TEXT, message_key TEXT
            )""",
            "CREATE TABLE seen (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE)",
            "CREATE TABLE cursors (name TEXT PRIMARY KEY, value_json BLOB NOT NULL)",
            """CREATE TABLE journal (
                id INTEGER PRIMARY KEY CHECK (id = 1), house TEXT NOT NULL,
                line_start INTEGER NOT NULL, line_sum TEXT NOT NULL
            )""",
            "CREATE TABLE log (seq INTEGER PRIMARY KEY, events_json BLOB NOT NULL)",
        ),
    ),
    Migration("0002_mechanics", (regroup_world,)),
    Migration(
        "0003_usual_language", ("ALTER TABLE viewers ADD COLUMN english_lean INTEGER NOT NULL DEFAULT 0",)
    ),
    Migration(
        "0004_running_order",
        (
            """CREATE TABLE banners (
                tip_key TEXT NOT NULL UNIQUE, viewer_key TEXT NOT NULL, size TEXT NOT NULL,
                lc INTEGER NOT NULL, notice_ja TEXT NOT NULL, notice_en TEXT NOT NULL, state TEXT NOT NULL
            )""",
            "CREATE INDEX banners_in_order ON banners (state, size, lc DESC)",
            "CREATE INDEX tips_unseen ON tips (thanks) WHERE thanks = 'unseen'",
        ),
    ),
    Migration(
        "0005_corrections",
        (
            "ALTER TABLE tips ADD COLUMN corrected_lc INTEGER NOT NULL DEFAULT 0",
            "ALTER TABLE tips ADD COLUMN priced_seq INTEGER NOT NULL DEFAULT 0",
            "CREATE INDEX tips_priced ON tips (gift_name, priced_seq) WHERE priced_seq > 0",
        ),
    ),
    Migration(
        "0006_names_once",
        (
            "ALTER TABLE viewers ADD COLUMN named_day INTEGER",
            "ALTER TABLE viewers ADD COLUMN banned INTEGER NOT NULL DEFAULT 0",
            "ALTER TABLE viewers ADD COLUMN put_out_wall_ms INTEGER",
            # A restore left no day on those whom it brought back. This is Tokyo's day of their last tip.
            """UPDATE viewers SET last_day = coalesce((
                SELECT (max(received_wall_ms) + 32400000) / 86400000 FROM tips WHERE viewer_key = viewers.key
            ), 0) WHERE last_day = 0""",
            "UPDATE viewers SET named_day = last_day WHERE NOT muted",
            # A ban took the name from the tips, and left it in the viewer's row.
            """UPDATE viewers SET name = '匿名さん', named_day = NULL WHERE muted OR (
                SELECT name FROM tips WHERE viewer_key = viewers.key ORDER BY number DESC LIMIT 1
            ) = '匿名さん'""",
            "ALTER TABLE tips DROP COLUMN name",
            "CREATE INDEX tips_with_words ON tips (platform, received_wall_ms) WHERE message != ''",
            "DROP TABLE log",
        ),
    ),
    Migration(
        "0007_big_saves",
        (
            "ALTER TABLE journal ADD COLUMN words_start INTEGER NOT NULL DEFAULT 0",
            "CREATE INDEX viewers_muted ON viewers (key) WHERE muted",
            "CREATE INDEX own_purchases ON ledger (subject) WHERE kind = 'purchase' AND tip_key IS NULL",
        ),
    ),
    Migration("0008_solemn_tips", ("ALTER TABLE tips ADD COLUMN solemn INTEGER NOT NULL DEFAULT 0",)),
)


def version_of(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(db: sqlite3.Connection) -> None:
    """Brings the save up to date in one transaction, so that a failure leaves it as it was."""
    due = MIGRATIONS[version_of(db) :]
    if not due:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        for migration in due:
            for statement in migration.statements:
                if isinstance(statement, str):
                    db.execute(statement)
                else:
                    statement(db)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
