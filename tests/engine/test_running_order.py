"""What a viewer sees, at real speed: `send` and `wait` never wait for the air."""

from itertools import pairwise
from statistics import median

import msgspec
import pytest

from livehouse import Simulation
from livehouse.core.dice import Dice
from livehouse.core.events import BannerShown, BannerWords, Cut, Line, SceneEnded, SceneStarted, Thanked
from livehouse.core.inputs import ClearScreen, Membership, Mute, Removal, ScreenChanged, Shown
from livehouse.mock import AUDIENCES
from livehouse.rules.running_order import MAX_PAID, MAX_UNPAID


def tip(house, yen, name, **more):
    platform, amount = ("tiktok", 1) if yen < 100 else ("youtube", yen)
    return house.send(house.platform.tip(platform, amount, username=name, **more)).receipts[0]


def seen(house, kind):
    return [line for line in house.lines if line.kind == kind and not line.unseen]


def said(house, kind="thanks"):
    return " ".join(line.ja for line in seen(house, kind))


def wait_for(house, condition):
    for _ in range(1400):
        if condition():
            return
        house.wait(0.5)
    pytest.fail("it did not happen in 700 s")


def bannered(house):
    return [one.name for shown in house.events_of(BannerShown) if not shown.unseen for one in shown.banners]


def test_one_line_is_on_air_at_a_time(house):
    house.invite(AUDIENCES["busy"])
    house.wait(3600)
    assert len(house.lines) > 100
    assert all(one.house_ms + one.duration_ms <= then.house_ms for one, then in pairwise(house.lines))


def test_a_driver_that_skips_steps_airs_the_same_lines_at_the_same_times():
    lazy, eager = Simulation(seed=3), Simulation(seed=3)
    lazy.wait(3600)
    for _ in range(3600):
        eager.wait(1)
    assert [(one.house_ms, one.ja) for one in lazy.lines] == [(one.house_ms, one.ja) for one in eager.lines]


def test_at_high_speed_stale_talk_is_dropped_and_does_not_pile_up():
    house = Simulation(time_scale=600)
    house.wait(50)
    assert len(house.lines) < 25 and len(house.world.air.queue) <= MAX_UNPAID


@pytest.mark.parametrize("amounts", [(2,), (500,), (5000,), (2, 2, 200, 1000, 2, 5000)])
def test_sixty_tips_at_once_are_all_thanked_by_name_within_150_seconds(house, llm, amounts):
    llm.then(times=None, delay_ms=3000)
    names = [f"ゆうき{number}号" for number in range(60)]
    tips = [
        house.platform.tip("youtube", amounts[at % len(amounts)], username=name)
        for at, name in enumerate(names)
    ]
    house.send(*tips)
    house.wait(150)
    assert {name for thanked in house.events_of(Thanked) for name in thanked.names} == set(names)
    assert all(name in said(house) for name in names) and sorted(bannered(house)) == sorted(names)


def test_larger_tips_go_first(house):
    house.send(*(house.platform.tip("youtube", yen, username=f"fan{yen}x") for yen in (50, 1000, 200, 8000)))
    house.wait(90)
    assert bannered(house) == ["fan8000x", "fan1000x", "fan200x", "fan50x"]
    assert [thanked.size for thanked in house.events_of(Thanked)] == ["large", "medium", "small"]


def test_in_a_raid_dearer_tips_do_not_wait_behind_roses_and_the_world_stays_small(house):
    waits, sizes = [], []
    house.subscribe(
        lambda events: waits.extend(
            house.wall_ms - one.received_wall_ms
            for event in events
            if isinstance(event, BannerShown)
            for one in event.banners
            if one.lc >= 1000
        )
    )
    for second in range(60):
        amounts = [2] * 30 + [1000] + [5000] * (second % 3 == 0)
        house.send(
            *(house.platform.tip("youtube", yen, username=f"r{second}x{n}") for n, yen in enumerate(amounts))
        )
        house.wait(1)
        sizes.append(len(msgspec.json.encode(house.world)))
    house.wait(600)
    assert len(waits) == 80 and median(waits) < 10_000 and max(sizes) < 40_000
    assert {tip.thanks for tip in house.store.tips()} == {"given"}


