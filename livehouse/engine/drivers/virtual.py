"""Jumps from deadline to deadline, in order of (time, sequence). It never sleeps."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from heapq import heappop, heappush
from itertools import count

from livehouse.core.air import CHATTER
from livehouse.core.calls import LLM
from livehouse.core.clock import MINUTE_MS, WallMs
from livehouse.core.errors import SaveError
from livehouse.core.events import Event
from livehouse.core.inputs import Answer, HoldCycle, Input
from livehouse.engine import Engine, Outcome
from livehouse.engine.schedule import NEVER
from livehouse.llm.metering import metered_reply
from livehouse.rules import running_order

Listener = Callable[[Sequence[Event]], object]
# Each entry is how long after the one before it comes, and what comes.
Timeline = Iterator[tuple[int, Sequence[Input]]]

BATCH = 256
_LONGEST_AIR_MS = 10 * MINUTE_MS


class VirtualDriver:
    def __init__(self, engine: Engine, llm: LLM, now: WallMs) -> None:
        self.engine, self.llm, self.now = engine, llm, now
        self.listeners: list[Listener] = []
        self.runs_on = True  # whether a stretch of mere talk may be one commit, and so be heard of late
        self.shares_commits = False  # whether the house is one that `Engine.stretch` is for
        self._inbox: list[Input] = []
        self._agenda: list[tuple[int, int, Sequence[Input], Timeline | None]] = []
        self._sequence = count()

    def stretch(self) -> AbstractContextManager[None]:
        return self.engine.stretch() if self.shares_commits else nullcontext()

    def post(self, inputs: Iterable[Input]) -> None:
        """Queues inputs for the next step, which comes at once when a batch is full."""
        self._inbox += inputs
        if len(self._inbox) >= BATCH:
            self.flush()

    def flush(self) -> None:
        if self._inbox:
            inputs, self._inbox = self._inbox, []
            try:
                self._step(inputs)
            except SaveError:
                self._inbox[:0] = inputs
                raise
            self.run_until(self.now)

    def submit(self, inputs: Sequence[Input]) -> Outcome:
        """Commits inputs now, and then whatever that makes due at once, such as an undelayed answer."""
        self.flush()  # apart, so that an input that is refused takes no comment with it
        outcome = self._step(inputs)
        self.run_until(self.now)
        return outcome

    def follow(self, timeline: Timeline) -> None:
        """Takes a timeline's next entry onto the agenda. The rest follow one by one, so it may be endless."""
        if entry := next(timeline, None):
            heappush(self._agenda, (self.now + entry[0], next(self._sequence), entry[1], timeline))

    def run_until(self, until: int) -> None:
        self.flush()
        agenda = self._agenda
        while True:
            due = agenda[0][0] if agenda else NEVER
            if due > self.now and (deadline := self.engine.next_deadline(lazily=True)) < due:
                due = deadline
            if due > until:
                break
            if due > self.now:
                self.now = WallMs(due)
            inputs: list[Input] = []
            while agenda and agenda[0][0] <= self.now:
                _, _, arrived, timeline = heappop(agenda)
                inputs += arrived
                if timeline:
                    self.follow(timeline)
            quiet_until = agenda[0][0] if agenda and agenda[0][0] <= until else until + 1
            self._step(inputs, quiet_until if self.runs_on else 0)
        if until > self.now:
            self.now = WallMs(until)
        if self.engine.next_deadline() <= self.now:
            self._step(())

    def let_air_finish(self) -> None:
        """Time passes until what is waiting has aired, and all that was paid for. No cycle begins."""
        self.flush()
        last_id, limit = self.engine.world.air.segments, self.now + _LONGEST_AIR_MS
        while self.now < limit and (until := self._air_is_busy_until(last_id)):
            world = self.engine.world
            if until >= world.next_cycle_wall_ms and not world.paused:
                self._step([HoldCycle(WallMs(until + 1))])
            self.run_until(until)

    def _air_is_busy_until(self, last_id: int) -> int:
        air = self.engine.world.air
        if air.slot:
            ranks = [one.rank for one in running_order.ready(air) if one.id <= last_id or one.worth_lc]
            if ranks and max(ranks) > CHATTER:
                if any(one.worth_lc or one.tag for one in air.queue):
                    return air.slot.until_wall_ms
                return self.now + max(1, running_order.wait_ms(air, self.now, min(ranks)))
        return air.banner.until_wall_ms if air.banner and (air.banners_due or air.test_banners) else 0

    def replace_engine(self, engine: Engine) -> None:
        """As after a restart: answers that were on their way are lost, and the audience is still there."""
        self.engine = engine
        self._agenda[:] = sorted(entry for entry in self._agenda if entry[3])

    def _step(self, inputs: Sequence[Input], quiet_until: int = 0) -> Outcome:
        outcome = self.engine.step(self.now, inputs, lazily=True, quiet_until=quiet_until)
        self.now = self.engine.world.wall_ms
        if outcome.events:
            for listener in self.listeners:
                listener(outcome.events)
        for request in outcome.requests:
            reply = metered_reply(self.llm, request)
            answer = (Answer(request.id, reply),)
            heappush(self._agenda, (self.now + reply.delay_ms, next(self._sequence), answer, None))
        return outcome
