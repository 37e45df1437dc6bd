"""What the screen and the operator do to the running order: coming, going, showing, pausing and clearing."""

from livehouse.core.air import About, Rank, ScreenKind
from livehouse.core.clock import WallMs
from livehouse.core.events import Cut
from livehouse.core.inputs import ScreenChanged, Shown
from livehouse.core.signals import ScreenJoined, Withdrawn
from livehouse.engine import air, banners
from livehouse.engine.step import Step
from livehouse.store import owed

_LONGEST_HOLD_MS = 60_000


def change(step: Step, order: ScreenChanged) -> None:
    state = step.world.air
    if order.screen != "none":
        _join(step, order.screen)
    elif state.screen != "none":
        state.screen = "none"
        state.awaited_wall_ms = WallMs(step.now + air.SCREEN_GRACE_MS) if order.expected_back else None
        for slot in (state.slot, state.banner):
            if slot and 2 * step.now < slot.since_wall_ms + slot.until_wall_ms:
                slot.shown = False  # less than half of it was seen


def _join(step: Step, screen: ScreenKind) -> None:
    state = step.world.air
    was_absent = state.screen == "none"
    state.screen, state.awaited_wall_ms = screen, None
    air.drop(step, lambda one: one.unseen)
    if state.slot and not state.slot.shown and state.on_air and state.on_air.owed:
        air.cut(step)
    if state.banner and not state.banner.shown:
        banners.cut(step)
    if not was_absent:
        return
    for segment in state.queue:
        segment.parked = False
    owed.owe_again(step.store.db)
    state.banners_due = True
    step.notify(ScreenJoined())


def note_shown(step: Step, report: Shown) -> None:
    state = step.world.air
    for slot in (state.slot, state.banner):
        if slot and slot.seq == report.seq:
            slot.shown = True
            held_wall_ms = min(step.now + report.hold_ms, slot.since_wall_ms + _LONGEST_HOLD_MS)
            slot.until_wall_ms = WallMs(max(slot.until_wall_ms, held_wall_ms))
    if state.screen == "none":  # it had stopped answering, and is back
        _join(step, "page")


def resume(step: Step) -> None:
    """After a restart. What a screen had shown is done with, and the rest airs again."""
    world, state = step.world, step.world.air
    if state.screen != "none" or state.awaited_wall_ms:
        state.screen, state.awaited_wall_ms = "none", WallMs(step.now + air.SCREEN_GRACE_MS)
    air.finish_early(step)
    banners.finish(step)
    air.end_scene(step)
    air.drop(step, lambda one: any(cue.character not in world.characters for cue in one.cues))
    state.banners_due = True
    if step.options.screen != "none":
        _join(step, step.options.screen)


def fall_silent(step: Step) -> None:
    """For a pause. What was paid for goes on afterwards from the line that was cut, and so does an answer."""
    air.cut(step)
    air.end_scene(step)


def clear(step: Step) -> None:
    """What is on air goes for good, and so does all that waits, unless it was paid for."""
    state = step.world.air
    banners.cut(step)
    state.test_banners.clear()
    on_air, staged = state.on_air, state.staged
    air.drop(step, lambda one: one is on_air or one is staged, "aired")
    air.drop(step, lambda one: not one.worth_lc, "dropped")
    step.emit(Cut(tip_keys=tuple(step.world.streaks)))


def withdraw(step: Step, words: Withdrawn, *, may_be_named: bool = False) -> None:
    """`may_be_named` is for a supporter, whom the model knows of and may have brought into any line."""
    world, state = step.world, step.world.air
    is_time_out = not words.erased and not words.message_key

    def covers(about: About) -> bool:
        if words.message_key:
            return words.message_key in about.message_keys
        return words.viewer_key in about.viewer_keys

    air.drop(step, lambda one: covers(one.about) and not (is_time_out and one.worth_lc))
    world.asides = [one for one in world.asides if not covers(one.about)]
    if may_be_named:
        on_air = state.on_air
        air.drop(
            step, lambda one: one.rank <= Rank.TALK and one is not on_air and one.cues[0].source != "rules"
        )
        world.asides = [one for one in world.asides if one.source == "rules"]
    if is_time_out:
        return

    def is_theirs(tip_key: str) -> bool:
        tip = step.store.tip(tip_key)
        return tip is not None and words.covers(tip.viewer_key, tip.key)

    if state.banner and any(map(is_theirs, state.banner.tip_keys)):
        banners.cut(step, again=tuple(key for key in state.banner.tip_keys if not is_theirs(key)))
    if streaks := tuple(filter(is_theirs, world.streaks)):
        step.emit(Cut(tip_keys=streaks))
