from livehouse import Simulation
from livehouse.core.events import SetAside
from livehouse.rules import needs
from livehouse.store import Store
from pytest_livehouse.spare_save import empty_save


def _play(save):
    house = Simulation(db=save)
    house.comment("youtube", "hello", username="Ann", id="1")
    house.tip("youtube", 500, username="Ann", message="こたつ買って", id="2")
    house.run_cycles()
    return house.events, list(save.db.iterdump())


def test_a_save_that_is_used_again_holds_nothing_of_the_last_house():
    with empty_save() as first:
        played = _play(first)
    with empty_save() as second:
        assert second.db is first.db
        assert _play(second) == played


def test_one_that_a_step_has_altered_is_not_used_again():
    with empty_save() as first:
        first.db.execute("CREATE TABLE own (x)")
    with empty_save() as second:
        assert second.db is not first.db


def test_one_that_has_had_a_commit_is_emptied_too():
    with empty_save() as first:
        played = _play(first)
        first.db.commit()
    with empty_save() as second:
        assert second.db is first.db
        assert _play(second) == played


def test_a_failure_before_its_first_commit_loses_nothing(monkeypatch, caplog):
    monkeypatch.setattr(needs, "drift", lambda *_: 1 / 0)
    with empty_save() as spare, Store() as kept:
        events, _ = _play(spare)
        assert events == _play(kept)[0]
        assert [one.item_id for one in spare.tips()] == ["kotatsu"]
    assert any(isinstance(one, SetAside) for one in events)
    caplog.clear()
