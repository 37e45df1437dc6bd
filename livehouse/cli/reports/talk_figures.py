"""How well a house at real speed talks back, going by what airs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from livehouse.core import events as e
from livehouse.runtime.simulation import Simulation

_KEPT_COMMENTS = 5000


class TalkFigures:
    """A comment counts as answered when a line that quotes it goes on air."""

    def __init__(self, house: Simulation) -> None:
        self._humans, self._presence_ms = house.show.humans, house.show.rules.presence_ms
        self.comments = self.by_rules = self.longest_silence_ms = 0
        self._waits: Counter[int] = Counter()  # in tenths of a second
        self._heard: dict[str, int] = {}
        self._asleep = {who for who in self._humans if house.world.characters[who].asleep}
        self._quiet_from = self._there_until = 0
        house.subscribe(self._note)

    def _note(self, events: Sequence[e.Event]) -> None:
        for event in events:
            if type(event) is e.Line:
                self._note_line(event)
            elif type(event) is e.Heard or type(event) is e.Banner:
                self._note_visit(event)
            elif type(event) is e.Acted and event.character in self._humans:
                if len(self._asleep) == len(self._humans):
                    self._quiet_from = max(self._quiet_from, event.house_ms)
                (self._asleep.add if event.action == "sleep" else self._asleep.discard)(event.character)

    def _note_visit(self, event: e.Heard | e.Banner) -> None:
        if event.house_ms > self._there_until:
            self._note_silence(self._there_until)
            self._quiet_from = max(self._quiet_from, event.house_ms)
        self._there_until = event.house_ms + self._presence_ms
        if isinstance(event, e.Heard):
            self.comments += 1
            self._heard[event.comment.key] = event.house_ms
            if len(self._heard) > _KEPT_COMMENTS:
                del self._heard[next(iter(self._heard))]

    def _note_line(self, line: e.Line) -> None:
        if line.character in self._humans:
            if line.house_ms - self._quiet_from > self.longest_silence_ms:
                self._note_silence(min(line.house_ms, self._there_until))
            self._quiet_from = line.house_ms + line.duration_ms
        if line.comment and (heard_ms := self._heard.pop(line.comment.key, None)) is not None:
            self._waits[round((line.house_ms - heard_ms) / 100)] += 1
            self.by_rules += not line.comment.text

    def _note_silence(self, until_ms: int) -> None:
        if len(self._asleep) < len(self._humans):
            self.longest_silence_ms = max(self.longest_silence_ms, until_ms - self._quiet_from)

    @property
    def answers(self) -> int:
        return self._waits.total()

    def wait_s(self, percentile: int) -> float | None:
        left = self.answers * percentile / 100
        for tenths in sorted(self._waits):
            if (left := left - self._waits[tenths]) <= 0:
                return tenths / 10
        return None

    def report(self) -> dict[str, Any]:
        return {
            "comments": self.comments,
            "answers": self.answers,
            "answers_without_the_model": self.by_rules,
            "median_wait_s": self.wait_s(50),
            "p95_wait_s": self.wait_s(95),
            "longest_silence_s": round(self.longest_silence_ms / 1000, 1),
        }
