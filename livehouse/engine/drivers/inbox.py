"""What has reached the live house and is not yet committed. Under a flood it sheds comments, never tips."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from livehouse.core.inputs import Comment, Gesture, Input, Membership, Tip, ViewerCount

MAX_QUEUED_COMMENTS = 5000  # a platform's largest page has 2,000
MAX_COMMENTS_PER_S = 1000  # for longer than the queue can absorb; it leaves the loop time for tips
MAX_TRIFLES_PER_S = 100

_CHATTER = frozenset((Comment, Membership, Gesture, ViewerCount))


class Parcel(NamedTuple):
    inputs: Sequence[Input]
    committed: asyncio.Future[None] | None = None


def is_chatter(item: Input) -> bool:
    return type(item) in _CHATTER


def _is_trifle(item: Input) -> bool:
    return type(item) is Gesture and item.kind in ("like", "join")


class Inbox:
    def __init__(self) -> None:
        self.parcels: list[Parcel] = []
        self.since_s = 0.0  # when the first of them came
        self.shed = 0
        self.urgent = 0  # how many of its inputs are not chatter
        self._chatter = 0
        self._allowance, self._allowed_at_s = float(MAX_QUEUED_COMMENTS), 0.0
        self._trifles, self._trifles_second = 0, 0

    def add(self, parcel: Parcel, now_s: float) -> None:
        parcel = Parcel([item for item in parcel.inputs if self._admits(item, now_s)], parcel.committed)
        earned = (now_s - self._allowed_at_s) * MAX_COMMENTS_PER_S
        self._allowance, self._allowed_at_s = min(self._allowance + earned, MAX_QUEUED_COMMENTS), now_s
        room = min(int(self._allowance), MAX_QUEUED_COMMENTS - self._chatter)
        chatter = [at for at, item in enumerate(parcel.inputs) if is_chatter(item)]
        shed = set(chatter[: max(len(chatter) - room, 0)])  # the oldest go
        inputs = [item for at, item in enumerate(parcel.inputs) if at not in shed]
        kept = len(chatter) - len(shed)
        self.shed += len(shed)
        self._allowance -= kept
        self._chatter += kept
        self.urgent += len(inputs) - kept
        if inputs or parcel.committed:
            self.since_s = self.since_s if self.parcels else now_s
            self.parcels.append(Parcel(inputs, parcel.committed))

    def _admits(self, item: Input, now_s: float) -> bool:
        """Likes and joins are capped by themselves, so that they never crowd out a comment."""
        if not _is_trifle(item):
            return True
        if self._trifles_second != int(now_s):
            self._trifles, self._trifles_second = 0, int(now_s)
        self._trifles += 1
        return self._trifles <= MAX_TRIFLES_PER_S and self._chatter < MAX_QUEUED_COMMENTS // 2

    def may_be_passed_by(self, inputs: Sequence[Input]) -> bool:
        """A tip does not wait for other viewers' chatter. Its own viewer's may hold its wish."""
        payers = {item.viewer_key if type(item) is Tip else None for item in inputs}
        if not payers or None in payers or self.urgent:
            return False
        return payers.isdisjoint(getattr(item, "viewer_key", "") for item in self.first(len(self.parcels)))

    def first(self, parcels: int) -> list[Input]:
        return [item for parcel in self.parcels[:parcels] for item in parcel.inputs]

    def split_first(self) -> None:
        """Its sender hears once the second half is done."""
        inputs, committed = self.parcels[0]
        half = len(inputs) // 2
        self.parcels[:1] = [Parcel(inputs[:half]), Parcel(inputs[half:], committed)]

    def finish(self, parcels: int, error: Exception | None = None) -> None:
        for inputs, committed in self.parcels[:parcels]:
            chatter = sum(map(is_chatter, inputs))
            self._chatter -= chatter
            self.urgent -= len(inputs) - chatter
            if committed and not committed.done():
                if error:
                    committed.set_exception(error)
                else:
                    committed.set_result(None)
        del self.parcels[:parcels]
