"""Gifts that never run out: performances, outings, the pantry and saving up."""

import os
import random

import pytest

from livehouse import Banner, ItemGained, SceneStarted, Simulation
from livehouse.core.inputs import CorrectTip, Mute
from livehouse.household.gifts.saving import Saving
from livehouse.rules.compiled import compile_show
from livehouse.show import load_show
from livehouse.store.backups import back_up
from livehouse.store.restore import swap_in

DAYS = int(os.environ.get("GIFT_DAYS", "7"))  # 30 for the whole month
SHOW = load_show()
OUTINGS = [id for id, item in SHOW.items.items() if item.kind == "outing"]


@pytest.fixture
def house():
    with Simulation(seed=3) as house:
        yield house


def scenes(house, kind):
    return [scene for scene in house.events_of(SceneStarted) if scene.kind == kind]


def said(house, kind):
    return " ".join(line.en for line in house.lines if line.kind == kind)


def own_everything(house):
    for id, item in SHOW.items.items():
        if item.is_kept:
            house.grant(id)


@pytest.mark.parametrize(
    ("item_id", "messages"),
    [
        (
            "dance",
            ["dance please!", "踊って！", "ダンスして", "踊ってみて", "ダンス見たい", "can you dance?"],
        ),
        ("song", ["サラ歌って", "Can you sing for me?", "一曲お願いします", "sing a song"]),
        ("trick", ["Eve, do a trick!", "お手して", "show us a trick"]),
        ("drawing", ["draw a cat", "猫描いて", "絵を描いてください"]),
        ("camping", ["キャンプに行ってきて", "go camping!"]),
        (None, ["歌ってくれてありがとう", "踊ってるの好き", "don't dance", "ダンスしないで", "芸人さん"]),
        (None, ["that dance was great", "I love this song", "絵が上手ですね", "海外から見てます"]),
    ],
)
def test_a_request_is_told_from_talk(item_id, messages):
    wishes = [compile_show(SHOW).wishes.find(message) for message in messages]
    assert [wish.item_id if wish and wish.asked else None for wish in wishes] == [item_id] * len(messages)


def test_a_request_goes_on_at_once_even_at_night_and_names_who_asked(night):
    night.send(night.platform.tip("youtube", 500, username="Mika", message="dance please!"))
    assert (night.state.scene.kind, night.state.scene.id) == ("performance", "dance")
    assert not any(one.asleep for one in night.state.characters.values())
    night.let_air_finish()
    assert "Mika" in said(night, "performance")
    assert night.world.humans_asleep
    assert "dance" not in night.world.inventory


def test_a_drawing_is_of_what_was_asked_for(house):
    house.tip("youtube", 100, message="Eve, draw a cat")
    house.tip("youtube", 100, message="富士山を描いて")
    assert [one.pictures for one in scenes(house, "performance")] == [("drawing.cat",), ("drawing.fuji",)]


def test_two_drawings_that_wait_together_are_both_drawn(house):
    wishes = {30_000: "結婚式", 500: "draw a mountain please", 100: "draw a dog please"}
    house.submit(*(house.platform.tip("youtube", yen, message=wish) for yen, wish in wishes.items()))
    assert [one.pictures for one in scenes(house, "performance")] == [("drawing.fuji",), ("drawing.dog",)]


def test_drawings_of_anything_share_one_that_was_asked_for(house):
    wishes = ["結婚式", "絵を描いて", "猫を描いて", *["絵を描いて"] * 9]
    house.submit(
        *(house.platform.tip("youtube", 100 if n else 30_000, message=w) for n, w in enumerate(wishes))
    )
    assert [one.pictures for one in scenes(house, "performance")] == [("drawing.cat",)]


def test_muting_one_who_asked_for_a_picture_leaves_it_to_the_other(house):
    house.send(house.platform.tip("youtube", 30_000, message="結婚式"))
    house.wait(10)
    asks = house.send(*(house.platform.tip("youtube", 100, message="draw a cat") for _ in range(2)))
    house.wait(5)
    house.submit(Mute(*asks.receipts[0].viewer_key.split(":", 1)))
    house.let_air_finish()
    assert [one.pictures for one in scenes(house, "performance")] == [("drawing.cat",)]


def test_an_outing_that_is_joined_while_it_waits_keeps_the_model_s_script(house):
    for name, yen, wish in (
        ("Aki", 30_000, "結婚式"),
        ("Ben", 5000, "ピクニック"),
        ("Cho", 5000, "ピクニック"),
    ):
        house.send(house.platform.tip("youtube", yen, username=name, message=wish))
        house.wait(10)
    house.let_air_finish()
    lines = [line for line in house.lines if line.kind == "outing"]
    assert len(scenes(house, "outing")) == 1 and lines[0].source != "rules"
    assert all(name in " ".join(line.ja for line in lines) for name in ("Ben", "Cho"))


