"""Pats, welcomes and standings."""

import re

from livehouse import Simulation
from livehouse.core.events import Flourish
from livehouse.core.inputs import Mute
from livehouse.show import load_show


def gesture(house, kind, *names, count=1):
    house.send(*(house.platform.gesture("tiktok", kind, username=name, count=count) for name in names))


def welcomes(house):
    return [line.en for line in house.lines if line.kind == "welcome"]


def test_a_crowd_of_pats_is_counted_but_cheers_her_only_a_little(house):
    house.set_stats("eve", mood=50)
    house.send(*(house.platform.comment("youtube", "*pats Eve*", username=f"fan{n % 30}") for n in range(60)))
    assert house.state.panels["pats"].rows[0].value == "30"
    assert house.state.characters["eve"].mood == 53
    assert [one.character for one in house.events_of(Flourish) if one.motion == "on_head"] == ["eve"]
    house.wait(46)
    assert "pats" not in house.state.panels


def test_talk_of_pets_is_no_pat(house):
    for text in ("I have a pet", "Pat is my name", "what a pattern", "なでしこ", "Do you pat Eve?"):
        house.send(house.platform.comment("youtube", text))
    assert house.events_of(Flourish) == []


def test_a_quiet_room_names_each_guest_once_a_day(house):
    gesture(house, "follow", "Mika")
    gesture(house, "share", "Ken")
    gesture(house, "join", "Yuki")
    house.wait(100)
    gesture(house, "join", "Yuki")
    house.wait(100)
    assert [re.search("Mika|Ken|Yuki", line)[0] for line in welcomes(house)] == ["Mika", "Ken", "Yuki"]


def test_a_flood_takes_little_of_the_air(house):
    for second in range(300):
        gesture(house, "join", *(f"guest{second}x{n}" for n in range(5)))
        gesture(house, "like", "Mika", count=15)
        gesture(house, "follow", f"fan{second}")
        house.wait(1)
    lines = [line for line in house.lines if line.kind == "welcome" or "hearts" in line.en]
    assert 30_000 < sum(line.duration_ms for line in lines) < 100_000
    assert not any("guest" in line.en for line in lines)
    assert any(re.search(r"and \d+ more", line.en) for line in lines)


def test_a_muted_follower_is_neither_shown_nor_named(house):
    follow = house.platform.gesture("tiktok", "follow", username="Troll")
    house.send(follow)
    assert house.state.panels["welcomes"].rows[0].label.ja == "Troll"
    house.send(Mute("tiktok", follow.user_id))
    house.wait(60)
    assert welcomes(house) == []
    assert "welcomes" not in house.state.panels


def test_standing_comes_by_days_and_never_by_money():
    house = Simulation()
    house.tip("youtube", 50_000, username="Rich")
    for day in range(3):
        assert "standings" not in house.state.panels
        house.run_days(min(day, 1))
        for _ in range(2):
            house.send(house.platform.comment("youtube", "hello", username="Mika"))
            house.wait(60)
    house.send(house.platform.comment("youtube", "hello", username="Rich"))
    [row] = house.state.panels["standings"].rows
    assert (row.label.ja, row.value, row.picture) == ("Mika・顔なじみ", "3", "play.sprout")
    assert sum("familiar face" in line.en and "Mika" in line.en for line in house.lines) == 1
    house.wait(601)
    assert "standings" not in house.state.panels


def test_no_line_asks_for_a_like_or_a_follow():
    pools = (
        pool for pools in load_show().lines.values() for name, pool in pools.items() if "gesture" in name
    )
    asking = re.compile(
        "(フォロー|シェア|いいね|ハート)を?(して(?!くれた)|押して|ください)|please |tap ", re.IGNORECASE
    )
    assert [line for pool in pools for line in pool if asking.search(" ".join(line))] == []


def test_the_first_pat_is_answered_as_a_pat(house):
    for text in ("hello", "pat"):
        house.comment("youtube", text, username="Bob")
        house.wait(10)
    answer = [line for line in house.lines if line.comment][-1]
    assert answer.en in [en.format(viewer="Bob") for _, en in house.show.lines[answer.character]["reply.pat"]]
