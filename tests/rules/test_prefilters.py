"""The quick looks that clear most text must never change a verdict."""

import random
from itertools import product

import pytest
from msgspec.structs import replace

from livehouse.core.show import GateLists
from livehouse.rules import begging, compiled
from livehouse.rules.compiled import CompiledShow
from livehouse.rules.gate import Gate
from livehouse.rules.gate.entries import Entries
from livehouse.rules.gate.japanese import JapaneseMatcher
from livehouse.rules.gate.spelling import Lexicon
from livehouse.rules.patterns import WordFinder
from livehouse.rules.text import is_tidy, to_katakana
from livehouse.show.loader import load_show

SHOW = load_show()
PIECES = [
    "今日は", "ですね", "サラ", "we saw", "It's", "*yawns*", ":smile:", "shop", "com", "xyz", "ドット", "www",
    "[.]", "http://", "@gmail", "line", "id", "taro_", "三丁目", "四", "零", "〇九〇", "1234", "5678",
    "12 Elm Street", "send ", "give us ", "a tip", "9 bucks", "5lc", "$3", "スパチャ", "ｽﾊﾟﾁｬ", "チップ",
    "千円", "ください", "してね", "東京都北区本町", "12", "番地", "insta ", "idは", "は",
    "taro12", "#1234", ":taro", "(.)",
]  # fmt: skip
GAPS = ["", "", "", " ", " ", "  ", *"、。・！？…ー〜ッぁ「』.,!:-★\u200b"]


def texts(words, count=1500):
    draw = random.Random(1)

    def disguised(word):
        ways = [str, str, str, str, to_katakana, str.upper, lambda char: char * 3]
        letters = [draw.choice(ways)(char) for char in word.strip("=|*")]
        return draw.choice(["", "", "", draw.choice(GAPS)]).join(letters).replace("u", draw.choice("uv"))

    def piece():
        return disguised(draw.choice(words)) if draw.random() < 0.3 else draw.choice(PIECES)

    return ["".join(piece() + draw.choice(GAPS) for _ in range(draw.randint(1, 3))) for _ in range(count)]


def verdicts(show, lines):
    screen = CompiledShow(show, Gate(show.gate)).screen
    return [(screen(line, 400, "line"), begging.is_begging(line)) for line in lines]


@pytest.mark.parametrize("own", [(), ("持", "*vil*", "바보", "e.g."), ("ね。ね", "!?")])
def test_no_prefilter_changes_a_verdict(own, monkeypatch):
    show = replace(SHOW, gate=GateLists({"mine": own}) if own else SHOW.gate)
    listed = Entries(show.gate.block)
    lines = texts([*listed.latin, *listed.japanese, *listed.literal])
    lines += [] if own else map("".join, product(PIECES, repeat=2))
    quick = verdicts(show, lines)
    assert {is_tidy(line) for line in lines} == {bool(reason) for (_, reason), _ in quick} == {True, False}

    for module in (compiled, begging):
        monkeypatch.setattr(module, "is_tidy", lambda text: False)
    for owner, name in ((WordFinder, "is_in"), (Lexicon, "may_spell"), (JapaneseMatcher, "may_match")):
        monkeypatch.setattr(owner, name, lambda self, text: True)
    monkeypatch.setattr("livehouse.rules.gate.japanese._sketch", lambda text: b"")
    assert verdicts(show, lines) == quick


def test_a_word_finder_gives_every_word_from_the_left_and_the_longest_first():
    finder = WordFinder(["ab", "abc", "b", "", "ab", "犬🐕"])
    assert finder.find_all("\ud800犬🐕abc") == [(1, "犬🐕"), (3, "abc"), (3, "ab"), (4, "b")]
    assert finder.is_in("\ud800b") and not finder.is_in("ac") and not WordFinder([]).is_in("a")
