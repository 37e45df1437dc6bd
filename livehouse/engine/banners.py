"""The banners' side of the running order. Larger tips go first, and in a crowd they share a banner."""

from msgspec.structs import replace

from livehouse.core.air import BannerSlot
from livehouse.core.clock import WallMs
from livehouse.core.events import SIZES, Banner, BannerShown, BannerWords, Cut, Size
from livehouse.core.records import EFFECTS, Receipt
from livehouse.core.show import Text
from livehouse.engine.step import Step
from livehouse.rules.money import decimal_text
from livehouse.rules.running_order import MOST_MESSAGE_MS, text_ms
from livehouse.store import owed
from livehouse.store.owed import OwedBanner

MAX_TEST_BANNERS = 3
_ALONE_MS = {"small": 3500, "medium": 6000, "large": 9000}
_BUSY_MS = {"small": 3000, "medium": 3500, "large": 5000}
_NOTICE_MS = 2000
_LEAST_WORDS_MS = 4500  # to read its message, unless another banner waits
_PAGE_CHARS = 72  # as the screen pages a message
_LEAST_MS = 1500  # before a larger tip takes its place
_MOST_ALONE = {"small": 1, "medium": 4, "large": 2}  # with more than this many waiting, they share
_SHARED, _SHARED_MS = 9, 3000
_CROWD, _CROWD_MS = 28, 3400
_TIPS_AT_ONCE = 100


def banner_of(receipt: Receipt, notice: Text | None) -> Banner:
    return Banner(
        tip_key=receipt.key,
        platform=receipt.platform,
        name=receipt.name,
        amount="" if receipt.held else decimal_text(receipt.amount_micros, receipt.count),
        currency=receipt.currency,
        lc=receipt.lc,
        size=receipt.size,
        effects=receipt.effects,
        message=receipt.message,
        gift_name=receipt.gift_name,
        count=receipt.count,
        item_id=receipt.item_id,
        duplicate=receipt.duplicate,
        fund_item_id=receipt.fund_item_id,
        notice=notice,
        held=receipt.held,
        solemn=receipt.solemn,
        mock=receipt.mock,
        sent_wall_ms=receipt.sent_wall_ms,
        received_wall_ms=receipt.received_wall_ms,
    )


def owe(step: Step, receipt: Receipt, notice: Text | None) -> None:
    air = step.world.air
    if air.banner and receipt.key in air.banner.tip_keys:  # it was held, and now has a price
        air.banner.tip_keys = tuple(key for key in air.banner.tip_keys if key != receipt.key)
    owed.add_banner(step.store.db, receipt, notice)
    step.emit(banner_of(receipt, notice))
    air.banners_due = True
    _hurry(step, receipt.size)


def add_words(step: Step, tip_key: str, message: str) -> None:
    air = step.world.air
    if (slot := air.banner) and not slot.shared and slot.tip_keys[:1] == (tip_key,):
        if not air.banners_due:
            slot.until_wall_ms = WallMs(max(slot.until_wall_ms, step.now + _words_ms(message)))
        step.emit(BannerWords(tip_key, message, max(0, slot.until_wall_ms - step.now)))


def _words_ms(message: str) -> int:
    return min(max(text_ms(message), _LEAST_WORDS_MS), MOST_MESSAGE_MS)


def least_reading_ms(message: str, duration_ms: int) -> int:
    """How long a banner must stay for its message to be read. Pages are spread over all of `duration_ms`."""
    if len(message) > _PAGE_CHARS:
        return max(_words_ms(message), duration_ms)
    return max(text_ms(message), _LEAST_MS)


def add_test(step: Step, banner: Banner) -> None:
    air = step.world.air
    step.emit(banner)
    air.test_banners = [*air.test_banners, banner][-MAX_TEST_BANNERS:]
    _hurry(step, banner.size)


def _hurry(step: Step, size: Size) -> None:
    if (slot := step.world.air.banner) and not slot.shared:
        is_larger = SIZES.index(size) < SIZES.index(slot.size)
        stay_ms = _LEAST_MS if is_larger else _BUSY_MS[slot.size]
        if is_larger or size == slot.size:
            slot.until_wall_ms = WallMs(
                min(slot.until_wall_ms, max(slot.since_wall_ms + stay_ms, step.now + 1))
            )


