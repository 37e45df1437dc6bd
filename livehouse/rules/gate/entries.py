"""The syntax of a block or allow list's entries."""

import re
from collections.abc import Iterable, Mapping
from itertools import product
from math import prod

from livehouse.core.errors import BadInput
from livehouse.rules.gate.looks import unmask
from livehouse.rules.text import to_hiragana, to_katakana

MAX_ENTRY_CHARS = 400
MAX_SPELLINGS = 1000  # of one entry

_CHOICES = re.compile(r"\{([^{}]*)\}")
_WORD = r"\*?[a-z0-9]+(?:'[a-z]+)?\*?"
_LATIN = re.compile(rf"{_WORD}(?:[ -]{_WORD})*")
_NUMBER = re.compile(r"[0-9 -]+")
# A run of stars is a mask (f***), which is looked for as it stands.
_MARKERS = re.compile(r"^=?\|?(?:\*(?!\*))?|(?<!\*)\*$|\|$")
_SYMBOL = re.compile(r"[^\w ,・]")
_OTHER_LETTER = re.compile(r"[^\W\x00-\x7fーっぁぃぅぇぉッァィゥェォ]")


class Entries:
    """Every spelling of some lists, with its list's name, sorted by how it is matched."""

    def __init__(self, lists: Mapping[str, Iterable[str]], without: "Entries | None" = None) -> None:
        self.latin: dict[str, str] = {}
        self.japanese: dict[str, str] = {}  # and any other script that is not Latin
        self.literal: dict[str, str] = {}  # addresses, handles, emoji
        self.bare: set[str] = set()
        dropped = without.bare if without else set()
        for name, entries in lists.items():
            if not name.strip():
                raise BadInput("gate: a block list needs a name, which is the reason given for blocking")
            for entry in entries:
                for spelling in _spellings(entry, name):
                    if (bare := to_hiragana(spelling.strip("=|*"))) not in dropped:
                        self.bare.add(bare)
                        self._add(spelling, name)

    @property
    def numbers(self) -> list[str]:
        return [spelling for spelling in self.latin if _NUMBER.fullmatch(spelling)]

    def _add(self, spelling: str, name: str) -> None:
        if _LATIN.fullmatch(words := spelling.strip("=|")):
            self.latin.setdefault(words, name)
        elif _OTHER_LETTER.search(spelling) and not _SYMBOL.search(_MARKERS.sub("", spelling)):
            self.japanese.setdefault(spelling.strip("*"), name)
        else:
            literal = _MARKERS.sub("", spelling)
            for form in (literal, to_hiragana(literal), to_katakana(literal)):
                self.literal.setdefault(form, name)


def _spellings(entry: str, list_name: str) -> list[str]:
    def refuse(problem: str) -> BadInput:
        return BadInput(f"gate: the entry {entry[:60]!r} in the list {list_name!r} {problem}")

    if len(entry) > MAX_ENTRY_CHARS:
        raise refuse(f"is longer than {MAX_ENTRY_CHARS} characters")
    parts = _CHOICES.split(unmask(entry).lower().replace("、", ","))
    if any("{" in fixed or "}" in fixed for fixed in parts[::2]):
        raise refuse("has a brace without its partner, or braces inside braces")
    choices = [[*map(str.strip, part.split(","))] if at % 2 else [part] for at, part in enumerate(parts)]
    if prod(map(len, choices)) > MAX_SPELLINGS:
        raise refuse(f"stands for more than {MAX_SPELLINGS} spellings; split it up")
    spellings = [" ".join("".join(chosen).split()) for chosen in product(*choices)]
    if not all(spelling.strip("=|* ") for spelling in spellings):
        raise refuse("is empty, so it would match everything")
    return spellings
