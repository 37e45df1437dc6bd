import asyncio
import csv
import io

from livehouse.runtime.simulation import Simulation
from livehouse.web import ledger


def exported(house):
    async def read():
        return b"".join([part async for part in ledger.ledger_csv(house.store, house.show)])

    return list(csv.DictReader(io.StringIO(asyncio.run(read()).decode("utf-8-sig"), newline="")))


def test_any_text_comes_back_as_text_beside_its_own_tip(monkeypatch):
    monkeypatch.setattr(ledger, "_ROWS_AT_ONCE", 3)
    texts = {"a,b": "a,b", 'a "b"': 'a "b"', "a\r\nb": "a\r\nb", "=1": "'=1", "a; -1": "a;' -1", "a-1": "a-1"}
    texts |= {text: text for text in ("[1]", "\\u0041", "a\x00\x1f🐕")}
    with Simulation() as house:
        house.tip("tiktok", 1, id="roses", count=3, final=False)
        keys = [house.tip("youtube", 100 + number).key for number in range(len(texts))]
        house.tip("tiktok", 1, id="roses", count=9)
        house.store.db.executemany("UPDATE tips SET message = ? WHERE key = ?", zip(texts, keys, strict=True))
        rows, entries = exported(house), house.store.ledger()
    assert [(row["entry"], row["tip_key"]) for row in rows] == [(str(e.id), e.tip_key or "") for e in entries]
    told = [(row["tip_total"], row["message"]) for row in rows if row["tip_key"] in keys and row["currency"]]
    assert told == [(str(100 + number), text) for number, text in enumerate(texts.values())]
