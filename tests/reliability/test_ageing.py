"""Nothing but the ledger may grow with the age of a house."""

import gc
import time
import tracemalloc
from functools import lru_cache

from livehouse.core.events import Line
from livehouse.mock import AUDIENCES
from livehouse.mock.chatter import COMMENTS
from livehouse.rules import memory
from livehouse.rules.gate import latin
from livehouse.runtime.simulation import Simulation
from livehouse.store import store, viewer_rows
from livehouse.store.files import journal_of


def held_kib():
    """Python's memory, less the caches that have a bound: they fill too slowly to be told from a leak."""
    gc.unfreeze()  # or it would not list the caches
    lru = type(lru_cache(int))
    for cache in [one for one in gc.get_objects() if type(one) is lru and one.cache_info().maxsize]:
        if cache.__module__.startswith("livehouse.rules") and cache.cache_info().maxsize > 8:
            cache.cache_clear()
    gc.collect()
    return tracemalloc.get_traced_memory()[0] // 1024


def test_memory_is_flat_over_comment_and_reply_rounds(size, monkeypatch):
    texts, replies, readings = [text for text in COMMENTS["en"] if "{" not in text], [0], []
    monkeypatch.setattr(latin, "_MAX_REMEMBERED_CHUNKS", 10)
    monkeypatch.setattr(viewer_rows, "_MOST_AT_HAND", 10)
    monkeypatch.setattr(memory, "CAPACITY", size(20, memory.CAPACITY))

    def count_replies(events):
        replies[0] += sum(type(event) is Line and event.comment is not None for event in events)

    def play(rounds):
        """A round is a new viewer's new words, and a reply to them."""
        goal = replies[0] + rounds
        while replies[0] < goal:
            for number in range(4 * house.world.cycle, 4 * house.world.cycle + 4):
                house.comment("youtube", f"{texts[number % len(texts)]} {number}", username=f"Viewer{number}")
            house.run_cycles()

    with Simulation() as house:
        house.driver.listeners[:] = [count_replies]
        tracemalloc.start()
        try:
            for rounds in size([150, 300], [1000, 2500, 2500, 2500, 2500]):
                play(rounds)
                readings.append(held_kib())
        finally:
            tracemalloc.stop()
    print(f"KiB held after warming up, and then along the way: {readings}")
    assert readings[-1] - readings[0] < 150


def test_an_old_save_is_small_and_its_cycles_cost_no_more(tmp_path, size, monkeypatch):
    def work_of(days):
        """SQLite's own count of its steps, which unlike a time is the same on a busy machine."""
        steps, started = [], time.process_time()
        house.store.db.set_progress_handler(lambda: steps.append(1), 100)
        house.run_days(days)
        house.store.db.set_progress_handler(None, 0)
        return len(steps), round((time.process_time() - started) / days / 144 * 1e6)

    def rows(table):
        return house.store.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    days, measured = size(6, 365), size(1, 7)
    monkeypatch.setattr(store, "KEPT_MESSAGE_IDS", size(500, store.KEPT_MESSAGE_IDS))
    path = tmp_path / "house.db"
    with Simulation(db=path) as house:
        house.invite(AUDIENCES["normal"])
        house.run_days(size(2, 7))
        young = work_of(measured)
        house.run_days(days - size(2, 7) - 2 * measured)
        old = work_of(measured)
        assert rows("seen") <= store.KEPT_MESSAGE_IDS + 1000
        assert house.store.db.execute("SELECT total(lc) FROM ledger").fetchone()[0] == house.world.balance
    sizes_mb = [round(file.stat().st_size / 1e6, 1) for file in (path, journal_of(path))]
    print(f"save and journal: {sizes_mb} MB; (100s of SQL steps, CPU µs a cycle): young {young}, old {old}")
    assert sum(sizes_mb) < 100
    assert old[0] < 1.3 * young[0]
