"""Finds listed words and phrases in text written with Latin letters.

Each chunk (what stands between spaces) is read as a row of tokens, a token being the listed words that it
could spell. Chunks are remembered, and most are quiet (they spell nothing of interest), so most texts cost
one set operation.
"""

import re
import string
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import Any, TypeVar

from livehouse.rules.gate.spelling import Lexicon, Token

_MAX_REMEMBERED_CHUNKS = 16_384
_LONGEST_REMEMBERED_CHUNK = 40
_SHORTEST_RUN_TOGETHER = 7  # "killyou" is the phrase; a shorter join is often another word
_SHORTEST_SPACED_OUT = 3
_END = ""  # the key, in a phrase trie, of the phrase that ends there
_LONE_LETTER = " "  # stands among a chunk's words if it may be part of a spaced-out one
_UNLISTED: Token = frozenset()

# Poor words to watch for, since so many sentences have one.
_COMMON_WORDS = frozenset({
    "you", "your", "will", "just", "should", "where", "going", "take", "please", "john", "sara", "eve",
    "everyone", "everybody", "someone", "nobody", "then", "would", "want", "make", "know", "nice", "better",
    "her", "their", "off", "house", "home", "head", "hand", "face", "life", "people", "whole",
})  # fmt: skip

_CHUNK = re.compile("[!-~]+")
_ONE_LETTER_WORDS = "aAiIuU"
_CLAUSE_MARKS = ".,!?;:"
_CONTRACTION = re.compile(r"(?i)[a-z]'(?:s|re|ll|d|m|ve|t)\b")
# Tried in turn until a piece spells something: punctuation first, as digits and symbols may be letters.
_SPLITTERS = (
    re.compile(r"[A-Za-z0-9@$!|*+]+|[.,?;:]"),
    re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|!"),
)


_Reading = TypeVar("_Reading")


class _Readings(dict[str, _Reading]):
    """What `read` makes of each chunk, remembered within a bound."""

    def __init__(self, read: Callable[[str], _Reading]) -> None:
        self._read = read

    def __missing__(self, chunk: str) -> _Reading:
        reading = self._read(chunk)
        if len(chunk) <= _LONGEST_REMEMBERED_CHUNK:
            if len(self) >= _MAX_REMEMBERED_CHUNKS:
                self.clear()
            self[chunk] = reading
        return reading


