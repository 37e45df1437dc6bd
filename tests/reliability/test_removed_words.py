"""The fault simulation notices each way in which removed words could stay."""

import msgspec
import pytest

from livehouse import App, Simulation
from livehouse.core.clock import DAY_MS
from livehouse.core.inputs import Membership, Mute, RunCycle
from livehouse.core.said import Said
from livehouse.household.decisions import fallback
from livehouse.mock import ScriptedLLM
from livehouse.store import Store, journal, retention
from pytest_livehouse.faults import Broken, Storm
from pytest_livehouse.faults.storm import ON_DISK_ONE_IN

BUGS = {
    "house.db.tips": (journal.Journal, "blank", lambda *_: None),
    "house.db-wal": (retention, "empty_write_ahead_log", lambda _: True),
    "house.db": (retention, "erase_messages", lambda *_: None),
    "an event": (Store, "has_seen", lambda *_: False),
}


@pytest.mark.parametrize("place", BUGS)
def test_words_that_stay_are_found(place, monkeypatch):
    monkeypatch.setattr(*BUGS[place])
    with pytest.raises(Broken, match="a removed name or words are in"):
        for seed in range(ON_DISK_ONE_IN - 1, 100, ON_DISK_ONE_IN):
            Storm(App(), seed).play(80)


def test_a_supporters_earlier_name_goes_from_an_answer_to_someone_else():
    llm = ScriptedLLM()
    house = Simulation(llm)
    house.tip("youtube", 500, username="Quillon", user_id="u1")
    llm.then("talk", answers=[{"to": "c1", "verdict": "ok", "text": "Ken, Quillon gave us that one."}])
    house.comment("youtube", "Nice kotatsu!", username="Ken")
    house.wait(10)
    house.comment("youtube", "I have a new name", username="Zed", user_id="u1")
    house.wait(10)
    assert b"Quillon gave us" in msgspec.json.encode(house.world)
    house.submit(Mute("youtube", "u1"))
    assert b"Quillon" not in msgspec.json.encode(house.world)


@pytest.mark.parametrize("fault", [None, "unavailable"])
def test_a_line_that_recalls_a_giver_goes_with_them(monkeypatch, fault):
    monkeypatch.setattr(
        fallback, "_remark", lambda context, *_: Said(f"{context.giver}さん！", context.giver)
    )
    house = Simulation(llm := ScriptedLLM())
    house.tip("youtube", 500, username="Quillon", user_id="u1", message="こたつ買って")
    llm.then("decision", times=None, fault=fault)
    for who in ("john", "sara"):
        me = house.world.characters[who]
        me.item_id, me.until_cycle, me.held_until_cycle = "kotatsu", 5, 5
    house.send(RunCycle())
    assert [one.cues[0].en for one in house.world.air.queue].count("Quillon") == 2
    house.send(Mute("youtube", "u1"))
    assert b"Quillon" not in msgspec.json.encode(house.world)


def test_a_visitor_who_is_forgotten_over_a_long_stop_leaves_the_casts_last_lines():
    house = Simulation()
    house.run_cycles()
    house.send(Membership(platform="youtube", id="m", user_id="u1", username="Quillon", mock=True))
    house.wait(house.show.rules.greeting_delay_ms / 1000 + 10)
    assert "Quillon" in str(house.world.characters)
    house.world.cycle_house_ms += 40 * DAY_MS
    house.run_cycles()
    assert not house.store.viewer("youtube:u1").name and "Quillon" not in str(house.world.characters)
