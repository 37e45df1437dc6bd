"""A step: apply the inputs and whatever is due, commit, and only then say what happened."""

import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct

from livehouse.core import inputs as i
from livehouse.core.calls import Request
from livehouse.core.clock import WallMs
from livehouse.core.errors import BadInput, SaveError
from livehouse.core.events import Called, Event, Line, SetAside
from livehouse.core.records import Receipt
from livehouse.core.show import Show
from livehouse.core.tally import LEAP_MS
from livehouse.core.world import World
from livehouse.engine import (
    air,
    budget,
    calls,
    controls,
    corrections,
    expiry,
    leaps,
    moderation,
    opening,
    presence,
    restoring,
    schedule,
    screen,
    streaks,
    viewers,
)
from livehouse.engine.blame import MechanicFailed, failure_of, run_as
from livehouse.engine.hooks import state_of
from livehouse.engine.lasting import Lasting
from livehouse.engine.mechanic import Mechanic, hooks_of
from livehouse.engine.options import Options
from livehouse.engine.state_check import StateCheck
from livehouse.engine.step import Step
from livehouse.engine.timekeeping import house_time
from livehouse.rules.compiled import compile_show
from livehouse.rules.memory import Memories
from livehouse.store import Store

log = logging.getLogger("livehouse")

_HANDLERS: dict[type[i.Input], Callable[[Step, Any], None]] = {
    i.Tip: streaks.receive,
    i.ResolveHeld: corrections.resolve_held,
    i.DismissHeld: corrections.dismiss_held,
    i.CorrectTip: corrections.correct,
    i.CatchUp: restoring.catch_up,
    expiry.Expire: expiry.expire_backup,
    i.Comment: viewers.hear,
    i.Removal: moderation.remove,
    i.Membership: viewers.note_member,
    i.Gesture: presence.note_gesture,
    i.ViewerCount: presence.note_count,
    i.Mute: moderation.mute,
    i.Named: viewers.refresh_name,
    i.Answer: calls.answer,
    i.Cursor: lambda step, cursor: step.store.save_cursor(cursor.name, cursor.value),
    i.Pause: controls.pause,
    i.RunCycle: controls.run_cycle,
    i.SetTimeScale: controls.set_time_scale,
    i.ClearScreen: controls.clear_screen,
    i.ShowTestBanner: controls.show_test_banner,
    i.ScreenChanged: screen.change,
    i.Shown: screen.note_shown,
    i.HoldCycle: controls.hold_cycle,
    i.SetStats: controls.set_stats,
}
_MERE_TALK = frozenset((Line, Called))
_MOST_UNCOMMITTED = 500  # steps, all of which a failure plays again


class Outcome(Struct, frozen=True, gc=False):
    events: list[Event]
    requests: list[Request]
    receipts: list[Receipt]  # one for each tip among the inputs, a repeat included


class _Order(Struct, frozen=True, gc=False):
    """What a step is given."""

    options: Options
    now: WallMs
    inputs: Sequence[i.Input]
    inputs_only: bool
    lazily: bool
    quiet_until: int
    resumed: bool  # whether an earlier step has resumed the save


