"""Names, languages and markup as real chats and real models write them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livehouse.core.said import Said
from livehouse.rules.apologies import is_apology
from livehouse.rules.bots import is_command
from livehouse.rules.compiled import compile_show
from livehouse.rules.markup import without_emoji_codes, without_markdown
from livehouse.rules.mentions import unnamed
from livehouse.rules.names import spoken_name, with_spoken_names
from livehouse.rules.text import is_in, written_language
from livehouse.show import load_show


@pytest.fixture(scope="module")
def compiled():
    return compile_show(load_show())


@pytest.mark.parametrize(
    ("name", "spoken"),
    {
        "@くるみ-r7t": "くるみ", "@山田太郎-ab3cd": "山田太郎", "@kinako.jp": "kinako",
        "@mary-ann": "mary-ann",
        "@john.smith": "john smith", "@taro_1987": "taro", "@PixelFox4821": "PixelFox", "@r2d2": "r2d2",
        "@ねこ.まる": "ねこ まる", "@20240101": "20240101", "@user-qw3er5ty7u": "", "user83920174655": "",
        "🦊🍙": "", "★彡": "彡", "...": "", "👨\u200d👩\u200d👧": "", "🌸さくら🌸": "さくら", "𝓜𝓲𝓪": "Mia",
        "りん@低浮上": "りん", "Ken【公式】": "Ken", "【猫】": "【猫】", "Agent 47": "Agent 47",
        "민지": "민지", "so sleepy…": "so sleepy…", "Alexandria Montgomery-Fitzwilli…": "Alexandria",
        "@the_real_christopher_montgomer…": "the real christopher",
    }.items(),
)  # fmt: skip
def test_the_spoken_part_of_a_name(name, spoken):
    assert spoken_name(name) == spoken


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("@くるみ-r7tさん、ありがとう", "くるみさん、ありがとう"),
        ("わあ、@kinako.jpさん！", "わあ、kinakoさん！"),
        ("Thanks, @taro_1987.", "Thanks, taro."),
        ("mail me@example.jp", "mail me@example.jp"),
        ("たろう@example.com", "たろう@example.com"),
    ],
)
def test_a_handle_in_a_line_is_said_as_a_name(line, said):
    assert with_spoken_names(line) == said


@pytest.mark.parametrize(
    ("names", "ja", "en", "left_out"),
    [
        (["さくら"], "さくらさん、ありがとう", "Thank you, Sakura!", []),
        (["さくら"], "サクラちゃん、ありがとう", "Sakura, thank you!", []),
        (["@山田太郎-b3d"], "わあ、山田さん！", "Thanks, Yamada-san!", []),
        (["山田太郎"], "太郎くん、ありがとう", "Taro, you star.", []),
        (["Christopher"], "クリスさん、ありがとう", "Thanks, Chris!", []),
        (["@PixelFox_Gaming"], "Pixelさん、ありがとう", "Thanks, Pixel!", []),
        (["ももちゃん"], "ももさん、ありがとう", "Thanks, Momo!", []),
        (["민지"], "ミンジさん、ありがとう", "Thanks, Minji!", []),
        (["さくら"], "ありがとう", "Thank you, Sakura!", ["さくら"]),
        (["さくら"], "さくらさん、ありがとう", "Oh, thank you, Sara!", ["さくら"]),
        (["みなみ"], "みなさん、ありがとう", "Thanks, Minami!", ["みなみ"]),
        (["Dave"], "たくさんありがとう", "Thanks, Dave!", ["Dave"]),
        (["ゆう", "ゆうき"], "ゆうきさん、ありがとう", "Thanks, Yuki!", ["ゆう"]),
        (["ゆう", "ゆうき"], "ゆうさん、ありがとう", "Thanks, Yu!", ["ゆうき"]),
        (["Ken", "Kenji"], "Kenjiさん、ありがとう", "Thanks, Kenji!", ["Ken"]),
        (["Ken", "Kenji"], "Kenさん、ありがとう", "Thanks, Ken!", ["Kenji"]),
    ],
)
def test_who_a_model_has_named(compiled, names, ja, en, left_out):
    cast = [character.name for character in compiled.show.characters.values()]
    assert unnamed([Said(ja, en)], {name: compiled.address(name) for name in names}, cast) == left_out


@pytest.mark.parametrize(
    "text",
    [
        "ww",
        "ｗｗｗ",
        "w",
        "888",
        "８８８８",
        "！？",
        "?",
        "👍",
        "xD",
        "m(_ _)m",
        "(´・ω・`)",
        "¯\\_(ツ)_/¯",
        "T_T",
    ],
)
def test_a_reaction_has_no_language(text):
    assert written_language(text) is None


@pytest.mark.parametrize(
    ("text", "lang"),
    [("へ？", "ja"), ("へーw", "ja"), ("草", "ja"), ("lol", "en"), ("hi", "en"), ("wow", "en"), ("네", "en")],
)
def test_a_short_word_has_one(text, lang):
    assert written_language(text) == lang


@pytest.mark.parametrize(
    ("reply", "lang", "right"),
    [
        ("Dave, it's ありがとう", "en", True),
        ("We say はじめまして、よろしくおねがいします", "en", True),
        ("「いただきます、ごちそうさまでした」, Dave!", "en", True),
        ('英語では "Thank you so much for all of this"', "ja", True),
        ("It is what it is だよ", "ja", True),
        ("Daveさん、ありがとう！", "en", False),
        ("Thank youって言われるとうれしいな", "en", False),
        ("Thanks for coming, we love the こたつ", "ja", False),
    ],
)
def test_a_reply_may_quote_the_other_language(reply, lang, right):
    assert is_in(reply, lang) == right


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (":_wave::_ねこ:こんばんは:_lightRed:", "こんばんは"),
        ("play it:guitar::guitar:", "play it🎸🎸"),
        ("hi:face-blue-smiling:there :yt:", "hi there"),
        ("[laughcry]nice [sic]", "nice [sic]"),
        ("at 12:30:45, as day:month:year :) Re:Zero: yes", "at 12:30:45, as day:month:year :) Re:Zero: yes"),
    ],
)
def test_emoji_codes(typed, shown):
    assert " ".join(without_emoji_codes(typed).split()) == shown


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("**Mika**, that's *so* _kind_ of `you`", "Mika, that's so kind of you"),
        ("**ミカ**さん、***本当に***ありがとう", "ミカさん、本当にありがとう"),
        ("# Hello\n- one\n> ~~two~~ [three](x)", "Hello one two three"),
        ("*yawns* Good morning. *stretches slowly*", "Good morning."),
        ("*あくび* おはよう", "おはよう"),
        ("*Really?*", "Really?"),
        (
            "2*3*4, snake_case_name, #1 (*^▽^*) (>_<) f**k f**k",
            "2*3*4, snake_case_name, #1 (*^▽^*) (>_<) f**k f**k",
        ),
    ],
)
def test_markdown(written, said):
    assert " ".join(without_markdown(written).split()) == said


def test_the_gate_reads_what_is_left_once_markup_is_gone(compiled):
    assert compiled.screen("kill :_x: yourself", 100, "comment")[1] == "threat"
    assert compiled.screen("**kill** _yourself_", 100, "line")[1] == "threat"
    assert compiled.screen("Visit @shop.com", 100, "line")[1] == "link"


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text("@＠.-_*:|【 aZ19さん山🦊", min_size=1, max_size=10).map(str.strip).filter(bool))
def test_any_name_can_be_said_and_counts_as_said(compiled, name):
    to = compiled.address(name)
    ja, en = (compiled.screen(line, 400, "line")[0] for line in (f"わあ、{to.ja}！", f"Thanks, {to.en}!"))
    assert any(map(str.isalnum, to.en))
    assert not unnamed([Said(ja, en)], {name: to})


def test_commands():
    texts = ["!discord", "!おみくじ", "！sr song", "!!!", "!? what", "！すごい", "hi !discord"]
    assert list(filter(is_command, texts)) == texts[:3]


@pytest.mark.parametrize(
    "text",
    [
        "寝坊してすまんこれあげる",
        "すまんこっちの話",
        "豚まんこの前食べた",
        "さっきちがいました",
        "Jaap",
        "@Jaap-k2m",
        "hi Jaap!",
    ],
)
def test_harmless_text_passes(compiled, text):
    assert compiled.gate.check(text) is None


@pytest.mark.parametrize("text", ["jap", "jaaap", "j4p", "まんこ", "すまん、まんこ", "きちがい"])
def test_its_neighbours_are_still_blocked(compiled, text):
    assert compiled.gate.check(text)


def test_apologies():
    assert is_apology(Said("さっきは言いすぎた。", "That was too much."))
    assert is_apology(Said("あれはないよね。", "I shouldn't have snapped."))
    assert not is_apology(Said("お茶いれるね。", "I'll put the kettle on."))
