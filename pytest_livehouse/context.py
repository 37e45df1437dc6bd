"""What the stock steps of one scenario share: the house, who has visited, and what has happened lately."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple, Self, TypeVar

from msgspec.structs import replace

from livehouse.core.calls import Request
from livehouse.core.errors import BadInput, unknown
from livehouse.core.events import Event, Line
from livehouse.core.inputs import Comment, Gesture, Membership, Tip
from livehouse.core.records import Receipt
from livehouse.core.show import STATS
from livehouse.core.world import World
from livehouse.engine.drivers.virtual import VirtualDriver
from livehouse.engine.streaks import whole_tip
from livehouse.mock import ScriptedLLM
from livehouse.rules.text import fold
from livehouse.runtime.simulation import Simulation
from pytest_livehouse.factory import HouseFactory
from pytest_livehouse.gherkin.slots import SAME_VIEWER, STRANGER
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.plan import Plan

E = TypeVar("E", bound=Event)

Message = Tip | Comment | Membership | Gesture

KEPT_REQUESTS = 20_000
_SHOWN = 8
_THANKS_WAIT_S = 30
_REPLY_WAIT_S = 5
_stats_of = attrgetter(*STATS)

# What the latest `expect` wanted and found: a check that holds under a `not` fails with these.
LAST_SEEN: ContextVar[tuple[object, object]] = ContextVar("last_seen")


class Mismatch(AssertionError):
    def __init__(self, expected: object, actual: object) -> None:
        super().__init__(f"expected: {expected}\n  actual:   {actual}")
        self.expected, self.actual = expected, actual


class Levels(NamedTuple):
    """The house's numbers at one moment, and what the cast were doing."""

    stats: dict[str, dict[str, int]]
    bonds: dict[str, int]
    balance: int
    funds: dict[str, int]
    inventory: dict[str, int]
    actions: dict[str, str]
    arguing: bool

    @classmethod
    def of(cls, world: World) -> Self:
        stats, actions = {}, {}
        for who, one in world.characters.items():
            stats[who], actions[who] = dict(zip(STATS, _stats_of(one), strict=True), **one.stats), one.action
        bonds, funds = dict(world.relationships), {item: fund.lc for item, fund in world.funds.items()}
        return cls(stats, bonds, world.balance, funds, dict(world.inventory), actions, world.arguing)


def expect(holds: object, expected: object, actual: object) -> None:
    LAST_SEEN.set((expected, actual))
    if not holds:
        raise Mismatch(expected, actual)


def require_breakable(bound: Bound, least: float = 0, most: float = inf, *, negated: bool = False) -> None:
    if (bound.high < least or bound.low > most) if negated else (bound.low <= least and most <= bound.high):
        scale = f"from {least} to {most}" if most < inf else f"{least} or more"
        raise BadInput(f"no value can break this: it is always {scale}. Give a tighter bound than {bound}.")


def expect_within(bound: Bound, value: int, whose: str = "", most: float = inf) -> None:
    require_breakable(bound, 0, most)
    expect(bound.allows(value), bound, f"{value:,}{whose and f' ({whose})'}")


def listed(things: Iterable[object], nothing: str = "none") -> str:
    """The last few, for the actual side of a mismatch."""
    texts = list(dict.fromkeys(map(str, things)))
    return "; ".join(["…"] * (len(texts) > _SHOWN) + texts[-_SHOWN:]) or nothing


def mentions(text: str, any_of: Iterable[str]) -> bool:
    return any(fold(words) in fold(text) for words in any_of)


def written_in(message: Message) -> str:
    return str(getattr(message, "text", "") or getattr(message, "message", ""))


def words_of(line: Line) -> str:
    return " / ".join(filter(None, (line.ja, line.en)))


