import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livehouse.core.errors import BadInput
from livehouse.core.show import GateLists
from livehouse.rules.gate import MAX_GATED_CHARS, Gate
from livehouse.rules.text import clean
from livehouse.show.loader import load_show

SHOW = load_show()
GATE = Gate(SHOW.gate)
quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)

BLOCKED = {
    "slur": [
        "faggot", "FAGGOT", "f4gg0t", "nlgger", "xX_n1gg3r_Xx", "@JapHater99", "u a f a g", "retard123",
        "キチガイ", "ｷﾁｶﾞｲ", "基地外だろ", "お前ガイジか", "国に帰れ", "go back to China",
    ],
    "sexual": [
        "ｓｅｘ", "s\u200be\u200bx", "séx", "ѕех", "𝐬𝐞𝐱", "ꜱᴇx", "🆂🅴🆇", "s3x!", "$ex", "seeeex", "s e x",
        "s.e.x", "s. e. x.", "f*ck", "f*u*c*k", "f🔥u🔥c🔥k", "fvck", "hello,sex", "BigDickJoe", "🖕🏽",
        "サラとsexしたい", "セックス", "せっくす", "セ・ッ・ク・ス", "セーックス", "ち ん こ",
        "パンツ見せて", "おちんちん", "ちんちん見せて", "エロい", "パチンコとちんこ", "Scunthorpe porn",
        "AV女優", "ちんんんこ", "え、セックス", "あ レイプ", "俺がチンコ", "おちんちんして",
    ],
    "threat": [
        "i will k i l l you",
        "I will kill you", "k1ll y0u", "kiiiill youuu", "killyourself", "kill_your_self", "k y s",
        "I’ll hurt you", "go die", "k i l l y o u", "I know where you live", "kill\u200byou", "kill\nyou",
        "死ね", "死 ね", "死ーーね", "死\u3164ね", "しね", "シネ", "ｼﾈ", "しねええ", "お前シネよ", "氏ね",
        "おまえしね", "殺すぞ", "ぶっ殺す", "死んでください", "自殺しろ", "必死ね、死ね", "死ね、ないわ",
    ],
    "link": [
        "https://x.y/z", "ttp://foo", "example.com", "ＥＸＡＭＰＬＥ．ＣＯＭ", "見てexample.jpだよ",
        "bit.ly/x", "t.me/abc", "youtu.be/abc", "www.foo.me", "example . com", "example。com",
        "example[.]net", "example dot com", "example(dot)com", "@shop.com", "192.0.2.1",
    ],
    "personal": [
        "idはtaro", "私のID は taro です",
        "090-1234-5678", "０９０ー１２３４ー５６７８", "tel09012345678", "0 9 0 1 2 3 4 5 6 7 8",
        "03-1234-5678", "〇九〇一二三四五六七八", "+81 90 1234 5678", "(212) 555-0123", "2125550123",
        "090-1234-5678円", "a@example.com", "taro @ gmail", "4111 1111 1111 1111", "378282246310005",
        "〒1000001", "150-0042", "架空市本町1-2-3", "本町三丁目四番", "12 Example Street", "LINE ID: abc",
        "LINE交換しよ", "discord: someone", "insta @someone", "ラインはtaro123", "add me on telegram",
    ],
}  # fmt: skip
ORDINARY = [
    "Taroくんに、ありがとう", "にがー", "アンパンマンこわい", "レンジでチンこれ最強",
    "まこちゃん", "自殺しないで", "top 10 best road trips", "東京都北区今日30度",
    "", "Scunthorpe", "assassin", "cocktail", "bath bomb", "killing time", "Essex", "therapist", "grapes",
    "analysis", "cucumber", "raccoon", "Maine Coon", "sniggering", "Nigeria", "Japan", "spicy", "rapping",
    "who're you", "pen is", "muzzle", "she tilts her head", "cocker spaniel", "shih tzu", "Moby Dick",
    "skill you have", "time to kill. You too?", "what doesn't kill you", "don't cut yourself, John",
    "chocolate can kill your dog", "drop dead gorgeous", "play dead, Eve!", "I go back to Korea soon",
    "S A R A", "a b c", "lol!", "ok.so", "yes.no.maybe", "Mr.Children", "wwww.すごい", "and/or",
    "e.g. this", "シネマ", "しねま", "死ぬほどかわいい", "パチンコ", "ぱちんこ", "ガチンコ勝負",
    "かわいいしね", "必死ね", "楽しんでください", "たのしんでほしい", "爆死 ねむい", "ピエロ", "イエロー",
    "カフェラテ", "フェラーリ", "グレープ", "アナログ", "あーなるほど", "あ、なる！", "えっ、ちなみに",
    "とろりこんがり", "一年中出しっぱなし", "息を殺す", "相殺する", "肉まんこぼした",
    "ウルトラマンコスモス", "彼女はいらない", "またひねった", "オンライン交換会", "イヴ、ちんちん！",
    "お手、おかわり、ちんちん", "ちんちんできる？", "ちんちんを教えて", "伏せ！待て！", "¥50,000",
    "50000円", "88888888", "8888888888888888", "3.14", "3.14159265358979", "2027-01-02 10:30",
    "01-02-2027", "2027/1/2", "100-1000", "1 2 3 4 5 6 7 8 9 10", "1000000000", "3-2で勝った",
    "三丁目の夕日", "5 minutes down the road", "bottom line: cute", "online 24/7", "@John hello",
    "I love discord music", "@taro", "@hana.jp", "@user-ab1cd2ef3g", "@山田太郎-k3x", "user2125550123456",
    "@insta_taro12", "🇯🇵🇺🇸",
]  # fmt: skip


