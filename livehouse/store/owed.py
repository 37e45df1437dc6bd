"""What viewers have paid for and no screen has yet shown. It is rows, so a raid costs no memory.

A banner or a tip's thanks is `due` until it airs, and `unseen` if it aired with no screen there.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Literal

from msgspec import Struct

from livehouse.core.air import Segment
from livehouse.core.events import SIZES, Size
from livehouse.core.records import OwedScene, Receipt
from livehouse.core.show import Text
from livehouse.core.world import Pending, World

_BANNERS_DUE = " UNION ALL ".join(
    f"SELECT * FROM (SELECT * FROM banners WHERE state = 'due' AND size = '{size}' "
    "ORDER BY lc DESC, rowid LIMIT ?1)"
    for size in SIZES
)
_ANY_TO_THANK = "SELECT " + ", ".join(
    f"EXISTS (SELECT 1 FROM tips WHERE thanks = 'due' AND size = '{size}') AS {size}" for size in SIZES
)


class OwedBanner(Struct, frozen=True, gc=False):
    tip_key: str
    viewer_key: str
    size: Size
    lc: int
    notice_ja: str
    notice_en: str
    state: Literal["due", "unseen"]

    @property
    def notice(self) -> Text | None:
        return Text(self.notice_ja, self.notice_en) if self.notice_ja or self.notice_en else None


def add_banner(db: sqlite3.Connection, tip: Receipt, notice: Text | None) -> None:
    ja, en = (notice.ja, notice.en) if notice else ("", "")
    row = (tip.key, tip.viewer_key, tip.size, tip.lc, ja, en)
    db.execute("REPLACE INTO banners VALUES (?, ?, ?, ?, ?, ?, 'due')", row)


def banners_due(db: sqlite3.Connection, limit: int) -> list[list[OwedBanner]]:
    """Up to `limit` of each size that has any, the largest first."""
    by_size: dict[Size, list[OwedBanner]] = {}
    for row in db.execute(_BANNERS_DUE, (limit,)):
        by_size.setdefault(row[2], []).append(OwedBanner(*row))
    return [by_size[size] for size in SIZES if size in by_size]


def sizes_to_thank(db: sqlite3.Connection) -> list[Size]:
    return [*compress(SIZES, db.execute(_ANY_TO_THANK).fetchone())]


def close_banners(db: sqlite3.Connection, tip_keys: Iterable[str], *, seen: bool) -> None:
    change = "DELETE FROM banners" if seen else "UPDATE banners SET state = 'unseen'"
    db.executemany(f"{change} WHERE tip_key = ?", [(key,) for key in tip_keys])


def note_unseen_thanks(db: sqlite3.Connection, tip_keys: Iterable[str]) -> None:
    query = "UPDATE tips SET thanks = 'unseen' WHERE key = ? AND thanks = 'due'"
    db.executemany(query, [(key,) for key in tip_keys])


def scenes_in_hand(world: World) -> Iterator[tuple[OwedScene, Segment | Pending]]:
    """Each paid scene that waits to air, or is being written by a request with the detail `worth_lc`."""
    for segment in world.air.queue:
        if (scene := segment.scene) and segment.owed:
            payers, picture = segment.about.viewer_keys, segment.details.get("picture", "")
            yield OwedScene(scene.kind, scene.id, segment.worth_lc, payers, str(picture)), segment
    for pending in world.pending.values():
        if type(worth_lc := (details := pending.details).get("worth_lc")) is int:
            payers = (pending.viewer.viewer_key,) if pending.viewer else tuple(details.get("givers", ()))
            kind, picture = pending.scene or pending.kind, details.get("picture", "")
            yield OwedScene(kind, pending.subject, worth_lc, payers, str(picture)), pending


def scenes(world: World | None) -> list[OwedScene]:
    return [scene for scene, _ in scenes_in_hand(world)] if world else []


def count_waiting(db: sqlite3.Connection, world: World) -> int:
    """The thanks and scenes that wait for a screen."""
    if world.air.screen != "none":
        return 0
    query = (
        "SELECT (SELECT count(*) FROM tips WHERE thanks = 'due'), count(*) FROM tips WHERE thanks = 'unseen'"
    )
    return int(sum(db.execute(query).fetchone())) + len(scenes(world))


def owe_again(db: sqlite3.Connection) -> None:
    """A screen has come, so all that aired unseen is due once more."""
    db.execute("UPDATE banners SET state = 'due' WHERE state = 'unseen'")
    db.execute("UPDATE tips SET thanks = 'due' WHERE thanks = 'unseen'")
