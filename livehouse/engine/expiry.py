"""Forgetting by age: once a day, and as each platform's rules ask."""

from msgspec.structs import replace

from livehouse.core.clock import DAY_MS, day_number
from livehouse.core.inputs import Input
from livehouse.core.show import Show
from livehouse.core.signals import Withdrawn
from livehouse.core.world import World
from livehouse.engine import air, moderation, viewers
from livehouse.engine.options import Options
from livehouse.engine.step import Step
from livehouse.store import retention
from livehouse.store.backups import KEPT
from livehouse.store.journal import KEPT_WORD_DAYS
from livehouse.store.retention import Cutoff

_DAYS_EARLY = KEPT["daily"] + 1  # so that the daily backups need no scrubbing


class Expire(Input, frozen=True):
    """For a backup, whose own time stands still."""

    cutoffs: tuple[Cutoff, ...]


def cutoffs(world: World, show: Show, options: Options, days_early: int) -> tuple[Cutoff, ...]:
    today, now = day_number(world.cycle_house_ms), _now(world, options)
    return tuple(
        Cutoff(
            platform=name,
            days=(days := platform.keep_days - days_early),
            before_day=today - days,
            before_ms=now - days * DAY_MS,
            # A mock's supporters are made up, and there is nobody to ask for their names.
            lapsing="platform" not in world.mocks and name not in options.lasting_names,
        )
        for name, platform in show.platforms.items()
        if platform.keep_days
    )


def _now(world: World, options: Options) -> int:
    """The house's date is slow to believe a clock that leaps ahead."""
    return min(world.wall_ms, world.cycle_house_ms) if options.follow_clock else world.wall_ms


def expire(step: Step) -> None:
    world, journal_days, changes = step.world, KEPT_WORD_DAYS, step.store.changed_rows()
    for cutoff in cutoffs(world, step.show, step.options, _DAYS_EARLY):
        _expire(step, cutoff)
        journal_days = min(journal_days, cutoff.days)
    step.store.forget_visitors(day_number(step.house_ms) - retention.KEPT_VISITOR_DAYS)
    if step.store.changed_rows() != changes:  # after a long stop, the last things said are as old
        moderation.forget_recent_lines(world)
    step.store.blank_words_before(_now(world, step.options) - journal_days * DAY_MS)


def expire_backup(step: Step, order: Expire) -> None:
    """A backup also holds the talk of its moment, which a running house is rid of within minutes."""
    world, store = step.world, step.store
    for cutoff in order.cutoffs:
        theirs = map(store.viewer, _in_mind(step, cutoff))
        away = {one.key for one in theirs if one.name and one.last_day < cutoff.before_day}
        _expire(step, cutoff)
        _end_talk(step, away)
    world.asides.clear()
    moderation.forget_recent_lines(world)


def _end_talk(step: Step, away: set[str]) -> None:
    """What was paid for is written again."""
    air.drop(step, lambda one: not (one.worth_lc and away.isdisjoint(one.about.viewer_keys)))
    for pending in [*step.world.pending.values(), *step.asks]:
        pending.comments = tuple(one for one in pending.comments if one.viewer_key not in away)
        if pending.viewer and pending.viewer.viewer_key in away:
            pending.viewer = replace(pending.viewer, name=step.store.viewer(pending.viewer.viewer_key).name)
    for key in sorted(away):
        step.notify(Withdrawn(key, erased=True))


def _in_mind(step: Step, cutoff: Cutoff) -> list[str]:
    return sorted(key for key in moderation.keys_in_mind(step) if key.startswith(f"{cutoff.platform}:"))


def _expire(step: Step, cutoff: Cutoff) -> None:
    store, stand_in, in_mind = step.store, step.compiled.anonymous.ja, _in_mind(step, cutoff)
    before_day, before_ms = cutoff.before_day, cutoff.before_ms
    for memory in list(step.memories):
        if memory.message_key in in_mind and day_number(memory.house_ms) < before_day:
            step.forget(memory)
    for key in in_mind:
        viewer = store.viewer(key)
        if (tip := store.tip(key)) and tip.received_wall_ms < before_ms:
            step.notify(Withdrawn(message_key=key))
        if viewer.name and viewer.last_day < before_day:
            visitor = not retention.has_tips(store.db, key)
            step.notify(Withdrawn(key, erased=visitor, name=viewer.name))
            for memory in [memory for memory in step.memories if visitor and memory.viewer_key == key]:
                step.forget(memory)
            if cutoff.lapsing and viewer.named_day is not None and viewer.named_day < before_day:
                viewers.rename(step, viewer, stand_in)
    retention.expire_messages(store.db, cutoff.platform, before_ms)
    store.forget_visitors(before_day, cutoff.platform)
    if cutoff.lapsing:
        store.lapse_names(cutoff.platform, before_day, stand_in)
