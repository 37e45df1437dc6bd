"""No backup holds expired or erased words, and each still restores with all of its money."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from livehouse import HOUSEHOLD, Simulation
from livehouse.core.clock import DAY_MS
from livehouse.core.inputs import Cursor, Mute, Removal
from livehouse.engine import Engine, Options
from livehouse.engine.drivers.daily_backup import DailyBackup
from livehouse.engine.sweeping import Sweep
from livehouse.runtime import parts
from livehouse.runtime.settings import Settings
from livehouse.show import load_show
from livehouse.store import Store, retention
from livehouse.store.backups import back_up, backups
from livehouse.store.files import backups_of, journal_of
from livehouse.store.restore import swap_in

RELEASED = Path(__file__).parents[1] / "released" / "v0.1.0"
YOUTUBES = {"Quokka", "quince", "Passer", "quilted", "Midway", "medlar"}
TIKTOKS = {"Finch", "a rose"}


@pytest.fixture
def save(tmp_path):
    return tmp_path / "house.db"


def in_backups(save, texts=YOUTUBES | TIKTOKS):
    data = b"".join(file.read_bytes() for file in backups_of(save).iterdir())
    return {text for text in texts if text.encode() in data}


def rows(file, query):
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute(query).fetchall()


def visit(house):
    """The last of them is still being thanked."""

    def real(item):
        return replace(item, mock=False)

    tip, comment = house.platform.tip, house.platform.comment
    house.submit(real(tip("youtube", 500, message="こたつ買って quince", username="Quokka", user_id="u1")))
    house.submit(real(tip("tiktok", 100, message="a rose", username="Finch", user_id="u2")))
    house.submit(
        real(comment("youtube", "have you tried a quilted blanket?", username="Passer", user_id="u4", id="c"))
    )
    house.wait(20)
    house.send(real(tip("youtube", 50_000, message="medlar", username="Midway", user_id="u3")))
    house.wait(3)


def sweep(house, days_later=0):
    sweep = Sweep(house.driver.engine, house.store.path)
    sweep.run(
        [
            replace(
                one, before_day=one.before_day + days_later, before_ms=one.before_ms + days_later * DAY_MS
            )
            for one in sweep.cutoffs()
        ]
    )


@pytest.mark.parametrize("kind", ["manual", "replaced"])
def test_youtubes_words_and_names_leave_every_backup_in_30_days_and_it_still_restores(save, kind):
    with Simulation(db=save) as house:
        visit(house)
        backup, now, balance = back_up(save), house.wall_ms, house.world.balance
        if kind == "replaced":  # as a killed house leaves it
            backup = backup.rename(backup.with_name("1-replaced.db"))
            for suffix in ("", "-wal"):
                shutil.copy(f"{save}{suffix}", f"{backup}{suffix}")
        ledger = rows(backup, "SELECT * FROM ledger")
        sweep(house, 28)
        assert in_backups(save) == YOUTUBES | TIKTOKS
        sweep(house, 30)
        assert (in_backups(save), rows(backup, "SELECT * FROM ledger")) == (TIKTOKS, ledger)
        written = backup.stat().st_mtime_ns
        sweep(house, 31)
        assert backup.stat().st_mtime_ns == written
    save.unlink()
    journal_of(save).unlink()
    swap_in(save, backup)
    with Simulation(db=save, wall_ms=now) as house:
        assert (house.world.balance, house.world.givers["kotatsu"].name) == (balance, "匿名さん")
        assert "u1" in retention.stale_names(house.store.db, "youtube", 10**6, 9)
        house.wait(300)
        assert {tip.thanks for tip in house.store.tips()} == {"given"}
        assert "story" in {line.kind for line in house.lines}


@pytest.mark.parametrize(
    ("order", "gone"),
    [
        (Mute("youtube", "u1"), {"Quokka", "quince"}),
        (Mute("tiktok", "u2", "ban"), TIKTOKS),
        (Removal("youtube", "c"), {"quilted"}),
    ],
)
def test_an_order_reaches_the_backups_of_a_running_house(save, order, gone):
    with Simulation(db=save) as house:
        visit(house)
        back_up(save)
        house.submit(order)
        keeper = DailyBackup(save, house.driver.engine)
        for _ in ("the daily backup", "the sweep"):
            keeper.begin_if_due(house.wall_ms)
            keeper._copying.result(30)
    assert (keeper.error, (YOUTUBES | TIKTOKS) - in_backups(save)) == ("", gone)


def test_an_old_ban_takes_nothing_from_someone_who_was_let_back(save):
    with Simulation(db=save) as house:
        house.submit(Mute("youtube", "u1", "ban"))
        house.wait(60)
        visit(house)
        back_up(save)
        sweep(house)
    assert in_backups(save) == YOUTUBES | TIKTOKS


def test_the_backup_before_an_upgrade_keeps_its_format_and_its_money(save):
    shutil.copy(RELEASED / "save.db", save)
    shutil.copy(RELEASED / "journal.txt", journal_of(save))
    names = {name for (name,) in rows(save, "SELECT name FROM viewers WHERE key LIKE 'youtube:%'")}
    names = {f'"{name}"' for name in names}  # their keys, which stay, hold them too
    words = {text for (text,) in rows(save, "SELECT message FROM tips WHERE message != ''")} | {"面接"}
    words.remove("温泉旅行")  # which is also the name of what it bought
    ledger = rows(save, "SELECT * FROM ledger")
    Store(save, production=True).close()
    [backup] = backups(save, "migration")
    with Store(save, production=True) as store:
        engine = Engine(store, load_show(), HOUSEHOLD, Options(), 0)
        house = SimpleNamespace(driver=SimpleNamespace(engine=engine), store=store)
        sweep(house)
        assert in_backups(save, {'"Troll"', '"Maple"', "面接"}) == {'"Maple"', "面接"}
        sweep(house, 30)
    assert not in_backups(save, names | words)
    assert set(rows(backup, "SELECT name FROM viewers")) == {("匿名さん",), ("ゆずぽん",)}
    assert rows(backup, "SELECT key FROM tips WHERE name = ''") == []  # which 0.1.0 cannot thank
    assert (rows(backup, "PRAGMA user_version"), rows(backup, "SELECT * FROM ledger")) == ([(1,)], ledger)
    journal_of(save).unlink()
    swap_in(save, backup)
    with Store(save, production=True) as store:
        assert store.world().tipped_lc == 45_011
        assert "uMaple" in retention.stale_names(store.db, "youtube", 10**6, 99)


def test_a_damaged_backup_is_deleted_after_a_week_and_a_strangers_file_never(save):
    with Simulation(db=save) as house:
        folder = back_up(save).parent
        for name, days in (
            ("1-replaced.db", 8),
            ("2-replaced.db", 6),
            ("3-manual.db.partial", 8),
            ("x.db", 8),
        ):
            (folder / name).write_bytes(b"quince" * 999)
            os.utime(folder / name, (at_s := (house.wall_ms - days * DAY_MS) // 1000, at_s))
        sweep(house)
    assert {file.name for file in folder.iterdir() if b"quince" in file.read_bytes()} == {
        "2-replaced.db",
        "x.db",
    }


@pytest.mark.parametrize(
    ("key", "quota", "name"), [("", {}, "Quokka"), ("k", {}, "匿名さん"), ("", {"used": 5}, "匿名さん")]
)
def test_names_lapse_only_in_a_house_that_has_used_youtubes_api(house, key, quota, name):
    house.submit(Cursor("youtube.quota", quota))
    engine = house.driver.engine
    lasting = parts.lasting_names(Settings(youtube_api_key=key), house.store)
    engine.options = replace(engine.options, lasting_names=lasting, follow_clock=True)
    visit(house)
    house.driver.now += 40 * DAY_MS
    house.wait(3600)
    assert (house.store.viewer("youtube:u1").name, next(house.store.tips()).message) == (name, "")
