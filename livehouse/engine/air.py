"""Runs the running order: one line at a time, each emitted as it goes on air."""

from collections.abc import Callable

from msgspec.structs import replace

from livehouse.core.air import CHATTER, PAID, Air, Segment, Slot
from livehouse.core.clock import WallMs
from livehouse.core.events import Cut, Line, SceneEnded, SceneStarted
from livehouse.core.said import Said
from livehouse.core.signals import Ending
from livehouse.core.world import World
from livehouse.engine import banners
from livehouse.engine.step import Step
from livehouse.engine.timekeeping import house_time
from livehouse.rules import running_order
from livehouse.rules.running_order import reading_ms

SCREEN_GRACE_MS = 30_000  # how long what is owed waits for a screen that has gone, before it is told unseen
_ASIDE_PATIENCE_MS = 30_000


def next_deadline(world: World, due: WallMs, lazily: bool) -> WallMs:
    """`lazily` leaves out the lines on which nothing hangs: `catch_up` airs those, each at its own time."""
    air = world.air
    if air.banner:
        due = min(due, air.banner.until_wall_ms)
    if air.awaited_wall_ms:
        due = min(due, air.awaited_wall_ms)
    if air.slot:
        if air.slot.until_wall_ms < due and (not lazily or _holds_awaited(air)):
            due = air.slot.until_wall_ms
    elif world.asides and not lazily:
        due = min(due, world.asides[0].wall_ms)
    return due


def _holds_awaited(air: Air) -> bool:
    for segment in air.queue:
        if segment.tag or segment.worth_lc or segment.scene:
            return True
    return False


def catch_up(step: Step) -> None:
    """Airs what fell between the last step and this one, for a clock that need not stop for every line."""
    world, now, house_ms = step.world, step.now, step.house_ms
    air = world.air
    while (slot := air.slot) or world.asides:
        at = slot.until_wall_ms if slot else world.asides[0].wall_ms
        if at >= now:
            break
        step.now, step.house_ms = at, house_time(world, at)
        if slot:
            _finish(step, slot)
        if air.queue or (world.asides and world.asides[0].wall_ms <= at):
            _start_line(step)
    step.now, step.house_ms = now, house_ms


def finish_due(step: Step) -> None:
    air = step.world.air
    for slot in (air.banner, air.slot) if air.screen == "page" else ():
        if slot and slot.until_wall_ms <= step.now and not slot.shown and air.screen == "page":
            on_air = air.on_air if slot is air.slot else None
            if on_air is None or on_air.owed:  # it is connected, and shows nothing
                air.screen, air.awaited_wall_ms = "none", WallMs(step.now + SCREEN_GRACE_MS)
    if air.banner and air.banner.until_wall_ms <= step.now:
        banners.finish(step)
    if air.slot and air.slot.until_wall_ms <= step.now:
        _finish(step, air.slot)
    if air.awaited_wall_ms and air.awaited_wall_ms <= step.now:
        air.awaited_wall_ms = None


def start(step: Step) -> bool:
    """Says whether anything was waiting for free air."""
    world, air = step.world, step.world.air
    if for_banner := not air.banner and (air.banners_due or air.test_banners):
        banners.start(step)
    if air.slot or world.paused_wall_ms is not None:
        return bool(for_banner)
    return _start_line(step) or bool(for_banner)


def can_start(step: Step, seq: int) -> bool:
    """Whether the air is free, and something may have come for it since the event `seq`."""
    world, air = step.world, step.world.air
    if not air.banner and air.banners_due and world.seq != seq:
        return True
    return not air.slot and bool(air.queue and running_order.ready(air)) and world.paused_wall_ms is None


def _start_line(step: Step) -> bool:
    """Says whether any was waiting."""
    world, air = step.world, step.world.air
    if not air.queue:
        return _start_aside(step) if world.asides else False
    if not (segment := _next_segment(step)):
        _start_aside(step)
    elif segment.scene and air.staged_id != segment.id:
        _start_scene(step, segment)
    else:
        _say(step, segment)
    return True


