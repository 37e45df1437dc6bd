"""What they own, and what a tip buys"""

from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import Acted, ItemGained, SceneStarted
from livehouse.rules.compiled import compile_show
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, written_in
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.meaning import checks, sets
from pytest_livehouse.grammar.rewording import Rival
from pytest_livehouse.meanings import sending
from pytest_livehouse.meanings.occasions import GIFTS, expect_a_gift, is_performed
from pytest_livehouse.meanings.receipts import receipt_of
from pytest_livehouse.steps import money


@sets(
    "item own|buy|unlock|duplicate [only room who bound own buy unlock house done thing kind scene event "
    "perform times]; item bound|done; ~item who [done kind scene visit times]",
    "they already own two cup noodles",
    "こたつをすでに持っている",
)
def grant(
    context: ScenarioContext,
    item: str,
    bound: Bound | None = None,
    people: Any = (),
    kind: str = "",
    scene: str = "",
    duplicate: str = "",
    room: str = "",
    times: Any = None,
) -> None:
    """Forces it. A performance or an outing is paid for by a viewer."""
    if context.factory.show.items[item].is_occasion:
        return sending.tip(context, item=item)
    money.grant_item(context, item, bound.exact if bound else 1)


def _suits(context: ScenarioContext, item_id: str, people: Any, for_whom: bool = False) -> bool:
    """A pet has only its own things. A human may buy those, but they are not bought for a human."""
    item, pets = context.factory.show.items[item_id], set(context.factory.show.pets)
    is_a_pets = bool(item.species or item.for_dog)
    if people and pets.issuperset(people):
        return is_a_pets or item.is_occasion
    return not (for_whom and is_a_pets and pets.isdisjoint(people))


def _is_bought_by(context: ScenarioContext, gained: ItemGained, people: Any) -> bool:
    """What a tip or a fund buys is the household's doing, and shopping is one person's."""
    if gained.via != "shop" or len(people) != 1 or people[0] in context.factory.show.pets:
        return gained.via != "grant"
    trips = (one for one in context.events(Acted) if one.action == "shop" and one.character in people)
    return any(one.house_ms == gained.house_ms for one in trips)


@sets("not thing [own house who fund]", "the house has nothing", "家には何もない")
def is_bare(context: ScenarioContext, people: Any = (), fund: bool = False) -> None:
    held = context.world.funds if fund else context.world.inventory
    expect(not held, "nothing", listed(held))


@checks("provisions [own who house thing ever]", "they have some food", "家に食べ物がある")
def has_food(context: ScenarioContext) -> None:
    items = context.factory.show.items
    food = [id for id in context.world.inventory if items[id].kind == "consumable"]
    expect(food, "some food", listed(food))


def _was_wished_for(context: ScenarioContext, item: str, viewer: str) -> bool:
    key, wishes = viewer and context.latest_from(viewer).viewer_key, compile_show(context.factory.show).wishes
    texts = (written_in(one) for one in context.sent if key in ("", one.viewer_key))
    read = (one.wish_item_id for one in context.house.store.tips() if key in ("", one.viewer_key))
    return item in read or any(wish.item_id == item for wish in map(wishes.find, texts) if wish)


@checks("granted|ignore ask [viewer item thing]", "her wish comes true", "願いがかなう")
def wish_is_granted(context: ScenarioContext, viewer: str = "", item: str = "", ignore: bool = False) -> None:
    receipt = receipt_of(context, viewer)
    if item and not _was_wished_for(context, item, viewer):
        raise BadInput(f"there has been no such wish for the {item}")
    wish = item or receipt.wish_item_id
    is_met = wish and wish in (receipt.item_id, ignore and receipt.fund_item_id)
    expect(bool(is_met) != ignore, f"{'no ' * ignore}{wish or 'wish'}", receipt.item_id or "nothing bought")


@checks(
    "item own [who bound target house stay become unlock thing kind event fresh done]; "
    "~item unlock [who thing kind event fresh done]; item bound|target [stay become];"
    " ~item room [own air fresh]; ~item air; ~item not",
    "the house still has only one kotatsu",
    "カップ麺が2個になる",
)
def owns(
    context: ScenarioContext,
    item: str,
    bound: Bound | None = None,
    target: Bound | None = None,
    people: Any = (),
    kind: str = "",
    room: str = "",
    arrive: bool = False,
    beforehand: bool = False,
    air: bool = False,
    stay: bool = False,
    handled: bool = False,
    gained: bool = False,
    gifted: bool = False,
    fresh: bool = False,
    now: bool = False,
    by_then: bool = False,
    ever: bool = False,
    negated: bool = False,
) -> None:
    is_of = context.factory.show.items[item].kind
    expect(kind in ("", is_of), kind, is_of)
    if ever and negated and not (bound or target) and any(item in one.inventory for one in context.all_along):
        return expect(True, item, "they had it for a time")
    if context.factory.show.items[item].is_occasion:
        if stay and not now:
            raise BadInput(f"a {is_of} is not kept. Write `the {item} takes place`.")
        rooms = [one.room for one in context.events(SceneStarted) if one.id == item]
        expect(not (room and rooms) or room in rooms, room, listed(rooms))
        return is_performed(context, item, bound, people, air=air or arrive)
    if air and handled:
        raise BadInput(f"say that they buy, own or use the {item}")
    expect(_suits(context, item, people), f"something of {listed(people)}'s", f"{item} is for the humans")
    if beforehand:
        expect(item in context.before.inventory, f"{item} before the When", listed(context.before.inventory))
    has_come = arrive or ((gained or fresh) and not (by_then or now or context.setting_up))
    if gifted:
        expect_a_gift(context, item, ever=by_then)
    elif has_come:
        came = [one.item_id for one in context.events(ItemGained)]
        expect(item in came, f"{item} to arrive", listed(came, "nothing came"))
    if bound or target or stay or not (gifted or has_come):  # what came may have been eaten since
        money.has_item(context, item, bound or target)
    if room:
        stands = context.factory.show.items[item].room
        expect(stands == room, room, stands)