def test_a_crowd_that_asks_for_one_thing_shares_a_showing(house):
    house.submit(
        *(house.platform.tip("youtube", 100, username=f"Fan{n}", message="踊って") for n in range(60))
    )
    assert len(scenes(house, "performance")) == 1
    assert {tip.thanks for tip in house.store.tips()} == {"given"}


def test_a_request_waits_for_a_screen_across_a_restart(house):
    house.drop_screen()
    house.tip("youtube", 100, username="Mika", message="sing")
    house.restart()
    house.connect_screen()
    house.let_air_finish()
    assert any(line.kind == "performance" and "Mika" in line.en and not line.unseen for line in house.lines)


def test_those_who_got_up_to_sing_do_not_thank_in_their_sleep(house):
    house.run_cycles(90)
    assert house.world.humans_asleep
    house.tip("youtube", 100, username="Mika", message="sing please")
    assert {line.emotion for line in house.lines if line.tip_key} == {"happy"}


def test_the_thanks_for_a_story_do_not_speak_as_if_it_had_happened(house):
    house.tip("youtube", 50_000, username="Mika")
    assert "episode" in said(house, "thanks") and scenes(house, "story")


def test_an_outing_differs_each_time(house):
    for _ in range(11):
        house.tip("youtube", 5000, username="Mika", message="picnic")
    assert len({scene.title for scene in scenes(house, "outing")}) == 11
    assert said(house, "outing").count("Mika") == 11


def test_an_outing_goes_on_without_the_name_of_a_muted_payer(house):
    tip = house.platform.tip("youtube", 5000, username="Rude", message="picnic")
    house.send(tip)
    house.wait(20)
    house.submit(Mute("youtube", tip.user_id, "mute"))
    assert "all of you" in said(house, "outing")
    assert "Rude" not in said(house, "outing")


def test_every_outing_and_twist_has_its_own_lines():
    twists = SHOW.mechanics["occasions"]["twists"]
    assert {*(f"outing.{id}" for id in OUTINGS), *(f"twist.{id}" for id in twists)} <= set(
        SHOW.neutral_scenes
    )


def test_with_everything_owned_a_large_tip_is_an_outing_but_the_last_story_is_looked_back_on(house):
    own_everything(house)
    tips = [house.tip("youtube", lc) for lc in (20_000, 25_000, 30_000, 40_000, 50_000)]
    assert [tip.item_id for tip in tips] == ["camping", "snow_trip", "funfair", "island_trip", None]
    assert house.tip("youtube", 50_000, message="クルーズ").item_id == "cruise"


def test_food_is_not_bought_for_a_full_shelf(house):
    house.grant("cup_noodles", 10)
    assert house.tip("youtube", 100).fund_item_id == "picnic"
    assert house.tip("youtube", 100, message="カップ麺").item_id == "cup_noodles"
    house.grant("cup_noodles", 9)
    assert house.tip("youtube", 100, message="カップ麺").fund_item_id == "picnic"
    assert "full of cup noodles" in house.events_of(Banner)[-1].notice.en
    house.grant("pudding")
    house.grant("coffee")
    house.grant("houseplant")
    assert house.tip("youtube", 300, message="カップ麺").duplicate == "stacked"
    assert "full of cup noodles" in house.events_of(Banner)[-1].notice.en


def test_a_hoard_is_worked_off_over_days(house):
    house.tip("youtube", 100)
    house.grant("cup_noodles", 600, lc=400_000)
    house.run_days(2)
    assert house.world.inventory["cup_noodles"] > 20
    assert house.world.balance > 100_000
    house.run_days(6)
    assert house.world.inventory.get("cup_noodles", 0) <= 20
    assert house.world.balance < 20_000
    assert {scene.pictures for scene in scenes(house, "sharing")} == {("visitor.ume",), ("visitor.sota",)}


def test_a_want_is_shown_and_bought_and_credited(house):
    house.tip("youtube", 12_000, username="Mika", message="cup noodles please")
    house.run_cycles(1)
    want = house.state_of(Saving).want
    assert house.state.panels["saving"].rows[0].label == SHOW.items[want.item_id].name
    house.grant(lc=5000)
    house.run_days(1)
    assert next(one.item_id for one in house.events_of(ItemGained) if one.via == "saving") == want.item_id
    assert "Mika" in said(house, "saving") + said(house, "outing")


def test_a_refund_takes_back_what_was_being_saved(house):
    tip = house.tip("youtube", 12_000, message="cup noodles please")
    house.run_cycles(2)
    house.submit(CorrectTip(tip.key, 0))
    house.run_days(1)
    assert not house.state_of(Saving).backers_lc
    assert not [one for one in house.events_of(ItemGained) if one.via == "saving"]


