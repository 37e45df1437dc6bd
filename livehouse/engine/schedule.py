"""What is due, and when the next thing will be. Every deadline of the house is one of these."""

from livehouse.core.clock import WallMs, day_number
from livehouse.core.events import CycleStarted, Line
from livehouse.core.signals import DayStarted
from livehouse.core.world import World
from livehouse.engine import air, calls, expiry, streaks, timekeeping
from livehouse.engine.blame import MechanicFailed, run_as
from livehouse.engine.hooks import Hooks
from livehouse.engine.step import MAX_REACTIONS, Step

NEVER = WallMs(2**62)


def next_deadline(world: World, hooks: Hooks, lazily: bool) -> WallMs:
    due = NEVER
    if world.paused_wall_ms is None:
        due = world.cycle_due_wall_ms if world.held_wall_ms else world.next_cycle_wall_ms
        for pending in world.pending.values() if world.pending else ():
            if pending.due_wall_ms < due:
                due = pending.due_wall_ms
        for key in (timers := world.timers_wall_ms):
            if timers[key] < due and key in hooks.timers:
                due = timers[key]
    if world.streaks:
        due = min(due, *[streak.quiet_wall_ms for streak in world.streaks.values()])
    return air.next_deadline(world, due, lazily and Line not in hooks.handlers)


def do_what_is_due(step: Step) -> None:
    world = step.world
    if world.air.slot or world.air.banner or world.air.awaited_wall_ms:
        air.finish_due(step)
    if world.streaks:
        streaks.settle_quiet(step)
    if step.unheard or step.asks:
        calls.send_asks(step)
    if is_running := world.paused_wall_ms is None:
        if world.pending:
            calls.give_up_overdue(step)
        _fire_timers(step)
        if step.now >= world.next_cycle_wall_ms and step.now >= world.cycle_due_wall_ms:
            calls.give_up_lapsed(step)
            _begin_cycle(step)
            calls.send_asks(step)
            _fire_timers(step)
    seq = world.seq
    while air.start(step):  # mechanics hear of what goes on air, and may have more to say
        if step.unheard or step.asks:
            calls.send_asks(step)
        if is_running:
            _fire_timers(step)
        if not air.can_start(step, seq):
            return
        seq = world.seq


def _fire_timers(step: Step) -> None:
    timers, fired = step.world.timers_wall_ms, 0
    while timers:
        first, first_ms = "", step.now + 1
        for key in timers:
            if timers[key] < first_ms and key in step.hooks.timers:
                first, first_ms = key, timers[key]
        if not first:  # any that are still due are of a mechanic that is set aside
            return
        del timers[first]
        mechanic, method = step.hooks.timers[first]
        if (fired := fired + 1) > MAX_REACTIONS:
            raise MechanicFailed(mechanic) from RecursionError(f"the timer {first} is set for now, for ever")
        run_as(mechanic, method, step, step.world.mechanics[mechanic])
        if step.unheard or step.asks:
            calls.send_asks(step)


def _begin_cycle(step: Step) -> None:
    world = step.world
    world.day = world.day or day_number(world.cycle_house_ms)
    timekeeping.move_to_next_cycle(world, step.now, step.options.follow_clock)
    step.house_ms = world.cycle_house_ms
    step.emit(CycleStarted(world.cycle))
    world.asides.clear()
    in_doubt = world.leap and step.options.follow_clock
    if (today := day_number(step.house_ms)) != world.day and not in_doubt:
        world.day = today
        expiry.expire(step)
        step.notify(DayStarted())
