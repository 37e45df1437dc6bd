"""A big save is only glanced at when it starts. Here the line is drawn low, so that a small one is big."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from livehouse.core.clock import FIRST_NOON
from livehouse.core.errors import SaveError
from livehouse.core.inputs import Mute
from livehouse.engine.drivers import daily_backup
from livehouse.engine.drivers.daily_backup import DailyBackup
from livehouse.runtime.simulation import Simulation
from livehouse.store import Store, files, journal
from livehouse.store.backups import back_up, backups
from livehouse.store.files import journal_of, suspicion_of
from livehouse.store.restore import swap_in

TIPPED_LC = 1500 + 30 * 100


@pytest.fixture
def big(save, monkeypatch):
    monkeypatch.setattr(files, "BIG_BYTES", 2000)
    monkeypatch.setattr(files, "_GLANCED_ROWS", 1)
    monkeypatch.setattr(daily_backup, "_STOP_S", 60)
    tip_often(save)
    return save


def tip_often(save):
    with Simulation(db=save) as house:
        for _ in range(30):
            house.tip("youtube", 100, username="Otter")
        house.wait(300)


def run_sql(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(sql)


def damage_an_old_row(path):
    run_sql(path, "UPDATE tips SET currency = CAST(x'4dff' AS TEXT) WHERE number = 2")


def damage_first_line_with(path, text):
    data = journal_of(path).read_bytes()
    assert text in data
    journal_of(path).write_bytes(data.replace(text, b"x" * len(text), 1))


def checked_behind_the_show(path):
    backup = DailyBackup(path)
    backup.begin_if_due(FIRST_NOON)
    asyncio.run(backup.finish())
    return backup.error


def restored_lc(path):
    swap_in(path)
    with Simulation(db=path) as house:
        return house.world.tipped_lc


def test_a_start_reads_neither_every_row_nor_every_line(big, monkeypatch):
    monkeypatch.setattr(files, "_examine_rows", lambda *_: pytest.fail("read every row"))
    monkeypatch.setattr(journal, "survey", lambda *_: pytest.fail("read every line"))
    with Simulation(db=big) as house:
        house.tip("youtube", 50)
        assert house.world.tipped_lc == TIPPED_LC + 50


@pytest.mark.parametrize("backed_up_today", [True, False])
def test_old_damage_is_found_behind_the_show_and_refuses_the_next_start(big, backed_up_today):
    if backed_up_today:
        assert checked_behind_the_show(big) == ""
    else:
        back_up(big)
    sound = backups(big)
    damage_an_old_row(big)
    with Simulation(db=big) as house:
        assert "livehouse restore" in checked_behind_the_show(big)
        house.tip("youtube", 50)
    assert backups(big) == sound
    with pytest.raises(SaveError, match="livehouse restore"):
        Store(big)
    assert restored_lc(big) == TIPPED_LC + 50
    assert not suspicion_of(big).exists()


@pytest.mark.parametrize("cell", ["tips SET message", "tips SET sent_wall_ms", "ledger SET subject"])
def test_broken_text_in_any_row_pushes_out_no_backup(big, monkeypatch, cell):
    monkeypatch.setattr(files, "_DECODED_AT_ONCE", 7)
    for row in (1, 7, 8, 31):
        run_sql(big, f"UPDATE {cell} = iif(rowid = {row}, CAST(x'4100e381' AS TEXT), 0)")
        with pytest.raises(SaveError, match=r"damaged.*utf-8"):
            back_up(big, "daily")


def test_a_glance_sees_a_balance_that_is_not_the_ledgers(big):
    damage_an_old_row(big)
    run_sql(big, "UPDATE ledger SET balance = balance + 1")
    with pytest.raises(SaveError, match="damaged"):
        Store(big)


def test_a_journal_is_not_written_again_from_a_damaged_save(big):
    damage_an_old_row(big)
    journal_of(big).unlink()
    with pytest.raises(SaveError, match="livehouse restore"):
        Store(big)
    assert not journal_of(big).exists()


def test_an_old_damaged_line_is_found_behind_the_show_and_mended_by_the_next_start(big):
    damage_first_line_with(big, b'"lc":500')
    assert "Restart" in checked_behind_the_show(big)
    Store(big).close()
    assert checked_behind_the_show(big) == ""
    for file in (big, *backups(big)):
        file.unlink()
    assert restored_lc(big) == TIPPED_LC


def test_a_restore_first_mends_any_line_since_the_backup(big):
    back_up(big)
    with Simulation(db=big) as house:
        house.tip("youtube", 777)
    tip_often(big)
    data = journal_of(big).read_bytes()
    journal_of(big).write_bytes(data.replace(b'"lc":777', b'"lc":999'))
    assert restored_lc(big) == TIPPED_LC + 777 + 3000


def test_a_damaged_backup_is_passed_over(big):
    sound, damaged = back_up(big), back_up(big)
    damage_an_old_row(damaged)
    assert swap_in(big).backup == sound


def test_a_mute_after_a_restart_reaches_the_oldest_words(big):
    for viewer in ("Otter", "Maple"):
        assert b'"text":"%s"' % viewer.encode() in journal_of(big).read_bytes()
        with Simulation(db=big) as house:
            house.submit(Mute("youtube", viewer))
    assert b'"text"' not in journal_of(big).read_bytes()


def test_words_in_a_journal_that_was_copied_back_are_found_again(big):
    copy = journal_of(big).read_bytes()
    with Simulation(db=big) as house:
        house.submit(Mute("youtube", "Maple"), Mute("youtube", "Otter"))
        house.run_cycles(144)
    journal_of(big).write_bytes(copy + journal_of(big).read_bytes()[len(copy) :])
    assert "Restart" in checked_behind_the_show(big)
    with Simulation(db=big) as house:
        house.submit(Mute("youtube", "Maple"))
    assert b"some bread" not in journal_of(big).read_bytes()
