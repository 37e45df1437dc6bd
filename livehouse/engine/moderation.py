"""Removals, time-outs, bans and mutes. The money always stays."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from livehouse.core.clock import MINUTE_MS
from livehouse.core.events import Cleared
from livehouse.core.inputs import Input, Mute, Removal, Tip
from livehouse.core.records import Memory, Receipt, Viewer
from livehouse.core.signals import Withdrawn
from livehouse.core.world import World
from livehouse.engine import grief, screen, viewers
from livehouse.engine.step import Step
from livehouse.rules.text import quoted
from livehouse.store import retention

TIME_OUT_REACH_MS = 10 * MINUTE_MS  # a time-out takes the words of tips as recent as this


def moderation_first(inputs: Sequence[Input]) -> Sequence[Input]:
    """So that what is removed within one batch is never shown at all."""
    return sorted(inputs, key=lambda item: type(item) not in (Mute, Removal)) if len(inputs) > 1 else inputs


def without_removed_words(step: Step, tip: Tip) -> Tip:
    """Moderators can be quicker than the platform's copy of a tip. Their removal has left its id as seen."""
    if not tip.message:
        return tip
    viewer = step.store.viewer(tip.viewer_key)
    outrun = not viewer.muted and viewers.is_put_out(step, tip, viewer)  # a muted one's wish still counts
    return replace(tip, message="") if outrun or step.store.has_seen(tip.key) else tip


def remove(step: Step, removal: Removal) -> None:
    key = f"{removal.platform}:{removal.id}"
    step.store.note_moderation(removal)
    is_new = step.store.first_sight(key)  # whatever comes later under this id will find itself seen
    if tip := step.store.tip(key):
        remove_words(step, tip)
    elif not is_new:
        _withdraw(step, Withdrawn(message_key=key))
        step.emit(Cleared(comment_key=key))


def remove_words(step: Step, tip: Receipt) -> None:
    if tip.message:
        tip.message = ""
        step.store.save_tip(tip)
        step.store.blank_words(tip.viewer_key, tip.key)
    for pending in [pending for pending in step.world.pending.values() if tip.key in pending.tip_keys]:
        step.ask_again(pending)
    _withdraw(step, Withdrawn(message_key=tip.key, name=tip.name), known=True)
    step.emit(Cleared(comment_key=tip.key))


def mute(step: Step, order: Mute) -> None:
    store, erased = step.store, order.kind in ("mute", "ban")
    viewer = store.viewer(f"{order.platform}:{order.user_id}")
    if order.kind == "time_out":
        for key in retention.tips_with_words(store.db, viewer.key, step.now - TIME_OUT_REACH_MS, step.now):
            if tip := store.tip(key):
                remove_words(step, tip)
    if order.kind != "unmute":
        name = "" if viewer.name == step.compiled.anonymous.ja else viewer.name
        _withdraw(step, Withdrawn(viewer.key, erased=erased, name=name), known=erased and bool(viewer.name))
        step.emit(Cleared(name=name, viewer_key=viewer.key, erased=erased))
    if erased:
        _erase(step, viewer)
    if order.kind in ("mute", "unmute"):
        viewer.muted = order.kind == "mute"
        if not viewer.muted:
            viewers.bar_name(step, viewer.key, "")
    else:
        viewer.banned, viewer.put_out_wall_ms = viewer.banned or erased, step.now
    store.save_viewer(viewer)
    store.note_moderation(order)


def keys_in_mind(step: Step) -> set[str]:
    """The keys of the viewers and messages that the world, its mechanics and the memories refer to."""
    keys = retention.keys_in(msgspec.json.encode(step.world))
    return keys | {key for memory in step.memories for key in (memory.viewer_key, memory.message_key) if key}


def forget_recent_lines(world: World) -> None:
    """A model may have put a name or a comment in words of its own, which no search would find."""
    for resident in world.characters.values():
        resident.recent_lines.clear()


def _withdraw(step: Step, words: Withdrawn, known: bool = False) -> None:
    """Sees that they are neither aired, answered, prompted nor remembered. `known`: the save has them."""
    world, key = step.world, words.message_key or words.viewer_key
    memories = [memory for memory in step.memories if _recalls(step, memory, words)]
    for memory in memories:
        step.forget(memory)
    if known or memories or msgspec.json.encode(key) in msgspec.json.encode(world):
        forget_recent_lines(world)
    step.store.note_erasure()  # the write-ahead log has earlier worlds, which this one says nothing of
    is_supporter = words.erased and retention.has_tips(step.store.db, key)
    screen.withdraw(step, words, may_be_named=is_supporter or bool(memories))
    for pending in [*step.asks, *world.pending.values()]:
        kept = tuple(one for one in pending.comments if not words.covers(one.viewer_key, one.quote.key))
        if kept != pending.comments:
            pending.comments = kept
            if world.pending.get(pending.id) is pending:  # the model has already been told
                step.ask_again(pending)
    step.notify(words)


def _recalls(step: Step, memory: Memory, words: Withdrawn) -> bool:
    if words.message_key:
        return memory.message_key == words.message_key
    if words.erased and not memory.viewer_key:  # whoever wrote it should have said whom it is about
        return bool(words.name) and quoted(words.name) in memory.text
    # A memory bears the time at which its cycle began.
    is_recent_talk = memory.message_key and memory.house_ms >= step.world.cycle_house_ms - TIME_OUT_REACH_MS
    return memory.viewer_key == words.viewer_key and bool(words.erased or is_recent_talk)


def _erase(step: Step, viewer: Viewer) -> None:
    world, store, key = step.world, step.store, viewer.key
    if tipped := retention.has_tips(store.db, key):
        retention.erase_messages(store.db, key)
        store.blank_words(key)
    viewer.name, viewer.named_day = step.compiled.anonymous.ja, None
    viewer.gave, viewer.wish_item_id = "", None
    grief.forget_griever(world, key)
    world.supporters = [one for one in world.supporters if one.viewer_key != key]
    world.givers = {item_id: one for item_id, one in world.givers.items() if one.viewer_key != key}
    for pending in [*world.pending.values(), *step.asks]:
        if pending.viewer and pending.viewer.viewer_key == key:
            pending.viewer = None
    if tipped:  # any prompt that is out may hold their name, as a giver or in a memory
        for pending in list(world.pending.values()):
            step.ask_again(pending)