@pytest.mark.parametrize("from_backup", [True, False])
def test_a_restore_keeps_what_they_saved_up_for(tmp_path, from_backup):
    def purchases(house):
        return [(row.subject, row.lc) for row in house.store.ledger() if row.kind == "purchase"]

    save = tmp_path / "house.db"
    Simulation(db=save).close()
    if from_backup:
        back_up(save)
    with Simulation(db=save) as house:
        house.tip("youtube", 40_000, message="cup noodles please")
        house.tip("youtube", 100, message="dance")
        house.run_days(3)
        bought = purchases(house)
    assert len(bought) > 2
    if not from_backup:
        save.unlink()
    swap_in(save, None)
    with Simulation(db=save) as house:
        house.wait(60)
        assert purchases(house) == bought
        assert not scenes(house, "performance") + scenes(house, "outing")


def play(house, days):
    """A hundred tips a day, of which a third name a food. Returns them."""
    dice, tips = random.Random(1), []
    for cycle in range(days * 144):
        if cycle * 100 // 144 != (cycle + 1) * 100 // 144:
            [lc] = dice.choices(
                (2, 100, 200, 500, 1000, 5000, 20_000, 50_000), (20, 40, 15, 15, 7, 2, 0.5, 0.2)
            )
            message = dice.choice(("", "", "", "カップ麺", "がんばれ", "pudding please"))
            tips.append(house.tip("youtube", lc, username=f"Fan{dice.randrange(80)}", message=message))
        house.run_cycles(1)
        assert max(house.world.inventory.values(), default=0) <= 21  # one may come from the shops
    return tips


@pytest.mark.slow
def test_a_hundred_tips_a_day_leave_no_pile_and_little_idle_and_each_did_something(house):
    own_everything(house)
    shown = []
    house.subscribe(lambda events: shown.extend(one.kind for one in events if type(one) is SceneStarted))
    tips = play(house, DAYS)
    assert max(house.world.inventory.values()) <= 20
    month_lc = house.world.tipped_lc * 30 / DAYS
    assert house.world.balance < month_lc / 20
    idle = [tip for tip in tips if tip.lc >= 100 and not (tip.item_id or tip.fund_item_id)]
    assert {tip.lc for tip in idle} <= {50_000}
    assert len(idle) == shown.count("look_back")


@pytest.mark.parametrize(
    ("yen", "message", "item_id"),
    [
        (3158, "Please get Eve something nice", "dog_bed"),
        (1500, "イヴちゃんに何か買ってあげて", "dog_bed"),
        (500, "for Eve!", "dog_toy_set"),
        (3000, "おいしいもの食べてね", "sushi"),
        (500, "a kotatsu for Eve, please", "kotatsu"),
        (500, "for everyone!", "kotatsu"),
        (150, "for Eve!", "onigiri"),
    ],
)
def test_a_tip_buys_what_it_says_that_it_is_for(house, yen, message, item_id):
    assert house.tip("youtube", yen, message=message).item_id == item_id


@pytest.mark.parametrize(
    "message",
    [
        "finish the piano!",
        "これでピアノ完成！",
        "ピアノあと少し！",
        "for the fund",
        "nice cake. Just save it",
        "貯金して",
    ],
)
def test_a_tip_that_speaks_of_the_fund_or_of_saving_goes_into_it(house, message):
    house.tip("youtube", 10_000, message="ピアノ買って")
    receipt = house.tip("youtube", 1000, message=message)
    assert (receipt.item_id, receipt.fund_item_id, house.world.funds["piano"].lc) == (None, "piano", 11_000)


@pytest.mark.parametrize(
    ("message", "item_id"),
    [
        ("don't buy anything", None),
        ("何も買わなくていいよ", None),
        ("chipping in", "cake"),
        ("buy a cake, and save it for Sunday", "cake"),
    ],
)
def test_a_tip_to_be_saved_buys_only_what_it_asks_for(house, message, item_id):
    assert house.tip("youtube", 1000, message=message).item_id == item_id
    assert house.world.balance == (0 if item_id else 1000)


@pytest.mark.parametrize(
    ("message", "item_id"),
    [
        ("Don’t put this in the fund, spend it today", "cake"),
        ("the piano is a waste of money", "cake"),
        ("ピアノ反対", "cake"),
        ("Everyone's paying for the piano so this is for Eve", "dog_brush"),
        ("ごはん代の足しに", "cake"),
        ("chipping in", None),
        ("少ないけど足しにして", None),
    ],
)
def test_an_open_fund_gets_what_is_meant_for_it_and_no_more(house, message, item_id):
    house.tip("youtube", 10_000, message="ピアノ買って")
    receipt = house.tip("youtube", 1000, message=message)
    assert (receipt.item_id, receipt.fund_item_id) == (item_id, None if item_id else "piano")


@pytest.mark.parametrize(
    ("yen", "message", "unwanted"),
    [(3000, "No more coffee for John", "coffee_maker"), (5000, "車買うために貯金中だけど投げちゃう", "car")],
)
def test_a_remark_does_not_buy_the_wrong_thing(house, yen, message, unwanted):
    receipt = house.tip("youtube", yen, message=message)
    assert receipt.item_id and unwanted not in (receipt.item_id, receipt.fund_item_id)
