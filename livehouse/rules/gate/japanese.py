"""Finds listed words in Japanese, which has no spaces to say where a word ends.

The text is squeezed (kana folded; gaps and stretch marks dropped) and searched for the entries, squeezed
alike. The rare hit is then judged in the text as typed, where scripts and gaps show the words' edges.
Most text is cleared before that, by one search of its sketch.
"""

import re
from codecs import utf_16_le_encode
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain

from ahocorasick_rs import BytesAhoCorasick, Implementation

from livehouse.rules.patterns import HIRAGANA, KANJI, KATAKANA, lazy_pattern
from livehouse.rules.text import JAPANESE_PUNCTUATION, to_hiragana, to_katakana

_STRETCH = "ーっぁぃぅぇぉ"
_HEAD_CHARS = 3
_GAP = lazy_pattern(r"[\W_]+")
_CLAUSE_MARK = lazy_pattern("[、。,.!?]")
_STUTTER = lazy_pattern(r"([ぁ-ヺ])\1\1+")
_SHORT_MIXED_KANA = lazy_pattern("[ァ-ヺ]{2}[ぁ-ゖ]|[ぁ-ゖ]{2}[ァ-ヺ]")
_KANJI = lazy_pattern(f"[{KANJI}]")
# Matched at an edge of the word: the same word runs on across it.
_RUNS_ON_LEFT = lazy_pattern(
    rf"(?<=[{KATAKANA}ー])[{KATAKANA}]|(?<=[{HIRAGANA}{KATAKANA}{KANJI}ー])[{HIRAGANA}]"
    rf"|(?<=[{KANJI}])[{KANJI}]|(?<=[a-z0-9])[a-z0-9]"
)
_RUNS_ON_RIGHT = lazy_pattern(
    rf"(?<=[{KATAKANA}ー])[ーッァィゥェォ]*+(?![ヨ](?![{KATAKANA}ー]))[{KATAKANA}]"
    rf"|(?<=[{HIRAGANA}ー])[{_STRETCH}]*+(?![よやだがはをのにもとかでじ]|え+(?![{HIRAGANA}]))[{HIRAGANA}]"
    rf"|(?<=[{KANJI}])[{KANJI}]|(?<=[a-z0-9])[a-z0-9]"
)
_SQUEEZED_OUT = lazy_pattern(rf"[\W_{_STRETCH}{to_katakana(_STRETCH)}]+")
# In UTF-16, a katakana differs from its hiragana only in the low byte.
_KATAKANA_BYTES_AS_HIRAGANA = bytes.maketrans(bytes(range(0xA1, 0xF7)), bytes(range(0x41, 0x97)))
_GAP_BYTES = f"{JAPANESE_PUNCTUATION}{_STRETCH}{to_katakana(_STRETCH)}".encode("utf-16-le")
_STUTTERS = [chr(code) * 3 for code in range(ord("ぁ"), ord("ヺ") + 1)]


def _squeeze(text: str) -> str:
    return to_hiragana(_SQUEEZED_OUT.sub("", text))


def _sketch(text: str) -> bytes:
    """A rough squeeze, ten times quicker, for text whose only gaps are Japanese punctuation.

    Each character is sketched by itself, so a text that holds a word also holds its sketch.
    """
    return utf_16_le_encode(text)[0].translate(_KATAKANA_BYTES_AS_HIRAGANA, _GAP_BYTES)


