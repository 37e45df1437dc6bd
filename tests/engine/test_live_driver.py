import asyncio
import sqlite3
import threading

import pytest
from msgspec.structs import replace

from livehouse.core.clock import CYCLE_MS, DAY_MS, FIRST_NOON
from livehouse.core.errors import SaveError
from livehouse.core.events import Heard, Line
from livehouse.core.inputs import Cursor
from livehouse.engine import Engine, Options, schedule, tips
from livehouse.engine.drivers import daily_backup, inbox, live
from livehouse.engine.drivers.live import LiveDriver
from livehouse.household import HOUSEHOLD
from livehouse.mock import MockPlatform, RuleBasedLLM
from livehouse.show import load_show
from livehouse.store import Store
from livehouse.store.backups import backups


class Clock:
    ms = FIRST_NOON

    def __call__(self):
        return self.ms


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def platform():
    return MockPlatform(load_show())


@pytest.fixture
def events():
    return []


@pytest.fixture
async def driver(tmp_path, clock, events, monkeypatch):
    monkeypatch.setattr(live, "_RETRY_S", 0.01)
    monkeypatch.setattr(live, "_TICK_S", 0.01)
    with Store(tmp_path / "house.db") as store:
        engine = Engine(store, load_show(), HOUSEHOLD, Options(), clock())
        async with LiveDriver(engine, RuleBasedLLM(), clock=clock) as driver:
            driver.listeners.append(events.extend)
            yield driver


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


def comments(platform, many):
    return [platform.comment("youtube", "hello", username="Maple") for _ in range(many)]


def heard(events):
    return [event.comment.key for event in events if type(event) is Heard]


def fill_disk(driver):
    """SQLite's own "disk is full", once the pages that it has are used up."""
    driver.engine.store.db.execute("PRAGMA max_page_count = 1")
    return Cursor("ballast", {"text": "x" * 100_000})


async def test_youtubes_largest_page_is_taken_whole_with_its_cursor(driver, platform, events):
    await driver.deliver([*comments(platform, 2000), platform.tip(), Cursor("youtube", {"page": 2})])
    assert (len(heard(events)), driver.comments_shed) == (2000, 0)
    assert (driver.cursor("youtube"), driver.engine.world.tipped_lc) == ({"page": 2}, 100)


