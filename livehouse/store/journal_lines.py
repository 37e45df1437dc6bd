"""The journal's lines. Each is a CRC-32 and the JSON that it covers.

A viewer's name and words have lines of their own, so that they can be blanked where they lie while no
line about money moves or changes.
"""

import mmap
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from livehouse.core.clock import HouseMs, WallMs
from livehouse.core.inputs import Mute, Removal
from livehouse.core.records import OwedScene, Receipt

FORMAT = 2
SUM_BYTES = 8
HEADER_START = b'{"type":"journal"'
WORDS_START = b'{"type":"words"'


class Header(Struct, frozen=True, tag="journal"):
    """Begins the journal, and begins it again after damage: all that the save then held follows."""

    format: int
    house: str
    production: bool


class Words(Struct, frozen=True, tag="words"):
    """A tip's message or, with no `tip_key`, its sender's name. It comes before the tip's commit."""

    viewer_key: str
    tip_key: str
    wall_ms: WallMs
    text: str


class Tipped(Struct, frozen=True, tag="tip"):
    """A tip as it now stands, but for its name and message."""

    receipt: Receipt
    paid_lc: int = 0  # for its item, if it bought one in this commit
    has_message: bool = False


class ThanksGiven(Struct, frozen=True, tag="thanks"):
    tip_keys: tuple[str, ...]


class Purchased(Struct, frozen=True, tag="purchase"):
    """An item that no one tip paid for."""

    item_id: str
    paid_lc: int


class ScenesOwed(Struct, frozen=True, tag="scenes"):
    """All that are, whenever that changes."""

    scenes: list[OwedScene]


Change = Tipped | Purchased | ThanksGiven | ScenesOwed | Mute | Removal


class Commit(Struct, frozen=True, tag="commit"):
    wall_ms: WallMs
    house_ms: HouseMs
    seq: int
    changes: list[Change]


Record = Header | Words | Commit

_encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(Record).decode


def line_of(record: object) -> bytes:
    body = _encode(record)
    return b"%08x %s\n" % (crc32(body), body)


def body_of(line: bytes) -> bytes:
    """Empty unless the line is whole."""
    body = line[SUM_BYTES:].strip()
    return body if line[:SUM_BYTES] == b"%08x" % crc32(body) else b""


def wordless(tip: Receipt, paid_lc: int) -> Tipped:
    return Tipped(replace(tip, name="", message=""), paid_lc, bool(tip.message))


def words_of(tip: Receipt) -> list[Words]:
    texts = (("", tip.name), (tip.key, tip.message))
    return [Words(tip.viewer_key, key, tip.received_wall_ms, text) for key, text in texts if text]


def with_words(records: Iterable[Record]) -> Iterator[Commit]:
    """The commits, whose tips have whatever is left of their names and messages."""
    texts: dict[tuple[str, str], str] = {}
    for record in records:
        if type(record) is Words:
            texts[record.viewer_key, record.tip_key] = record.text
        elif type(record) is Commit:
            for tip in (change.receipt for change in record.changes if type(change) is Tipped):
                tip.name = texts.get((tip.viewer_key, ""), "")
                tip.message = texts.get((tip.viewer_key, tip.key), "")
            texts.clear()
            yield record


def blank_words(path: Path, start: int, whose: Collection[tuple[str, str]], before_ms: int) -> int:
    """Overwrites with spaces the words that are older than `before_ms`, and those of `whose`.

    Each of `whose` is a viewer's key and a tip's, or "" for all of theirs. No words lie before `start`.
    Returns where the first that are left may begin, so that a search covers only the last weeks.
    """
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:

        def lines_with(opening: bytes) -> Iterator[slice]:
            end = start
            while (at := data.find(opening, end)) >= 0:
                end = found if (found := data.find(b"\n", at)) >= 0 else len(data)
                yield slice(max(at - SUM_BYTES - 1, 0), end)

        def blank(line: slice) -> None:
            data[line] = b" " * (line.stop - line.start)

        first_left = len(data)
        for line in lines_with(WORDS_START):
            body = body_of(data[line])
            if body and type(words := decode(body)) is Words and before_ms <= words.wall_ms:
                first_left = min(first_left, line.start)
                if not before_ms:
                    break
            else:
                blank(line)
        start = first_left
        for viewer_key, tip_key in whose:
            opening = b'%s,"viewer_key":%s,"tip_key":' % (WORDS_START, _encode(viewer_key))
            for line in lines_with(opening + (_encode(tip_key) if tip_key else b"")):
                blank(line)
        data.flush()
        os.fsync(file.fileno())
    return start


def upgraded(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """Each line of a journal of format 1, whose tips hold their words, and the lines that take its place."""
    erased_at: dict[str, int] = {}  # the last line that took away a viewer's words, or a tip's
    with path.open("rb") as file:
        for number, line in enumerate(file):
            for change in getattr((body := body_of(line)) and decode(body), "changes", ()):
                if type(change) is Mute and change.kind != "unmute":
                    erased_at[f"{change.platform}:{change.user_id}"] = number
                elif type(change) is Tipped and not change.receipt.message:
                    erased_at[change.receipt.key] = number
        file.seek(0)
        for number, line in enumerate(file):
            if not (body := body_of(line)):
                yield line, b"damaged\n" * bool(line.strip() and line.endswith(b"\n"))
            elif type(record := decode(body)) is Header:
                yield line, line_of(replace(record, format=FORMAT))
            elif type(record) is Commit:
                words = dict.fromkeys(
                    one
                    for change in record.changes
                    if type(change) is Tipped
                    for one in words_of(change.receipt)
                    if max(erased_at.get(one.viewer_key, -1), erased_at.get(one.tip_key, -1)) < number
                )
                changes = [wordless(c.receipt, c.paid_lc) if type(c) is Tipped else c for c in record.changes]
                yield line, b"".join(map(line_of, [*words, replace(record, changes=changes)]))