def test_a_rose_every_four_seconds_hides_no_answer(house):
    house.wait(560)
    for number in range(4):
        house.comment("youtube", f"今日の晩ごはんは何ですか？その{number}", username=f"asker{number}")
    for number in range(40):
        tip(house, 2, f"rose{number}")
        house.wait(4)
    assert len([line for line in house.lines if line.comment]) == 4


def test_answers_keep_a_share_however_many_gifts_come(house):
    house.wait(590)
    for number in range(4):
        house.comment("youtube", f"今日の晩ごはんは何ですか？その{number}", username=f"asker{number}")
    house.send(*(house.platform.tip("youtube", 500, username=f"fan{number}") for number in range(140)))
    house.wait(110)
    assert len([line for line in house.lines if line.comment]) == 4
    assert "due" in {tip.thanks for tip in house.store.tips()}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("gap_s", [2, 5, 10])
def test_comments_that_come_during_a_backlog_of_thanks_and_outings_keep_their_share(seed, gap_s):
    house, dice = Simulation(seed=seed), Dice(seed, "amounts")
    for second in range(0, 900, gap_s):
        tip(house, dice.pick((100, 200, 500, 1000, 5000)), f"fan{second}")
        house.send(house.platform.comment("youtube", f"晩ごはんは何？{second}", username=f"asker{second}"))
        house.wait(gap_s)
    answers = [line for line in house.lines if line.comment and not line.tip_key]
    assert 0.1 < sum(line.duration_ms for line in answers) / 900_000 < 0.45
    times = [house.lines[0].house_ms, *(line.house_ms for line in answers), house.house_ms]
    assert max(later - sooner for sooner, later in pairwise(times)) < 150_000


@pytest.mark.parametrize("yen", [0, 500, 5000])
def test_answers_and_a_stream_of_welcomes_take_turns(yen):
    house = Simulation(seed=1)
    for second in range(0, 600, 4):
        name = f"member{second}"
        house.send(Membership(platform="youtube", id=name, user_id=name, username=name))
        house.send(house.platform.comment("youtube", f"晩ごはんは何？{second}", username=f"asker{second}"))
        if yen:
            tip(house, yen, f"fan{second}")
        house.wait(4)
    late = [line for line in house.lines if line.house_ms > house.house_ms - 400_000]
    assert sum(bool(line.comment) for line in late) >= 5
    assert sum(line.kind == "welcome" for line in late) >= 5


