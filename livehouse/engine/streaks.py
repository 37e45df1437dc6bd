"""A tip as its platform tells it: again and again, and with a count that may rise.

The highest count seen is kept, which makes any repeat or reordering harmless. What a streak adds after
it was settled is a part with a row of its own, which buys and is thanked as any tip is.
"""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from livehouse.core.inputs import IN_DOUBT, Tip
from livehouse.core.numbers import MAX_STREAK_COUNT, MAX_TIP_LC
from livehouse.core.records import Receipt, part_key
from livehouse.engine import moderation, tips
from livehouse.engine.step import Step
from livehouse.rules.money import Unpriceable, size_of, to_lc
from livehouse.store import Store


def receive(step: Step, tip: Tip) -> None:
    tip = moderation.without_removed_words(step, tip)
    parts = parts_of(step.store, tip.key) or [tips.first_sight(step, tip, tip.key)]
    known = sum(part.count for part in parts)
    count = max(1, min(tip.count, MAX_STREAK_COUNT + 1), known)
    if parts[-1].state == "settled" and count > known:
        _go_on(step, tip, parts)
    if parts[-1].state != "settled":
        _update(step, tip, parts, count)
    step.receipts.append(whole(parts))


def parts_of(store: Store, key: str) -> list[Receipt]:
    parts: list[Receipt] = []
    while part := store.tip(part_key(key, len(parts) + 1)):
        parts.append(part)
    return parts


def whole(parts: Sequence[Receipt]) -> Receipt:
    """The streak's count and worth in all, on the receipt of its latest part that was shown."""
    if len(parts) == 1:
        return parts[0]
    return replace(
        next((part for part in reversed(parts) if not part.unannounced), parts[0]),
        count=sum(part.count for part in parts),
        lc=sum(part.lc for part in parts),
        corrected_lc=sum(part.corrected_lc for part in parts),
    )


def whole_tip(store: Store, key: str) -> Receipt | None:
    """What has come of a tip by now, with all that it added late."""
    return whole(parts) if (parts := parts_of(store, key)) else None


def settle_quiet(step: Step) -> None:
    for key in [key for key, streak in step.world.streaks.items() if streak.quiet_wall_ms <= step.now]:
        receipt = step.store.tip(key)
        assert receipt is not None
        _close(step, receipt)
        step.store.save_tip(receipt)


def _go_on(step: Step, tip: Tip, parts: list[Receipt]) -> None:
    """Small rises add up until they matter, unless the house has spent them."""
    last = parts[-1]
    if last.unannounced and not last.priced_seq and last.lc <= step.world.spare_lc:
        last.state = "open"
        return
    _add_part(step, tip, parts)


def _add_part(step: Step, tip: Tip, parts: list[Receipt]) -> None:
    # Its words have had their banner, and may have been removed since.
    last, part = (
        parts[-1],
        tips.first_sight(step, replace(tip, message=""), part_key(tip.key, len(parts) + 1)),
    )
    if not (part.wish_item_id or last.item_id or last.duplicate):
        part.wish_item_id, part.wish_asked = last.wish_item_id, last.wish_asked
    parts.append(part)


def _update(step: Step, tip: Tip, parts: list[Receipt], count: int) -> None:
    """Brings the last part, which is not settled, to where the whole streak has `count` gifts."""
    part, before = parts[-1], sum(one.count for one in parts[:-1])
    rose = count - before > part.count
    if rose or part.held:
        try:
            lc = _price(step, tip, parts, before, count)
        except Unpriceable as reason:
            if rose:
                _hold_the_rise(step, tip, parts, count, str(reason))
            return
        if part.held:  # it came again, and this time it can be priced
            part.amount_micros, part.currency = tips.readable(tip), tip.currency
        part.count, part.state = count - before, "open"
        tips.credit(step, part, lc, streak_open=not tip.final)
    elif not tip.final:
        return
    if tip.final:
        _close(step, part)
    else:
        tips.keep_open(step, part.key, part.lc)
    step.store.save_tip(part)


def _hold_the_rise(step: Step, tip: Tip, parts: list[Receipt], count: int, reason: str) -> None:
    if parts[-1].state == "open" and parts[-1].count:
        _close(step, parts[-1])
        step.store.save_tip(parts[-1])
        _add_part(step, tip, parts)
    tips.hold(step, parts[-1], count - sum(one.count for one in parts[:-1]), reason)


def _close(step: Step, part: Receipt) -> None:
    if part.late and part.thanks == "none" and size_of(step.rules, part.lc) == "small":
        part.state = "settled"  # such as a streak's end, a little late: it earns no second banner
        step.world.streaks.pop(part.key, None)
    else:
        tips.settle(step, part)


def _price(step: Step, tip: Tip, parts: list[Receipt], before: int, count: int) -> int:
    """The worth of the gifts after the first `before`. It is rounded on the whole streak's total."""
    try:
        to_lc(step.show, tip.amount_micros, tip.currency)
    except Unpriceable:
        model = _priced_alike(step, tip, parts)
        if model is None:
            raise
        each_lc = Fraction(model.worth_lc, model.count)
        total_lc, before_lc = (int(each_lc * gifts + Fraction(1, 2)) for gifts in (count, before))
        if total_lc > MAX_TIP_LC or count > MAX_STREAK_COUNT:
            raise
        return max(total_lc, 1) - before_lc
    total_lc = to_lc(step.show, tip.amount_micros, tip.currency, count)
    return total_lc - (before and to_lc(step.show, tip.amount_micros, tip.currency, before))


def _priced_alike(step: Step, tip: Tip, parts: list[Receipt]) -> Receipt | None:
    """An earlier part of this streak, or else the same gift as the operator last priced it."""
    priced = [part for part in parts if part.worth_lc]
    if priced:
        return max(priced, key=lambda part: part.priced_seq)
    if tip.kind != "gift" or not parts[-1].gift_name or tip.amount_text.startswith(IN_DOUBT):
        return None
    return step.store.priced_gift(parts[-1])