@checks("~item trend [bound delta target own]", "the cup noodles go up by 1", "カップ麺が1つ増える")
def stock_changes(
    context: ScenarioContext,
    item: str,
    trend: str,
    bound: Bound | None = None,
    delta: Bound | None = None,
    target: Bound | None = None,
) -> None:
    before, now = context.before.inventory.get(item, 0), context.world.inventory.get(item, 0)
    change = {"up": now - before, "down": before - now}.get(trend, abs(now - before))
    holds = (
        change > 0 and target.allows(now)
        if target
        else by.allows(change)
        if (by := delta or bound)
        else change > 0
    )
    expect(holds, f"{item} {trend} {target or delta or bound or ''}", f"{now}, from {before}")


@checks(
    "buy [who tip viewer thing item else tier kind price short done bound times again only fresh own ask "
    "food "
    "streak]; "
    "buy thing|item money [who tip price worth thing item else];"
    "thing|else own|trend [who tip thing else tier kind money price worth fresh]; "
    "tier|kind thing|own [who tip thing own];"
    "thing money [tip price worth else buy]; price money [tip else];"
    " else item|thing [tip item thing own who];"
    " item again own [who];"
    "~tier [tip own]",
    "they buy something else instead",
    "何も購入されない",
)
def buys(
    context: ScenarioContext,
    item: str = "",
    viewer: str = "",
    tier: int = 0,
    kind: str = "",
    money: Bound | None = None,
    bound: Bound | None = None,
    times: Bound | None = None,
    trend: str = "",
    else_: bool = False,
    again: bool = False,
    tip: bool = False,
    people: Any = (),
    ask: bool = False,
    food: bool = False,
    for_whom: bool = False,
    only: bool = False,
    instead: bool = False,
    gifted: bool = False,
    negated: bool = False,
) -> None:
    """Since the latest When. `something else` is anything but what the latest tip wished for."""
    items = context.factory.show.items
    if trend not in ("", "up"):
        raise BadInput("name the item, as in `the cup noodles go down`")
    if ask and not (item or else_):
        item = context.receipt.wish_item_id or "what was asked for"
    elif ask and item and not (negated or else_ or instead):
        expect(_was_wished_for(context, item, viewer), f"a wish for the {item}", "there was none")
    if instead:
        expect(context.receipt.wish_item_id or context.receipt.message, "another wish", "the tip had none")
        expect(context.receipt.wish_item_id != item, f"{item} in place of the wish", "it was the wish")
    kind = "consumable" if food else kind
    if tier and item and not context.sent:
        return expect(items[item].tier == tier, f"tier {tier}", f"tier {items[item].tier}")
    if else_ or again or tip or viewer:
        receipt = receipt_of(context, viewer)
        bought = [receipt.item_id] if receipt.item_id else []
    else:
        bought = [
            one.item_id
            for one in context.events(ItemGained)
            if _is_bought_by(context, one, people * (not for_whom)) and (not gifted or one.via in GIFTS)
        ]
    if context.is_narrowed:
        bought = [id for id in bought if any(one.item_id == id for one in context.events(ItemGained))]
    if again and item:
        gains = sum(one.item_id == item for one in context.events(ItemGained, ever=True))
        is_first = gains < 2 and (item not in context.before.inventory or not context.events(ItemGained))
        bought = [] if is_first else bought
    if negated and money and not bought:
        raise BadInput("nothing was bought, so there is no price to check")
    if only and item and not (bound or times or negated):
        expect(set(bought) <= {item}, f"only {item}", listed(bought))
    if negated and else_ and item:
        bought = [one.item_id for one in context.events(ItemGained) if one.via != "grant"]
    unwanted = (item or context.receipt.wish_item_id) if else_ else None
    fitting = [
        id
        for id in bought
        if (id != unwanted if else_ else item in ("", id))
        and tier in (0, items[id].tier)
        and kind in ("", items[id].kind)
        and (not money or money.allows(items[id].price))
        and _suits(context, id, people, for_whom)
    ]
    if count := bound or times:
        return expect_within(count, len(fitting), listed(bought, ""))
    wanted = [
        f"anything but {unwanted}" if else_ else item or "an item",
        tier and f"of tier {tier}",
        kind,
        money and f"costing {money}",
        bought
        and not any(_suits(context, id, people, for_whom) for id in bought)
        and f"for {listed(people)}",
    ]
    actual = listed(
        (f"{id} ({items[id].price:,} LC, tier {items[id].tier})" for id in bought), "nothing was bought"
    )
    expect(fitting, " ".join(map(str, filter(None, wanted))), actual)