def fill_the_air(house, seconds):
    for number in range(seconds // 20):
        tip(house, 500, f"fan{number}x", message=("歌お願い", "ダンスお願い")[number % 2])
        house.wait(20)


@pytest.mark.parametrize("yen", [1, 100, 4000])
def test_no_tip_waits_for_ever_behind_dearer_ones(yen):
    house = Simulation(seed=1)
    fill_the_air(house, 60)
    tip(house, 100, "Cheap")
    fill_the_air(house, 60)
    tip(house, yen, "Rosa")
    fill_the_air(house, 480)
    assert "Rosa" in said(house)


def test_a_cheap_performance_that_others_keep_joining_gets_its_turn():
    house = Simulation(seed=1)
    fill_the_air(house, 60)
    for number in range(10):
        tip(house, 100, f"kid{number}", message="draw a dog please")
        fill_the_air(house, 40)
    assert "drawing" in [scene.id for scene in house.events_of(SceneStarted)]


def test_thanks_that_have_begun_are_interrupted_only_once():
    house = Simulation(seed=1)
    key = tip(house, 200, "Aki", message="がんばって").key
    house.wait(1)
    fill_the_air(house, 300)
    times = [line.house_ms for line in house.lines if line.tip_key == key]
    assert len(times) > 1 and times[-1] - times[0] < 60_000


def test_the_model_is_not_asked_for_thanks_that_there_is_no_time_for(house, llm):
    house.submit(*(house.platform.tip("youtube", 500) for _ in range(60)))
    assert not llm.requests


def test_a_smaller_tip_does_not_cut_a_story(house):
    tip(house, 50_000, "Aki")
    wait_for(house, lambda: seen(house, "story"))
    tip(house, 2, "rose")
    tip(house, 5000, "whale")
    house.wait(200)
    start, end = house.events_of(SceneStarted)[0], house.events_of(SceneEnded)[0]
    assert {line.kind for line in house.lines if start.seq < line.seq < end.seq} == {"story"}
    assert end.house_ms - start.house_ms >= 45_000 and not house.events_of(Cut)
    assert house.lines[0].kind == "thanks"
    assert "Aki" in said(house, "story") and "rose" in said(house) and "whale" in said(house)


def test_a_fund_of_thousands_is_thanked_in_a_few_lines(house):
    house.tip("youtube", 1000, message="テレビ買って")
    house.submit(*(house.platform.tip("tiktok", 1, username=f"giver{number}") for number in range(1900)))
    before = len(house.lines)
    assert house.tip("youtube", 200, message="テレビ買って").item_id == "television"
    assert len(house.lines) - before < 10 and "ほか" in house.lines[-2].ja


def test_a_story_at_night_gets_everyone_up_is_written_as_now_and_they_sleep_on(night, llm):
    llm.requests.clear()
    tip(night, 30_000, "Aki", message="結婚式")
    wait_for(night, lambda: seen(night, "story"))
    cards = night.state.characters.values()
    assert all(not card.asleep and card.doing == night.show.items["wedding"].name for card in cards)
    wedding = night.show.items["wedding"]
    assert not any(
        wedding.afterwards in one.prompt or f": {wedding.premise}\n-" in one.prompt for one in llm.requests
    )
    assert not any(wedding.premise[:50] in memory.text for memory in night.store.memories())
    night.let_air_finish()
    assert all(night.state.characters[who].asleep for who in night.show.humans)
    assert any(wedding.premise[:50] in memory.text for memory in night.store.memories())


@pytest.mark.parametrize(("yen", "wakes"), [(500, False), (5000, True)])
def test_only_a_large_tip_wakes_them(night, yen, wakes):
    night.let_air_finish()
    tip(night, yen, "Aki")
    assert night.state.characters["john"].asleep != wakes


def test_a_tip_interrupts_what_they_do_and_they_resume(house):
    house.run_cycles(1)
    before = house.state.characters
    tip(house, 500, "Aki")
    assert house.state.characters["john"].doing == house.show.labels["thanking"]
    house.let_air_finish()
    assert [(one.action, one.doing) for one in house.state.characters.values()] == [
        (one.action, None) for one in before.values()
    ]


def test_a_pause_is_silence_at_once_and_what_was_paid_for_goes_on_afterwards(house):
    tip(house, 500, "Aki")
    [cut] = house.lines
    house.pause()
    house.wait(600)
    assert house.lines == [cut] and house.events_of(Cut)[-1].seqs == (cut.seq,)
    house.resume()
    assert house.lines[1].ja == cut.ja and house.events_of(Thanked)


def test_muting_one_yuki_leaves_the_other(house):
    house.comment("youtube", "hello", username="Yuki", user_id="troll")
    tip(house, 5000, "Yuki", user_id="friend")
    house.submit(Mute("youtube", "troll"))
    assert not house.events_of(Cut) and house.events_of(Thanked)[0].names == ("Yuki",)


def test_muting_a_drops_no_line_with_an_a_in_it():
    muted, plain = Simulation(seed=2), Simulation(seed=2)
    for house in (muted, plain):
        house.comment("youtube", "!hello", username="a", user_id="a")
        house.wait(600)
    muted.send(Mute("youtube", "a"))
    for house in (muted, plain):
        house.wait(590)
    assert [line.en for line in muted.lines] == [line.en for line in plain.lines] != []


def test_muting_someone_shown_as_anonymous_clears_their_banner_and_words(house):
    receipt = tip(house, 500, "https://spam.example.com", user_id="u", message="見てね")
    banner, line = house.events_of(BannerShown)[0], house.lines[0]
    house.submit(Mute("youtube", "u"))
    assert receipt.name == "匿名さん"
    assert {banner.seq, line.seq} == {seq for cut in house.events_of(Cut) for seq in cut.seqs}
    assert len(house.events_of(BannerShown)) == 1


def test_a_removed_comment_is_cut_and_its_neighbour_is_still_answered(house):
    for key in ("one", "two"):
        house.comment("youtube", f"What is for dinner, number {key}?", id=key)
    wait_for(house, lambda: any(line.comment for line in house.lines))
    answer = house.lines[-1]
    house.send(Removal("youtube", answer.comment.key.partition(":")[2]))
    assert house.events_of(Cut)[0].seqs == (answer.seq,)
    wait_for(house, lambda: len({line.comment.key for line in house.lines if line.comment}) == 2)


def test_a_story_goes_on_without_the_name_of_a_payer_who_is_muted(house):
    tip(house, 30_000, "Troll", user_id="u", message="結婚式")
    house.submit(Mute("youtube", "u"))
    assert seen(house, "story") and "Troll" not in said(house, "story")


def test_clearing_the_screen_keeps_what_is_owed_to_those_who_wait(house):
    tip(house, 5000, "first")
    tip(house, 500, "second")
    house.submit(ClearScreen())
    assert "second" in said(house) and bannered(house) == ["first", "second"]
    assert len([line for line in seen(house, "thanks") if line.tip_key == house.lines[0].tip_key]) == 1


@pytest.mark.parametrize("gap", ["reload", "restart", "hours"])
def test_a_story_goes_on_from_the_line_that_was_not_seen(house, gap):
    tip(house, 30_000, "Aki", message="結婚式")
    wait_for(house, lambda: len(seen(house, "story")) == 3)
    house.drop_screen()
    if gap == "restart":
        house.restart(downtime_s=5)
    house.wait(7200 if gap == "hours" else 2)
    house.connect_screen()
    lines = [line.ja for line in seen(house, "story")]
    assert lines[2] == lines[3] and len(set(lines)) == len(lines) - 1 >= 8


def test_with_no_screen_it_is_still_told_and_a_long_backlog_is_summed_up(house):
    house.drop_screen()
    for number in range(200):
        tip(house, 200, f"fan{number}x")
        house.wait(30)
    assert any("fan7x" in line.ja for line in house.lines) and not house.events_of(Thanked)
    assert len(house.world.air.queue) < MAX_PAID
    house.connect_screen()
    assert len(set(bannered(house))) == 200 and len(seen(house, "thanks")) == 1
    assert {tip.thanks for tip in house.store.tips()} == {"given"}


def test_what_no_screen_saw_passes_nobody(house):
    house.drop_screen()
    for yen, wish in (
        (100, "draw a dog"),
        *((10_000, wish) for wish in ("ピクニック", "バーベキュー", "海水浴")),
    ):
        tip(house, yen, f"fan{wish}", message=wish)
        house.wait(300)
    assert [one.passed for one in house.world.air.queue if one.owed] == [0] * 4


def test_a_page_that_reports_nothing_has_shown_nothing(house):
    house.send(ScreenChanged("page"))
    tip(house, 500, "Aki")
    house.wait(120)
    assert not house.events_of(Thanked)
    house.send(Shown(house.lines[-1].seq))
    assert not house.events_of(BannerShown)[-1].unseen and not house.events_of(Line)[-1].unseen


def test_a_voice_holds_the_next_line_back(house):
    tip(house, 500, "Aki")
    house.send(Shown(house.lines[0].seq, hold_ms=20_000))
    house.wait(21)
    assert house.lines[1].house_ms - house.lines[0].house_ms == 20_000


@pytest.mark.parametrize(("times", "stay_ms"), [(1, 6000), (10, 15_000), (25, 20_000)])
def test_a_banner_stays_for_as_long_as_its_message_takes_to_read(house, times, stay_ms):
    house.tip("youtube", 200, message="いつも楽しく見ています。" * times)
    assert [one.duration_ms for one in house.events_of(BannerWords)] == [stay_ms]
