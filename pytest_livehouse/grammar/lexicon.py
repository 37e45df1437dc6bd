"""What each word may mean: words.toml, and the names in the loaded show."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from livehouse.core.clock import DAY_CYCLES
from livehouse.core.show import STATS, Show
from livehouse.household.votes.mechanic import Votes
from livehouse.rules.text import fold_keeping_kana, to_hiragana
from livehouse.show import load_show
from pytest_livehouse.gherkin.values import Span
from pytest_livehouse.grammar.quantities import Senses

FILLER = ""  # the concept of a word that may be passed over
ASIDE = "aside"  # of one that only a deed may pass over
ENDING = "ending"  # a Japanese particle or inflection, which cannot begin a sentence
HONORIFIC = "さん|くん|君|ちゃん|様|さま|氏"

_INFLECTIONS = "るりっくきいかうら"
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}


class Token(NamedTuple):
    text: str
    senses: Senses

    @property
    def is_group(self) -> bool:
        """As `everyone` and `anyone` are, and a list of names is not."""
        return isinstance(self.senses.get("who"), Several) and "," not in self.text


class Several(NamedTuple):
    """John and Sara; eating or cooking."""

    values: tuple[Any, ...]
    any: bool = False
    group: bool = False  # the family: one of them speaks for all


class Period(int):
    """A part of the day: the minute at which a step sets it, and the `hours` in which a check looks."""

    @property
    def hours(self) -> tuple[int, int]:
        start, end = data()["periods"][str(self)]
        return start * 60, end * 60


class State(NamedTuple):
    """A plain word for a stat: Given sets it `to`, and Then accepts from `low` to `high`."""

    stat: str
    to: int
    low: int
    high: int


@cache
def data() -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for path in sorted(Path(__file__).with_name("words").glob("*.toml")):
        for name, table in tomli.loads(path.read_text(encoding="utf-8")).items():
            tables.setdefault(name, {}).update(table)
    return tables


def split(words: str) -> list[str]:
    return [word.strip() for word in re.split("[,、\n]", words) if word.strip()]


@lru_cache(maxsize=8192)
def key_of(words: str) -> str:
    return re.sub(r"[\s_-]+", " ", fold_keeping_kana(words)).strip()


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Crude, but the same for a word of the lexicon and for each of its inflections."""
    word = data()["irregular"].get(word, word)
    word = re.sub(r"(?<=..)i(?:es|ed)$", "y", word)
    word = re.sub(r"(?<=...)(?:ings?|ed)$|(?<=..[^s])s$", "", word)
    return re.sub(r"(?<=..)(.)\1$", r"\1", re.sub(r"(?<=...)e$", "", word))


@lru_cache(maxsize=8192)
def stems(phrase: str) -> str:
    return " ".join(map(stem, phrase.split()))


def plain_name(name: str) -> str:
    return re.sub(rf"(?<=.)(?:{HONORIFIC})$", "", name)


@lru_cache(maxsize=1024)
def pronoun_of(name: str) -> str:
    """The one that usually goes with a given name. "" for any other."""
    return next((one for one, names in data()["names"].items() if key_of(name) in split(names)), "")


def _is_inflected(phrase: str) -> bool:
    words = (word for word in phrase.split() if not word.endswith("thing"))
    return any(word.endswith(("ing", "ed")) or word in data()["irregular"] for word in words)