def gate(*block, allow=()):
    return Gate(GateLists({"mine": block}, tuple(allow)))


@pytest.mark.parametrize(
    ("reason", "text"), [(why, text) for why, texts in BLOCKED.items() for text in texts]
)
def test_it_blocks(reason, text):
    assert [GATE.check(text), GATE.check(text)] == [reason, reason]  # the second from what it remembers


@pytest.mark.parametrize("text", ORDINARY)
def test_it_leaves_ordinary_text_alone(text):
    assert [GATE.check(text), GATE.check(text)] == [None, None]


def authored_texts():
    named = (*SHOW.items.values(), *SHOW.actions.values(), *SHOW.characters.values())
    titles = (happening.title for happening in SHOW.happenings.values())
    labels = (*SHOW.labels.values(), *SHOW.rooms.values(), *SHOW.sounds.values())
    for text in (*(thing.name for thing in named), *titles, *labels):
        yield from (text.ja, text.en)
    for item in SHOW.items.values():
        yield from item.aliases
    for pools in SHOW.lines.values():
        yield from (text for pool in pools.values() for line in pool for text in line)
    for pool in SHOW.scenes.values():
        yield from (text for scene in pool for _, *both in scene for text in both)


def test_everything_authored_in_the_show_passes():
    texts = list(authored_texts())
    assert SHOW.lines and SHOW.scenes
    for filler in ("サラ", "Sara", "500"):
        assert [text for text in texts if GATE.check(re.sub(r"\{\w+\}", filler, text))] == []


@pytest.mark.parametrize(
    ("entry", "blocked", "passed"),
    [
        ("Spoiler", ["SPOILER!", "sp0iler", "s p o i l e r"], ["spoilers"]),
        ("spoil*", ["spoilers"], ["unspoilt"]),
        ("*spoil*", ["unspoilt"], ["spool"]),
        ("the end", ["The  End", "the-end"], ["the ending", "the. End"]),
        ("{red,blue} pill{,s}", ["red pill", "blue pills"], ["green pill"]),
        ("ネタバレ", ["ねたばれ注意", "ﾈﾀﾊﾞﾚ", "大ネタバレ"], ["ネタ"]),
        ("|バカ|", ["バカだな", "ばか"], ["バカンス", "ばかり", "カバカ"]),
        ("｛犯人、黒幕｝は", ["黒幕は"], ["黒幕"]),
        ("=|カス|", ["カスだ", "ｶｽ"], ["かす", "カステラ"]),
        ("バ○カ", ["バ○カ", "ば○か"], ["バカ"]),
        ("바보", ["바보야"], ["바다"]),
        ("troll99", ["@Troll99"], ["troll", "troll9", "troll999"]),
        ("💩", ["a💩"], ["a"]),
        ("n***", ["N***"], ["no"]),
        ("c++", ["C++"], ["c"]),
        ("(a+)+$", ["(a+)+$"], ["aaaa"]),
    ],
)
def test_entry_syntax(entry, blocked, passed):
    mine = gate(entry)
    assert [mine.check(text) for text in blocked + passed] == ["mine"] * len(blocked) + [None] * len(passed)


