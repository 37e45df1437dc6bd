"""What a viewer sees and hears when chat is as it really is."""

import json

import msgspec
import pytest

from livehouse import Simulation
from livehouse.core.events import Banner, Heard
from livehouse.core.inputs import Mute
from livehouse.rules.text import fold
from livehouse.voice import speakable


def thanks(house):
    return [line for line in house.lines if line.kind == "thanks" and line.character in house.show.humans]


def replies(house):
    return [line for line in house.lines if line.comment]


def thanks_reply(ja, en):
    return json.dumps({"john": {"ja": ja, "en": en}, "sara": {"ja": "うれしいな。", "en": "How lovely."}})


@pytest.mark.parametrize(
    ("name", "ja", "en"),
    [
        ("@くるみ-r7t", "くるみさん", "くるみ"),
        ("@kinako.jp", "kinakoさん", "kinako"),
        ("🦊🍙", "視聴者さん", "friend"),
    ],
)
def test_a_name_is_shown_whole_and_said_in_part(house, name, ja, en):
    house.tip("youtube", 500, username=name)
    assert house.events_of(Banner)[0].name == name
    assert len(thanks(house)) == 2
    assert all(ja in speakable(line.ja) and en in line.en and name not in line.ja for line in thanks(house))


def test_a_model_that_shortens_a_name_needs_no_second_thanks(house, llm):
    llm.then("thanks", text=thanks_reply("**山田**さん、ありがとう！", "*grins* Thank you, Yamada!"))
    house.tip("tiktok", 1, username="@山田太郎-b3d")
    house.wait(30)
    assert [(line.ja, line.en) for line in thanks(house)] == [
        ("山田さん、ありがとう！", "Thank you, Yamada!"),
        ("うれしいな。", "How lovely."),
    ]


def test_a_model_that_repeats_a_dotted_handle_is_not_blocked(house, llm):
    llm.then("thanks", text=thanks_reply("@kinako.jpさん、ありがとう！", "Thank you, @kinako.jp!"))
    house.tip("tiktok", 1, username="@kinako.jp")
    house.wait(30)
    assert [line.en for line in thanks(house)] == ["Thank you, kinako!", "How lovely."]


def test_a_mute_takes_the_spoken_name_out_of_the_save(house):
    house.tip("youtube", 500, username="@くるみ-r7t", user_id="UC1")
    house.submit(Mute("youtube", "UC1"))
    assert "くるみ" not in msgspec.json.encode(house.world).decode()


def test_a_wordless_comment_is_in_its_authors_language_or_the_rooms(house):
    said = [
        ("a", "ww"),
        ("Pat", "hello there"),
        ("Lee", "so cosy"),
        ("b", "👏"),
        ("はる", "こんばんは"),
        ("はる", "888"),
    ]
    said += [("なつ", "おなかすいた"), ("なつ", "ねむい"), ("Pat", "！？"), ("c", "👏"), ("Pat", "へ？")]
    for name, text in said:
        house.comment("youtube", text, username=name)
    heard = [event.comment.lang for event in house.events_of(Heard)]
    assert heard == ["ja", "en", "en", "en", "ja", "ja", "ja", "ja", "en", "ja", "ja"]


def test_a_reply_that_quotes_japanese_airs(house, llm):
    llm.then("talk", answers=[{"to": "c1", "verdict": "ok", "text": "Dave, it's ありがとう"}])
    house.comment("youtube", "How do you say thanks?", username="@Dave-x2k")
    house.wait(30)
    assert [line.en for line in replies(house)] == ["Dave, it's ありがとう"]


@pytest.mark.parametrize(
    ("ja", "en", "added"),
    [("さっきは言いすぎた。", "That was unfair of me.", 0), ("お茶、いれたよ。", "I made you tea.", 1)],
)
def test_a_makeup_airs_in_the_models_own_words(house, llm, ja, en, added):
    llm.then("makeup", text=json.dumps({"lines": [{"speaker": "john", "ja": ja, "en": en}]}))
    for who in house.show.humans:
        house.set_stats(who, stress=95, mood=10)
    house.run_cycles(10)
    first, *rest = [line for line in house.lines if line.kind == "makeup"]
    assert (first.ja, ["ごめん" in line.ja for line in rest]) == (ja, [True] * added)


def test_an_emoji_code_is_neither_shown_nor_a_wish(house):
    receipt = house.tip("youtube", 500, message=":_こたつ::_wave:こんばんは:guitar:")
    assert (house.events_of(Banner)[0].message, receipt.wish_item_id) == ("こんばんは🎸", None)


def test_an_apology_with_no_comma_keeps_its_message(house):
    message = "待たせてすまんこれでピザ買って"
    assert house.tip("youtube", 3000, message=message).message == message


def test_bots_are_ignored_and_commands_are_not_answered(llm, show_with):
    with Simulation(llm, seed=7, show=show_with('[gate]\nbots = ["@Clock-Bot"]')) as house:
        for name in ("@nightbot", "StreamElements", "clock-bot"):
            house.comment("youtube", "Remember to drink some water!", username=name)
        house.comment("youtube", "!uptime", username="Abbot")
        house.run_cycles(1)
        assert [event.comment.text for event in house.events_of(Heard)] == ["!uptime"]
        assert not replies(house)
        house.comment("youtube", "Good evening!", username="Abbot")
        house.wait(30)
        assert [line.kind for line in replies(house)] == ["greeting"]


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("are you guys AI?", "are_you_ai"),
        ("そろそろ落ちます、またね〜", "goodbye"),
        ("bye!", "goodbye"),
        ("今日仕事でミスして落ち込んでる…", "lonely"),
        ("ジョンさんのお仕事は何ですか？", "occupation"),
    ],
)
def test_the_rules_know_what_an_everyday_comment_is_about(house, text, topic):
    assert house.driver.engine.compiled.topic(fold(text)) == topic
    assert all(f"reply.{topic}" in house.show.lines[who] for who in house.show.humans)
