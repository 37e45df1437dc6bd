"""A scene that was paid for airs once, whenever the backup was made and the save was lost."""

import pytest

from livehouse import Simulation
from livehouse.core.events import SceneStarted, Thanked
from livehouse.store.backups import back_up
from livehouse.store.restore import swap_in


@pytest.mark.parametrize("kind", ["story", "outing"])
@pytest.mark.parametrize("backed_up", ["never", "before the tip", "after the tip"])
@pytest.mark.parametrize("aired", [False, True])
def test_a_restore_neither_loses_a_paid_scene_nor_repeats_it(tmp_path, kind, backed_up, aired):
    with Simulation(db=(save := tmp_path / "a.db")) as house:
        item = next(one for one in house.show.items.values() if one.kind == kind and not one.season)
        if backed_up == "before the tip":
            back_up(save)
        house.send(house.platform.tip("youtube", item.price, message=item.name.ja, username="Mika"))
        if backed_up == "after the tip":
            back_up(save)
        while not house.events_of(Thanked):
            house.wait(1)
        house.wait(200 * aired)
        now = house.wall_ms
    save.unlink()
    swap_in(save)
    with Simulation(db=save, wall_ms=now) as house:
        house.wait(200)
        started = [one.kind for one in house.events_of(SceneStarted) if one.kind == kind]
        assert (started, house.events_of(Thanked)) == ([] if aired else [kind], [])
        assert any("Mika" in line.en for line in house.lines if line.kind == kind) != aired
