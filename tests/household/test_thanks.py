import re

import pytest

from livehouse.core.clock import FIRST_NOON
from livehouse.core.events import Banner, Called, SceneStarted, Thanked
from livehouse.household import Thanks


def thanks(house):
    return [line for line in house.lines if line.kind == "thanks"]


def said(house):
    return " ".join(line.ja + line.en for line in thanks(house))


def test_one_call_gives_all_three_a_turn_and_nobody_stops_what_they_do(house, llm):
    house.run_cycles(1)
    doing, calls = [me.action for me in house.world.characters.values()], len(llm.requests)
    house.tip("youtube", 500, message="こたつ買って", username="たろう")
    assert sorted(line.character for line in thanks(house)) == ["eve", "john", "sara"]
    assert all(word in said(house) for word in ("たろうさん", "こたつ", "kotatsu"))
    assert len(llm.requests) == calls + 1
    assert [me.action for me in house.world.characters.values()] == doing


def test_what_the_model_leaves_out_is_still_said(house, llm):
    vague = {"ja": "ありがとう", "en": "Thanks"}
    llm.then("thanks", john=vague, sara=vague)
    house.tip("youtube", 500, message="こたつ買って", username="たろう")
    assert "たろう" in said(house) and "こたつ" in said(house)


def test_sleepers_thank_drowsily_sleep_on_and_thank_again_at_breakfast(night):
    night.tip("youtube", 500, username="よふかし")
    assert night.world.humans_asleep
    assert {line.emotion for line in thanks(night) if line.character != "eve"} == {"tired"}
    night.run_cycles(24)
    assert [scene.kind for scene in night.events_of(SceneStarted)].count("breakfast") == 1
    assert any(line.kind == "breakfast" and "よふかし" in line.ja for line in night.lines)


def test_a_rain_of_roses_names_everyone_on_one_call(house, llm):
    names = [f"rose_{number}_fan" for number in range(120)]
    for name in names:
        house.send(house.platform.tip("tiktok", 1, username=name))
        house.wait(0.1)
    house.wait(240)
    assert all(name in said(house) for name in names)
    assert [request.kind for request in llm.requests].count("thanks") == 1
    assert len(house.events_of(Thanked)) < 12


def test_a_large_tip_does_not_wait_behind_smaller_ones(house, llm):
    llm.then("thanks", times=2, delay_ms=14_000)
    house.tip("tiktok", 1)
    house.tip("youtube", 200)
    house.tip("youtube", 10_000, username="おおぐち")
    assert house.events_of(Thanked)[0].names == ("おおぐち",) and house.lines[0].house_ms < FIRST_NOON + 2000


def test_paused_tips_are_credited_and_thanked_afterwards_the_largest_first(house):
    house.pause()
    for platform, amount in [("tiktok", 1), ("youtube", 200), ("youtube", 300), ("youtube", 5000)]:
        house.tip(platform, amount)
    house.wait(3600)
    assert (house.world.tipped_lc, len(house.events_of(Banner)), house.world.cycle) == (5502, 4, 0)
    assert not house.lines
    house.resume()
    assert [(t.size, len(t.names)) for t in house.events_of(Thanked)] == [
        ("large", 1),
        ("medium", 2),
        ("small", 1),
    ]


@pytest.mark.parametrize("interruption", ["restart", "pause"])
def test_thanks_that_were_on_their_way_are_given_once(house, llm, interruption):
    llm.then("thanks", delay_ms=5000)
    house.tip("youtube", 500)
    if interruption == "restart":
        house.restart(downtime_s=30)
    else:
        house.pause()
        house.wait(30)
        house.resume()
    house.wait(60)
    assert len(house.events_of(Thanked)) == 1
    assert [call.outcome for call in house.events_of(Called) if call.kind == "thanks"] == ["ok"]


def test_thanks_grow_warmer(house):
    pools = house.show.lines
    for yen, warmth in [(999, "medium"), (1000, "warm"), (5000, "large")]:
        house.tip("youtube", yen, username="Ren")
        authored = {
            en.format(viewer="Ren")
            for who in house.show.humans
            for _, en in pools[who][f"thanks.plain.{warmth}"]
        }
        assert {line.en for line in thanks(house)[-3:]} & authored


def test_a_name_inside_another_word_has_not_been_said(house):
    names = ["ゆうき", "はると", "さくら", "みお", "Renata", "ゆう", "あり", "と", "Ren", "you"]
    house.pause()
    for name in names:
        house.tip("tiktok", 1, username=name)
    house.resume()
    called = re.findall(r"[^、。！\s…]+さん", " ".join(line.ja for line in thanks(house)))
    assert all(f"{name}さん" in "".join(called) for name in names) and "とさん" in called


def test_english_names_the_viewer_and_the_item_too(house, llm):
    line = {"ja": "たろうさん、こたつありがとう", "en": "Thanks a lot"}
    llm.then("thanks", john=line, sara=line)
    house.tip("youtube", 500, message="こたつ", username="たろう")
    assert any("たろう" in line.en and "kotatsu" in line.en for line in thanks(house))


def test_a_name_that_cannot_be_said_in_a_sentence_is_thanked_as_anonymous(house):
    house.tip("youtube", 5000, username="マン")
    assert "匿名さん" in said(house)


def test_a_rain_of_roses_looks_back_on_a_story_once(house, llm):
    house.grant("baby_flag")
    house.comment("tiktok", "赤ちゃん買って", username="mia")
    for _ in range(60):
        house.tip("tiktok", 1, username="mia")
        house.wait(3)
    assert [request.kind for request in llm.requests].count("scene") == 1


def test_napping_at_noon_is_not_the_night(house):
    for who in ("john", "sara"):
        house.set_stats(who, energy=0)
    house.run_cycles(1)
    house.tip("youtube", 500)
    assert house.world.humans_asleep and not house.state_of(Thanks).night_supporters


@pytest.mark.parametrize("yen", [50, 1600, 10_000])
def test_a_tip_that_tells_of_a_grief_is_thanked_gently(house, llm, yen):
    house.tip("youtube", yen, message="In memory of my mom, who passed away last week.", username="Anna")
    house.comment("youtube", "thanks. she loved this stream", username="Anna")
    house.wait(5)
    spoken = [line for line in house.lines if line.character != "eve"]
    assert [line.emotion for line in spoken] == ["worried"] * 3 and spoken[-1].comment
    assert "!" not in "".join(line.en for line in spoken) and not re.search(
        "light|pleased|overwhelmed", llm.requests[0].prompt
    )


def test_a_tip_is_not_said_to_be_saved_for_what_has_since_been_bought(house, llm):
    house.tip("youtube", 3500, message="テレビ買って")
    house.send(
        house.platform.tip("tiktok", 10, username="Rose"),
        house.platform.tip("youtube", 2000, message="テレビ買って"),
    )
    house.wait(60)
    (prompt,) = [one.prompt for one in llm.requests if one.key.startswith("thanks/small")]
    assert "television" in house.world.inventory and "saving_towards" not in prompt


def test_only_the_one_who_grieves_is_consoled(house):
    tip = house.platform.tip
    house.submit(
        tip("youtube", 1600, username="Ben", message="配信落ちました？ my phone just died lol"),
        tip("youtube", 500, username="Anna", message="In memory of my mom"),
    )
    gentle = [en.format(viewer="Anna") for _, en in house.show.lines["anyone"]["thanks.grief"]]
    to_ben, to_anna = ([line.en for line in thanks(house) if name in line.en] for name in ("Ben", "Anna"))
    assert to_ben == ["Thank you for the pizza, Ben."] and to_anna[0] in gentle