@checks("viewer paid [item]", "only Mika paid for the kotatsu", "みかがこたつに出資した")
def has_paid(context: ScenarioContext, viewer: str, item: str = "") -> None:
    key = context.latest_from(viewer).viewer_key
    theirs = [one for one in context.house.store.tips() if one.viewer_key == key and one.lc]
    went_to = [one.fund_item_id or one.item_id or "the balance" for one in theirs]
    expect(item in went_to if item else any(went_to), f"a payment{item and f' for {item}'}", listed(went_to))


@checks(
    "whole|all spending [tip viewer who rest item]; used_up tip [viewer who item]; used_up whole|all [tip]",
    "the whole tip is spent",
    "投げ銭は全額使われる",
)
def is_all_spent(context: ScenarioContext, viewer: str = "", item: str = "") -> None:
    """It bought something, and left no change."""
    receipt = receipt_of(context, viewer)
    price = context.factory.show.items[receipt.item_id].price if receipt.item_id else 0
    holds = price >= receipt.lc > 0 and item in ("", receipt.item_id)
    expect(holds, f"all {receipt.lc:,} LC spent", f"{price:,} LC, on {receipt.item_id or 'nothing'}")


@checks(
    "dearest [buy thing tip who own price money short]",
    "the dearest item that it can afford is bought",
    "買える中で一番高いものを買う",
)
def buys_dearest(context: ScenarioContext, money: Bound | None = None) -> None:
    """Of those that are sold all year round, and were not owned."""
    receipt, items, owned = context.receipt, context.factory.show.items, context.before.inventory
    full = context.factory.show.rules.shelf_count
    on_sale = [
        one
        for id, one in items.items()
        if not (one.season or one.on_request)
        and (id not in owned or not one.is_kept)
        and owned.get(id, 0) < full
    ]
    price = max((one.price for one in on_sale if one.price <= receipt.lc), default=0)
    paid = items[receipt.item_id].price if receipt.item_id else 0
    expect(
        not money or money.allows(paid) or money.allows(receipt.lc), money, f"{paid:,} of {receipt.lc:,} LC"
    )
    expect(paid >= price > 0, f"an item costing {price:,} LC", f"{receipt.item_id} ({paid:,} LC)")


@checks(
    "than price|dearest|cheapest|trend [price dearest cheapest trend thing else buy tip who own it];"
    "than bound_word [price thing else buy tip who own it]",
    "it costs no more than the kotatsu",
    "値段はこたつより安い",
)
def price_compares(context: ScenarioContext, than: Rival, **how: Any) -> None:
    """What the latest tip bought, against an item, the wish or the tip."""
    items, receipt = context.factory.show.items, context.receipt
    other = {name: value for word in than.words for name, value in word.items()}
    rival = other.get("item") or (other.keys() & {"ask", "original"} and receipt.wish_item_id)
    side = how.get("bound_word") or (
        "up" if "dearest" in how else "down" if "cheapest" in how else how.get("trend")
    )
    if not (rival or "tip" in other) or not side:
        raise BadInput("compare its price with an item's, as in `it costs less than the kotatsu`")
    if not receipt.item_id:
        raise BadInput("the latest tip has bought nothing")
    paid, limit = items[receipt.item_id].price, items[rival].price if rival else receipt.lc
    holds = {"up": paid > limit, "down": paid < limit, "most": paid <= limit, "least": paid >= limit}.get(
        side
    )
    expect(
        holds,
        f"a price {'above' if side == 'up' else 'within'} {limit:,} LC",
        f"{receipt.item_id} ({paid:,} LC)",
    )


@checks(
    "item price money|tier [money tier]; item tier [thing sized]",
    "the TV costs 5,000 LC",
    "テレビの値段は5000LCである",
)
def costs(context: ScenarioContext, item: str, money: Bound | None = None, tier: int = 0) -> None:
    entry = context.factory.show.items[item]
    expect(tier in (0, entry.tier), f"tier {tier}", f"tier {entry.tier}")
    if money:
        expect_within(money, entry.price)


@checks("item scene|event [air event open who say]", "the wedding story plays", "結婚式のイベントが始まる")
def story_plays(context: ScenarioContext, item: str, scene: str = "story") -> None:
    scenes = [f"{one.kind} {one.id}" for one in context.events(SceneStarted)]
    expect(f"{scene} {item}" in scenes, f"{scene} {item}", listed(scenes, "no scene"))


@checks("kind unlock [tip thing]", "a story is unlocked", "ストーリーが解放される")
def unlocks(context: ScenarioContext, kind: str) -> None:
    buys(context, kind=kind)
