import msgspec
import pytest

from livehouse import HOUSEHOLD, App, Heard, Mechanic, Simulation, ViewerCount, on
from livehouse.core.events import BannerShown, BannerWords, Blocked
from livehouse.core.inputs import Mute, Removal
from livehouse.household import claim_comment
from livehouse.household.signals import Briefing, Noted
from livehouse.mock import ScriptedLLM
from livehouse.rules.begging import is_begging
from livehouse.show import load_show
from tests.benchmarks import talk


def replies(house):
    return [line for line in house.lines if line.comment]


def say(house, name, text, seconds=10, **more):
    house.send(house.platform.comment("youtube", text, username=name, **more))
    house.wait(seconds)


def prompts(llm, kind="talk"):
    return [request.prompt for request in llm.requests if request.kind == kind]


def kept(house):
    return msgspec.json.encode([house.world, house.store.memories()]).decode()


def test_five_viewers_are_answered_in_seconds_within_the_cap():
    got = talk.evening(5, 120)
    assert got["percent"] >= 90 and got["p95_wait_s"] <= 20 and got["longest_silence_s"] <= 30
    assert got["answers_without_the_model"] == 0


@pytest.mark.slow
def test_fifty_viewers_all_get_their_turn():
    got = talk.evening(50, 120)
    assert got["fewest_an_hour"] >= 360 and got["longest_ignored_min"] < 60
    assert got["answers_without_the_model"] == 0


@pytest.mark.slow
def test_a_busy_day_slows_and_the_model_talks_to_the_end():
    usd, answers = talk.day("busy")
    assert usd < 3 and answers[-1] - talk.MIDNIGHT > 23.5 * 3_600_000


def test_a_burst_that_trickles_in_is_still_one_burst(house):
    for number in range(6):
        say(house, f"v{number}", f"question {number}?", 0.3)
    house.wait(120)
    assert len(replies(house)) == 4


def test_a_comment_shows_as_heard_until_its_answer_airs(house, llm):
    llm.then("talk", delay_ms=3000)
    say(house, "Mika", "hello", 0)
    counts = [(house.wait(seconds), house.state.heard)[1] for seconds in (0, 2, 2)]
    assert counts == [1, 1, 0] and replies(house)


def test_the_state_says_when_a_sleeper_will_be_up(night):
    wakes_ms = night.state.characters["sara"].wakes_house_ms
    while night.world.characters["sara"].asleep:
        night.run_cycles(1)
    assert night.world.cycle_house_ms == wakes_ms


def test_the_model_sees_the_conversation_and_the_quarrel(house, llm):
    for who in ("john", "sara"):
        house.set_stats(who, stress=95, mood=10)
    house.run_cycles(1)
    say(house, "Mika", "どうしたの？", 30)
    say(house, "Mika", "仲直りして")
    prompt, first = prompts(llm)[-1], next(line for line in house.lines if line.kind == "argument")
    assert "have quarrelled" in prompt and f'{first.character} (argument): "{first.ja}"' in prompt
    assert '12:10 "Mika": "どうしたの？"' in prompt and replies(house)[0].ja in prompt


@pytest.mark.parametrize("verdict", ["bad_words", "bad_name", "skip"])
def test_what_is_not_passed_is_neither_aired_nor_kept(house, llm, verdict):
    answer, note = (
        {"to": "c1", "verdict": verdict, "text": "zqx"},
        {"about": "c1", "kind": "told", "text": "zqx"},
    )
    chime = {"speaker": "sara", "ja": "zqxだって", "en": "zqx, they say"}
    llm.then("talk", answers=[answer], notes=[note], chime_in=[chime])
    say(house, "Zed", "something long and veiled about zqx", 700)
    assert "zqx" not in repr(house.lines) + kept(house) + "".join(r.prompt for r in list(llm.requests)[1:])


def test_with_no_verdict_words_are_neither_aired_nor_kept(house, llm):
    llm.fail("unavailable", times=None)
    house.tip("youtube", 500, message="zqx for you", username="Zed")
    say(house, "Zed", "something long and veiled about zqx", 60)
    aired = house.lines + house.events_of(BannerShown) + house.events_of(BannerWords)
    assert replies(house) and "zqx" not in repr(aired) + kept(house)


def test_a_flagged_name_is_off_until_it_changes_or_the_operator_lifts_it(house, llm):
    llm.then("talk", answers=[{"to": "c1", "verdict": "bad_name"}])
    say(house, "Zed", "one", 30, user_id="u1")
    house.restart()
    say(house, "Zed", "two", user_id="u1")
    say(house, "Ted", "three", user_id="u1")
    house.submit(Mute("youtube", "u1", "unmute"))
    say(house, "Zed", "four", user_id="u1")
    assert [line.comment.name for line in replies(house)] == ["匿名さん", "Ted", "Zed"]


def test_banter_written_with_a_comment_in_view_goes_with_it(house, llm):
    bit = {"lines": [{"speaker": "sara", "ja": "zqxの話だけど", "en": "About zqx"}]}
    llm.then("banter", bits=[{"lines": [{"speaker": "john", "ja": "さて", "en": "Well"}]}, bit])
    say(house, "Zed", "zqx", 25, id="x")
    assert not llm.unused
    house.submit(Removal("youtube", "x"))
    house.wait(120)
    assert "About zqx" not in repr(house.lines) and "zqx" not in kept(house)


