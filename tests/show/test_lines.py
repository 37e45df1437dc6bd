"""The shipped lines and scenes keep the promises that the engine and the subtitles rely on."""

import re
from collections import Counter

import pytest

from livehouse.rules.compiled import compile_show
from livehouse.rules.text import fold
from livehouse.show import load_show

SHOW = load_show()
BOOK = compile_show(SHOW)
LINES = [
    (pool, *line) for who in ("john", "sara") for pool, lines in SHOW.lines[who].items() for line in lines
]
SCENES = [(pool, scene) for pool, scenes in SHOW.scenes.items() for scene in scenes]
TURNS = [(pool, ja, en) for pool, scene in SCENES for who, ja, en in scene if who != "eve"]
SPOKEN = LINES + TURNS

# What each line of a pool, and of the pools under it, must name.
NAMED = {
    "do": "", "still": "", "use": "", "aside": "", "wake": "", "hungry": "", "exhausted": "", "sulk": "",
    "gloomy": "", "sleep_talk": "", "thought": "", "mishap": "", "recall": "viewer item",
    "thanks.plain": "viewer", "thanks.item": "viewer item", "thanks.drowsy": "viewer",
    "thanks.drowsy_item": "viewer item", "thanks.fund": "viewer item", "thanks.fund_full": "viewer item",
    "thanks.alternative": "viewer item wish", "thanks.lived": "viewer item", "thanks.roll_call": "viewer",
    "thanks.night": "viewer", "welcome": "viewer", "greeting": "viewer", "reply": "viewer",
    "reply.giver": "viewer item", "reply.doing": "viewer action", "drowsy": "viewer", "musing": "",
    "reply.project": "viewer item wish", "diary": "", "diary.day": "item", "diary.gift": "item",
    "diary.mishap": "item", "diary.quarrel": "",
    "vote.ask": "item", "vote.choices": "item", "vote.leading": "item", "vote.level": "", "vote.won": "item",
    "vote.tied": "item", "vote.nobody": "item", "patted": "item wish", "standing": "viewer item wish",
    "gesture.follow": "viewer", "gesture.share": "viewer", "gesture.join": "viewer", "gesture.back": "viewer",
    "gesture.crowd": "", "gesture.like": "item", "todays_topic": "item", "cue_taken": "",
    "request": "viewer item", "thanks_performance": "viewer item", "thanks_outing": "viewer item",
    "wanting": "item", "thanks.message": "viewer", "thanks_story": "viewer item",
}  # fmt: skip
NAMED_WHEN_BARE = {"do": "action", "still": "action", "use": "item"}


def blanks(text):
    return set(re.findall(r"\{(\w+)\}", text))


def must_name(pool):
    if pool in NAMED_WHEN_BARE:
        return {NAMED_WHEN_BARE[pool]}
    while pool not in NAMED and not pool.startswith("chime"):
        pool, _ = pool.rsplit(".", 1)
    return set(NAMED.get(pool, "").split())


def test_both_humans_have_the_same_pools_and_all_that_the_engine_needs():
    assert SHOW.lines["john"].keys() == SHOW.lines["sara"].keys() >= NAMED.keys()
    assert SHOW.scenes.keys() >= {"exchange", "argument", "makeup", "family", "story", "look_back"}


def test_every_action_item_happening_and_topic_has_its_own_words():
    # An exchange opens a talk, and sleepers have `sleep_talk`.
    actions = [id for id, action in SHOW.actions.items() if "john" in action.who]
    stories = [id for id, item in SHOW.items.items() if item.kind == "story"]
    lines = {f"do.{id}" for id in actions if id != "talk"}
    lines |= {f"still.{id}" for id in actions if id != "sleep"}
    lines |= {f"use.{id}" for id, item in SHOW.items.items() if item.kind in ("consumable", "permanent")}
    lines |= {f"reply.{topic}" for topic in SHOW.topics}
    scenes = {f"{kind}.{id}" for id in stories for kind in ("story", "look_back")}
    scenes |= {
        f"{'mishap' if one.kind == 'mishap' else 'family'}.{id}" for id, one in SHOW.happenings.items()
    }
    assert lines - SHOW.lines["john"].keys() == set()
    assert scenes - SHOW.scenes.keys() - SHOW.neutral_scenes.keys() == set()


def test_lines_name_exactly_what_their_pool_is_given_in_both_languages():
    assert [(pool, ja) for pool, ja, en in LINES if not blanks(ja) == blanks(en) == must_name(pool)] == []


def test_scenes_name_exactly_what_their_pool_is_given_in_both_languages():
    for pool, scene in SCENES:
        wanted = {"item"} if pool in ("story", "look_back") else set()
        wanted |= {"viewer"} if pool.startswith("look_back") else set()
        ja, en = (blanks(" ".join(turn[column] for turn in scene)) for column in (1, 2))
        assert ja == en == wanted, scene


def test_every_line_fits_a_subtitle():
    assert [(ja, en) for _, ja, en in SPOKEN if not (0 < len(ja) <= 45 and 0 < len(en) <= 90)] == []


def test_each_language_is_in_its_place():
    assert [(ja, en) for _, ja, en in SPOKEN if ja.isascii() or re.search("[ぁ-ヿ一-鿿]", en)] == []


def test_no_honorific_follows_a_viewer_who_already_has_one():
    assert [ja for _, ja, _ in SPOKEN if re.search(r"\{viewer\}(さん|ちゃん|くん|様)", ja)] == []


@pytest.mark.parametrize("column", [1, 2], ids=["ja", "en"])
def test_no_line_is_written_twice(column):
    assert [text for text, count in Counter(line[column] for line in LINES).items() if count > 1] == []


def test_the_gate_would_let_every_line_through():
    assert [text for _, *texts in SPOKEN for text in texts if BOOK.gate.check(text)] == []


def test_the_hungry_say_so():
    for who in ("john", "sara"):
        for ja, en in SHOW.lines[who]["hungry"]:
            assert re.search("おなか|食べ", ja)
            assert re.search("hungry|starving", en)


def test_every_makeup_has_its_apology():
    for scene in SHOW.scenes["makeup"]:
        assert any("ごめん" in ja for _, ja, _ in scene)
        assert any("sorry" in en for _, _, en in scene)


def test_scenes_are_short_and_cast_only_those_who_are_there():
    for pool, scene in SCENES:
        kind, _, subject = pool.partition(".")
        speakers = {who for who, _, _ in scene}
        assert 2 <= len(scene) <= (8 if kind == "story" else 5), scene
        if kind == "mishap":
            assert speakers == {SHOW.happenings[subject].who}, scene
        elif kind in ("exchange", "argument", "makeup"):
            assert speakers == {"john", "sara"}, scene


def test_either_human_can_open_any_exchange():
    for pool, scenes in SHOW.scenes.items():
        if pool.startswith("exchange"):
            assert {scene[0][0] for scene in scenes} == {"john", "sara"}, pool


@pytest.mark.parametrize(
    ("comment", "topic"),
    [
        ("ジョンがんばれ！", "cheering"),
        ("Sara is so cute!", "cute"),
        ("イヴにごはんあげて", "feed_dog"),
        ("ほんとにＡＩなの？", "are_you_ai"),
        ("are you really AI?", "are_you_ai"),
        ("仕事つかれた…", "tired"),
        ("hello from Brazil", "abroad"),
        ("awww", ""),
        ("are you really going to Dubai?", ""),
        ("the train is running again", ""),
        ("I retired, and execute my hobby plans", ""),
    ],
)
def test_comments_find_their_topic(comment, topic):
    assert BOOK.topic(fold(comment)) == topic