class Engine:
    """The first step resumes the save: it fits it to the show and asks again whatever was pending."""

    def __init__(
        self, store: Store, show: Show, mechanics: Sequence[Mechanic], options: Options, now: WallMs
    ) -> None:
        self.store, self.show, self.mechanics, self.options = store, show, tuple(mechanics), options
        self.compiled, self.hooks = compile_show(show), hooks_of(self.mechanics)
        self.set_aside: dict[str, str] = {}  # each such mechanic's error
        self._unreported: list[str] = []
        self._state_check = StateCheck(self.mechanics)
        self._born_wall_ms = now
        self._resumed = False
        self._lasting: Lasting | None = None
        self._failure_ahead: MechanicFailed | None = None  # met in running on, at the next step's time
        self._uncommitted: list[_Order] = []
        self._in_stretch = False
        self._reload()
        self._opened_seq = self.world.seq
        if store.behind:
            self.step(self.world.wall_ms, [i.CatchUp()], inputs_only=True)
        if store.path:  # only now, since catching up is done at the save's old time
            self._lasting = Lasting(store.path, store)

    def _reload(self) -> None:
        self._stale, done, self._uncommitted = True, self._uncommitted, []
        self.store.rollback()
        saved = self.store.world()
        self._adopt(saved or opening.new_world(self._born_wall_ms, self.options))
        self.memories = Memories(self.store.memories() if saved else ())
        for order in done:
            self._play(order)
        if done:
            self._commit()
        self._stale = False

    def _adopt(self, world: World) -> None:
        self.world = world
        opening.fit_to_cast(world, self.show)
        for mechanic in self.mechanics:
            try:
                state_of(world, mechanic)
            except Exception as error:  # its saved state stays as it is
                self.put_aside(failure_of(mechanic.name, error))

    def put_aside(self, failure: MechanicFailed) -> None:
        name, error = failure.mechanic, failure.__cause__
        if name not in self.set_aside:
            self.commit()  # what it took part in could not be played again without it
            log.error("the mechanic %s raised, and is set aside. Tips still count.", name, exc_info=error)
            self.set_aside[name] = f"{type(error).__name__}: {error}"[:300]
            self._unreported.append(name)
            self._choose_hooks()

    def _choose_hooks(self) -> None:
        self.hooks = hooks_of(tuple(one for one in self.mechanics if one.name not in self.set_aside))

    def _bring_back(self) -> None:
        if back := [one.name for one in self.mechanics if one.retry and one.name in self.set_aside]:
            self.set_aside = {name: error for name, error in self.set_aside.items() if name not in back}
            self._resumed = False
            self._choose_hooks()
            self._adopt(self.world)

    def step(
        self,
        now: WallMs,
        inputs: Sequence[i.Input] = (),
        *,
        inputs_only: bool = False,
        lazily: bool = False,
        quiet_until: int = 0,
    ) -> Outcome:
        """All of it is committed, or, if this raises, none of it. In a `stretch` the commit comes later.

        `inputs_only` leaves out whatever is due, so that money can be saved even if that cannot be done.
        `lazily` goes with `next_deadline`'s: lines that fell since the last step air at their own times.
        `quiet_until` promises that no input comes before then. While there is nothing to tell but talk, the
        step runs on through its deadlines, and `world.wall_ms` says how far it got.
        """
        try:
            if self._stale:
                self._reload()
            if ahead := self._failure_ahead:
                self._failure_ahead = None
                self.put_aside(ahead)
            if self.set_aside and not self._unreported and self._is_cycle_due(now) and not inputs_only:
                self._bring_back()
            while True:
                try:
                    order = _Order(self.options, now, inputs, inputs_only, lazily, quiet_until, self._resumed)
                    return self._step(order)
                except MechanicFailed as failure:
                    known, failed_at = failure.mechanic in self.set_aside, self.world.wall_ms
                    self._reload()
                    if known:
                        raise
                    if now < failed_at < quiet_until:  # what came before its failure stands
                        quiet_until, self._failure_ahead = failed_at, failure
                    else:  # the same inputs again, without that one
                        self.put_aside(failure)
                except BaseException:
                    self._reload()
                    raise
        except (sqlite3.Error, OSError) as error:
            raise SaveError(f"could not write to the save: {error}") from error

    def _is_cycle_due(self, now: WallMs) -> bool:
        return now >= self.world.cycle_due_wall_ms and not self.world.paused

    @contextmanager
    def stretch(self) -> Iterator[None]:
        """The steps within share their commits. One that fails is undone by playing the others again.

        So it is only for a save in memory, and for mechanics that touch nothing outside the house.
        The last steps get no commit if the save is about to be thrown away.
        """
        outer, self._in_stretch = self._in_stretch, True
        try:
            yield
        finally:
            self._in_stretch = outer
            if not outer and not self.store.is_scratch:
                self.commit()

    def commit(self) -> None:
        """Of the steps that a stretch has played so far."""
        if self._uncommitted:
            self._commit()

    def _step(self, order: _Order) -> Outcome:
        is_routine = not self.set_aside and not self._failure_ahead
        step = self._play(order)
        if is_routine and self._in_stretch and len(self._uncommitted) < _MOST_UNCOMMITTED:
            self._uncommitted.append(order)
        else:
            self._commit()
            if self._lasting:
                self._lasting.note(step.world, order.inputs)
            self._unreported.clear()
        self._resumed |= not order.inputs_only
        return Outcome(step.events, step.requests, step.receipts)

    def _play(self, order: _Order) -> Step:
        options, now = order.options, order.now
        if (jump_ms := now - self.world.wall_ms) < 0:
            self._adopt(leaps.moved_back(self.world, jump_ms))
        world, show, store = self.world, self.show, self.store
        leaps.note_reading(world, now, jump_ms, options.follow_clock)
        world.wall_ms = now
        step = Step(
            world, store, self.memories, self.compiled, show, show.rules, options, self.hooks,
            self._opened_seq, now, house_time(world, now),
        )  # fmt: skip
        store.begin()
        if self._lasting:
            self._lasting.recover(step)
        budget.note_reading(world, jump_ms, after_stop=not order.resumed or world.paused)
        budget.roll_day(world, options.follow_clock)
        if self._unreported or not order.resumed:
            self._open(step, order)
        if order.lazily:
            air.catch_up(step)
        for item in moderation.moderation_first(order.inputs):
            _apply(step, item)
        if order.inputs_only:
            calls.send_asks(step, hold=True)
        else:
            schedule.do_what_is_due(step)
            if order.quiet_until > now and not step.requests and not self.set_aside and not world.leap:
                _run_on(step, order.quiet_until)
        return step

    def _open(self, step: Step, order: _Order) -> None:
        for name in self._unreported:
            step.emit(SetAside(name, self.set_aside[name]))
        calls.drop_orphans(step)
        if not order.resumed and not order.inputs_only:
            opening.resume(step)

    def _commit(self) -> None:
        self._state_check.run(self.world, self.set_aside)
        try:
            self.store.commit(self.world)
        except (TypeError, ValueError, OverflowError, RecursionError):
            for name, state in self.world.mechanics.items():  # one of them holds what cannot be saved
                run_as(name, msgspec.json.encode, state)
            raise
        self._uncommitted.clear()

    def next_deadline(self, *, lazily: bool = False) -> WallMs:
        """When a step is next needed, if no input comes first. `lazily`, mere talk waits for that step."""
        if not self._resumed or self._unreported:
            return self.world.wall_ms
        return schedule.next_deadline(self.world, self.hooks, lazily)


