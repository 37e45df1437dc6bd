"""Comments that only call out a word or a number, as a vote does. A sentence that holds the word is talk."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from livehouse.rules.patterns import WordFinder
from livehouse.rules.text import fold

_LONGEST_CALL = 48
_ARTICLE = re.compile(r"(?i)^(?:an?|the|some) (?=\w)")
_NOT_LETTERS = re.compile(r"[\W_]+")
_LAUGHTER = re.compile(r"(?<![a-z])w+$")
_NUMERALS = tuple(zip("一二三四", "1234", strict=True))


def _letters(text: str) -> str:
    letters = _NOT_LETTERS.sub("", fold(text))
    for numeral, digit in _NUMERALS:  # several times quicker than `translate`
        letters = letters.replace(numeral, digit)
    return letters


class Callwords:
    """`words` by what they mean. `padding` may stand around one, as "please" or がいい does."""

    def __init__(self, words: Mapping[str, Iterable[str]], padding: Iterable[str]) -> None:
        listed = [(word, id) for id, some in words.items() for word in some]
        bare = [(_ARTICLE.sub("", word), id) for word, id in listed]  # "a movie" is called out as "movie"
        self._meanings = {key: id for word, id in (*bare, *listed) if (key := _letters(word))}
        self._parts = tuple(sorted({*self._meanings, *filter(None, map(_letters, padding))}, key=len)[::-1])
        self._any_word = WordFinder(self._meanings)
        self._alphabet = {"w", *"".join(self._parts), *dict(_NUMERALS)}
        self._meaning_of = lru_cache(maxsize=256)(self._read)

    def meaning_of(self, text: str) -> str | None:
        """None unless the comment calls out exactly one. A question, such as "curry?", calls nothing."""
        if len(text) > _LONGEST_CALL:
            return None
        letters = filter(str.isalnum, fold(text))
        return self._meaning_of(text) if self._alphabet.issuperset(letters) else None

    def _read(self, text: str) -> str | None:
        if text.rstrip().endswith(("?", "？")):
            return None
        letters = _LAUGHTER.sub("", _letters(text))
        if not self._any_word.is_in(letters):
            return None
        # For each length of the text that can be spelt from the parts, what it may have meant so far.
        readings: dict[int, set[str | None]] = {0: {None}}
        for at in range(len(letters)):
            for part in self._parts if at in readings else ():
                if letters.startswith(part, at):
                    meant = self._meanings.get(part)
                    fitting = {meant or one for one in readings[at] if not (meant and one and meant != one)}
                    readings.setdefault(at + len(part), set()).update(fitting)
        found = readings.get(len(letters), set()) - {None}
        return found.pop() if len(found) == 1 else None
