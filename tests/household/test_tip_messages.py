"""Whoever pays for a message sees it on screen, once the model has passed it."""

import pytest

from livehouse import Simulation
from livehouse.core.events import BannerShown, BannerWords
from livehouse.core.inputs import Removal
from livehouse.household.thanks.messages import TipMessages
from livehouse.mock import ScriptedLLM


@pytest.fixture
def llm():
    return ScriptedLLM()


@pytest.fixture
def house(llm):
    return Simulation(llm)


def shown(house):
    alone = [one.banners[0].message for one in house.events_of(BannerShown) if len(one.banners) == 1]
    late = [one.message for one in house.events_of(BannerWords)]
    return [
        text for text in (*alone, *late, *(one.comment.text for one in house.lines if one.comment)) if text
    ]


def crowd(house, count):
    tips = [
        house.platform.tip("youtube", 230, id=f"t{n}", username=f"Fan{n}", message=f"cheers number {n}")
        for n in range(count)
    ]
    house.send(*tips)
    return [tip.message for tip in tips]


def judgings(llm):
    return [one for one in llm.requests if one.kind == "verdicts"]


def test_a_lone_tips_message_is_on_its_banner_at_no_extra_call(house, llm):
    messages = crowd(house, 1)
    house.wait(300)
    assert (shown(house), judgings(llm)) == (messages, [])


def test_in_a_crowd_every_message_is_shown_once_for_a_call_in_ten(house, llm):
    messages = crowd(house, 28)
    house.wait(600)
    assert (sorted(shown(house)), len(judgings(llm))) == (sorted(messages), 3)


def test_a_flagged_or_removed_message_is_not_shown(house, llm):
    llm.then("verdicts", verdicts=["bad_words", *["ok"] * 8])
    messages = crowd(house, 9)
    while not judgings(llm):
        house.wait(1)
    house.send(Removal("youtube", "t8"))
    house.wait(300)
    assert (shown(house), house.store.tip("youtube:t0").message) == (messages[1:8], "")


@pytest.mark.parametrize(("failures", "is_shown"), [(8, True), (None, False)])
def test_a_message_waits_an_hour_for_the_model(house, llm, failures, is_shown):
    llm.fail("unavailable", times=failures)
    messages = crowd(house, 1)
    house.wait(120)
    assert shown(house) == []
    house.wait(3600)
    assert (shown(house), house.state_of(TipMessages).waiting) == (messages * is_shown, [])


LONG = "Been watching all week while recovering from surgery, you keep me company every night. "


@pytest.mark.parametrize(
    ("message", "next_tip_s", "times_beside_a_line"),
    [(LONG, 1, 1), (LONG * 4, 16, 1), (LONG, 30, 0), ("cheers", 1, 0)],
)
def test_a_message_whose_banner_is_cut_short_is_shown_again(house, message, next_tip_s, times_beside_a_line):
    house.send(house.platform.tip("youtube", 2000, message=message))
    house.wait(next_tip_s)
    house.send(house.platform.tip("youtube", 5000))
    house.wait(120)
    assert [line.comment.text for line in house.lines if line.comment] == [
        message.strip()
    ] * times_beside_a_line


def test_a_message_is_on_its_banner_though_its_thanks_wait_behind_anothers(house):
    house.send(house.platform.tip("youtube", 500, username="Ann"))
    house.wait(4)
    house.send(house.platform.tip("youtube", 2000, message=LONG))
    house.wait(120)
    assert shown(house) == [LONG.strip()] and not any(line.comment for line in house.lines)


def test_a_late_message_outlasts_a_reload(house):
    crowd(house, 10)
    while not any(line.comment for line in house.lines):
        house.wait(0.5)
    house.drop_screen()
    house.wait(1)
    house.connect_screen()
    house.wait(5)
    first, second, *_ = (line.comment.text for line in house.lines if line.comment)
    assert first == second
