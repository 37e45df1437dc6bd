import pytest

from livehouse import Simulation
from livehouse.core.records import Viewer
from livehouse.store import Store

ODD = Viewer(
    "youtube:1",
    '"\\ \x00 犬🐕',
    1,
    0,
    2**62,
    -1,
    "1",
    True,
    "nan",
    True,
    1_800_000_000_000,
    5,
    -3,
    0,
    True,
    7,
)


@pytest.mark.parametrize("viewer", [Viewer("youtube:1"), ODD])
def test_a_viewer_comes_back_as_saved(viewer):
    with Store() as store:
        store.save_viewer(viewer)
        assert store.viewer(viewer.key) == Store(db=store.db).viewer(viewer.key) == viewer
        nulls = store.db.execute("SELECT wish_item_id IS NULL, named_day IS NULL FROM viewers").fetchone()
        assert nulls == (viewer is not ODD,) * 2


@pytest.mark.parametrize(
    ("undo", "name"),
    [
        (Store.rollback, ""),
        (lambda store: store.forget_visitors(9), ""),
        (lambda store: store.lapse_names("youtube", 9, "nobody"), "nobody"),
    ],
)
def test_a_name_that_has_left_the_save_is_not_remembered(undo, name):
    with Store() as store:
        store.begin()
        store.save_viewer(Viewer("youtube:1", "Momo", last_day=1, named_day=1))
        undo(store)
        assert store.viewer("youtube:1").name == name


def test_a_change_that_is_not_saved_is_not_seen():
    with Store() as store:
        store.save_viewer(viewer := Viewer("youtube:1", "Momo"))
        viewer.name = store.viewer(viewer.key).name = "Ken"
        assert store.viewer(viewer.key).name == "Momo"


@pytest.mark.parametrize("at_hand", [2, 100])
def test_every_comment_is_in_the_save_after_its_commit(at_hand, monkeypatch):
    monkeypatch.setattr("livehouse.store.viewer_rows._MOST_AT_HAND", at_hand)
    with Simulation() as house:
        for name in "aabacaab":
            house.comment("youtube", "buy a kotatsu", username=name)
        house.wait(1)
        query = "SELECT name, comments, wish_item_id FROM viewers ORDER BY key"
        rows = house.store.db.execute(query).fetchall()
    assert rows == [("a", 5, "kotatsu"), ("b", 2, "kotatsu"), ("c", 1, "kotatsu")]
