"""When the shop acts: on wishes, on tips, and at the turn of the day."""

from msgspec import Struct

from livehouse.core.errors import unknown
from livehouse.core.events import TipCorrected
from livehouse.core.inputs import Grant
from livehouse.core.numbers import MAX_MESSAGE_CHARS, MAX_TIP_LC, whole_number
from livehouse.core.records import Viewer
from livehouse.core.signals import (
    CommentHeard,
    Correcting,
    DayStarted,
    OwnPurchaseRestored,
    PurchaseRestored,
    Resumed,
    Settled,
    Settling,
    TipArrived,
)
from livehouse.engine import Mechanic, Step, on
from livehouse.household import supporters
from livehouse.household.shop import goods
from livehouse.household.shop.choice import Purpose, choose
from livehouse.rules.markup import without_emoji_codes
from livehouse.rules.text import fold
from livehouse.rules.wishes import Wish
from livehouse.rules.wishes.echoes import echoed_names


class Shop(Mechanic):
    retry = True
    State = goods.ShopState

    class Data(Struct, forbid_unknown_fields=True):
        purposes: dict[str, Purpose] = {}  # the first with a word in the message counts
        celebrations: tuple[str, ...] = ()  # items that no solemn tip buys, whatever it says

    @on(CommentHeard)
    def note_wish(self, step: Step, _: object, heard: CommentHeard) -> None:
        """For a gift, which has no text. A refusal takes a wish back; a mention displaces no request."""
        viewer, (wish, refused) = heard.viewer, step.compiled.wishes.read(heard.quote.text)
        if viewer.wish_item_id in refused:
            viewer.wish_item_id = None
        if wish and (wish.asked or not (viewer.wish_asked and _recent_wish(step, viewer))):
            viewer.wish_item_id, viewer.wish_asked, viewer.wish_wall_ms = wish.item_id, wish.asked, step.now

    @on(TipArrived)
    def read_wish(self, step: Step, _: object, arrived: TipArrived) -> None:
        """A blocked message still buys what it wished for: only its words are lost."""
        message = without_emoji_codes(arrived.tip.message[:MAX_MESSAGE_CHARS])
        if (
            wish := _echoed(step, message) or step.compiled.wishes.find(message)
            if message.strip()
            else _recent_wish(step, arrived.viewer)
        ):
            arrived.receipt.wish_item_id, arrived.receipt.wish_asked = wish.item_id, wish.asked

    @on(Settling)
    def pick(self, step: Step, _: object, settling: Settling) -> None:
        receipt = settling.receipt
        if not step.restoring:
            _choose_for(step, settling)
        if receipt.fund_item_id in step.show.items:
            full = goods.pay_into_fund(step, receipt.fund_item_id, receipt.lc)
            receipt.fund_id = step.world.funds[receipt.fund_item_id].id
            if full and not step.restoring:
                receipt.item_id = receipt.fund_item_id

    @on(Settled)
    def deliver(self, step: Step, _: object, settled: Settled) -> None:
        receipt = settled.receipt
        if receipt.item_id and _is_wanted(step, receipt.item_id):
            via: goods.Via = "fund" if receipt.fund_item_id else "tip"
            goods.gain(step, receipt.item_id, via, receipt, price_lc=settled.paid_lc)

    @on(PurchaseRestored)
    def deliver_again(self, step: Step, _: object, restored: PurchaseRestored) -> None:
        receipt = restored.receipt
        if receipt.item_id and _is_wanted(step, receipt.item_id):
            goods.gain(step, receipt.item_id, "fund", receipt, price_lc=restored.paid_lc)
            if receipt.item_id in step.show.items:
                supporters.remember_givers(step, receipt.item_id, supporters.givers_of(step, receipt))

    @on(OwnPurchaseRestored)
    def buy_again(self, step: Step, _: object, restored: OwnPurchaseRestored) -> None:
        if _is_wanted(step, restored.item_id):
            goods.gain(step, restored.item_id, "saving", price_lc=restored.paid_lc)

    @on(Correcting)
    def correct_fund(self, step: Step, _: object, correcting: Correcting) -> None:
        goods.correct_fund(step, correcting.receipt, correcting.change_lc)

    @on(TipCorrected)
    def buy_if_filled(self, step: Step, _: object, corrected: TipCorrected) -> None:
        if corrected.change_lc > 0 and not step.restoring:
            goods.review_funds(step)

    @on(DayStarted, Resumed)
    def review(self, step: Step, state: goods.ShopState, signal: DayStarted | Resumed) -> None:
        if isinstance(signal, DayStarted):
            state.shopped_today_lc = 0
        goods.review_funds(step)

    @on(Grant)
    def grant(self, step: Step, _: object, order: Grant) -> None:
        step.mark_forced()
        if order.item_id is not None:
            if order.item_id not in step.show.items:
                raise unknown("item", order.item_id, step.show.items)
            goods.give(step, order.item_id, whole_number("count", order.count, 1, 1_000_000))
        if order.lc:
            step.book_money("grant", whole_number("lc", order.lc, 1, MAX_TIP_LC))


