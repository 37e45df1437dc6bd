"""Words that are drawn out, as PIANOOOO and ケーーーキ are."""

import re
from collections.abc import Iterable
from itertools import product
from string import ascii_lowercase

from livehouse.rules.patterns import WordFinder, lazy_pattern
from livehouse.rules.text import to_katakana

_REFUSING = ("no", "not", "don", "dont", "never", "stop", "without")
_AROUND_A_WISH = (*_REFUSING, "buy", "get", "please", "pls", "plz")
_CHEERS = ("baby", "party")  # drawn out for joy, with no item in mind
# Hiragana い is left out, since いいいい is praise.
_BEFORE_VOWEL = {
    "あ": "あかがさざただなはばぱまやゃらわ",
    "う": "うくぐすずつづぬふぶぷむゆゅる",
    "え": "えけげせぜてでねへべぺめれ",
    "お": "おこごそぞとどのほぼぽもよょろ",
}
_LONG_SOUND = lazy_pattern(
    "[ー〜~]{2,}|(?<=[キギシジチニヒビピミリ])イ{3,}|"
    + "|".join(
        f"(?<=[{kana}{to_katakana(kana)}])[{vowel}{to_katakana(vowel)}]{{3,}}"
        for vowel, kana in _BEFORE_VOWEL.items()
    )
)
_DRAWN_OUT = ascii_lowercase.replace("w", "") + "あいうえお"  # www is laughter, and ends many comments
# Of folded text. Every comment is searched, so it is no pattern.
is_stretched = WordFinder([*(c * 3 for c in _DRAWN_OUT), *map("".join, product("ー〜~", repeat=2))]).is_in
_WORD = lazy_pattern("[a-z]+")
_RUN = lazy_pattern(r"(.)\1+")
_LONG_RUN = lazy_pattern(r"([a-z])\1\1")


class Stretching:
    def __init__(self, names: Iterable[str]) -> None:
        words = {*_WORD.findall(" ".join(names)), *_AROUND_A_WISH} - {*_CHEERS}
        self._words = {_RUN.sub(r"\1", word): word for word in sorted(words)}

    def undone(self, typed: str) -> str:
        """`typed` is folded for width and case. Only a word that a wish is made of is spelt anew."""
        return _WORD.sub(self._spelt, _LONG_SOUND.sub("ー", typed))

    def _spelt(self, match: re.Match[str]) -> str:
        word = match[0]
        return self._words.get(_RUN.sub(r"\1", word), word) if _LONG_RUN.search(word) else word
