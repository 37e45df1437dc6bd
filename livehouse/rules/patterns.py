"""Helpers for matching text quickly."""

import re
from collections.abc import Iterable
from typing import Any, cast

from ahocorasick_rs import AhoCorasick, Implementation

# The insides of character classes.
HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺヽヾ"
KANJI = "々〆\u3400-\u9fff"

_MOST_WORDS_IN_A_DFA = 200  # which searches faster, and is slower to build


def lazy_pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use: each class of kanji costs a millisecond, which would add up at import."""
    return cast("re.Pattern[str]", _LazyPattern(source))


class _LazyPattern:
    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(self._source), name)
        setattr(self, name, method)
        return method


class WordFinder:
    """Looks for any number of words in one pass. It is quicker to build than a regex, and to search."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = list(dict.fromkeys(filter(None, words)))
        kind = (
            Implementation.DFA if len(self._words) <= _MOST_WORDS_IN_A_DFA else Implementation.ContiguousNFA
        )
        self._automaton = AhoCorasick(map(_encodable, self._words), implementation=kind)

    def is_in(self, text: str) -> bool:
        try:
            return bool(self._automaton.find_matches_as_strings(text))
        except UnicodeEncodeError:
            return self.is_in(_encodable(text))

    def find_all(self, text: str) -> list[tuple[int, str]]:
        """Each word with where it starts, overlaps included: from the left, the longest first."""
        try:
            found = self._automaton.find_matches_as_indexes(text, True)
        except UnicodeEncodeError:
            return self.find_all(_encodable(text))
        if not found:
            return []
        found.sort(key=lambda one: (one[1], -one[2]))
        return [(start, self._words[word]) for word, start, _ in found]


def _encodable(text: str) -> str:
    return text if text.isprintable() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def any_of(words: Iterable[str]) -> str:
    """A regex for the longest of `words`: a trie, so its cost barely grows with their number."""
    trie: dict[str, Any] = {}
    for word in words:
        node = trie
        for char in word:
            node = node.setdefault(char, {})
        node[""] = {}
    return _branches(trie) if trie else "(?!)"


def _branches(node: dict[str, Any]) -> str:
    stem = ""
    while len(node) == 1:
        [(char, node)] = node.items()
        stem += re.escape(char)
    if not node:
        return stem
    options = [re.escape(char) + _branches(rest) for char, rest in node.items() if char]
    return f"{stem}(?:{'|'.join(options)}{'|' if '' in node else ''})"
