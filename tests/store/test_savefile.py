import shutil
import sqlite3
from contextlib import closing

import pytest

from livehouse.core.clock import FIRST_NOON
from livehouse.core.errors import SaveError
from livehouse.engine import Engine, Options
from livehouse.household import HOUSEHOLD
from livehouse.runtime.simulation import Simulation
from livehouse.show import load_show
from livehouse.store import Store
from livehouse.store.backups import back_up
from livehouse.store.files import beside, journal_of

PAGE = 4096


def run_sql(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


def overwrite_page_of(path, name):
    ((page,),) = run_sql(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'")
    data = bytearray(path.read_bytes())
    data[(page - 1) * PAGE : page * PAGE] = b"\xa5" * PAGE
    path.write_bytes(data)


def change_first(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new, 1))


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "one byte": lambda path: path.write_bytes(b"S"),
    "text": lambda path: path.write_bytes(b"not a database\n" * 500),
    "zeros": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "half": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "last byte": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "ledger page": lambda path: overwrite_page_of(path, "ledger"),
    "index page": lambda path: overwrite_page_of(path, "sqlite_autoindex_tips_1"),
    "schema": lambda path: change_first(path, b"CREATE TABLE ledger", b"CREATE T\xff\xffLE ledger"),
    "text in a row": lambda path: run_sql(path, "UPDATE viewers SET name = CAST(x'4dff' AS TEXT)"),
    "mark": lambda path: run_sql(path, "PRAGMA application_id = 1"),
    "world": lambda path: run_sql(path, "UPDATE world SET state_json = CAST('{\"seed\":' AS BLOB)"),
    "no world": lambda path: run_sql(path, "DELETE FROM world"),
    "no table": lambda path: run_sql(path, "DROP TABLE world"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_save_is_refused_untouched_with_the_way_back(save, on_disk, damage):
    DAMAGE[damage](save)
    before = on_disk(save.parent)
    with pytest.raises(SaveError, match="livehouse restore"):
        Simulation(db=save)
    assert on_disk(save.parent) == before


@pytest.mark.parametrize("damage", ["empty", "index page"])
def test_a_damaged_save_keeps_its_write_ahead_log(save, tmp_path, on_disk, damage):
    crashed = tmp_path / "crashed" / save.name
    with Simulation(db=save) as house:
        house.run_cycles(1)
        shutil.copytree(save.parent, crashed.parent, ignore=shutil.ignore_patterns("*-shm", "*.lock"))
    wal = beside(crashed, "-wal").rename(tmp_path / "wal")
    DAMAGE[damage](crashed)
    wal.rename(beside(crashed, "-wal"))
    before = on_disk(crashed.parent)
    with pytest.raises(SaveError, match="damaged"):
        Store(crashed)
    assert on_disk(crashed.parent) == before


def test_a_newer_save_is_refused_untouched(save, on_disk):
    run_sql(save, "PRAGMA user_version = 999")
    before = on_disk(save.parent)
    with pytest.raises(SaveError, match="newer livehouse"):
        Store(save)
    assert on_disk(save.parent) == before


def test_another_programs_database_is_refused(tmp_path):
    run_sql(tmp_path / "notes.db", "CREATE TABLE notes (text)")
    with pytest.raises(SaveError, match="not a livehouse save"):
        Store(tmp_path / "notes.db")


def test_a_folder_is_refused(tmp_path):
    (tmp_path / "data").mkdir()
    with pytest.raises(SaveError, match="folder"):
        Store(tmp_path / "data")


@pytest.mark.parametrize("left", ["journal", "backups"])
def test_a_save_that_has_vanished_is_not_replaced_by_an_empty_house(save, left):
    if left == "backups":
        back_up(save)
        journal_of(save).unlink()
    save.unlink()
    with pytest.raises(SaveError, match=r"is gone.*livehouse restore"):
        Store(save)
    assert not save.exists()


def test_a_save_has_one_writer_under_any_of_its_names(save, monkeypatch):
    monkeypatch.chdir(save.parent)
    with Store(save), pytest.raises(SaveError, match="in use"):
        Store(save.name)
    Store(save.name).close()


def test_a_production_ledger_that_does_not_add_up_is_refused(tmp_path):
    with Store(tmp_path / "live.db", production=True) as store:
        Engine(store, load_show(), HOUSEHOLD, Options(), FIRST_NOON).step(FIRST_NOON)
    change_first(tmp_path / "live.db", b'"balance":0', b'"balance":7')
    with pytest.raises(SaveError, match="does not add up"):
        Store(tmp_path / "live.db", production=True)


def test_a_running_save_can_be_inspected_but_not_changed_that_way(save):
    with Simulation(db=save) as house:
        house.tip("youtube", 700)
        with Store.inspect(save) as copy:
            assert copy.world().tipped_lc == 2200
            copy.db.execute("DELETE FROM tips")
        assert len(list(house.store.tips())) == 4


def test_the_ledger_is_paged_from_the_newest(save):
    with Store(save) as store:
        newest = store.ledger_page(None, 2)
        assert newest + store.ledger_page(newest[-1].id, 1000) == store.ledger()[::-1]
        assert len(newest) == 2


def tips_and_checkpoints(house, between):
    """How many tips' commits reached the save's own file, which only a checkpoint writes."""
    written = 0
    for _ in range(300):
        before = house.store.path.read_bytes()
        house.driver.engine.step(house.wall_ms, [house.platform.tip()], inputs_only=True)
        written += house.store.path.read_bytes() != before
        between()
    return written


def test_a_tip_leaves_the_checkpoint_to_another_commit(tmp_path):
    with Simulation(db=tmp_path / "house.db") as house:
        size = house.store.path.stat().st_size
        assert not tips_and_checkpoints(house, lambda: house.send(house.platform.comment("youtube", "hi")))
        assert house.store.path.stat().st_size > size


def test_nothing_but_tips_still_keeps_the_write_ahead_log_small(tmp_path):
    with Simulation(db=tmp_path / "house.db") as house:
        assert tips_and_checkpoints(house, lambda: None)
        assert beside(house.store.path, "-wal").stat().st_size < 16_000_000
