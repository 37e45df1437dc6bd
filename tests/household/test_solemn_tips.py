"""A tip that tells of a grief is not celebrated."""

from itertools import dropwhile

import pytest

from livehouse import Simulation
from livehouse.core.events import Banner, BannerShown, SceneStarted

MEMORIAL = "In memory of my mom, who passed away last week."


@pytest.mark.parametrize("message", [MEMORIAL, "今日は愛犬の命日です", "In loving memory of Rex"])
@pytest.mark.parametrize(("yen", "size"), [(500, "medium"), (10_000, "large")])
def test_its_banner_is_solemn_and_keeps_its_size_name_and_amount(house, message, yen, size):
    house.tip("youtube", yen, message=message, username="Anna")
    (shown,) = house.events_of(BannerShown)
    for banner in (*house.events_of(Banner), *shown.banners):
        assert (banner.solemn, banner.effects) == (True, ("banner",))
        assert (banner.size, banner.name, banner.amount) == (size, "Anna", str(yen))


@pytest.mark.parametrize("message", ["", "おめでとう！", "my phone just died lol"])
def test_any_other_large_tip_has_every_effect(house, message):
    house.tip("youtube", 5000, message=message)
    (banner,) = house.events_of(BannerShown)[0].banners
    assert (banner.size, banner.solemn) == ("large", False)
    assert banner.effects == ("banner", "sparkle", "character_celebration")


def test_a_banner_that_it_shares_is_quiet_for_all(house):
    messages = {"Ben": "", "Mika": "", "Anna": MEMORIAL, "Ken": ""}
    tips = (house.platform.tip("youtube", 5000, username=name, message=one) for name, one in messages.items())
    house.submit(*tips)
    banners = house.events_of(BannerShown)[0].banners
    assert [(one.name, one.solemn, one.effects) for one in banners] == [
        (name, True, ("banner",)) for name in messages
    ]


def test_the_dog_does_not_cheer_whatever_the_model_says(house, llm):
    sorry = {"ja": "Annaさん、つらかったね", "en": "I'm so sorry, Anna"}
    llm.then("thanks", john=sorry, sara=sorry, eve="howl")
    house.tip("youtube", 5000, message=MEMORIAL, username="Anna")
    house.wait(30)
    (sound,) = [line for line in house.lines if (line.kind, line.character) == ("thanks", "eve")]
    assert (sound.ja, sound.emotion) == (house.driver.engine.compiled.sound("eve", "whine").ja, "worried")


@pytest.mark.parametrize("yen", [20_000, 30_000, 50_000])
@pytest.mark.parametrize("message", [MEMORIAL, "We lost our baby. It was a miscarriage."])
def test_it_buys_no_story_or_party_that_it_did_not_ask_for(house, message, yen):
    assert house.tip("youtube", yen, message=message).item_id == "car"
    house.wait(120)
    assert house.events_of(SceneStarted) == []


def test_it_does_not_look_back_on_a_story_of_its_price(house):
    assert house.tip("youtube", 50_000).item_id == "baby_flag"
    receipt = house.tip("youtube", 50_000, message="I had a miscarriage")
    assert (receipt.item_id, receipt.duplicate) == ("car", None)


def test_it_still_buys_the_story_that_it_asks_for(house):
    assert house.tip("youtube", 20_000, message="亡き母の分まで、温泉旅行どうぞ").item_id == "hot_spring_trip"


@pytest.mark.parametrize("is_paid", [True, False])
def test_nobody_makes_light_talk_for_two_minutes(is_paid):
    for seed in range(30):
        house = Simulation(seed=seed)
        house.run_cycles(1 + seed % 7)
        house.wait(seed * 20)  # so that some spells span the start of a cycle
        tip = house.platform.tip("youtube", 5000, message=MEMORIAL, username="Anna")
        house.send(tip if is_paid else house.platform.comment("youtube", MEMORIAL, username="Anna"))
        house.wait(115)
        lines = list(dropwhile(lambda line: "Anna" not in line.en, house.lines))
        assert lines and {line.kind for line in lines}.isdisjoint({"aside", "dialogue", "mishap", "family"})


def test_a_gift_is_solemn_for_a_while_after_its_givers_grief_was_answered(house):
    house.comment("tiktok", MEMORIAL, username="Anna")
    house.wait(10)
    for name, cycles in (("Anna", 0), ("Ben", 0), ("Anna", 2)):
        house.run_cycles(cycles)
        house.tip("tiktok", 4000, username=name, gift_name="Whale")
    assert [one.solemn for one in house.events_of(Banner)] == [True, False, False]
    assert next(line for line in house.lines if line.kind == "thanks").emotion == "worried"
