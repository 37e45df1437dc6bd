"""The daily cap against what the provider would bill, whatever becomes of the answers."""

import msgspec
import pytest

from livehouse import Simulation
from livehouse.core.calls import Reply, Usage
from livehouse.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from livehouse.core.inputs import Cursor
from livehouse.store.backups import back_up
from livehouse.store.restore import swap_in

CAP = 300_000


class Billed:
    name, mock = "claude-haiku-4-5", False

    def __init__(self, **reply):
        self.microusd, self._reply = 0, reply

    def complete(self, request):
        self.microusd += 2000
        text = msgspec.json.encode(request.fallback()).decode()
        return Reply(**{"text": text, "usage": Usage(cost_microusd=2000)} | self._reply)


def spend_all(house):
    for _ in range(120):
        house.tip("youtube", 100)
        house.wait(1)


def test_a_crash_loop_is_counted_and_capped():
    house = Simulation(llm := Billed(delay_ms=9000), daily_cap_microusd=CAP)
    house.tip("youtube", 5000)
    for _ in range(11 * 30):
        house.restart(120)
    assert CAP / 5 < llm.microusd <= house.world.llm.spent_microusd <= CAP


def test_an_answer_takes_the_place_of_its_booking():
    house = Simulation(Billed(delay_ms=1000))
    house.tip("youtube", 500)
    assert house.world.llm.spent_microusd > 2000
    house.wait(1)
    assert (house.world.llm.spent_microusd, house.world.llm.booked_microusd) == (2000, {})


@pytest.mark.parametrize(("fault", "billed"), [("timeout", True), ("rate_limited", False)])
def test_only_a_fault_that_may_be_billed_keeps_its_booking(fault, billed):
    house = Simulation(Billed(text="", usage=Usage(), fault=fault))
    house.tip("youtube", 500)
    assert bool(house.world.llm.spent_microusd) == billed


@pytest.mark.parametrize("lost", [False, True])
@pytest.mark.slow
def test_a_restore_gives_back_neither_spending_nor_quota(tmp_path, lost):
    with Simulation(llm := Billed(), db=(save := tmp_path / "a.db"), daily_cap_microusd=CAP) as house:
        backup = back_up(save)
        house.run_days(1)
        house.submit(Cursor("quota", {"used": 7}, lasting=True), Cursor("page", {"token": "x"}))
        spend_all(house)
        now, spent, llm.microusd = house.wall_ms, house.world.llm.spent_microusd, 0
    if lost:
        save.unlink()
        backup.unlink()
    swap_in(save)
    with Simulation(llm, db=save, daily_cap_microusd=CAP, wall_ms=now) as house:
        assert (house.store.cursor("quota"), house.store.cursor("page")) == ({"used": 7}, {})
        assert house.world.llm.spent_microusd - llm.microusd == spent > CAP / 2


def test_a_damaged_meter_leaves_the_saves_own_count(tmp_path):
    with Simulation(Billed(), db=(save := tmp_path / "a.db")) as house:
        house.tip("youtube", 500)
    (tmp_path / "a.db.meters").write_bytes(b"\xff{")
    with Simulation(Billed(), db=save) as house:
        assert house.world.llm.spent_microusd == 2000


@pytest.mark.parametrize("wrong_ms", [13 * HOUR_MS, 2 * DAY_MS, 900 * DAY_MS, -16 * HOUR_MS, -900 * DAY_MS])
@pytest.mark.parametrize("for_ms", [30_000, 40 * MINUTE_MS])
def test_a_corrected_clock_keeps_the_days_spending(wrong_ms, for_ms):
    house = Simulation(llm := Billed(), daily_cap_microusd=CAP)
    spend_all(house)
    for jump_ms in (wrong_ms, -wrong_ms):
        house.driver.now += jump_ms
        house.driver.submit(())
        house.wait(for_ms / 1000)
    assert house.world.llm.spent_microusd == llm.microusd


def jump(house, by_ms):
    house.driver.now += by_ms
    house.driver.submit(())


@pytest.mark.parametrize("ahead_ms", [33 * HOUR_MS, 6 * DAY_MS + 10 * HOUR_MS])
def test_a_clock_that_is_days_ahead_gets_no_new_allowance_however_long_it_holds(ahead_ms):
    house = Simulation(llm := Billed(), daily_cap_microusd=CAP)
    house.run_cycles(6)
    spend_all(house)
    jump(house, ahead_ms)
    house.wait(3600)
    spend_all(house)
    assert CAP * 0.8 < llm.microusd <= CAP


@pytest.mark.parametrize("behind_ms", [2 * DAY_MS, 4000 * DAY_MS])
@pytest.mark.parametrize("restart", [False, True])
def test_a_house_that_began_under_a_wrong_clock_keeps_to_the_cap(behind_ms, restart):
    house = Simulation(llm := Billed(), daily_cap_microusd=CAP)
    spend_all(house)
    house.restart(behind_ms // 1000) if restart else jump(house, behind_ms)
    house.wait(3600)
    spend_all(house)
    assert CAP * 0.8 < llm.microusd <= CAP


def test_after_a_real_stop_the_new_day_has_its_whole_allowance():
    house = Simulation(llm := Billed(), daily_cap_microusd=CAP)
    house.run_cycles(6)
    spend_all(house)
    house.restart(33 * 3600)
    llm.microusd = 0
    house.wait(15 * 60)
    spend_all(house)
    assert CAP * 0.7 < llm.microusd <= CAP
