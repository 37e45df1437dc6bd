from collections import Counter, defaultdict
from datetime import datetime
from itertools import pairwise

import pytest

from livehouse import SceneStarted, Simulation
from livehouse.core.clock import TOKYO, day_number
from livehouse.mock import ScriptedLLM
from livehouse.show import load_show
from livehouse.web.art import read_art
from livehouse.web.pictures import parse_art


def house_on(date, **more):
    noon = datetime.fromisoformat(f"{date}T12:00").replace(tzinfo=TOKYO)
    return Simulation(first_house_ms=int(noon.timestamp()) * 1000, **more)


def scenes_of(house):
    return [scene.id for scene in house.events_of(SceneStarted)]


@pytest.mark.slow
def test_six_weeks_bring_thirty_scenes_none_within_a_week_and_love_moves():
    house, days, love, weather = house_on("2027-05-20", seed=3), defaultdict(list), [], Counter()

    def note(events):
        for event in events:
            if isinstance(event, SceneStarted) and event.id:
                days[event.id].append(day_number(event.house_ms))

    house.subscribe(note)
    for _ in range(42):
        house.run_days(1)
        love.append(house.world.love)
        weather[house.state.weather] += 1
    assert len(days) >= 30
    assert min(later - earlier for some in days.values() for earlier, later in pairwise(some)) >= 7
    assert max(love[7:]) - min(love[7:]) >= 20
    assert weather["rain"] > 5 and weather["clear"] and not weather["snow"]


def test_a_holiday_is_named_all_day_decorated_and_kept_once():
    house = house_on("2027-02-03", llm=ScriptedLLM())
    house.run_cycles(1)
    assert "Today: Setsubun" in house.llm.requests[0].prompt
    assert house.state.panels["calendar"].title.ja == "今日は節分"
    assert "ornament.ogre_mask" in house.state.figures
    house.run_days(1)
    assert scenes_of(house).count("setsubun") == 1
    assert "calendar" not in house.state.panels and not house.state.figures


@pytest.mark.parametrize(
    ("date", "is_kept"), [("2027-10-11", True), ("2027-10-12", False), ("2028-10-09", True)]
)
def test_a_holiday_can_follow_the_weekday(date, is_kept):
    house = house_on(date)
    house.run_cycles(60)
    assert ("sports_day" in scenes_of(house)) == is_kept


def test_a_neighbour_stands_at_the_gate_for_as_long_as_the_scene(tmp_path):
    (tmp_path / "show.toml").write_text("[happenings.ume_pickles]\none_in = 1", "utf-8")
    house, seen = Simulation(show=tmp_path), set()
    for _ in range(700):
        house.wait(2)
        state = house.state
        seen.add((state.scene and state.scene.id, "visitor.ume" in state.figures))
    assert {pair for pair in seen if pair[1] or pair[0] == "ume_pickles"} == {("ume_pickles", True)}


def test_every_happening_has_its_scene_and_every_figure_its_picture():
    show = load_show()
    assert [id for id, one in show.happenings.items() if f"{one.scene_kind}.{id}" not in show.scenes] == []
    wanted = {f"visitor.{one.visitor}" for one in show.happenings.values() if one.visitor}
    wanted |= {f"ornament.{id}" for id in show.mechanics["calendar"]["ornaments"]}
    assert wanted <= parse_art(read_art(show.folders)).grids.keys()


@pytest.mark.parametrize("seed", [17, 26])
def test_nobody_is_given_a_scene_as_they_go_to_bed(seed):
    house = Simulation(seed=seed)
    house.run_cycles(59)
    before = len(house.events_of(SceneStarted))
    house.run_cycles()
    assert house.world.characters["sara"].asleep and house.events_of(SceneStarted)[before:] == []
