"""A performance that is paid for in the middle of talk."""

import pytest
from msgspec.structs import replace

from livehouse import Simulation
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
