"""Finds the item that a viewer's message names, and whether they ask for it."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

from livehouse.core.show import Item, Show
from livehouse.rules.markup import without_emoji_codes
from livehouse.rules.patterns import WordFinder, any_of
from livehouse.rules.text import fold, fold_keeping_kana
from livehouse.rules.wishes.edges import is_whole_word
from livehouse.rules.wishes.stance import LIST_JOINT, Stance, is_verb, stance, stance_on_deed
from livehouse.rules.wishes.stretching import Stretching, is_stretched

__all__ = ["Wish", "Wishes"]

_MOST_NAMES_READ = 20  # in one message


class Wish(Struct, frozen=True):
    item_id: str
    asked: bool  # a plain request, not a passing mention


Reading = tuple[Wish | None, Collection[str]]


class Wishes:
    def __init__(self, show: Show) -> None:
        self._ids: dict[str, str] = {}
        # Where two items share a spelling, a name beats an alias or id, and those beat a derived form.
        for spellings in (_names, _other_names, _derived_forms):
            for item_id, item in show.items.items():
                for spelling in filter(None, spellings(item_id, item)):
                    self._ids.setdefault(spelling, item_id)
        self._deeds = {name for name, item_id in self._ids.items() if show.items[item_id].is_occasion}
        self._names = WordFinder(self._ids)
        words = {id: f" {item.name.en} " for id, item in show.items.items()}
        # Who wants no coffee wants no coffee maker.
        self._kin = {id: [other for other in words if name in words[other]] for id, name in words.items()}
        # The English patterns know the family by its shipped names, and any one of them will do.
        self._people = re.compile(rf"\b{any_of([fold(role.name.en) for role in show.characters.values()])}\b")
        self.read = lru_cache(maxsize=16)(self._read)  # a tip's is read as it comes, and again as it buys

    def find(self, message: str) -> Wish | None:
        """The first item asked for, or else the first one mentioned and not refused."""
        return self.read(message)[0]

    def _read(self, message: str) -> Reading:
        """The wish, and the items that are refused."""
        text = fold(message := without_emoji_codes(message))
        wish, refused = self._reading(message, text)
        if (wish and wish.asked) or not is_stretched(text):
            return wish, refused
        typed = self._stretching.undone(fold_keeping_kana(message))
        meant, unwanted = self._reading(typed, fold(typed))
        if meant and meant.asked:  # a mention is too weak to rest on a guess at the spelling
            return meant, unwanted
        return (wish, refused) if wish or refused else (None, unwanted)

    @cached_property
    def _stretching(self) -> Stretching:
        return Stretching(self._ids)

    def _reading(self, message: str, text: str) -> Reading:
        """`text` is the message, folded."""
        if not (names := self._names.find_all(text)):
            return None, ()
        stances = list(self._stances(self._spans(names, fold_keeping_kana(message)), text))
        refused = {kin for item_id, said in stances if said == "refused" for kin in self._kin[item_id]}
        for item_id, said in stances:
            if said == "asked":
                return Wish(item_id, True), refused
        return next((Wish(item_id, False) for item_id, _ in stances if item_id not in refused), None), refused

    def _stances(self, spans: Iterable[tuple[int, int]], text: str) -> Iterator[tuple[str, Stance]]:
        """Items in a list (こたつとケーキ, "cake or pizza") share what is said of the list."""
        lists: list[tuple[int, int, list[str]]] = []
        for start, end in spans:
            item_id = self._ids[text[start:end]]
            if lists and LIST_JOINT.fullmatch(text, lists[-1][1], start):
                lists[-1] = (lists[-1][0], end, [*lists[-1][2], item_id])
            else:
                lists.append((start, end, [item_id]))
        for start, end, item_ids in lists:
            before, after = self._people.sub("john", text[:start]), self._people.sub("john", text[end:])
            name = text[start:end]
            said = stance_on_deed(before, name, after) if name in self._deeds else stance(before, after)
            yield from ((item_id, said) for item_id in item_ids)

    def _spans(self, names: list[tuple[int, str]], typed: str) -> Iterator[tuple[int, int]]:
        """From the left, the longest name that stands by itself."""
        at = found = 0
        for start, name in names:
            end = start + len(name)
            if start >= at and ((name in self._deeds and is_verb(name)) or is_whole_word(typed, start, end)):
                yield start, end
                at, found = end, found + 1
                if found == _MOST_NAMES_READ:
                    return


def _tidy(name: str) -> str:
    return " ".join(fold(name).split())


def _names(item_id: str, item: Item) -> list[str]:
    return [_tidy(item.name.ja), _tidy(item.name.en)]


def _other_names(item_id: str, item: Item) -> list[str]:
    return [*map(_tidy, item.aliases), _tidy(item_id.replace("_", " "))]


def _derived_forms(item_id: str, item: Item) -> Iterator[str]:
    for name in {*_names(item_id, item), *_other_names(item_id, item)}:
        for form in _numbers(name) if name.isascii() else (name, name.replace("・", "")):
            yield form
            if " " in form:
                yield from (form.replace(" ", joint) for joint in ("", "-", "_"))


def _numbers(name: str) -> list[str]:
    """An English name, singular and plural."""
    if name.endswith(("ss", "x", "ch", "sh", "o")):
        return [name, name + "es", name + "s"]
    if name.endswith("s"):
        return [name, name[:-1], re.sub("ies$", "y", name)]
    return [name, name + "s", re.sub("(?<=[^aeiou])y$", "ies", name), re.sub("fe?$", "ves", name)]
