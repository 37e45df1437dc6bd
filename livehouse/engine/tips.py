"""Money coming in: credit it, let the mechanics spend it, show the banner. Thanks never hold this up."""

from livehouse.core.clock import WallMs
from livehouse.core.events import Credited, Held
from livehouse.core.inputs import Tip
from livehouse.core.records import Receipt
from livehouse.core.show import Text
from livehouse.core.signals import Settled, Settling, ThanksOwed, TipArrived
from livehouse.core.world import Streak
from livehouse.engine import air, banners, grief, viewers
from livehouse.engine.step import Step
from livehouse.rules.money import MAX_AMOUNT_MICROS, size_of
from livehouse.rules.text import clean

MESSAGE_CHARS = 350
_MAX_WALL_MS = 10**14  # a date that Python can print and SQLite can hold


def keep_open(step: Step, key: str, lc: int) -> None:
    step.world.streaks[key] = Streak(lc, WallMs(step.now + step.rules.streak_quiet_ms))


def readable(tip: Tip) -> int | None:
    return tip.amount_micros if 0 < (tip.amount_micros or 0) <= MAX_AMOUNT_MICROS else None


def first_sight(step: Step, tip: Tip, key: str) -> Receipt:
    viewer = step.store.viewer(tip.viewer_key)
    viewers.arrive(step, tip, viewer)
    step.store.save_viewer(viewer)
    receipt = Receipt(
        key=key,
        platform=tip.platform,
        viewer_key=viewer.key,
        name=viewer.name,
        kind=tip.kind,
        amount_micros=readable(tip),
        currency=clean(tip.currency, 20),
        amount_text=clean(tip.amount_text, 40),
        message="" if viewer.muted else step.filtered(tip.message, MESSAGE_CHARS, "tip_message"),
        gift_name=step.filtered(tip.gift_name, 60, "tip_message"),
        mock=tip.mock,
        sent_wall_ms=tip.sent_wall_ms if 0 < (tip.sent_wall_ms or 0) < _MAX_WALL_MS else None,
        received_wall_ms=step.now,
        solemn=grief.hear_tip(step, tip),
    )
    step.notify(TipArrived(tip, receipt, viewer))
    return receipt


def hold(step: Step, receipt: Receipt, count: int, reason: str) -> None:
    receipt.count = count
    if not receipt.held:
        receipt.state, receipt.size = "held", "medium"
        step.emit(Held(receipt.key, reason))
        _show(step, receipt, step.compiled.label("held"))
    step.store.save_tip(receipt)


def credit(step: Step, receipt: Receipt, total_lc: int, streak_open: bool = False) -> None:
    rise_lc = total_lc - receipt.lc
    if rise_lc <= 0:
        return
    receipt.lc = total_lc
    step.book_money("tip", rise_lc, receipt.key)
    count_tipped(step, receipt, rise_lc)
    step.emit(Credited(receipt.key, receipt.name, rise_lc, receipt.count, receipt.gift_name, streak_open))


def count_tipped(step: Step, receipt: Receipt, change_lc: int) -> None:
    step.world.tipped_lc += change_lc
    viewer = step.store.viewer(receipt.viewer_key)
    viewer.tipped_lc += change_lc
    step.store.save_viewer(viewer)


def settle(step: Step, receipt: Receipt, paid_lc: int | None = None) -> None:
    """The tip is whole: it buys what it buys, once. In a restore, the receipt already says what."""
    settling = Settling(receipt, was_streak=step.world.streaks.pop(receipt.key, None) is not None)
    receipt.state = "settled"
    if not step.restoring:
        receipt.size = size_of(step.rules, receipt.lc)
    step.notify(settling)
    _show(step, receipt, settling.notice)
    step.notify(Settled(receipt, paid_lc))


def owe_thanks(step: Step, receipt: Receipt) -> None:
    if receipt.thanks in ("due", "unseen"):
        # It was held, and may now be of another size, whose lane would thank it too.
        recall_thanks(step, (receipt.key,))
    if receipt.thanks != "given":
        receipt.thanks = "due"
        step.notify(ThanksOwed(receipt))


def recall_thanks(step: Step, keys: tuple[str, ...]) -> None:
    """Takes tips out of the thanks that are being written or wait to air."""
    air.drop(step, lambda one: not set(keys).isdisjoint(one.tip_keys))
    for pending in list(step.world.pending.values()):
        if any(key in pending.tip_keys for key in keys):
            step.ask_again(pending)
    for pending in step.asks:
        pending.tip_keys = tuple(key for key in pending.tip_keys if key not in keys)


def _show(step: Step, receipt: Receipt, notice: Text | None) -> None:
    owe_thanks(step, receipt)
    banners.owe(step, receipt, notice)
