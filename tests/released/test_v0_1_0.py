"""Files that 0.1.0 wrote. They are never made again: each later release has to open them whole."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from livehouse import HOUSEHOLD, Simulation
from livehouse.core.clock import day_number
from livehouse.engine import Engine, Options
from livehouse.engine.drivers.virtual import VirtualDriver
from livehouse.mock import RecordedLLM, RuleBasedLLM
from livehouse.show import load_show
from livehouse.store import Store
from livehouse.store.backups import backups
from livehouse.store.files import backups_of
from livehouse.store.restore import swap_in

FILES = Path(__file__).parent / "v0.1.0"
STOPPED_MS, TIPPED_LC = 1799118700000, 45_011


class StandIn(RuleBasedLLM):
    mock, price = False, None
    name = "claude-haiku-4-5"


@pytest.fixture
def save(tmp_path):
    shutil.copy(FILES / "journal.txt", tmp_path / "house.db.tips")
    return Path(shutil.copy(FILES / "save.db", tmp_path / "house.db"))


def resume(store):
    driver = VirtualDriver(
        Engine(store, load_show(), HOUSEHOLD, Options(), STOPPED_MS), StandIn(), STOPPED_MS
    )
    events = []
    driver.listeners.append(events.extend)
    driver.run_until(STOPPED_MS + 300_000)
    return driver.engine.world, events


def leaves(data):
    if isinstance(data, dict | list):
        return {leaf for part in (data.values() if isinstance(data, dict) else data) for leaf in leaves(part)}
    return {data} if data else set()


def test_no_number_of_the_world_is_lost(save):
    with closing(sqlite3.connect(save)) as db:
        before = msgspec.json.decode(db.execute("SELECT state_json FROM world").fetchone()[0])
    with Store.inspect(save) as store:
        engine = Engine(store, load_show(), HOUSEHOLD, Options(), STOPPED_MS)
        after = leaves(msgspec.to_builtins(engine.world, str_keys=True))
    assert {leaf for leaf in leaves(before) - after if not isinstance(leaf, str)} == set()


def test_a_production_save_goes_on_where_it_stopped(save):
    with Store(save, production=True) as store:
        world, events = resume(store)
        assert (world.tipped_lc, world.funds["television"].lc >= 1000) == (TIPPED_LC, True)
        assert {tip.thanks for tip in store.tips()} == {"given"} and len(store.held_tips()) == 1
        assert store.viewer("youtube:uTroll").muted
    said = " ".join(event.ja + event.en for event in events if hasattr(event, "ja"))
    assert all(name in said for name in ("Maple", "ゆずぽん", "Pat", "Kit")), said
    assert len(backups(save, "migration")) == 1


@pytest.mark.parametrize("backup", [FILES / "backup.db", None], ids=["backup", "journal alone"])
def test_a_lost_save_comes_back_with_every_tip(save, backup):
    save.unlink()
    swap_in(save, backup)
    with Store(save, production=True) as store:
        world, _ = resume(store)
        assert world.tipped_lc == TIPPED_LC
        assert {"kotatsu", "hot_spring_trip", "coffee_maker"} <= world.inventory.keys()
        assert store.viewer("youtube:uTroll").muted


def test_a_restore_goes_back_to_a_backup_that_was_made_before_it(save):
    backups_of(save).mkdir()
    manual = Path(shutil.copy(FILES / "backup.db", backups_of(save) / "20270104-120000-manual.db"))
    assert swap_in(save).backup == manual


def test_a_supporter_whom_a_restore_brought_back_is_dated_by_their_last_tip(save):
    with closing(sqlite3.connect(save)) as db, db:
        db.execute("UPDATE viewers SET last_day = 0")
    with Store.inspect(save) as store:
        tip = [one for one in store.tips() if one.name == "Maple"][-1]
        assert store.viewer(tip.viewer_key).named_day == day_number(tip.received_wall_ms)


def test_a_recording_replays():
    house = Simulation(RecordedLLM(FILES / "recording.json"), seed=7)
    house.tip("youtube", 500, message="こたつ買って", username="Mika")
    house.comment("youtube", "Go John!", username="Pat")
    house.run_cycles(3)
    assert "うれしー！Mikaさん、ハイタッチ！" in [line.ja for line in house.lines]
    assert house.world.llm.fault is None