def _start_aside(step: Step) -> bool:
    world = step.world
    while world.asides and world.asides[0].wall_ms <= step.now:
        aside = world.asides.pop(0)
        speaker = world.characters[aside.character]
        if speaker.asleep == (aside.kind == "sleep_talk") and step.now - aside.wall_ms <= _ASIDE_PATIENCE_MS:
            said = Said(aside.ja, aside.en)
            segment = Segment(
                [step.cue(aside.character, said, aside.kind, aside.source)], CHATTER, aside.about
            )
            step.queue(segment)
            _say(step, segment)
            return True
    return False


def _next_segment(step: Step) -> Segment | None:
    air, now = step.world.air, step.now
    for one in air.queue:  # ending one makes a new queue
        if (one.stale_wall_ms or now) < now and one.id != air.staged_id:
            step.end_segment(one, "unseen" if one.unseen else "dropped")
    if air.screen != "none":
        return air.queue[0] if len(air.queue) == 1 else running_order.choose(air, step.rules)
    if (scene := air.staged) and scene.owed:
        end_scene(step)
    if (segment := running_order.choose(air, step.rules)) and segment.owed:
        _tell_unseen(step, segment)
    return segment


def _tell_unseen(step: Step, segment: Segment) -> None:
    """The terminal and the previews get it now. A screen gets it later: this copy, or else from the rows."""
    segment.unseen = True
    if segment.begun or not segment.tip_keys:
        step.queue(replace(segment, cues=list(segment.cues), unseen=False, parked=True))


def _start_scene(step: Step, segment: Segment) -> None:
    scene = segment.scene
    assert scene
    step.world.air.staged_id = segment.id
    step.emit(SceneStarted(scene.kind, scene.id, scene.title, scene.room, scene.pictures))
    _occupy(step, segment, scene.lead_in_ms, is_title=True)


def end_scene(step: Step) -> None:
    if step.world.air.staged_id:
        step.world.air.staged_id = 0
        step.emit(SceneEnded())


def _say(step: Step, segment: Segment) -> None:
    cue = segment.cues[0]
    duration_ms = reading_ms(cue)
    step.emit(
        Line(
            cue.character,
            cue.ja,
            cue.en,
            cue.kind,
            cue.emotion,
            cue.source,
            cue.comment,
            cue.tip_key,
            cue.asked_wall_ms,
            duration_ms,
            step.world.air.screen == "none",
        )
    )
    _occupy(step, segment, duration_ms + cue.pause_ms)


def _occupy(step: Step, segment: Segment, duration_ms: int, is_title: bool = False) -> None:
    air, now = step.world.air, step.now
    shown = is_title or air.screen == "assumed"
    air.slot = Slot(step.world.seq, now, WallMs(now + duration_ms), shown, segment.id, is_title)
    if air.paid_ms or segment.rank is PAID:
        running_order.note_airtime(air, segment.rank, duration_ms)


def _finish(step: Step, slot: Slot) -> None:
    """The line is over. If it is owed and no screen showed it, it will air again."""
    air = step.world.air
    segment, air.slot = air.segment(slot.segment_id), None
    is_owed = segment.worth_lc and segment.owed
    if slot.is_title or (is_owed and not slot.shown):
        return
    del segment.cues[0]
    if is_owed and not segment.begun:
        running_order.note_beginning(air, segment)
    segment.begun = True
    if not segment.cues:
        if air.staged_id == segment.id:
            end_scene(step)
        step.end_segment(segment, "unseen" if segment.unseen else "aired")
    elif segment.stale_wall_ms:  # its next line has as long to wait as its first had left
        segment.stale_wall_ms = WallMs(max(segment.stale_wall_ms, step.now + _ASIDE_PATIENCE_MS))


def cut(step: Step) -> None:
    """Takes the line off the screen at once. Its segment stays, and would air it again."""
    air = step.world.air
    if air.slot:
        step.emit(Cut((air.slot.seq,)))
        air.slot = None


def finish_early(step: Step) -> None:
    """Whoever was watching has had what they will of it."""
    if slot := step.world.air.slot:
        _finish(step, slot)


def drop(step: Step, unwanted: Callable[[Segment], object], ending: Ending = "withdrawn") -> None:
    air: Air = step.world.air
    for segment in [one for one in air.queue if unwanted(one)]:
        if air.slot and air.slot.segment_id == segment.id:
            cut(step)
        if air.staged_id == segment.id:
            end_scene(step)
        step.end_segment(segment, "unseen" if segment.unseen else ending)
