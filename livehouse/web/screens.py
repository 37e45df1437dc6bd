"""What goes out on /ws. A message is encoded once, and nothing here ever waits for a page."""

import asyncio
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from livehouse.core.events import Event, for_screen
from livehouse.core.inputs import ScreenChanged, Shown
from livehouse.core.show import Show
from livehouse.core.view import StateView
from livehouse.household.showrunner.guide import hints_of
from livehouse.runtime.live import LiveHouse
from livehouse.web import limits

PING_S = 15.0
_STATE_GATHER_S = 0.03

_encode = msgspec.json.Encoder().encode


class Outbox:
    """The frames that wait for one page."""

    def __init__(self, *, monitor: bool, local: bool) -> None:
        self.monitor, self.local = monitor, local
        self.on_air = False  # whether the page has said that viewers see it
        self.standby = False  # or that they do not
        self.close_code: int | None = None
        self.overflowed = asyncio.Event()
        self._frames: deque[str] = deque()
        self._chars = 0
        self._filled = asyncio.Event()

    def put(self, frames: Sequence[str]) -> None:
        # Only what was already waiting counts, so that one huge batch does not drop a quick page.
        if self._chars > limits.MAX_BACKLOG_CHARS:
            self.overflowed.set()
            return
        self._frames += frames
        self._chars += sum(map(len, frames))
        self._filled.set()

    async def get(self) -> str:
        while not self._frames:
            self._filled.clear()
            await self._filled.wait()
        self._chars -= len(self._frames[0])
        return self._frames.popleft()


class Screens:
    def __init__(self, house: LiveHouse) -> None:
        self._house = house
        self.outboxes: set[Outbox] = set()
        self._show = msgspec.Raw(_encode(_show_for_screen(house.show, house)))
        self._told: StateView | None = None
        self._state_timer: asyncio.TimerHandle | None = None
        self._scenario: dict[str, Any] | None = None  # the hello of the run that is on the screen

    def start(self) -> None:
        engine = self._house.engine
        engine.options = replace(engine.options, screen="none")
        self._house.driver.listeners.append(self._on_commit)
        if self._house.voice:
            self._house.voice.watchers.append(self._greet_again)
        self._ping()

    def stop(self) -> None:
        self._house.driver.listeners.remove(self._on_commit)
        for timer in filter(None, (self._ping_timer, self._state_timer)):
            timer.cancel()

    def join(self, outbox: Outbox) -> None:
        self._tell_state()  # the others first, so that all pages go on from one state
        outbox.put([_encode(self._hello()).decode()])
        self.outboxes.add(outbox)
        self._count()

    def leave(self, outbox: Outbox, *, is_restart: bool = False) -> None:
        """A page that the server sends away goes on showing what it has, so that is not owed again."""
        self.outboxes.remove(outbox)
        self._count()
        if outbox.on_air and not is_restart:
            self._tell_engine()

    def set_on_air(self, outbox: Outbox, on_air: bool) -> None:
        if outbox.on_air != on_air:
            outbox.on_air = on_air
            # In a rehearsal the tab has been left for /mock, whose preview must answer at once.
            self._tell_engine(expected_back=self._house.settings.livehouse_env == "production")
        outbox.standby = not on_air
        self._count()

    def note_shown(self, outbox: Outbox, seq: int, hold_ms: int = 0) -> None:
        """The engine hears only what matters to it, since each input costs a commit."""
        air = self._house.engine.world.air
        slot = next((slot for slot in (air.slot, air.banner) if slot and slot.seq == seq), None)
        is_owed = slot and not slot.shown and (slot is air.banner or (air.on_air and air.on_air.owed))
        if outbox.on_air and (is_owed or (slot and hold_ms) or air.screen == "none"):
            self._house.driver.post([Shown(seq, hold_ms)])

    def _count(self) -> None:
        self._house.screens = sum(not (one.monitor or one.standby) for one in self.outboxes)

    def _tell_engine(self, *, expected_back: bool = True) -> None:
        is_seen = not self.shows_scenario and any(one.on_air for one in self.outboxes)
        self._house.driver.post([ScreenChanged("page" if is_seen else "none", expected_back)])

    @property
    def shows_scenario(self) -> bool:
        return self._scenario is not None

    def show_scenario(self, name: str, state: Any, show: Show | None = None) -> None:
        """Gives the screen to a scratch house, until `show_house`. `show` is its own, if that differs."""
        self._scenario = {
            "scenario": name,
            "state": state,
            "mocks": ["llm", "platform"],
            "voice": {"on": False, "credits": []},
            **({"show": _show_for_screen(show, self._house)} if show else {}),
        }
        self._greet_again()
        self._tell_engine()

    def play(self, message: dict[str, Any]) -> None:
        """One event or state of the scratch house."""
        if self._scenario is not None:
            if message["type"] == "state":
                self._scenario["state"] = message["state"]
            self._send([message])

    def reload(self) -> None:
        """The show has changed, so each page starts afresh with its art and cast."""
        self._show = msgspec.Raw(_encode(_show_for_screen(self._house.show, self._house)))
        self._send([{"type": "reload"}])

    def show_house(self) -> None:
        if self._scenario is not None:
            self._scenario = self._told = None
            self._greet_again()
            self._tell_engine()

    def _greet_again(self) -> None:
        self._send([self._hello()])

    def _hello(self) -> dict[str, Any]:
        house = self._house
        credits = house.voice.credits if house.voice else []  # nothing is spoken until they can be shown
        return {
            "type": "hello",
            "state": house.state,
            "show": self._show,
            "mode": house.settings.livehouse_env,
            "mocks": house.mocks,
            "voice": {"on": bool(credits), "credits": credits},
            **(self._scenario or {}),
        }

    def _on_commit(self, events: Sequence[Event]) -> None:
        if not self.outboxes or self.shows_scenario:
            return
        self._send(for_screen(events))
        if self._state_timer is None:
            self._state_timer = asyncio.get_running_loop().call_later(_STATE_GATHER_S, self._tell_state)

    def _tell_state(self) -> None:
        if self._state_timer:
            self._state_timer.cancel()
            self._state_timer = None
        state, told = self._house.state, self._told
        # A page runs the clock by itself, and off-air events move `seq`.
        if not self.shows_scenario and (
            not told or replace(told, seq=state.seq, house_ms=state.house_ms) != state
        ):
            self._told = state
            self._send([{"type": "state", "state": state}])

    def _ping(self) -> None:
        self._send([{"type": "ping"}])
        self._ping_timer = asyncio.get_running_loop().call_later(PING_S, self._ping)

    def _send(self, messages: Iterable[object]) -> None:
        if frames := [_encode(message).decode() for message in messages]:
            for outbox in self.outboxes:
                outbox.put(frames)


def _show_for_screen(show: Show, house: LiveHouse) -> dict[str, object]:
    """Names and prices only: personas, prompts and block lists stay here."""

    def only(entries: dict[Any, Any], *fields: str) -> dict[str, object]:
        return {id: {field: getattr(entry, field) for field in fields} for id, entry in entries.items()}

    return {
        "characters": only(show.characters, "name", "pet", "looks", "colours"),
        "stats": only(show.stats, "name", "who"),
        "rooms": show.rooms,
        "actions": only(show.actions, "name", "pose", "needs"),
        "items": only(show.items, "name", "price", "kind", "room", "tier", "season"),
        "hints": hints_of(show, [one.name for one in house.engine.mechanics]),
        "lc_per_coin": show.rules.lc_per_coin,
    }