class Lexicon:
    def __init__(self, show: Show) -> None:
        self.show = show
        self.written: dict[str, Senses] = {}
        self.stemmed: dict[str, Senses] = {}
        for word, concept, value in self._entries():
            for form in _forms(key_of(word), concept):
                self.written.setdefault(form, {}).setdefault(concept, value)
                # `sleeps` must not find what `sleeping` alone means, but `brews tea` finds a show's action.
                inflected = _is_inflected(form) and concept not in ("action", "item")
                if form.isascii() and concept != "who" and form != "not" and not inflected:
                    self.stemmed.setdefault(stems(form), {}).setdefault(concept, value)
        for word, senses in self.written.items():  # 入る means all that 入 does
            if not word.isascii() and word[-1] in _INFLECTIONS and not re.fullmatch("[ぁ-ん]+", word):
                senses |= {k: v for k, v in self.written.get(word[:-1], {}).items() if k not in senses}
            elif not word.isascii() and word[-1] in "にで":  # and 後に joins clauses as 後 does
                senses |= {k: True for k in ("and", FILLER) if k in self.written.get(word[:-1], {})}
        self.compounds = {
            stems(key_of(word)): tuple(self._sense(part) for part in parts.split())
            for parts, words in data()["compounds"].items()
            for word in split(words)
        }
        unspaced = (word for word in (*self.written, *self.compounds) if not re.fullmatch("[a-z ]+", word))
        self.beginnings = {word[: end + 1] for word in unspaced for end in range(len(word))}

    def senses(self, key: str) -> Senses:
        """As it is listed, and then by its stem. A state is a word by itself: stressed is not stress."""
        listed = self.written.get(key, {})
        if not key.isascii() or (listed and not _is_inflected(key)) or listed.keys() & {"state", "asleep"}:
            return listed
        if " " not in key and not key.endswith("s") and not _is_inflected(key):
            return {}  # Sam is not `same`
        stemmed = self.stemmed.get(stems(key), {})
        return listed | {
            name: value for name, value in stemmed.items() if name not in listed and (name or not listed)
        }

    def _sense(self, name: str) -> Senses:
        concept, _, id = name.partition(":")
        return {concept: self._value(concept, id)}

    def _value(self, concept: str, id: str) -> Any:
        show = self.show
        if concept == "who":
            cast = tuple(show.characters)
            groups = {"any": Several(cast, True), "all": Several(cast), "humans": Several(show.humans)}
            groups |= {"family": Several(cast, group=True), "couple": Several(show.humans, group=True)}
            return (groups | {"pets": Several(show.pets), "either": Several(show.humans, True)})[id]
        if (concept, id) == ("stat", "all"):
            return Several(STATS)
        if concept == "ago":
            return Span(int(id) * DAY_CYCLES, 0)
        if concept == "state":
            return State(*data()["states"][id])
        if concept in ("time", "meal", "date"):
            return Period(id) if concept != "date" else date.fromisoformat(id)
        if concept == "heads":
            return int(id)
        return Several(tuple(id.split("|")), True) if "|" in id else id or True

    def _entries(self) -> Iterator[tuple[str, str, Any]]:
        show, shipped = self.show, load_show()
        sections = {"who": "characters", "item": "items", "action": "actions", "room": "rooms"}
        sections |= {"happening": "happenings", "stat": "stats"}
        for source in (show, shipped):
            for concept, section in sections.items():
                for id, entry in getattr(source, section).items():
                    name = getattr(entry, "name", None) or getattr(entry, "title", entry)
                    if id in getattr(show, section):
                        for word in (id, name.ja, name.en, *getattr(entry, "aliases", ())):
                            yield word, concept, id
        yield from ((comma, concept, True) for comma in ",、" for concept in ("and", "list", FILLER))
        for question in Votes.data(show).questions.values():
            for option in question.options.values() if question.action else ():
                for word in (option.name.ja, option.name.en.removeprefix("the ")):
                    yield from [(word, "option", word)] * (not word.endswith("さん"))
        for platform in show.platforms.values():
            yield from ((word, "platform", platform.name) for word in (platform.name, platform.label) if word)
        for name, words in data()["words"].items():
            concept, _, id = name.partition(":")
            if concept in ("action", "item") and id.split("|")[0] not in getattr(show, sections[concept]):
                continue
            if name == "option":  # a dish that a writer may put on a ballot, as it is written
                yield from ((word, concept, word) for word in split(words))
                continue
            value = self._value(concept, id)
            if concept in ("pronoun", "link", ASIDE):  # what a pronoun stands for is filled in apart
                yield from ((word, FILLER, True) for word in split(words))
            yield from ((word, FILLER if concept == "filler" else concept, value) for word in split(words))


def _forms(key: str, concept: str) -> set[str]:
    """In either kana, unless it is so short that it would be found inside other words."""
    if key.isascii() or len(key) < 3 or concept in (FILLER, ENDING):
        return {key}
    return {key, to_hiragana(key), key.translate(_TO_KATAKANA)}


lexicon_for = lru_cache(maxsize=16)(Lexicon)