def finish(step: Step) -> None:
    """Takes the banner down. What a screen should have shown and did not stays due."""
    air = step.world.air
    slot, air.banner = air.banner, None
    if slot and (slot.shown or (air.screen == "none" and not air.awaited_wall_ms)):
        owed.close_banners(step.store.db, slot.tip_keys, seen=slot.shown)
    elif slot:
        air.banners_due = True


def cut(step: Step, *, again: tuple[str, ...] = ()) -> None:
    """Takes it down early. The tips in `again` get another, as all do if nobody saw it."""
    air = step.world.air
    if slot := air.banner:
        step.emit(Cut((slot.seq,)))
        if slot.shown:
            owed.close_banners(step.store.db, (key for key in slot.tip_keys if key not in again), seen=True)
        air.banner, air.banners_due = None, True


def start(step: Step) -> None:
    air, db = step.world.air, step.store.db
    if air.test_banners:
        banner = air.test_banners.pop(0)
        return _put_up(step, [banner], [1], (), _ALONE_MS[banner.size])
    if air.awaited_wall_ms:
        return
    waiting = owed.banners_due(db, _TIPS_AT_ONCE)
    # A stream of large tips takes turns with a queue of medium ones, which it would otherwise starve.
    is_turn = air.last_banner == "large" and len(waiting) > 1 and len(waiting[1]) > _SHARED
    is_turn = is_turn and waiting[1][0].size == "medium"
    if not waiting:
        air.banners_due = False
        return
    due = waiting[is_turn]
    size, tippers = due[0].size, _by_tipper(due)
    if len(tippers) <= _MOST_ALONE[size]:
        count, duration_ms = 1, (_BUSY_MS if len(tippers) > 1 or len(waiting) > 1 else _ALONE_MS)[size]
        duration_ms += _NOTICE_MS if due[0].notice else 0
    elif len(tippers) <= 2 * _SHARED or (size == "large" and len(tippers) <= 4 * _SHARED):
        count, duration_ms = _SHARED, _SHARED_MS
    else:
        count, duration_ms = _CROWD, _CROWD_MS
    tippers = tippers[:count]
    banners = [banner_of(tip, rows[0].notice) for rows in tippers if (tip := step.store.tip(rows[0].tip_key))]
    if any(one.solemn for one in banners):
        banners = [replace(one, solemn=True, effects=EFFECTS["small"]) for one in banners]
    banners = [one if one.tip_key in air.passed_tip_keys else replace(one, message="") for one in banners]
    keys = tuple(row.tip_key for rows in tippers for row in rows)
    air.banners_due = len(waiting) > 1 or not len(keys) == len(due) < _TIPS_AT_ONCE
    if len(banners) == 1 and banners[0].message and not air.banners_due:
        duration_ms = max(duration_ms, _words_ms(banners[0].message))
    air.last_banner = size
    _put_up(step, banners, [len(rows) for rows in tippers], keys, duration_ms)


def _by_tipper(due: list[OwedBanner]) -> list[list[OwedBanner]]:
    """One viewer's small tips count as one."""
    tippers: dict[str, list[OwedBanner]] = {}
    for row in due:
        merges = row.size == "small" and not row.notice
        tippers.setdefault(f"by {row.viewer_key}" if merges else row.tip_key, []).append(row)
    return list(tippers.values())


def _put_up(
    step: Step, banners: list[Banner], tips: list[int], keys: tuple[str, ...], duration_ms: int
) -> None:
    air = step.world.air
    step.emit(BannerShown(tuple(banners), tuple(tips), keys, duration_ms, unseen=air.screen == "none"))
    air.banner = BannerSlot(
        seq=step.world.seq,
        since_wall_ms=step.now,
        until_wall_ms=WallMs(step.now + duration_ms),
        shown=air.screen == "assumed",
        size=banners[0].size,
        tip_keys=keys,
        shared=len(banners) > 1,
    )
