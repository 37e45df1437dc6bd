"""Finds listed words and phrases in text written with Latin letters.

Each chunk (what stands between spaces) is read as a row of tokens, a token being the listed words that it
could spell. Most chunks spell nothing of interest and are remembered as quiet, so most texts cost one
set operation.
"""

import re
import string
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from livehouse.rules.gate.spelling import Lexicon, Token

_MAX_REMEMBERED_CHUNKS = 4096
_LONGEST_REMEMBERED_CHUNK = 40
_SHORTEST_RUN_TOGETHER = 7  # "killyou" is the phrase; a shorter join is often another word
_SHORTEST_SPACED_OUT = 3
_END = ""  # the key, in a phrase trie, of the phrase that ends there
_UNLISTED: Token = frozenset()

_COMMON_WORDS = frozenset(
    {"you", "your", "will", "just", "should", "where", "going", "take", "please", "john", "sara"}
)

_CHUNK = re.compile("[!-~]+")
_ONE_LETTER_WORDS = "aAiIuU"
_CLAUSE_MARKS = ".,!?;:"
_CONTRACTION = re.compile(r"(?i)[a-z]'(?:s|re|ll|d|m|ve|t)\b")
# Tried in turn until a piece spells something: punctuation first, as digits and symbols may be letters.
_SPLITTERS = (
    re.compile(r"[A-Za-z0-9@$!|*+]+|[.,?;:]"),
    re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|!"),
)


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
        self._lexicon = Lexicon({word for words in (*blocked, *allowed) for word in words})
        self._quiet: set[str] = set()
        self._tokens: dict[str, tuple[Token, ...]] = {}

    def find(self, text: str) -> str | None:
        chunks = text.split() if text.isascii() else _CHUNK.findall(text)
        if self._quiet.issuperset(chunks):
            return None
        known = self._tokens
        tokens = [token for chunk in chunks for token in known.get(chunk) or self._tokens_of(chunk)]
        present = _UNLISTED.union(*tokens)
        for anchor in present & self._anchors:
            if not self._partners[anchor].isdisjoint(present):
                if reason := self._find_phrase(tokens):
                    return reason
                break
        if len(chunks) >= _SHORTEST_SPACED_OUT and any(map(_lone_letter, set(chunks) - self._quiet)):
            return self._find_spaced_out(chunks)
        return None

    def _tokens_of(self, chunk: str) -> tuple[Token, ...]:
        if tokens := self._tokens.get(chunk):
            return tokens
        tokens = self._read(chunk)
        if len(chunk) <= _LONGEST_REMEMBERED_CHUNK:
            if len(self._tokens) >= _MAX_REMEMBERED_CHUNKS:
                self._tokens.clear()
                self._quiet.clear()
            self._tokens[chunk] = tokens
            # A spaced-out word has some letter that is not a word by itself.
            if all(map(self._anchors.isdisjoint, tokens)) and _lone_letter(chunk) in _ONE_LETTER_WORDS:
                self._quiet.add(chunk)
        return tokens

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
                return tuple([token for part in parts for token in self._tokens_of(part)])
        return (_UNLISTED,)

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
        for is_run, group in groupby(chunks, key=lambda chunk: bool(_lone_letter(chunk))):
            some = list(group)
            if not is_run or len(some) < _SHORTEST_SPACED_OUT:
                rejoined += some
                continue
            rejoined.append(run := "".join(map(_lone_letter, some)))
            for word in _without_one_letter_words(run):
                if reason := self._find_phrase(self._tokens_of(word)):
                    return reason
        if len(rejoined) == len(chunks):
            return None
        return self._find_phrase([token for chunk in rejoined for token in self._tokens_of(chunk)])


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