class LatinMatcher:
    def __init__(self, block: Mapping[str, str], allow: Iterable[str]) -> None:
        blocked = {_words_of(entry): reason for entry, reason in block.items()}
        allowed = {_words_of(entry): "allow" for entry in allow}
        blocked = _run_together(blocked) | blocked
        self._block, self._allow = _phrase_trie(blocked), _phrase_trie(allowed)
        # A phrase cannot occur without any one of its words, so only its two rarest need be watched for.
        self._partners: dict[str, set[str]] = {}
        for words in blocked:
            rarest = sorted(words, key=_rarity, reverse=True)[:2]
            self._partners.setdefault(rarest[0], set()).add(rarest[-1])
        self._anchors = frozenset(self._partners)
        self._watched = self._anchors.union(*self._partners.values())
        self._lexicon = Lexicon({word for words in (*blocked, *allowed) for word in words})
        self._quiet: set[str] = set()
        self._tokens_of = _Readings(self._read).__getitem__
        self._is_lone = _Readings(lambda chunk: bool(_lone_letter(chunk))).__getitem__
        self._watched_in = _Readings(self._read_watched)

    def find(self, text: str) -> str | None:
        chunks = text.split() if text.isascii() else _CHUNK.findall(text)
        if self._quiet.issuperset(chunks):
            return None
        if len(self._quiet) >= _MAX_REMEMBERED_CHUNKS:
            self._quiet.clear()
            self._watched_in.clear()
        present = _UNLISTED.union(*filter(None, map(self._watched_in.__getitem__, chunks)))
        for anchor in present & self._anchors:
            if not self._partners[anchor].isdisjoint(present):
                if reason := self._find_in(chunks):
                    return reason
                break
        if _LONE_LETTER in present and b"\1" * _SHORTEST_SPACED_OUT in bytes(map(self._is_lone, chunks)):
            return self._find_spaced_out(chunks)
        return None

    def _read_watched(self, chunk: str) -> Token:
        is_short = len(chunk) <= _LONGEST_REMEMBERED_CHUNK
        if self._is_plainly_unlisted(chunk):
            words, letter = _UNLISTED, ""
        else:
            words, letter = self._watched & _UNLISTED.union(*self._read(chunk)), _lone_letter(chunk)
        # A spaced-out word has some letter that is not a word by itself.
        if is_short and letter in _ONE_LETTER_WORDS and self._anchors.isdisjoint(words):
            self._quiet.add(chunk)
        elif letter:
            return words | {_LONE_LETTER}
        return words or _UNLISTED

    def _is_plainly_unlisted(self, chunk: str) -> bool:
        if chunk.isdigit():
            return len(chunk) > 1 and chunk not in self._watched
        word = chunk.rstrip(_CLAUSE_MARKS)
        return word.isalpha() and word[1:].islower() and not self._lexicon.may_spell(word.lower())

    def _read(self, piece: str) -> tuple[Token, ...]:
        if piece.isdigit():
            return (self._lexicon.number(piece),)
        is_contraction = "'" in piece and _CONTRACTION.search(piece)  # or "who're" would be one word
        if not is_contraction and (token := self._lexicon.spelt_by(piece.lower())):
            return (token, _UNLISTED) if piece[-1] in _CLAUSE_MARKS else (token,)
        word = piece.rstrip(_CLAUSE_MARKS)
        if not word or (word.isalpha() and word[1:].islower()):
            return (_UNLISTED,)
        for splitter in _SPLITTERS:
            if (parts := splitter.findall(piece)) != [piece]:
                return tuple(chain.from_iterable(map(self._tokens_of, parts)))
        return (_UNLISTED,)

    def _find_in(self, chunks: Iterable[str]) -> str | None:
        return self._find_phrase([*chain.from_iterable(map(self._tokens_of, chunks))])

    def _find_phrase(self, tokens: Sequence[Token]) -> str | None:
        allowed = None
        for start, end, reason in _phrases_in(tokens, self._block):
            if allowed is None:
                allowed = {
                    (inner, last)
                    for first, stop, _ in _phrases_in(tokens, self._allow)
                    for inner in range(first, stop)
                    for last in range(inner + 1, stop + 1)
                }
            if (start, end) not in allowed:
                return reason
        return None

    def _find_spaced_out(self, chunks: list[str]) -> str | None:
        """Reads the text again with each run of lone letters joined into a word."""
        rejoined: list[str] = []
        for is_run, group in groupby(chunks, key=self._is_lone):
            some = list(group)
            if not is_run or len(some) < _SHORTEST_SPACED_OUT:
                rejoined += some
                continue
            rejoined.append(run := "".join(map(_lone_letter, some)))
            for word in _without_one_letter_words(run):
                if reason := self._find_phrase(self._tokens_of(word)):
                    return reason
        return self._find_in(rejoined)


def _without_one_letter_words(run: str) -> Iterator[str]:
    """The words "a", "I" and "u" fall into a run of lone letters: "u a f a g"."""
    lead = min(2, len(run) - len(run.lstrip(_ONE_LETTER_WORDS)))
    for start in range(lead + 1):
        yield from filter(None, (run[start:], run[start:].rstrip(_ONE_LETTER_WORDS)))


def _lone_letter(chunk: str) -> str:
    """The one character of a chunk such as "f", "(f)" or "$". Empty for any other."""
    letter = chunk.strip(string.punctuation) or chunk.strip(".,-_/*~")
    return letter if len(letter) == 1 else ""


def _rarity(word: str) -> int:
    return 0 if word in _COMMON_WORDS else len(word)


def _words_of(entry: str) -> tuple[str, ...]:
    return tuple(entry.replace("'", " ").replace("-", " ").split())


def _run_together(phrases: Mapping[tuple[str, ...], str]) -> dict[tuple[str, ...], str]:
    joined = (("".join(words), reason) for words, reason in phrases.items() if len(words) in (2, 3))
    return {
        (word,): reason for word, reason in joined if len(word) >= _SHORTEST_RUN_TOGETHER and "*" not in word
    }


def _phrase_trie(phrases: Mapping[tuple[str, ...], str]) -> dict[str, Any]:
    trie: dict[str, Any] = {}
    for words, reason in phrases.items():
        node = trie
        for word in words:
            node = node.setdefault(word, {})
        node[_END] = reason
    return trie


def _phrases_in(tokens: Iterable[Token], trie: dict[str, Any]) -> Iterator[tuple[int, int, str]]:
    begun: list[tuple[int, dict[str, Any]]] = []
    for at, token in enumerate(tokens):
        if not token:
            begun = []
            continue
        begun.append((at, trie))
        # Sorted, so that the reason does not depend on the order of a set.
        words = sorted(token) if len(token) > 1 else token
        begun = [(start, node[word]) for start, node in begun for word in words if word in node]
        for start, node in begun:
            if _END in node:
                yield start, at + 1, node[_END]
