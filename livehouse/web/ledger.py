"""The ledger as the operator reads it: rows that name the tipper, and a CSV that Excel opens."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from livehouse.core.records import LedgerEntry
from livehouse.core.show import Show
from livehouse.rules.money import decimal_text
from livehouse.store import Store, books

_ROWS_AT_ONCE = 200
_SIGNS = "=+-@＝＋－＠"
# Where the list separator is a semicolon, Excel starts a new cell at one, whatever the quotes say.
_FORMULA_START = re.compile(rf'[;\t\r\n](?=[ \u3000"]*+[{re.escape(_SIGNS)}])')

_total_text = lru_cache(256)(decimal_text)  # most tips are of a few amounts


class Row(Struct, frozen=True):
    entry: int
    time_jst: str
    kind: str
    lc: int
    balance: int
    subject: str  # the id of the item bought, or of who earned the wage
    subject_ja: str
    subject_en: str
    tip_key: str = ""
    viewer_key: str = ""
    name: str = ""
    tip_total: str = ""  # of the whole tip, so each row of a streak has the same
    currency: str = ""
    gift_name: str = ""
    message: str = ""
    mock: bool = False


def row_of(store: Store, show: Show, entry: LedgerEntry) -> Row:
    return Row(*_cells(show, books.page(store.db, entry.id - 1, 1))[0])


def _cells(show: Show, page: list[tuple[books.Cells, books.Cells]]) -> list[books.Cells]:
    """In the order of `Row`. They are plain tuples, since there may be millions."""
    names = {subject: _names(show, subject) for subject in {entry[5] for entry, _ in page}}
    rows = []
    for (id, time_jst, kind, lc, balance, subject, _), tip in page:
        key, viewer, name, micros, count, amount_text, currency, gift, message, mock = tip
        if kind in ("tip", "dismissal"):
            total = _total_text(micros, count) or amount_text
        else:
            total = currency = gift = message = ""
        ja, en = names[subject]
        rows.append((
            id, time_jst, kind, lc, balance, subject, ja, en,
            key, viewer, name, total, currency, gift, message, bool(mock),
        ))  # fmt: skip
    return rows


def _names(show: Show, subject: str) -> tuple[str, str]:
    named = show.items.get(subject) or show.characters.get(subject)
    return (named.name.ja, named.name.en) if named else (subject, subject)


async def ledger_csv(store: Store, show: Show) -> AsyncIterator[bytes]:
    """Oldest first, a few rows at a time, so that tips are taken meanwhile."""
    yield _lines([Row.__struct_fields__]).encode("utf-8-sig")  # without a BOM, Excel reads Shift-JIS
    after_id = 0
    while page := books.page(store.db, after_id, _ROWS_AT_ONCE):
        rows = _cells(show, page)
        after_id = rows[-1][0]
        yield _lines(rows).encode()
        await asyncio.sleep(0)


def _lines(rows: Sequence[Sequence[Any]]) -> str:
    columns = map(_column_text, zip(*rows, strict=True))
    return "\r\n".join(map(",".join, zip(*columns, strict=True))) + "\r\n"


def _column_text(cells: Sequence[Any]) -> Iterable[str]:
    """Most columns need no care, which one search shows. `csv.writer` looks at each character in turn."""
    if not isinstance(cells[0], str):
        return map(str, cells)
    text = "".join(cells)
    if any(sign in text for sign in _SIGNS) and _FORMULA_START.search("\n" + "\n".join(cells)):
        cells = [_FORMULA_START.sub(r"\g<0>'", "\n" + cell)[1:] for cell in cells]
    return map(_quoted, cells) if _needs_quotes(text) else cells


def _needs_quotes(text: str) -> bool:
    return "," in text or '"' in text or "\n" in text or "\r" in text


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _needs_quotes(cell) else cell
