"""The three tiers of memory: the last actions, a summary of recent episodes, and long-term memories."""

import re
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

from livehouse.core.clock import CYCLE_MS, DAY_MS, HOUR_MS, day_number
from livehouse.core.records import Memory
from livehouse.core.world import Resident
from livehouse.rules.text import fold

RECENT_ACTIONS = 5
RECENT_EPISODES = 20
RECENT_LINES = 6
CAPACITY = 300
RECALLED = 3
_PER_TERM = 6  # how many memories one term can bring up, which bounds the cost of recall
_FRESH_MS = HOUR_MS
_IDLE_CYCLES = 11  # what someone is doing brings a memory of it to mind once in this many
_STRAY_CYCLES = 37  # and an event comes to mind for no reason, at most once in this many

# Japanese has no spaces, so it is matched by pairs of characters, and by single kanji.
_TERM = re.compile(r"[a-z]{3,}|[ぁ-ゖー一-龯]+")
_KANJI = re.compile(r"[一-龯]")
_STOP_WORDS = """the and you are was for that this with what how have has not but they she her his its can did
does your from just です ます した ない って てる して すか よね だね から けど った ある いる"""
_STOP = frozenset(_STOP_WORDS.split())
_id = attrgetter("id")


def note_action(resident: Resident, action_id: str, clock: str) -> None:
    resident.recent_actions.append(f"{clock} {action_id}")
    del resident.recent_actions[:-RECENT_ACTIONS]
    note_episode(resident, action_id)


def note_episode(resident: Resident, episode: str) -> None:
    resident.episodes.append(episode)
    del resident.episodes[:-RECENT_EPISODES]


def summary(episodes: Sequence[str]) -> str:
    counted = {}
    for name in episodes:
        if name not in counted:
            counted[name] = name if (times := episodes.count(name)) == 1 else f"{name} ×{times}"
    return ", ".join(counted.values())


@lru_cache(maxsize=1024)
def terms(text: str) -> frozenset[str]:
    folded = fold(text)
    found = set(_KANJI.findall(folded))
    for run in _TERM.findall(folded):
        if run in _STOP:
            continue
        if run.isascii():
            found.add(run.removesuffix("s"))
        else:
            found.update(map(str.__add__, run, run[1:]))
    return frozenset(found - _STOP)


@lru_cache(maxsize=256)
def _terms_in(*texts: str) -> frozenset[str]:
    return frozenset().union(*map(terms, texts))


def _standing(memory: Memory) -> tuple[int, int]:
    """What is kept longest: importance is worth its square in days."""
    return memory.house_ms + memory.importance**2 * DAY_MS, memory.id


def _take_out(memories: list[Memory], memory: Memory) -> None:
    del memories[bisect_left(memories, _standing(memory), key=_standing)]


def _merit(memory: Memory, today: int) -> int:
    """Importance and recency, on the scale on which a shared term is worth 40 to 120."""
    return 5 * memory.importance + 50 // (1 + max(today - day_number(memory.house_ms), 0))


def _terms_of(memory: Memory) -> frozenset[str]:
    return terms(memory.about) | ({memory.viewer_key} if memory.viewer_key else set())


class Memories:
    """The household's long-term memories, indexed by term."""

    def __init__(self, memories: Iterable[Memory] = ()) -> None:
        self._all: list[Memory] = []
        self._by_term: dict[str, list[Memory]] = {}
        self._by_text: dict[str, Memory] = {}
        self._by_id: dict[int, Memory] = {}
        self._merit: dict[int, int] = {}  # as of `_today`
        self._events: list[Memory] = []  # those that are not of talk, by id
        self._talk: dict[str | None, list[Memory]] = {}  # the others, by viewer and then id
        self._today = 0
        for memory in memories:
            self.add(memory)

    def __iter__(self) -> Iterator[Memory]:
        return iter(self._all)

    def add(self, memory: Memory) -> Memory | None:
        """Returns the memory that made room for it, if any: the same thing from before, or the faintest."""
        forgotten = self._by_text.get(memory.text) or (self._all[0] if len(self._all) >= CAPACITY else None)
        if forgotten:
            self.remove(forgotten)
        insort(self._all, memory, key=_standing)
        insort(self._like(memory), memory, key=_id)
        self._by_text[memory.text] = memory
        self._by_id[memory.id] = memory
        self._merit[memory.id] = _merit(memory, max(self._today, day_number(memory.house_ms)))
        for term in _terms_of(memory):
            insort(self._by_term.setdefault(term, []), memory, key=_standing)
        return forgotten

    def remove(self, memory: Memory) -> None:
        self._like(memory).remove(memory)
        _take_out(self._all, memory)
        if self._talk.get(memory.viewer_key) == []:
            del self._talk[memory.viewer_key]
        del self._by_text[memory.text], self._by_id[memory.id], self._merit[memory.id]
        for term in _terms_of(memory):
            _take_out(self._by_term[term], memory)
            if not self._by_term[term]:
                del self._by_term[term]

    def _like(self, memory: Memory) -> list[Memory]:
        return self._talk.setdefault(memory.viewer_key, []) if memory.message_key else self._events

    def get(self, id: int) -> Memory | None:
        return self._by_id.get(id)

    def of_talk_with(self, viewer_key: str) -> list[Memory]:
        """What was said with this viewer, oldest first."""
        return self._talk.get(viewer_key, [])[:]

    def recall(
        self,
        house_ms: int,
        topics: Sequence[str],
        viewer_keys: Sequence[str] = (),
        idle: Iterable[str] = (),
        besides: Iterable[Memory] = (),
    ) -> list[Memory]:
        """The few that bear most on these texts and viewers, by relevance, recency and importance.

        What has just happened is in mind too. The rest take turns by the cycle, so that none is harped on.
        """
        if not self._all:
            return []
        if self._today != (today := day_number(house_ms)):
            self._today = today
            self._merit = {memory.id: _merit(memory, today) for memory in self._all}
        merit, by_term, events, cycle = self._merit, self._by_term, self._events, house_ms // CYCLE_MS
        scores = {}
        for memory in events[-RECALLED:]:
            if house_ms - memory.house_ms < _FRESH_MS:
                scores[memory.id] = merit[memory.id]
        if (turn := cycle % max(len(events), _STRAY_CYCLES)) < len(events):
            scores[events[turn].id] = merit[events[turn].id]
        for term in by_term.keys() & _terms_in(*idle):
            for memory in by_term[term][-_PER_TERM:]:
                if not memory.message_key and (cycle + memory.id) % _IDLE_CYCLES == 0:
                    scores[memory.id] = merit[memory.id]
        for term in by_term.keys() & _terms_in(*topics).union(viewer_keys) if topics or viewer_keys else ():
            holders = by_term[term]
            rarity = 40 + 80 // len(holders)
            for memory in holders[-_PER_TERM:]:
                id = memory.id
                scores[id] = (scores.get(id) or merit[id]) + rarity
        if not scores:
            return []
        for memory in besides:
            scores.pop(memory.id, None)
        best = sorted(scores, reverse=True)  # so that the later wins a tie
        best.sort(key=scores.__getitem__, reverse=True)
        return [*map(self._by_id.__getitem__, best[:RECALLED])]
