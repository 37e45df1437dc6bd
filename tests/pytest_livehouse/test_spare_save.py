from livehouse import Simulation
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
