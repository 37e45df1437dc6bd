"""The virtual driver makes one commit of a stretch of mere talk, and nothing else may differ."""

import pytest

from livehouse import HOUSEHOLD, App, Input, Mechanic, Simulation, Struct, on, timer
from livehouse.core.events import SetAside
from livehouse.mock import AUDIENCES
from livehouse.rules import needs


def _commits(runs_on):
    house, commits = Simulation(seed=3), []
    house.driver.runs_on = runs_on
    house.subscribe(commits.append)
    house.invite(AUDIENCES["normal"])
    house.run_cycles(24)
    return commits, house.state_hash


def test_the_same_happens_in_fewer_commits():
    (few, state), (many, expected_state) = _commits(True), _commits(False)
    assert [event for events in few for event in events] == [event for events in many for event in events]
    assert state == expected_state
    assert len(few) < len(many)


class Arm(Input, frozen=True):
    pass


@pytest.mark.parametrize("unsavable", [False, True])
def test_what_came_before_a_failure_stands(unsavable):
    class Fuse(Mechanic):
        class State(Struct):
            ticks: int = 0

        @on(Arm)
        def arm(self, step, state, _):
            step.set_timer(self.tick, 1000)

        @timer
        def tick(self, step, state):
            state.ticks += 1
            if state.ticks < 4:
                step.set_timer(self.tick, 1000)
            else:
                state.ticks = object() if unsavable else 1 / 0

    house = Simulation(app=App(mechanics=[*HOUSEHOLD, Fuse()]))
    house.send(Arm())
    armed_ms = house.house_ms
    house.wait(60)
    assert house.state_of(Fuse).ticks == 3
    assert [(one.mechanic, one.house_ms - armed_ms) for one in house.events_of(SetAside)] == [("fuse", 4000)]


def _busy_hours(shares_commits):
    house, events = Simulation(seed=5), []
    house.driver.shares_commits = shares_commits
    house.subscribe(events.extend)
    house.invite(AUDIENCES["busy"])
    commits = []
    house.store.db.set_trace_callback(lambda sql: sql == "COMMIT" and commits.append(sql))
    house.run_cycles(6)
    assert house.store.world().seq == house.world.seq
    return events, house.state_hash, house.store.ledger(), len(commits)


def test_a_house_in_memory_shares_its_commits_and_saves_the_same():
    (*shared, few), (*apart, many) = _busy_hours(True), _busy_hours(False)
    assert shared == apart
    assert few * 50 < many


def test_a_failure_takes_none_of_the_uncommitted_steps_with_it(monkeypatch, caplog):
    drift = needs.drift
    monkeypatch.setattr(needs, "drift", lambda me, rules: drift(me, rules) if me.acted_cycle < 3 else 1 / 0)
    (*shared, _), (*apart, _) = _busy_hours(True), _busy_hours(False)
    assert shared == apart
    assert "needs" in [one.mechanic for one in shared[0] if isinstance(one, SetAside)]
    caplog.clear()


def test_a_file_or_a_mechanic_of_ones_own_is_committed_at_every_step(tmp_path):
    class Own(Mechanic):
        pass

    assert Simulation().driver.shares_commits
    assert not Simulation(app=App(mechanics=[*HOUSEHOLD, Own()])).driver.shares_commits
    with Simulation(db=tmp_path / "house.db") as house:
        assert not house.driver.shares_commits