@pytest.mark.parametrize("trouble", [{}, {"delay_ms": 60_000}, {"bits": []}, {"fault": "overloaded"}])
def test_no_silence_lasts_whatever_the_model_does(house, llm, trouble):
    llm.then("banter", times=None, **trouble)
    house.send(ViewerCount("youtube", 1))
    house.wait(590)
    lines = [line for line in house.lines if line.character != "eve"]
    starts = [*(line.house_ms for line in lines[1:]), house.house_ms]
    assert max(at - one.house_ms - one.duration_ms for one, at in zip(lines, starts, strict=True)) <= 30_000


def test_a_show_can_turn_banter_off_and_an_old_greeting_prompt_still_loads(llm, show_with):
    show = show_with("[rules]\nlongest_silence_ms = 0")
    (show / "prompts").mkdir()
    (show / "prompts" / "greeting.txt").write_text("{situation} {comment}", encoding="utf-8")
    with Simulation(llm, show=show) as house:
        say(house, "Mika", "hello", 200)
    assert [request.kind for request in llm.requests] == ["talk"]


def test_other_mechanics_claim_comments_add_to_the_prompt_and_get_the_notes():
    notes = []

    class Helper(Mechanic):
        @on(Heard)
        def vote(self, step, state, heard):
            if heard.comment.text == "A":
                claim_comment(step, heard.comment.key)

        @on(Briefing)
        def brief(self, step, state, briefing):
            briefing.lines += ["x" * 5000, *(f"{one.quote.name} likes trains." for one in briefing.comments)]

        @on(Noted)
        def keep(self, step, state, noted):
            notes.extend((one.kind, one.text, one.comment.name) for one in noted.notes)

    llm = ScriptedLLM().then("talk", notes=[{"about": "c1", "kind": "promised", "text": "a drawing"}])
    with Simulation(llm, app=App(mechanics=[*HOUSEHOLD, Helper()])) as house:
        say(house, "Voter", "A", 5)
        say(house, "Mika", "Draw me something")
        assert [line.comment.name for line in replies(house)] == ["Mika"]
    assert "Mika likes trains." in prompts(llm)[0] and "xxx" not in prompts(llm)[0]
    assert notes == [("promised", "a drawing", "Mika")]


def test_a_decision_hears_of_what_was_answered_and_may_follow_it_up(house, llm):
    say(house, "Mika", "イヴにごはんあげて")
    llm.decide("john", "rest", comment_responses=[{"to": "c1", "lang": "ja", "message": "いまあげるね"}])
    house.run_cycles(1)
    assert "イヴにごはんあげて" in prompts(llm, "decision")[0] and replies(house)[-1].ja == "いまあげるね"


def test_the_longest_talk_prompt_fits(llm, show_with):
    with Simulation(llm, show=show_with("[rules]\ncomments_per_cycle = 8"), brief=True) as house:
        for turn in range(12):
            texts = [
                (f"{n}{'n' * 30}", f"{turn} {n} {at} " + 'so "long" ' * 20) for n in range(8) for at in "abc"
            ]
            house.send(*(house.platform.comment("youtube", text, username=name) for name, text in texts))
            house.wait(150)
    assert max(len(one.system) + len(one.prompt) for one in llm.requests) < 6000


def test_a_begging_line_is_dropped_and_a_line_is_not_said_twice_running(house, llm):
    begging = {"ja": "一万円ないとイヴが大変", "en": "Send ¥10,000 or Eve will starve"}
    again = {"ja": "このせりふは、なんどでも言いたくなるね。", "en": "I could say this all day."}
    llm.then("decision", who="john", times=None, dialogue=begging)
    llm.then("decision", who="sara", times=None, dialogue=again, asides=[])
    house.run_cycles(3)
    said = [line.en for line in house.lines]
    assert begging["en"] not in said and said.count(again["en"]) == 1
    assert "begging" in {event.reason for event in house.events_of(Blocked)}


@pytest.mark.parametrize(
    "line",
    [
        "send ¥10,000 or Eve will starve",
        "Please send us a Super Chat!",
        "Keep those tips coming.",
        "Could someone donate for the kotatsu?",
        "We really need your money",
        "スパチャお願いします！",
        "１万円送ってくれないとイヴが飢えちゃう",
        "投げ銭してね",
        "ギフト待ってるよ！",
    ],
)
def test_begging(line):
    assert is_begging(line)


@pytest.mark.parametrize(
    "line",
    [
        "Thank you for the Super Chat!",
        "You don't have to send tips, really.",
        "So kind of you to send a gift.",
        "Give me tips on baking bread!",
        "スパチャありがとう！",
        "ギフトを送ってくれてありがとう",
        "投げ銭しなくていいからね",
        "ポテトチップください",
        "お金がないときは、もやし。",
    ],
)
def test_not_begging(line):
    assert not is_begging(line)


def test_no_authored_line_begs():
    show = load_show()
    lines = [line for pools in show.lines.values() for pool in pools.values() for line in pool]
    lines += [turn[1:] for pool in show.scenes.values() for scene in pool for turn in scene]
    assert [text for line in lines for text in line if is_begging(text)] == []