def _run_on(step: Step, quiet_until: int) -> None:
    """Each deadline is played as its own step would play it. Only the commits between are spared."""
    world, events, told = step.world, step.events, 0
    while not step.requests:
        for event in events[told:]:
            if type(event) not in _MERE_TALK:
                return
        due = schedule.next_deadline(world, step.hooks, True)
        if not step.now < due < quiet_until or due - step.now >= LEAP_MS:
            return
        told, world.wall_ms, step.now, step.house_ms = len(events), due, due, house_time(world, due)
        budget.roll_day(world, step.options.follow_clock)
        air.catch_up(step)
        schedule.do_what_is_due(step)


def _apply(step: Step, item: i.Input) -> None:
    own, hooks = _HANDLERS.get(type(item)), step.hooks.handlers.get(type(item), ())
    if own:
        own(step, item)
    elif not hooks:
        raise BadInput(f"no mechanic that is in play takes {type(item).__name__}")
    for mechanic, handle in hooks:
        try:
            run_as(mechanic, handle, step, step.world.mechanics[mechanic], item)
        except MechanicFailed as failure:
            if isinstance(failure.__cause__, BadInput) and failure.mechanic == mechanic and not own:
                raise failure.__cause__ from None  # it refuses its own input, which is no fault of its own
            raise
    step.dispatch()
