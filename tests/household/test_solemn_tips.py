"""A tip that tells of a grief is not celebrated."""

from itertools import dropwhile

import pytest

from livehouse import HOUSEHOLD, App, Mechanic, Simulation, on
from livehouse.core.air import Rank
from livehouse.core.events import Banner, BannerShown, SceneStarted
from livehouse.core.inputs import Removal
from livehouse.core.signals import CommentHeard

MEMORIAL = "In memory of my mom, who passed away last week."


@pytest.mark.parametrize("message", [MEMORIAL, "今日は愛犬の命日です", "In loving memory of Rex"])
@pytest.mark.parametrize(("yen", "size"), [(500, "medium"), (10_000, "large")])
def test_its_banner_is_solemn_and_keeps_its_size_name_and_amount(house, message, yen, size):
    house.tip("youtube", yen, message=message, username="Anna")
    (shown,) = house.events_of(BannerShown)
    for banner in (*house.events_of(Banner), *shown.banners):
        assert (banner.solemn, banner.effects) == (True, ("banner",))
        assert (banner.size, banner.name, banner.amount) == (size, "Anna", str(yen))


@pytest.mark.parametrize("message", ["", "おめでとう！", "my phone died today lol", "推しが尊すぎて他界した"])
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


@pytest.mark.parametrize("yen", [200, 8000, 30_000, 50_000])
@pytest.mark.parametrize(
    "message",
    [
        MEMORIAL,
        "I had a miscarriage. I want a baby so much",
        "父が交通事故で亡くなりました",
        "my hamster died",
        "母が亡くなりました。歌ってください",
        "My dad passed away. https://example.com/funeral",  # which the gate blocks
    ],
)
def test_it_buys_nothing_by_guessing_and_no_celebration(house, message, yen):
    receipt = house.tip("youtube", yen, message=message)
    assert (receipt.solemn, receipt.item_id, receipt.fund_item_id) == (True, None, None)
    house.wait(120)
    assert house.events_of(SceneStarted) == [] and house.world.balance >= yen


def test_it_does_not_look_back_on_a_story_of_its_price(house):
    assert house.tip("youtube", 50_000).item_id == "baby_flag"
    receipt = house.tip("youtube", 50_000, message="I had a miscarriage")
    assert (receipt.item_id, receipt.duplicate) == (None, None)


def test_it_still_goes_where_it_says(house):
    house.tip("youtube", 100, message="buy a piano")
    assert house.tip("youtube", 200, message="My dog died today. This is for Eve").item_id == "dog_treats"
    assert house.tip("youtube", 200, message=f"{MEMORIAL} For the fund").fund_item_id == "piano"


def test_it_stays_solemn_when_its_words_are_gone_or_it_is_shown_late(house):
    house.drop_screen()
    tip = house.platform.tip("youtube", 5000, message=MEMORIAL, username="Anna")
    house.submit(tip)
    house.submit(Removal(tip.platform, tip.id))
    house.run_cycles(3)
    house.restart()
    house.connect_screen()
    assert [one.banners[0].solemn for one in house.events_of(BannerShown) if not one.unseen] == [True]
    assert {line.emotion for line in house.lines if line.kind == "thanks"} == {"worried"}


@pytest.mark.parametrize("messages", [("cake please", MEMORIAL), (MEMORIAL, "Thank you for listening")])
def test_two_tips_of_a_griever_are_thanked_gently_in_different_words(house, messages):
    house.submit(*(house.platform.tip("youtube", 1000, message=one, username="Anna") for one in messages))
    thanks = [line for line in house.lines if line.kind == "thanks"]
    assert {line.emotion for line in thanks} == {"worried"}
    assert len({line.en for line in thanks}) == len(thanks)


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


def test_a_mechanic_finds_no_air_for_light_talk_meanwhile():
    answers = []

    class Asker(Mechanic):
        @on(CommentHeard)
        def ask(self, step, *_):
            answers.append((step.has_air(Rank.TALK), step.has_air(Rank.ANSWER)))

    house = Simulation(app=App(mechanics=[*HOUSEHOLD, Asker()]))
    house.tip("youtube", 500, message=MEMORIAL)
    for text in ("hello", "hello again"):
        house.send(house.platform.comment("youtube", text))
        house.wait(120)
    assert answers == [(False, True), (True, True)]


def _lines_of(house, pool):
    return {
        en.format(viewer=name)
        for pools in house.show.lines.values()
        for _, en in pools.get(pool, ())
        for name in ("Anna", "Cy")
    }


def test_a_sleeper_is_as_gentle_as_anyone(house):
    house.wait(15 * 3600)
    house.tip("youtube", 500, message=MEMORIAL, username="Anna")
    said = {line.en for line in house.lines if line.kind == "thanks" and line.character != "eve"}
    assert house.world.humans_asleep and said and said <= _lines_of(house, "thanks.grief")


def test_other_viewers_are_answered_quietly_meanwhile(house):
    house.tip("youtube", 500, message=MEMORIAL, username="Anna")
    house.comment("youtube", "sorry for your loss Anna", username="Cy")
    house.wait(20)
    (answer,) = [line for line in house.lines if line.comment and line.comment.name == "Cy"]
    assert answer.en in _lines_of(house, "reply.solemn")


def test_nobody_cheers_a_count_of_likes_meanwhile(house):
    def remarks(count):
        before = len(house.lines)
        house.submit(house.platform.gesture("tiktok", "like", count=count))
        house.wait(30)
        return [line for line in house.lines[before:] if line.kind == "dialogue"]

    house.tip("youtube", 500, message=MEMORIAL)
    assert remarks(1000) == []
    house.run_cycles(3)
    assert remarks(100_000)