class JapaneseMatcher:
    def __init__(self, block: Mapping[str, str], allow: Iterable[str]) -> None:
        self._allow = [(_squeeze(entry), entry) for entry in allow]
        self._by_sketch: dict[bytes, list[tuple[str, int, str, str]]] = {}
        for place, (entry, reason) in enumerate(block.items()):
            key = _squeeze(entry)
            self._by_sketch.setdefault(_sketch(key), []).append((key, place, entry, reason))
        self._unsketched = self._by_sketch.pop(b"", [])  # a few kanji, such as 持, are all gap bytes
        self._sketches = [*self._by_sketch, *filter(None, map(_sketch, _STUTTERS))]
        automaton = BytesAhoCorasick(self._sketches, implementation=Implementation.ContiguousNFA)
        self._search = automaton.find_matches_as_indexes

    def may_match(self, text: str) -> bool:
        """`text` has no gaps but Japanese punctuation."""
        return bool(self._search(_sketch(text)) or self._unsketched)

    def find(self, text: str) -> str | None:
        """`text` is unmasked and in lower case."""
        if not self.may_match(_SQUEEZED_OUT.sub("", text)):
            return None
        reason = self._find(text)
        if reason is None and _STUTTER.search(text):
            return self._find(_STUTTER.sub(r"\1", text))
        return reason

    def _find(self, text: str) -> str | None:
        squeezed = _squeeze(text)
        found = {self._sketches[which] for which, _, _ in self._search(_sketch(squeezed), True)}
        listed = chain(self._unsketched, *(self._by_sketch.get(one, ()) for one in found))
        # Of several, the reason is that of the first in the text, and a word in kana goes before the rest.
        hits = sorted(
            (key >= "ゟ", start, min(len(key), _HEAD_CHARS), place, entry, reason)
            for key, place, entry, reason in listed
            if (start := squeezed.find(key)) >= 0
        )
        suspects = {entry: reason for *_, entry, reason in hits}
        return self._judge(suspects, text, squeezed) if suspects else None

    def _judge(self, suspects: dict[str, str], text: str, squeezed: str) -> str | None:
        folded, allowed_until = to_hiragana(text), None
        for entry, reason in suspects.items():
            for start, end in _spans(entry, _disguised(entry), text, folded):
                if not _is_one_word(entry, text, start, end):
                    continue
                allowed_until = allowed_until or self._allowed_until(text, folded, squeezed)
                if allowed_until[start] < end:
                    return reason
        return None

    def _allowed_until(self, text: str, folded: str, squeezed: str) -> list[int]:
        """For each position, the far end of an allowed phrase that covers it."""
        until = [0] * len(text)
        for key, entry in self._allow:
            if key in squeezed:
                for start, end in _spans(entry, _as_written(entry), text, folded):
                    until[start:end] = [max(end, other) for other in until[start:end]]
        return until


def _spans(entry: str, pattern: re.Pattern[str], text: str, folded: str) -> Iterator[tuple[int, int]]:
    searched, start = text if entry[0] == "=" else folded, -1
    while match := pattern.search(searched, start + 1):
        start, end = match.span()
        if "|" in entry[:2] and _RUNS_ON_LEFT.match(text, start):
            continue
        if entry[-1] == "|" and _RUNS_ON_RIGHT.match(text, end):
            continue
        yield start, end


def _is_one_word(entry: str, text: str, start: int, end: int) -> bool:
    """Tells a spaced-out word (死 ね) from the end of one word and the start of the next (爆死 ねむい)."""
    found = text[start:end]
    gaps = len(_GAP.findall(found)) - len(_GAP.findall(entry.strip("=|")))
    if found not in entry and _SHORT_MIXED_KANA.fullmatch(found):  # アンパンマンこわい
        gaps = 1
    if gaps != 1:
        return True
    clear_edges = (not text[start - 1 : start].isalpha()) + (not text[end : end + 1].isalpha())
    if _CLAUSE_MARK.search(found):
        return clear_edges == 2
    return clear_edges + bool(_KANJI.search(found)) + (len(found) > 5) >= 2


@lru_cache(maxsize=4096)
def _as_written(entry: str) -> re.Pattern[str]:
    """An allowed phrase has gaps only where its entry does, or stray neighbours could make one up."""
    return re.compile(r"[\W_]*+".join(filter(None, _GAP.split(_folded(entry)))))


@lru_cache(maxsize=4096)
def _disguised(entry: str) -> re.Pattern[str]:
    first, *rest = filter(str.isalnum, _folded(entry))
    if "|" in entry and len(rest) < 3 and not _KANJI.search(entry):
        # So short a word is too easily made of others: あー、なるほど.
        return re.compile(r"(?:[^\w、。,!?]|_)*+".join([first, *rest]))
    # No gap can hold the character that follows it, so nothing backtracks.
    return re.compile(first + "".join(rf"[\W_{_STRETCH.replace(char, '')}]*+{char}" for char in rest))


def _folded(entry: str) -> str:
    return entry if entry[0] == "=" else to_hiragana(entry)
