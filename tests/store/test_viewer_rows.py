import pytest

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
        assert store.viewer(viewer.key) == viewer
        nulls = store.db.execute("SELECT wish_item_id IS NULL, named_day IS NULL FROM viewers").fetchone()
        assert nulls == (viewer is not ODD,) * 2