class ScenarioContext:
    """Checks of events look back to where the latest run of When steps began, so stale ones pass nothing."""

    def __init__(self, factory: HouseFactory) -> None:
        self.factory = factory
        factory.directed = True
        factory.on_house.append(self._watch)
        self.sent: list[Message] = []
        self.first_sent = 0  # where the latest run of When steps began in that
        self.burst: list[Message] | None = None  # what is being gathered, to be sent in one instant
        self.marks: dict[str, Any] = {}  # what a step has noted for a later one
        self.platforms: dict[str, str] = {}  # where a viewer was said to be watching
        self.lowest_love = 100
        self.before = Levels({}, {}, 0, {}, {}, {}, False)  # when the latest run of When steps began
        self.since_house_ms = self._since_cycle = 0
        self.history: list[Levels] = []  # each change, if `tracking`
        self.cycles_ms: list[int] = []  # when the cycle of each began
        self.first_levels = 0  # where `before` is in it
        self.tracking = False
        self.forced: dict[tuple[str, str], int] = {}  # by character and stat; love's is ("", "love")
        self.setting_up = True  # whether the step in hand is a Given
        self.step_lang = "en"
        self.looked_back = False  # whether a check has asked what happened
        self._until_house_ms = inf
        self._comment_wall_ms = -1
        self._house: Simulation | None = None
        self.first_event = self._calls_before = 0
        self.sent_house_ms = 0  # when the latest was sent
        self._places: tuple[int, int | None] | None = None
        self._is_in_view: Callable[[int], bool] | None = None
        if factory.houses:  # an autouse fixture has asked for it
            self._watch(factory.houses[0])

    @property
    def plan(self) -> Plan:
        """How the house is to be built."""
        if self.factory.houses:
            raise BadInput(
                "this step sets the house up, so it must come before every step that uses the house"
            )
        return self.factory.plan

    @cached_property
    def house(self) -> Simulation:
        house = self.factory.house()
        if house is not self._house:
            raise BadInput(
                "the stock steps need livehouse's own `house` fixture, and a conftest.py has replaced it"
            )
        return house

    @property
    def world(self) -> World:
        return self.house.world

    @property
    def script(self) -> ScriptedLLM:
        if self.house.llm is not self.factory.script:
            raise BadInput("an earlier step replaced `house.llm`. Set `scripted_llm.otherwise` instead.")
        return self.factory.script

    def _watch(self, house: Simulation) -> None:
        if self._house:
            return
        self._house = house
        if house.llm is not self.factory.script:
            house.llm = self.factory.script
        self.factory.script.requests = deque(maxlen=KEPT_REQUESTS)
        self.lowest_love = house.world.love
        house.subscribe(partial(self._note, house.driver))
        self.look_from_here()

    def _note(self, driver: VirtualDriver, _: object) -> None:
        self.note_love((world := driver.engine.world).love)
        if self.tracking and [levels := Levels.of(world)] != self.history[-1:]:
            self._keep(levels, world)

    def _keep(self, levels: Levels, world: World) -> None:
        self.history.append(levels)
        self.cycles_ms.append(world.cycle_house_ms)

    def note_love(self, love: int) -> None:
        self.lowest_love = min(self.lowest_love, love)

    def look_from_here(self) -> None:
        if self._house:
            world = self._house.world
            self.before, self._calls_before = Levels.of(world), world.llm.calls
            self.since_house_ms, self.first_event = self._house.house_ms, len(self.factory.events)
            self._since_cycle, self.first_sent = world.cycle, len(self.sent) - len(self.burst or ())
            self.first_levels = len(self.history)
            self._keep(self.before, world)

    @property
    def all_along(self) -> list[Levels]:
        """Since the latest run of When steps began."""
        return [*self.history[self.first_levels :], Levels.of(self.world)]

    @property
    def time_has_passed(self) -> bool:
        return self.world.cycle > self._since_cycle

    @contextmanager
    def looking_until(self, house_ms: int) -> Iterator[None]:
        self._until_house_ms = house_ms
        try:
            yield
        finally:
            self._until_house_ms = inf

    @contextmanager
    def looking_between(self, first: int, last: int | None) -> Iterator[None]:
        """They are places among the factory's events."""
        before, self._places = self._places, (first, last)
        try:
            yield
        finally:
            self._places = before

    @contextmanager
    def looking_at(self, is_in_view: Callable[[int], bool]) -> Iterator[None]:
        """It is given an event's house time."""
        before = self._is_in_view
        self._is_in_view = lambda ms: is_in_view(ms) and (not before or before(ms))
        try:
            yield
        finally:
            self._is_in_view = before

    @contextmanager
    def speaking_of(self, message: Message) -> Iterator[None]:
        """As if nothing else had been sent."""
        before = self.sent, self.first_sent
        self.sent, self.first_sent = [message], 0
        try:
            yield
        finally:
            self.sent, self.first_sent = before

    @property
    def is_narrowed(self) -> bool:
        return bool(self._places or self._is_in_view)

    @contextmanager
    def keeping_forced(self) -> Iterator[None]:
        """Time that passes only to set the scene must not undo what an earlier Given set."""
        yield
        for (who, stat), value in self.forced.items() if self.setting_up else ():
            if who:
                self.house.set_stats(who, **{stat: value})
            else:
                self.house.set_love(value)

    def await_thanks(self) -> None:
        """Small tips are thanked only so often, so thanks that are due are given the time to come."""
        house, keys = self.house, {one.key for one in self.sent[-_SHOWN:] if isinstance(one, Tip)}
        for _ in range(0 if self.world.paused or self._until_house_ms < inf else _THANKS_WAIT_S):
            if not any(receipt and receipt.thanks == "due" for receipt in map(house.store.tip, keys)):
                break
            house.wait(1)
            house.let_air_finish()

    def await_replies(self) -> None:
        """No comment is answered at once, so until some time has passed `no reply` would always hold."""
        if (
            self.house.wall_ms == self._comment_wall_ms
            and self._until_house_ms == inf
            and not self.world.paused
        ):
            self.house.wait(_REPLY_WAIT_S)
            self.house.run_cycles(int(self.house.state.heard > 0))  # with none, it lets the air finish

    def events(self, kind: type[E], *, ever: bool = False) -> list[E]:
        self.house.driver.flush()
        self.looked_back = True
        first, last = self._places or (0 if ever else self.first_event, None)
        found = [event for event in self.factory.events[first:last] if isinstance(event, kind)]
        if self._until_house_ms < inf:
            found = [event for event in found if event.house_ms <= self._until_house_ms]
        return [event for event in found if self._is_in_view(event.house_ms)] if self._is_in_view else found

    def requests(self) -> list[Request]:
        kept = self.script.requests
        if len(kept) == KEPT_REQUESTS and kept[0].id > self._calls_before + 1:
            raise BadInput(
                f"only the last {KEPT_REQUESTS:,} prompts are kept. Begin another When nearer this step."
            )
        return [request for request in kept if request.id > self._calls_before]

    # Viewers

    def sender(self, viewer: str, platform: str | None) -> dict[str, Any]:
        """Who a new message is from. Someone who has been before comes by the same platform."""
        if viewer == STRANGER:
            return {"platform": platform or "youtube"}
        known = viewer == SAME_VIEWER or any(message.username == viewer for message in self.sent)
        last = self.latest_from(viewer) if known else None
        return {
            "platform": platform or (last.platform if last else self.platforms.get(viewer, "youtube")),
            "username": last.username if last else viewer,
        }

    def latest_from(self, viewer: str) -> Message:
        """A mistyped name is an error, or "is not answered" would pass for it."""
        if not self.sent:
            raise BadInput("no viewer has tipped or commented in this scenario yet")
        if viewer == STRANGER:
            raise BadInput('say which viewer: a name, or "the viewer" for the latest')
        for message in reversed(self.sent):
            if viewer in (SAME_VIEWER, message.username):
                return message
        raise unknown("viewer", viewer, dict.fromkeys(message.username for message in self.sent))

    def send(self, *messages: Message) -> None:
        self.sent += messages
        if self.burst is None:
            self._submit(messages)
        else:
            self.burst += messages

    def send_burst(self) -> None:
        messages, self.burst = self.burst, None
        self._submit(tuple(messages or ()))

    def _submit(self, messages: tuple[Message, ...]) -> None:
        unanswered = self.house.wall_ms == self._comment_wall_ms
        self.sent_house_ms = self.house.house_ms
        self.house.submit(*messages)
        if unanswered or not all(isinstance(message, Tip) for message in messages):
            self._comment_wall_ms = self.house.wall_ms

    def resend(self, **changes: Any) -> None:
        self.send(replace(self.tip, **changes))

    @property
    def tip(self) -> Tip:
        for message in reversed(self.sent):
            if isinstance(message, Tip):
                return message
        raise BadInput("there has been no tip in this scenario yet")

    @property
    def receipt(self) -> Receipt:
        """What has come of the latest tip by now."""
        receipt = whole_tip(self.house.store, self.tip.key)
        if receipt is None:
            raise Mismatch("the tip in the save", "no such tip")
        return receipt

    def name_of(self, who: str) -> str:
        return self.factory.show.characters[who].name.en
