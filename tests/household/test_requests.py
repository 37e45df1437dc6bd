"""A scene that is paid for airs, whatever is going on."""

import pytest
from msgspec.structs import replace

from livehouse import Simulation
from livehouse.core.events import SceneStarted
from livehouse.core.inputs import CorrectTip
from livehouse.mock import RuleBasedLLM


class Slow(RuleBasedLLM):
    def complete(self, request):
        return replace(super().complete(request), delay_ms=3000)


@pytest.mark.parametrize("after_s", [0, 1, 4, 5, 8, 11])
def test_a_dance_that_is_asked_for_during_an_answer_is_next_on_air(after_s):
    house = Simulation(Slow(), seed=1)
    house.send(*(house.platform.comment("youtube", "Sara, how are you?", username=one) for one in "ABC"))
    house.wait(after_s)
    before = len(house.lines)
    house.send(house.platform.tip("youtube", 100, message="踊って", username="Mika"))
    house.wait(60)
    kinds = [line.kind for line in house.lines[before:]]
    assert kinds[:4] == ["performance"] * 4
    assert "thanks" in kinds


@pytest.mark.parametrize("after_s", [0, 120])
def test_an_outing_airs_when_a_correction_fills_its_fund_before_or_after_the_thanks(after_s):
    house = Simulation(Slow())
    house.send(tip := house.platform.tip("youtube", 500, message="バーベキューして"))
    house.wait(after_s)
    house.send(CorrectTip(tip.key, house.show.items["barbecue"].price))
    house.wait(200)
    assert [one.id for one in house.events_of(SceneStarted) if one.kind == "outing"] == ["barbecue"]
