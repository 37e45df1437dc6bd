"""Brings back, from the journal, what a save has missed. Applying any of it twice changes nothing."""

from copy import copy
from functools import partial
from operator import is_

from livehouse.core.clock import day_number
from livehouse.core.inputs import CatchUp, Mute, Removal
from livehouse.core.records import OwedScene, Receipt
from livehouse.core.signals import OwnPurchaseRestored, PurchaseRestored, ScenesRestored
from livehouse.core.world import Pending
from livehouse.engine import air, banners, calls, corrections, moderation, tips, viewers
from livehouse.engine.step import Step
from livehouse.store import owed
from livehouse.store.journal_lines import Purchased, ScenesOwed, ThanksGiven, Tipped


def catch_up(step: Step, _: CatchUp) -> None:
    """Outcomes come back as they were, whatever the prices are now. None of it is shown a second time."""
    step.dispatch()
    world, shown = step.world, len(step.events)
    world.production = step.store.production
    present, step.restoring = (step.now, step.house_ms), True
    scenes, is_told = owed.scenes(world), False
    for entry in step.store.missed():
        step.now, step.house_ms = entry.wall_ms, entry.house_ms  # the ledger keeps the first dates
        for change in entry.changes:
            match change:
                case Tipped():
                    _restore_tip(step, change.receipt, change.paid_lc)
                    if not change.has_message and (tip := step.store.tip(change.receipt.key)) and tip.message:
                        moderation.remove_words(step, tip)
                case Purchased():
                    if not step.store.has_purchased_since(change.item_id, entry.wall_ms):
                        step.notify(OwnPurchaseRestored(change.item_id, change.paid_lc))
                case ThanksGiven():
                    _restore_thanks(step, change.tip_keys)
                case ScenesOwed():
                    scenes, is_told = change.scenes, True
                case Mute():
                    moderation.mute(step, change)
                case Removal():
                    moderation.remove(step, change)
            calls.send_asks(step, hold=True)
        world.seq = max(world.seq, entry.seq)
        del step.events[shown:]
    (step.now, step.house_ms), step.restoring = present, False
    _restore_scenes(step, scenes, is_told)
    del step.events[shown:]
    for key in world.streaks:
        tips.keep_open(step, key, world.streaks[key].lc)


def _restore_scenes(step: Step, scenes: list[OwedScene], is_told: bool) -> None:
    """Those that were owed come back. If the journal has told which they are, the others have aired."""
    lost = list(scenes)
    for scene, holder in list(owed.scenes_in_hand(step.world)):
        if scene in lost:
            lost.remove(scene)
        elif is_told and isinstance(holder, Pending):
            del step.world.pending[holder.id]
        elif is_told:
            air.drop(step, partial(is_, holder), "dropped")
    step.notify(ScenesRestored(lost))
    calls.send_asks(step, hold=True)


def _restore_thanks(step: Step, keys: tuple[str, ...]) -> None:
    step.store.mark_thanked(keys)
    tips.recall_thanks(step, keys)
    owed.close_banners(step.store.db, keys, seen=True)


def _restore_tip(step: Step, then: Receipt, paid_lc: int) -> None:
    known = step.store.tip(then.key)
    receipt = known or _first_sight(step, then)
    receipt.count = max(receipt.count, then.count)
    tips.credit(step, receipt, then.lc)
    if receipt.state != "settled" or receipt.unannounced:
        receipt.amount_micros, receipt.currency = then.amount_micros, then.currency
        receipt.state, receipt.size = then.state, then.size
        if then.unannounced:
            step.world.streaks.pop(receipt.key, None)
        elif then.state == "settled" and not then.lc:
            step.book_money("dismissal", 0, receipt.key)
        elif then.state == "settled":
            receipt.wish_item_id, receipt.duplicate = then.wish_item_id, then.duplicate
            receipt.item_id, receipt.fund_item_id, receipt.fund_id = then.item_id, then.fund_item_id, None
            tips.settle(step, receipt, paid_lc)
        elif then.state == "open":
            tips.keep_open(step, receipt.key, receipt.lc)
    elif then.item_id and not receipt.item_id:
        receipt.item_id = then.item_id
        step.notify(PurchaseRestored(receipt, paid_lc))
    if then.priced_seq > receipt.priced_seq:
        corrections.set_worth(step, receipt, then.worth_lc)
        receipt.priced_seq = then.priced_seq
    if then.thanks == "given":
        _restore_thanks(step, (receipt.key,))
        receipt.thanks = "given"
    elif then.thanks != "none":
        tips.owe_thanks(step, receipt)
        if receipt.held:  # any other has had its banner owed as it settled
            banners.owe(step, receipt, step.compiled.label("held"))
    step.store.save_tip(receipt)


def _first_sight(step: Step, then: Receipt) -> Receipt:
    if then.mock:
        step.mark_mock("platform")
    viewer = step.store.viewer(then.viewer_key)
    viewer.days, viewer.last_day = viewer.days or 1, max(viewer.last_day, day_number(step.house_ms))
    if not viewer.muted and then.name not in ("", step.compiled.anonymous.ja):
        viewers.rename(step, viewer, then.name)
        viewer.named_day, viewer.banned = viewer.last_day, False
    elif not viewer.name:  # it has expired, and the platform can be asked; an erasure follows if it was one
        viewer.name, viewer.named_day = step.compiled.anonymous.ja, 0
    step.store.save_viewer(viewer)
    receipt = copy(then)
    receipt.corrected_lc = receipt.priced_seq = 0
    receipt.name, receipt.lc, receipt.state, receipt.thanks = viewer.name, 0, "open", "none"
    return receipt