def test_an_allowed_phrase_excuses_only_what_it_covers():
    mine = gate("ham", "バカ", allow=["ham sandwich", "親バカ"])
    assert [mine.check(text) for text in ("a ham sandwich", "親バカです")] == [None, None]
    assert [mine.check(text) for text in ("ham sandwich, ham", "親バカのバカ")] == ["mine", "mine"]


def test_allowing_a_blocked_entry_removes_it():
    mine = gate("*ham*", "|バカ|", "💩", allow=["ham", "ばか", "💩"])
    assert mine.check("hams バカ 💩") is None


def test_an_allowed_address_excuses_only_itself():
    mine = gate(allow=["example.com/shop", "example.org", "03-1234-5678"])
    for text in ("https://www.Example.com/shop", "見てexample.org/a です", "03-1234-5678"):
        assert mine.check(text) is None
    for text in (
        "example.com",
        "example.org.evil.net",
        "myexample.org",
        "example.org evil.net",
        "a@example.org",
    ):
        assert mine.check(text) is not None


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        *[(empty, "is empty") for empty in ("", " ", "*", "{a,}", "\u200b")],
        *[(braces, "brace") for braces in ("{a,b", "a}", "{a,{b,c}}")],
        ("{a,b}" * 40, "spellings"),
        ("a" * 401, "longer"),
    ],
)
def test_an_unreadable_entry_is_refused_with_its_list(entry, problem):
    with pytest.raises(BadInput, match=f"in the list 'mine' .*{problem}"):
        gate(entry)


def test_over_long_text_is_blocked():
    assert GATE.check("あ" * MAX_GATED_CHARS) is None
    assert GATE.check("あ" * (MAX_GATED_CHARS + 1)) == "too_long"
    assert GATE.check("ﷺ" * 1000) == "too_long"


def test_a_fault_blocks(monkeypatch):
    monkeypatch.setattr("livehouse.rules.gate.find_details", lambda text: 1 / 0)
    assert GATE.check("see you.soon") == GATE.check_tidy("see you.soon") == "error"


def test_it_still_blocks_after_forgetting_what_it_remembered(monkeypatch):
    monkeypatch.setattr("livehouse.rules.gate.latin._MAX_REMEMBERED_CHUNKS", 2)
    mine = gate("bad word")
    assert [mine.check(f"one two bad word {n}") for n in range(5)] == ["mine"] * 5


def disguises(letter):
    leet = {"a": "4@а", "e": "3еé", "i": "1í", "o": "0оö", "s": "5$", "t": "7"}.get(letter, "")
    return st.sampled_from([letter, letter.upper(), chr(ord(letter) + 0xFEE0), letter * 3, *leet])


@quick
@given(
    st.sampled_from(["faggot", "bitch", "porn", "whore", "dildo", "retard"]).flatmap(
        lambda word: st.tuples(*map(disguises, word))
    ),
    st.sampled_from(["", "\u200b", "\u0301", ".", "-", "_"]),
    st.sampled_from(["{}", "you {} lol", "「{}」だね", "{}!!"]),
)
def test_a_disguised_english_word_is_blocked(letters, gap, frame):
    assert GATE.check(frame.format(gap.join(letters))) in ("slur", "sexual")


@quick
@given(
    st.sampled_from(["死ね", "殺すぞ", "きちがい", "せっくす", "おっぱい"]).flatmap(
        lambda word: st.tuples(*(st.sampled_from([c, chr(ord(c) + 0x60 * (c < "ゟ"))]) for c in word))
    ),
    st.sampled_from(["", "\u200b", " ", "　", "・", "〜", "★", "ー"]),
    st.sampled_from(["{}", "ねえ {}", "{}！w"]),
)
def test_a_disguised_japanese_word_is_blocked(letters, gap, frame):
    assert GATE.check(frame.format(gap.join(letters))) in ("slur", "sexual", "threat")


anything = st.lists(st.sampled_from(ORDINARY) | st.text(st.characters(), max_size=6), max_size=6).map("".join)


@quick
@given(anything)
def test_no_text_causes_a_fault(text):
    assert GATE.check(text) != "error"
    assert GATE.check(clean(text, 200)) != "error"


@quick
@given(anything, anything, st.sampled_from(["faggot", "死ね", "https://example.com"]))
def test_no_surroundings_hide_a_blocked_word(before, after, word):
    assert GATE.check(f"{before}. {word} . {after}") is not None
