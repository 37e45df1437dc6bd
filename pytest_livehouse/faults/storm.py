"""One seed of the fault simulation."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec
from msgspec.structs import replace

from livehouse import App
from livehouse.core.calls import Usage
from livehouse.core.clock import CYCLE_MS, DAY_MS, FIRST_NOON, HOUR_MS, MINUTE_MS, HouseMs, WallMs, day_number
from livehouse.core.errors import SaveError
from livehouse.core.events import BannerShown, Cleared, Event, Line, SceneStarted, Thanked
from livehouse.core.inputs import Answer, CorrectTip, Input, Pause, ResolveHeld, ScreenChanged, Shown, Tip
from livehouse.engine import Engine, Options, Outcome
from livehouse.engine.drivers.live import amount_of
from livehouse.engine.leaps import believed_ms
from livehouse.engine.sweeping import Sweep
from livehouse.engine.views import state_view
from livehouse.store import owed
from livehouse.store.backups import back_up, backups
from livehouse.store.files import backups_of, beside, journal_of
from livehouse.store.restore import swap_in
from pytest_livehouse.faults.bill import MOST_MICROUSD, Bill
from pytest_livehouse.faults.disk import FailingStore
from pytest_livehouse.faults.oracle import Oracle, require
from pytest_livehouse.faults.removed import RemovedWords
from pytest_livehouse.faults.traffic import Traffic

ON_DISK_ONE_IN = 5  # seeds that have a real file, with its journal, backups and restores
_STORY_LINES = 12
_WRONG_MS = (-4000 * DAY_MS, -9 * HOUR_MS, 9 * HOUR_MS, 2 * DAY_MS, 4000 * DAY_MS)
_CALM_MS = 3 * DAY_MS  # the longest that a house may take to come right; the daily cap can take a day


class Storm:
    """Each seed has its own mix, with some kinds of fault left out, so that rare orders get their turn."""

    def __init__(self, app: App, seed: int) -> None:
        show = self._show = app.load_show()
        self._mechanics, self._random = app.mechanics, Random(seed)
        random = self._random
        self._now = WallMs(FIRST_NOON + random.randrange(365 * DAY_MS // CYCLE_MS) * CYCLE_MS)
        self._bill = Bill(random.choice((4, 20, 300)) * MOST_MICROUSD)
        self._options = Options(
            seed,
            HouseMs(self._now),
            follow_clock=random.random() < 0.5,
            llm_mock=True,
            screen="none",
            daily_cap_microusd=self._bill.cap_microusd,
            most_cost_microusd=lambda _: MOST_MICROUSD,
        )
        self._on_disk = seed % ON_DISK_ONE_IN == ON_DISK_ONE_IN - 1
        self._odds = {
            fault: random.choice((0, 0.05, 0.3))
            for fault in ("commit", "bad", "late", "lost", "reorder", "hung")
        }
        self._traffic, self._oracle = Traffic(show, random), Oracle(show)
        self._removed = RemovedWords(random)
        self._wire: list[Input] = []  # sent, and not yet acknowledged
        self._history: list[Input] = []
        self._answers: list[tuple[int, Answer]] = []
        self._watching = False  # whether a page is connected
        self._reports: list[Input] = []  # what the web app has to tell of it
        self._met: Counter[str] = Counter()
        self.story: deque[str] = deque(maxlen=_STORY_LINES)

    def play(self, steps: int) -> Counter[str]:
        with ExitStack() as closing:
            self._path = None
            if self._on_disk:
                self._path = Path(closing.enter_context(TemporaryDirectory()), "house.db")
            self._store = FailingStore(self._path)
            closing.callback(lambda: self._store.close())
            self._watching = self._random.random() < 0.8
            if self._random.random() < 0.1:
                self._start_wild()
            else:
                self._start()
            moves = self._moves()
            for move in self._random.choices(list(moves), list(moves.values()), k=steps):
                move()
            self._calm_down()
        return self._met + Counter({"tips": len(self._oracle.worth_lc), "early removal": self._removed.early})

    def _moves(self) -> dict[Callable[[], None], float]:
        rare = [self._replay, self._restart, self._jump_clock, self._pause_or_resume, self._resolve_held]
        rare += [self._crash_loop, self._go_wild, self._rise_late, self._correct, self._toggle_screen]
        rare += [self._back_up, self._restore, self._sweep] * self._on_disk
        return {self._send: 25, self._deliver: 30, self._wait: 20} | {
            move: self._random.choice((0, 2, 5)) for move in rare
        }

    def _strikes(self, fault: str) -> bool:
        return self._random.random() < self._odds[fault]

    def _note(self, what: str, detail: object = "") -> None:
        self._met[what] += 1
        self.story.append(f"  {what} {detail}".rstrip())

    # The house

    def _start(self) -> None:
        self._answers.clear()
        self._reports = [ScreenChanged("page")] if self._watching else []
        self._engine = Engine(self._store, self._show, self._mechanics, self._options, self._now)
        self._step(())

    def _saved(self) -> bytes:
        row = self._store.disk.real.execute("SELECT state_json FROM world").fetchone()
        return bytes(row[0]) if row else b""

    def _step(self, inputs: Sequence[Input]) -> bool:
        before, disk, inputs = self._saved(), self._store.disk, [*self._reports, *inputs]
        disk.fail_in = self._random.randint(1, 3 + 9 * len(inputs)) if self._strikes("commit") else 0
        try:
            outcome = self._engine.step(self._now, inputs)
        except SaveError:
            if disk.fail_in > 0 or not self._odds["commit"]:
                raise
            self._note("failed commit", " ".join(map(_told, inputs)))
            require(self._saved() == before, "a failed commit changed the save")
            self._check()
            return False
        finally:
            disk.fail_in = 0
        self._note("step", " ".join(map(_told, inputs)))
        self._oracle.acknowledged(inputs, outcome.events)
        self._check_removed(inputs, outcome)
        self._watch(outcome.events)
        self._check()
        require(
            self._engine.next_deadline() > self._now or inputs, "the house would spin: a deadline is past"
        )
        self._bill.blind &= self._engine.world.leap is not None
        for request in outcome.requests:
            cost_microusd = self._random.randint(MOST_MICROUSD // 2, MOST_MICROUSD)
            self._bill.charge(self._now, cost_microusd)
            if self._strikes("lost"):
                self._met["lost reply"] += 1
                continue
            bad, late = self._strikes("bad"), self._strikes("late")
            self._met.update({"bad reply": bad, "late reply": late})
            reply = self._traffic.bad_reply(request) if bad else self._traffic.good_reply(request)
            reply = replace(reply, usage=Usage(cost_microusd=max(cost_microusd, reply.usage.cost_microusd)))
            delay_ms = self._random.randint(
                1, 3 * request.timeout_ms if late else request.timeout_ms // 8 + 1
            )
            self._answers.append((self._now + delay_ms, Answer(request.id, reply)))
        return True

    def _watch(self, events: Sequence[Event]) -> None:
        """Plays the page, which shows what it is sent unless it has hung."""
        self._reports = []
        for event in events if self._watching else ():
            if isinstance(event, SceneStarted):
                self._oracle.saw(event)
            elif isinstance(event, Line | BannerShown):
                if self._strikes("hung"):
                    self._met["hung page"] += 1
                else:
                    self._oracle.saw(event)
                    self._reports.append(Shown(event.seq))

    def _check(self) -> None:
        if self._engine.hooks.panels:
            state_view(self._engine, self._now)
        require(not self._engine.set_aside, "a mechanic raised", self._engine.set_aside)
        if saved := self._saved():
            in_memory = msgspec.json.encode(self._engine.world)
            same = saved == in_memory or msgspec.json.decode(saved) == msgspec.json.decode(in_memory)
            require(same, "the house differs from its save")
            self._oracle.check(self._store.disk.real, saved)

    def _check_removed(self, inputs: Sequence[Input], outcome: Outcome) -> None:
        removed, path = self._removed, self._path
        removed.acknowledged(inputs)
        # These two tell of what has been on screen, and put nothing there.
        told = [event for event in outcome.events if not isinstance(event, Cleared | Thanked)]
        removed.check("an event", msgspec.json.encode(told))
        removed.check("a prompt", "".join(request.prompt for request in outcome.requests).encode())
        removed.check("the world", self._saved())
        if path:
            removed.check_files([path, beside(path, "-wal"), journal_of(path)])

    def _advance(self, limit: int) -> None:
        """To whatever is due next."""
        due = min(limit, self._engine.next_deadline(), *(at for at, _ in self._answers))
        self._now = WallMs(max(self._now, due))
        if self._step([answer for at, answer in self._answers if at <= self._now]):
            self._answers = [entry for entry in self._answers if entry[0] > self._now]

    def _calm_down(self) -> None:
        self._note("the faults stop")
        self._odds = dict.fromkeys(self._odds, 0)
        self._watching = True
        self._step([ScreenChanged("page"), Pause(False), *self._wire])
        store, cycle, limit = self._store, self._engine.world.cycle, self._now + _CALM_MS
        unfinished = "SELECT 1 FROM tips WHERE thanks NOT IN ('given', 'none') OR state = 'open'"
        unfinished += " UNION ALL SELECT 1 FROM banners"
        while self._now < limit and (
            self._engine.world.cycle == cycle
            or self._engine.world.leap
            or owed.scenes(self._engine.world)
            or store.db.execute(unfinished).fetchone()
        ):
            self._advance(limit)
        self._oracle.check_at_rest([one.name for one in self._mechanics])
        require(self._engine.world.cycle > cycle, "no cycle came once the faults had stopped")
        off_ms = abs(self._engine.world.cycle_house_ms - self._now) * self._options.follow_clock
        require(off_ms <= HOUR_MS + CYCLE_MS, "the house's date is wrong for good", off_ms)

    # Moves

    def _send(self) -> None:
        traffic = self._traffic
        sent = self._random.choices((traffic.tip, traffic.streak, traffic.chatter), (3, 1, 3))[0]()
        self._wire += self._removed.marked(sent)

    def _deliver(self) -> None:
        if len(self._wire) > 1 and self._strikes("reorder"):
            self._note("reordering")
            self._random.shuffle(self._wire)
        batch = self._wire[: self._random.randint(1, 4)]
        if batch and self._step(batch):
            del self._wire[: len(batch)]
            self._history += batch

    def _replay(self) -> None:
        if self._history:
            self._note("replay")
            self._wire += self._random.choices(self._history, k=3)

    def _wait(self) -> None:
        limit = self._now + self._random.choice((500, 6000, MINUTE_MS, CYCLE_MS))
        for _ in range(3):
            if self._now < limit:
                self._advance(limit)

    def _jump_clock(self) -> None:
        jump_ms = self._random.choice((-2 * DAY_MS, -HOUR_MS, -1500, HOUR_MS, 9 * HOUR_MS, 40 * DAY_MS))
        self._note("clock jump", f"{jump_ms:+} ms")
        self._bill.clock_was_set()
        self._move_clock(jump_ms)

    def _move_clock(self, jump_ms: int) -> None:
        self._now = WallMs(self._now + jump_ms)
        self._answers = [(at + jump_ms, answer) for at, answer in self._answers]
        self._step(())

    def _go_wild(self) -> None:
        """The clock is far off for half a minute, and life goes on meanwhile."""
        wrong_ms, is_born = self._random.choice(_WRONG_MS), bool(self._saved())
        self._note("wild clock", f"{wrong_ms:+} ms")
        world = self._engine.world
        # While an earlier jump is in doubt, a wild reading that undoes it is the clock put right.
        latest = max(self._now, believed_ms(world, self._now))
        last_day = max(world.day, day_number(world.cycle_house_ms), day_number(latest + HOUR_MS))
        self._bill.wrong_by_ms = wrong_ms
        self._move_clock(wrong_ms)
        limit = self._now + MINUTE_MS // 2
        for _ in range(2):
            self._random.choice((self._deliver, self._start))()
            self._advance(limit)
        self._bill.wrong_by_ms = 0
        self._move_clock(-wrong_ms)
        began_day = self._engine.world.day * self._options.follow_clock * is_born  # or it knew no other day
        require(began_day <= last_day, "a wild clock began a day that has not come", began_day, last_day)

    def _start_wild(self) -> None:
        """The house is first saved under a wrong clock, which is then put right."""
        self._bill.wrong_by_ms = wrong_ms = self._random.choice(_WRONG_MS)
        self._note("born under a wild clock", f"{wrong_ms:+} ms")
        self._now = WallMs(self._now + wrong_ms)
        self._start()
        for _ in range(3):
            self._step(self._traffic.tip())
        self._bill.wrong_by_ms = 0
        self._move_clock(-wrong_ms)

    def _crash_loop(self) -> None:
        self._note("crash loop")
        self._step(self._traffic.tip())
        for _ in range(self._random.randint(3, 12)):
            self._now = WallMs(self._now + self._random.choice((0, 3000, MINUTE_MS)))
            self._start()

    def _rise_late(self) -> None:
        if gifts := [item for item in self._history if isinstance(item, Tip) and item.kind == "gift"]:
            self._note("late rise")
            gift, more = self._random.choice(gifts), self._random.choice((1, 30, 70, 4000, 2_000_000))
            self._wire.append(replace(gift, count=gift.count + more, final=self._random.random() < 0.5))

    def _correct(self) -> None:
        settled = self._store.disk.real.execute("SELECT key FROM tips WHERE state = 'settled' ORDER BY key")
        if keys := [key for (key,) in settled]:
            self._note("corrected")
            self._step([CorrectTip(self._random.choice(keys), self._random.choice((0, 0, 40, 7000)))])

    def _toggle_screen(self) -> None:
        self._watching = not self._watching
        self._note("screen connected" if self._watching else "screen dropped")
        self._reports.append(ScreenChanged("page" if self._watching else "none"))
        self._step(())

    def _pause_or_resume(self) -> None:
        self._step([Pause(not self._engine.world.paused)])

    def _resolve_held(self) -> None:
        if held := self._oracle.held:
            self._note("resolved")
            self._step([ResolveHeld(self._random.choice(held), self._random.choice((1, 500, 20_000)))])

    def _restart(self) -> None:
        self._note("restart")
        if self._path:
            self._store.close()
            self._store = FailingStore(self._path)
        self._now = WallMs(self._now + self._random.choice((0, 3000, HOUR_MS)))
        self._start()

    def _back_up(self) -> None:
        assert self._path
        self._note("backup")
        self._removed.check_files([back_up(self._path)])

    def _sweep(self) -> None:
        """Sometimes as if a month had passed. Later restores show that the money is still there."""
        assert self._path
        self._note("backups scrubbed", days := self._random.choice((0, 0, 31)))
        sweep = Sweep(self._engine, self._path)
        sweep.run(
            [
                replace(one, before_day=one.before_day + days, before_ms=one.before_ms + days * DAY_MS)
                for one in sweep.cutoffs()
            ]
        )
        self._removed.check_files(backups_of(self._path).glob("*"))

    def _restore(self) -> None:
        assert self._path
        self._store.close()
        if lost := self._random.random() < 0.5 or not backups(self._path):
            self._path.unlink()
        self._note("restore", "after the save was lost" * lost)
        swap_in(self._path)
        self._oracle.went_back_to_a_backup()
        self._removed.went_back_to_a_backup()
        self._store = FailingStore(self._path)
        self._start()


def _told(item: Input) -> str:
    if isinstance(item, Tip):
        return f"Tip({item.key} {amount_of(item)}{'' if item.final else ' …'})"
    return repr(item) if isinstance(item, Pause | ResolveHeld | CorrectTip) else type(item).__name__