async def test_a_flood_sheds_the_oldest_comments_and_no_tip(driver, platform, events, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_QUEUED_COMMENTS", 50)
    page = comments(platform, 80)
    driver.post([platform.tip(), *page])
    for _ in range(20):
        driver.post([*comments(platform, 10), platform.tip()])
    await driver.deliver([])
    assert heard(events) == [comment.key for comment in page[30:]]
    assert (driver.comments_shed, driver.engine.world.tipped_lc) == (230, 2100)


def test_a_flood_that_lasts_is_held_to_the_stated_rate(platform):
    box, page, taken = inbox.Inbox(), comments(platform, 1) * 4000, []
    for second in range(1, 5):
        box.add(inbox.Parcel(page), second)
        taken.append(len(box.first(1)))
        box.finish(1)
    assert (taken, box.shed) == ([4000, 2000, 1000, 1000], 8000)


async def test_a_full_disk_acknowledges_nothing_and_loses_nothing(driver, platform):
    delivery = asyncio.create_task(driver.deliver([platform.tip(amount=500), fill_disk(driver)]))
    await until(lambda: driver.save_error)
    driver.post([platform.tip(amount=200)])
    with pytest.raises(SaveError, match="full"):
        driver.submit([platform.tip(amount=9000)])
    await asyncio.sleep(0.05)
    assert (delivery.done(), driver.engine.world.tipped_lc) == (False, 0)
    assert "full" in driver.save_error

    driver.engine.store.db.execute("PRAGMA max_page_count = 1000000")
    await delivery
    assert (driver.save_error, driver.engine.world.tipped_lc) == ("", 700)


async def test_stopping_on_a_full_disk_logs_each_unsaved_tip(driver, platform, caplog):
    delivery = asyncio.create_task(driver.deliver([platform.tip(id="unsaved"), fill_disk(driver)]))
    await until(lambda: driver.save_error)
    await driver.__aexit__()
    with pytest.raises(SaveError):
        await delivery
    assert "youtube:unsaved" in caplog.text


async def test_a_poison_input_takes_nothing_with_it(driver, platform, events):
    page = comments(platform, 40)
    page[17] = replace(page[17], id="\ud800")
    driver.post(page[:5])
    await driver.deliver([*page[5:], platform.tip(), Cursor("youtube", {"page": 2})])
    assert heard(events) == [comment.key for comment in page if comment is not page[17]]
    assert (driver.inputs_refused, driver.engine.world.tipped_lc) == (1, 100)
    assert driver.cursor("youtube") == {"page": 2}


@pytest.mark.parametrize("bug", [KeyError, sqlite3.IntegrityError])
async def test_a_tip_that_the_engine_chokes_on_is_credited_without_its_words(
    driver, platform, monkeypatch, bug
):
    first_sight = tips.first_sight

    def choke(turn, tip, key):
        if tip.message:
            raise bug
        return first_sight(turn, tip, key)

    monkeypatch.setattr(tips, "first_sight", choke)
    await driver.deliver([platform.tip(amount=500, message="poison")])
    assert (driver.engine.world.tipped_lc, driver.inputs_refused, driver.save_error) == (500, 0, "")


async def test_a_tip_that_cannot_be_credited_is_held(driver, platform, monkeypatch):
    monkeypatch.setattr(tips, "settle", None)
    await driver.deliver([platform.tip(amount=500)])
    assert [tip.amount_text for tip in driver.engine.store.held_tips()] == ["1 x 500 JPY"]


async def test_an_impossible_time_does_not_cost_a_tip_its_words(driver, platform):
    (receipt,) = driver.submit([replace(platform.tip(message="hello"), sent_wall_ms=2**70)]).receipts
    assert (receipt.message, receipt.sent_wall_ms) == ("hello", None)


async def test_tips_are_credited_while_a_bug_stops_every_cycle(driver, platform, clock, events, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(schedule, "_begin_cycle", None)
        clock.ms += CYCLE_MS
        await driver.deliver([platform.tip(amount=500, message="hello")])
        driver.submit([platform.tip(amount=200)])
        assert [tip.message for tip in driver.engine.store.tips()] == ["hello", ""]
        assert (driver.engine.world.tipped_lc, driver.inputs_refused) == (700, 0)
        assert "TypeError" in driver.step_error
    await until(lambda: any(type(event) is Line and event.kind == "thanks" for event in events))
    assert (driver.step_error, driver.engine.world.cycle) == ("", 1)


async def test_a_house_with_such_a_bug_still_starts(platform, clock, monkeypatch):
    monkeypatch.setattr(schedule, "_begin_cycle", None)
    with Store() as store:
        engine = Engine(store, load_show(), HOUSEHOLD, Options(follow_clock=True), clock())
        async with LiveDriver(engine, RuleBasedLLM(), clock=clock) as driver:
            await driver.deliver([platform.tip()])
            assert (engine.world.tipped_lc, bool(driver.step_error)) == (100, True)


async def test_a_listener_may_post_and_may_fail(driver, platform, events):
    tip = [platform.tip()]
    driver.listeners += [lambda _: tip and driver.post([tip.pop()]), lambda _: 1 / 0]
    await driver.deliver(comments(platform, 1))
    await until(lambda: driver.engine.world.tipped_lc)
    assert (len(heard(events)), driver.engine.world.tipped_lc) == (1, 100)


async def test_a_model_that_never_returns_takes_a_bounded_number_of_threads(driver, platform, clock):
    release, stuck = threading.Event(), []

    class Stuck(RuleBasedLLM):
        def complete(self, request):
            stuck.append(request)
            release.wait()
            return super().complete(request)

    driver.llm = Stuck()
    try:
        for _ in range(2 * live.MAX_CALLS_AT_ONCE):
            clock.ms += CYCLE_MS
            driver.submit([])
            clock.ms += CYCLE_MS // 10
            await driver.deliver([platform.tip(amount=500)])
            driver.engine.world.llm.retry_wall_ms = None
        await until(lambda: len(stuck) >= live.MAX_CALLS_AT_ONCE)
        assert len(stuck) == live.MAX_CALLS_AT_ONCE
    finally:
        release.set()


async def test_there_is_one_backup_a_day_and_tips_do_not_wait_for_it(driver, platform, clock, monkeypatch):
    path, back_up = driver.engine.store.path, daily_backup.back_up
    await until(lambda: backups(path))
    begun, release = threading.Event(), threading.Event()
    monkeypatch.setattr(daily_backup, "back_up", lambda *job: (begun.set(), release.wait(30), back_up(*job)))
    clock.ms += DAY_MS
    await until(begun.is_set)
    await driver.deliver([platform.tip()])
    assert len(backups(path)) == 1
    release.set()
    await until(lambda: len(backups(path)) == 2)


async def test_a_failed_backup_shows_and_is_tried_again(driver, clock, monkeypatch):
    def fail(*_):
        raise SaveError("no room")

    await until(lambda: backups(driver.engine.store.path))
    with monkeypatch.context() as patch:
        patch.setattr(daily_backup, "back_up", fail)
        clock.ms += DAY_MS
        await until(lambda: driver.backup_error == "no room")
    clock.ms += 2 * CYCLE_MS
    await until(lambda: not driver.backup_error)
    assert len(backups(driver.engine.store.path)) == 2


async def test_a_tip_waits_only_for_its_own_viewers_comments(driver, platform, events):
    driver.post([platform.comment("tiktok", "hello", username="Ann")])
    driver.submit([platform.tip("tiktok", 1, username="Ken")])
    assert not [one for one in events if type(one) is Heard]
    driver.post([platform.comment("tiktok", "こたつ買って", username="Mika")])
    assert driver.submit([platform.tip("tiktok", 340, username="Mika")]).receipts[0].item_id == "kotatsu"
    assert [one.comment.name for one in events if type(one) is Heard] == ["Ann", "Mika"]


async def test_a_stream_of_tips_does_not_keep_comments_waiting(driver, platform, events):
    driver.post([platform.comment("tiktok", "hello", username="Ann")])
    await until(
        lambda: driver.submit([platform.tip("tiktok", 1, username="Ken")]) and Heard in map(type, events)
    )
