"""Who has spoken lately, so that the operator can find someone to mute, or a message to remove."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace

from livehouse.core.events import Banner, Cleared, CommentBlocked, Event, Gestured, Heard, Line, Quote
from livehouse.engine.hooks import state_of
from livehouse.household.chat.mechanic import Chat
from livehouse.rules.text import fold
from livehouse.runtime.live import LiveHouse

_KEPT_COMMENTS = 2000
_KEPT_ON_AIR = 200
_KEPT_BLOCKED = 500
_KEPT_NAMES = 1000


class Sighting(Struct, frozen=True):
    viewer_key: str
    name: str
    said: str
    on_air: bool
    blocked: str = ""  # why the gate stopped their words
    muted: bool = False
    message_key: str = ""  # while `said` is their own words


class _Entry(Struct, gc=False):
    sighting: Sighting
    erased: bool = False  # then they are listed only while muted, so that the operator can lift it


class RecentViewers:
    """Those who reached the screen are kept apart, so that a flood of comments does not push them out."""

    def __init__(self, house: LiveHouse) -> None:
        self._house = house
        self._heard: deque[_Entry] = deque(maxlen=_KEPT_COMMENTS)
        self._aired: deque[_Entry] = deque(maxlen=_KEPT_ON_AIR)
        self._blocked: deque[_Entry] = deque(maxlen=_KEPT_BLOCKED)
        # No file has them any more, so the operator sees whom they have muted only until the next start.
        self.erased_names: dict[str, str] = {}
        house.driver.listeners.append(self._note)

    def _note(self, events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, Heard):
                self._heard.appendleft(_quoting(event.viewer_key, event.comment, on_air=False))
            elif isinstance(event, Gestured) and event.kind != "like":
                self._heard.appendleft(
                    _Entry(Sighting(event.viewer_key, event.name, f"({event.kind})", False))
                )
            elif isinstance(event, CommentBlocked):
                blocked = Sighting(event.viewer_key, event.name, "", False, event.reason)
                self._blocked.appendleft(_Entry(blocked))
            elif isinstance(event, Banner) and (tip := self._house.store.tip(event.tip_key)):
                said, key = (tip.message, tip.key) if tip.message else (tip.gift_name, "")
                self._aired.appendleft(
                    _Entry(Sighting(tip.viewer_key, tip.name, said, True, message_key=key))
                )
            elif isinstance(event, Line) and event.comment:
                for chat in state_of(self._house.engine.world, Chat).exchanges:
                    if chat.comment_key == event.comment.key:
                        self._aired.appendleft(_quoting(chat.viewer_key, event.comment, on_air=True))
            elif isinstance(event, Cleared):
                self._forget(event)

    def _forget(self, gone: Cleared) -> None:
        """Someone whose words were removed can still be found by name, and muted."""
        name = gone.name
        for entry in chain(self._heard, self._aired, self._blocked):
            one = entry.sighting
            if one.viewer_key == gone.viewer_key or "" != gone.comment_key == one.message_key:
                entry.sighting, entry.erased = _wordless(one), entry.erased or gone.erased
                name = name or one.name
        if gone.erased and name:
            self.erased_names[gone.viewer_key] = name
            if len(self.erased_names) > _KEPT_NAMES:
                del self.erased_names[next(iter(self.erased_names))]

    def find(self, words: str, limit: int, *, only_blocked: bool = False) -> list[Sighting]:
        """Each viewer once, if their name or what they said has `words`. Half may be from the screen."""
        wanted, listed = fold(words), set[str]()

        def matching(entries: Iterable[_Entry]) -> Iterator[Sighting]:
            for entry in entries:
                one = entry.sighting
                if one.viewer_key not in listed and (not wanted or wanted in fold(f"{one.name} {one.said}")):
                    muted = self._house.store.viewer(one.viewer_key).muted
                    if muted or not entry.erased:
                        listed.add(one.viewer_key)
                        yield replace(_wordless(one), muted=True) if muted else one

        blocked = matching(self._blocked)
        if only_blocked:
            return list(islice(blocked, limit))
        on_air, heard = matching(self._aired), matching(self._heard)
        return list(islice(chain(islice(on_air, limit // 2), islice(blocked, limit // 4), heard), limit))


def _wordless(sighting: Sighting) -> Sighting:
    return replace(sighting, said="", message_key="")


def _quoting(viewer_key: str, quote: Quote, *, on_air: bool) -> _Entry:
    return _Entry(Sighting(viewer_key, quote.name, quote.text, on_air, "", False, quote.key))