def _choose_for(step: Step, settling: Settling) -> None:
    receipt = settling.receipt
    wish = Wish(receipt.wish_item_id, receipt.wish_asked) if receipt.wish_item_id else None
    if settling.was_streak:
        wish = _recent_wish(step, step.store.viewer(receipt.viewer_key)) or wish
    refused = step.compiled.wishes.read(receipt.message)[1] if receipt.message else ()
    purposes = Shop.data(step.show).purposes.values()
    folded = "" if wish and wish.asked and wish.item_id in step.show.items else _plain(receipt.message)
    purpose = next((one for one in purposes if one.is_meant(folded, step.world)), None) if folded else None
    if receipt.solemn:  # any guess might hurt, as a car would after a crash
        celebrations = Shop.data(step.show).celebrations
        wish = wish if wish and wish.asked and wish.item_id not in celebrations else None
        meant = (purpose.items or step.world.funds) if purpose else ()
        refused = {*refused, *celebrations, *(step.show.items.keys() - set(meant))}
    choice = choose(step.show, step.world, receipt.lc, wish, refused, purpose)
    receipt.item_id, receipt.fund_item_id = choice.item_id, choice.fund_item_id
    receipt.duplicate = choice.duplicate
    receipt.wish_item_id = choice.instead_of or (wish.item_id if wish else None)
    if choice.instead_of:
        label = "shelf_full" if choice.duplicate in (None, "stacked") else choice.duplicate
        settling.notice = step.compiled.label(label, choice.instead_of)


def _echoed(step: Step, message: str) -> Wish | None:
    """For "same as Ben", the item beside his name among the supporters on screen, if there is one Ben."""
    if not (names := echoed_names(message)):
        return None
    item_ids = {
        one.item_id
        for one in step.world.supporters
        if names & {fold(one.name).removeprefix("@"), fold(step.compiled.called(one.name))}
    }
    item_id = item_ids.pop() if len(item_ids) == 1 else None
    item = step.show.items.get(item_id or "")
    return Wish(item_id, True) if item_id and item and not item.is_kept else None  # it cannot be had twice


def _plain(message: str) -> str:
    return fold(message).replace("’", "'")  # as phones type it


def _is_wanted(step: Step, item_id: str) -> bool:
    """A backup may already hold the permanent that a restored tip bought."""
    item = step.show.items.get(item_id)
    return not (step.restoring and item and item.is_kept and item_id in step.world.inventory)


def _recent_wish(step: Step, viewer: Viewer) -> Wish | None:
    if viewer.wish_item_id and 0 <= step.now - (viewer.wish_wall_ms or 0) <= step.rules.wish_memory_ms:
        return Wish(viewer.wish_item_id, bool(viewer.wish_asked))
    return None
