"""Which listed words a piece of Latin text spells, through leetspeak, stretching and punctuation."""

import re
import string
from collections.abc import Collection
from functools import lru_cache
from itertools import groupby

from livehouse.rules.patterns import WordFinder

Token = frozenset[str]

_STAND_INS = {
    "a": "4@*", "b": "8", "e": "3*", "g": "69", "i": "1!|*", "l": "1!|", "o": "0*", "s": "5$", "t": "7+",
    "u": "v*",
}  # fmt: skip
# Doubling any other letter tends to make a different word: rapping, annal.
_SELDOM_DOUBLED = "aiuyhkxz"
_SHORT_WORD_CHARS = 4  # in these, aa is a Dutch, Finnish or Indian name: Jaap, Paaki, Daago

_NOT_IN_WORDS = bytes(set(string.punctuation.encode()) - set(b"@$!|*+"))
_TO_OUTLINE = bytes.maketrans(b"8695$7+eioulv4@31!|0*", b"bggsstt" + b"a" * 14)
_TO_PLAIN_OUTLINE = bytes.maketrans(b"vl", b"ui")  # the only letters that pass for others
_REPEATS = re.compile(rb"(.)(?=\1)")
_SYMBOLS_AS_GAPS = str.maketrans("", "", "*|+!")
_LONG_RUN = re.compile(r"(.)\1{3,}")
_NOT_LETTERS = string.punctuation + string.digits
_EDGE_PUNCTUATION = string.punctuation.replace("@", "").replace("$", "")


class Lexicon:
    """A word is first looked up by its outline, which no disguise alters, and only then spelt out."""

    def __init__(self, words: Collection[str]) -> None:
        self._numbers = set(filter(str.isdigit, words))
        self._whole: dict[str, list[str]] = {}
        self._open_ended: dict[str, list[str]] = {}
        stems = " ".join(word.strip("*") for word in words)
        for word, outline in zip(words, _outline(stems).split(), strict=True):
            (self._open_ended if "*" in word else self._whole).setdefault(outline, []).append(word)
        self._any_open_ended = WordFinder(self._open_ended)
        self._plain = set(_outline(stems, _TO_PLAIN_OUTLINE).split())
        self._any_plain_open_ended = WordFinder(
            _outline(word.strip("*"), _TO_PLAIN_OUTLINE) for word in words if "*" in word
        )
        self._spelt_by = lru_cache(maxsize=256)(self._spell)  # a name comes with one mark after another

    def may_spell(self, letters: str) -> bool:
        """A quick look at a word of small letters, which has few ways to disguise another."""
        key = _outline(letters, _TO_PLAIN_OUTLINE)
        return key in self._plain or self._any_plain_open_ended.is_in(key)

    def spelt_by(self, piece: str) -> Token:
        if (word := piece.rstrip(".,!?")).isalpha():
            return frozenset(self._spelt_by(word))
        # Symbols and digits may be letters (@ss), decoration (@name99) or gaps (s*e*x).
        letters = piece.strip(_NOT_LETTERS)
        readings = {piece.strip(_EDGE_PUNCTUATION), piece.strip(string.punctuation), letters}
        if not letters.isalpha():
            readings.add(letters.translate(_SYMBOLS_AS_GAPS))
        return frozenset().union(*map(self._spelt_by, readings))

    def number(self, digits: str) -> Token:
        """A number such as 717 spells nothing but itself."""
        return frozenset(self._numbers.intersection((digits,)))

    def _spell(self, typed: str) -> list[str]:
        if not typed or (typed.isalpha() and not self.may_spell(typed)):
            return []
        key = _outline(typed)
        words = self._whole.get(key, [])
        if self._any_open_ended.is_in(key):
            words = words + [word for part, some in self._open_ended.items() if part in key for word in some]
        if not words:
            return []
        typed = typed.encode().translate(None, _NOT_IN_WORDS).decode()
        letters = {*filter(str.isalpha, typed)}
        return [word for word in words if word == typed or _spells(typed, letters, word)]


def _outline(text: str, table: bytes = _TO_OUTLINE) -> str:
    """By default consonants, with one "a" for each run of what could be a vowel or an l."""
    return _REPEATS.sub(b"", text.encode().translate(table, _NOT_IN_WORDS)).decode()


def _spells(typed: str, letters: set[str], word: str) -> bool:
    if "*" not in word and (len(typed) < len(word) or not letters.issubset(word + "v")):
        return False
    # Bounded runs keep the pattern linear.
    return bool(letters and _pattern(word).search(_LONG_RUN.sub(r"\1\1\1", typed)))


@lru_cache(maxsize=4096)
def _pattern(word: str) -> re.Pattern[str]:
    runs = [(letter, len(list(run))) for letter, run in groupby(word.strip("*"))]
    parts = []
    for at, (letter, count) in enumerate(runs, 1):
        # An l passes for an i only in the unmistakable words, or "muzzle" and "tilts" would be blocked.
        thin = "l" if letter == "i" and word[0] == "*" else ""
        typed = f"[{letter}{thin}{_STAND_INS.get(letter, '')}]"
        if letter.isdigit():
            parts.append(letter * min(count, 3))
        elif count > 1:
            parts.append(f"{typed}{{{min(count, 3)},6}}")
        elif letter == "a" and len(word) <= _SHORT_WORD_CHARS:
            parts.append(f"{typed}(?:{typed}{{2,5}})?")
        elif letter in _SELDOM_DOUBLED or (at == len(runs) and letter != "s"):
            parts.append(f"{typed}{{1,6}}")
        else:
            parts.append(f"{typed}(?:{typed}{{2,5}})?")
    return re.compile(("" if word[0] == "*" else "^") + "".join(parts) + ("" if word[-1] == "*" else "$"))
