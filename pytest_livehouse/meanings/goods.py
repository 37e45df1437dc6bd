"""What a tip is worth, and what it buys"""

from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import Banner, ItemGained, SceneStarted
from livehouse.core.inputs import Tip
from livehouse.core.records import Receipt
from livehouse.engine.streaks import whole_tip
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.meaning import checks, sets
from pytest_livehouse.grammar.rewording import Rival
from pytest_livehouse.meanings import sending
from pytest_livehouse.meanings.occasions import is_performed
from pytest_livehouse.steps import money


def receipt_of(context: ScenarioContext, viewer: str) -> Receipt:
    message = context.latest_from(viewer) if viewer else context.tip
    if not (receipt := whole_tip(context.house.store, message.key)):
        raise BadInput(f"the latest thing that {message.username} sent is not a tip")
    return receipt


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


@sets("not thing [own house who fund]", "the house has nothing", "家には何もない")
def is_bare(context: ScenarioContext, people: Any = (), fund: bool = False) -> None:
    held = context.world.funds if fund else context.world.inventory
    expect(not held, "nothing", listed(held))


@checks("provisions [own who house thing ever]", "they have some food", "家に食べ物がある")
def has_food(context: ScenarioContext, people: Any = ()) -> None:
    items = context.factory.show.items
    food = [id for id in context.world.inventory if items[id].kind == "consumable"]
    expect(food, "some food", listed(food))


@checks("granted|ignore ask [viewer item thing]", "her wish comes true", "願いがかなう")
def wish_is_granted(context: ScenarioContext, viewer: str = "", item: str = "", ignore: bool = False) -> None:
    receipt = receipt_of(context, viewer)
    wish = item or receipt.wish_item_id
    is_met = wish and wish in (receipt.item_id, ignore and receipt.fund_item_id)
    expect(bool(is_met) != ignore, f"{'no ' * ignore}{wish or 'wish'}", receipt.item_id or "nothing bought")


@checks(
    "item own [who bound target house only stay become unlock thing kind event fresh done]; "
    "~item unlock [who thing kind event fresh done]; item bound|target [only stay become];"
    " ~item room [own air]; ~item air; ~item not",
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
) -> None:
    if context.factory.show.items[item].is_occasion:
        return is_performed(context, item, bound)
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
    holds = target.allows(now) if target else by.allows(change) if (by := delta or bound) else change > 0
    expect(holds, f"{item} {trend} {target or delta or bound or ''}", f"{now}, from {before}")


@checks(
    "buy [who tip viewer thing item else tier kind price short bound times again only fresh own ask food "
    "streak]; "
    "buy thing|item money [who tip price worth];"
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
) -> None:
    """Since the latest When. `something else` is anything but what the latest tip wished for."""
    items = context.factory.show.items
    if ask and not (item or else_):
        item = context.receipt.wish_item_id or "what was asked for"
    kind = "consumable" if food else kind
    if tier and item and not context.sent:
        return expect(items[item].tier == tier, f"tier {tier}", f"tier {items[item].tier}")
    if else_ or again or tip or viewer:
        receipt = receipt_of(context, viewer)
        bought = [receipt.item_id] if receipt.item_id else []
    else:
        bought = [one.item_id for one in context.events(ItemGained) if one.via != "grant"]
    unwanted = (item or context.receipt.wish_item_id) if else_ else None
    fitting = [
        id
        for id in bought
        if (id != unwanted if else_ else item in ("", id))
        and tier in (0, items[id].tier)
        and kind in ("", items[id].kind)
        and (not money or money.allows(items[id].price))
    ]
    if count := bound or times:
        return expect_within(count, len(fitting), listed(bought, ""))
    wanted = [
        f"anything but {unwanted}" if else_ else item or "an item",
        tier and f"of tier {tier}",
        kind,
        money and f"costing {money}",
    ]
    actual = listed(
        (f"{id} ({items[id].price:,} LC, tier {items[id].tier})" for id in bought), "nothing was bought"
    )
    expect(fitting, " ".join(map(str, filter(None, wanted))), actual)


@checks(
    "dearest [buy thing tip who own price money short]",
    "the dearest item that it can afford is bought",
    "買える中で一番高いものを買う",
)
def buys_dearest(context: ScenarioContext, people: Any = (), money: Bound | None = None) -> None:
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
    expect(paid >= price > 0, f"an item costing {price:,} LC", f"{receipt.item_id} ({paid:,} LC)")


@checks(
    "than price|dearest|cheapest|trend [price dearest cheapest trend thing else buy tip who own it];"
    "than bound_word [price thing else buy tip who own it]",
    "it costs no more than the kotatsu",
    "値段はこたつより安い",
)
def price_compares(context: ScenarioContext, than: Rival, people: Any = (), **how: Any) -> None:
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


@checks("viewer credits [air name]", "Mika appears in the credits", "みかは支援者一覧に載る")
def is_in_credits(context: ScenarioContext, viewer: str) -> None:
    supporters, key = context.world.supporters, context.latest_from(viewer).viewer_key
    expect(
        any(one.viewer_key == key for one in supporters),
        "a supporter",
        listed(one.name for one in supporters),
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
def story_plays(context: ScenarioContext, item: str, scene: str = "story", people: Any = ()) -> None:
    scenes = [f"{one.kind} {one.id}" for one in context.events(SceneStarted)]
    expect(f"{scene} {item}" in scenes, f"{scene} {item}", listed(scenes, "no scene"))


@checks("kind unlock [tip thing]", "a story is unlocked", "ストーリーが解放される")
def unlocks(context: ScenarioContext, kind: str) -> None:
    buys(context, kind=kind)


@checks(
    "tip|gift money [worth sized viewer become only all total];"
    " worth|sized money [total own who sized viewer become only house all whole]",
    "the tip counts as 15 LC",
    "投げ銭は15LCに換算される",
)
def is_worth(
    context: ScenarioContext, money: Bound, viewer: str = "", gift: str = "", people: Any = (), **how: Any
) -> None:
    """The latest tip. A total is of all the scenario's."""
    lc = receipt_of(context, viewer).lc
    if how.keys() & {"total", "all"}:
        whose = context.latest_from(viewer).viewer_key if viewer else ""
        keys = {one.key for one in context.sent if isinstance(one, Tip) and whose in ("", one.viewer_key)}
        lc = sum(receipt.lc for key in keys if (receipt := whole_tip(context.house.store, key)))
    expect_within(money, lc)


@checks(
    "~tip|gift worth|trend [viewer balance times only again all whole streak stay]; tip times only;"
    "worth times|again|all|whole|thing|viewer [only all whole thing viewer]; ~worth [streak balance stay]",
    "the tip is credited only once",
    "投げ銭は1回だけ計上される",
)
def is_credited(
    context: ScenarioContext,
    viewer: str = "",
    times: Bound | None = None,
    trend: str = "",
    again: bool = False,
    gift: str = "",
) -> None:
    receipt = receipt_of(context, viewer)
    rows = sum(one.kind == "tip" and one.tip_key == receipt.key for one in context.house.store.ledger())
    expect_within(
        times or Bound(1 + again, float("inf"), f"{1 + again} or more"), rows, "credits in the ledger"
    )


@checks(
    "rate [tip worth money currency sized house balance trend]",
    "the tip is converted through yen",
    "投げ銭はレート表で換算される",
)
def is_converted(context: ScenarioContext, money: Bound | None = None, trend: str = "") -> None:
    """At the rate in the show's table, to within the rounding."""
    tip, rates = context.tip, context.factory.show.rates.yen_per
    if tip.currency not in rates or tip.amount_micros is None:
        raise BadInput(f"the show's table has no rate for {tip.currency or 'that tip'}")
    yen, lc = rates[tip.currency] * tip.amount_micros * tip.count / 10**6, context.receipt.lc
    expect(abs(yen - lc) <= 1 and (not money or money.allows(lc)), money or f"{yen:,.0f} LC", f"{lc:,} LC")


@checks(
    "same tip ignore; again tip ignore; same ignore",
    "the duplicate tip is ignored",
    "重複した投げ銭は無視される",
)
def repeat_is_ignored(context: ScenarioContext) -> None:
    if sum(isinstance(one, Tip) and one.key == context.tip.key for one in context.sent) < 2:
        raise BadInput("the latest tip has not been sent twice")
    is_credited(context, times=Bound(1, 1, "1"))


@checks(
    "held [tip viewer operator mark stay balance]; operator ask|notice|waiting|owed [tip viewer]",
    "the tip is put on hold",
    "投げ銭は保留される",
)
def is_held(context: ScenarioContext, viewer: str = "") -> None:
    receipt = receipt_of(context, viewer)
    expect(receipt.held, "held", f"{receipt.state}, at {receipt.lc:,} LC")


@checks(
    "duplicate [same buy tip mark item notice say air kind thing viewer receipt own become sized]",
    "the noodles stack",
    "体験済みとして扱われる",
)
def is_marked(
    context: ScenarioContext, duplicate: str, item: str = "", kind: str = "", viewer: str = ""
) -> None:
    receipt = receipt_of(context, viewer)
    expect(receipt.duplicate == duplicate, duplicate, receipt.duplicate or "no mark")
    expect(
        item in ("", receipt.item_id, receipt.wish_item_id),
        f"{duplicate} {item}",
        receipt.duplicate and f"{duplicate} {receipt.item_id}",
    )


@checks(
    "same receipt|mark [tip mark receipt own level]",
    "the receipt has a duplicate mark",
    "レシートに重複の印が付く",
)
def has_mark(context: ScenarioContext, level: str = "") -> None:
    mark = context.receipt.duplicate
    expect(bool(mark) != (level == "bottom"), "no mark" if level else "a mark", mark or "no mark")


@checks(
    "rest|all|tip balance [rest all tip own trend stay]; rest stay",
    "the rest stays in the balance",
    "残りは残高に入る",
)
def rest_is_kept(context: ScenarioContext, all_: bool = False, rest: bool = False, trend: str = "") -> None:
    """The balance has risen by the tips, less what they bought."""
    items, banners = context.factory.show.items, context.events(Banner)
    left = sum(one.lc - (items[one.item_id].price if one.item_id and rest else 0) for one in banners)
    risen = context.world.balance - context.before.balance
    expect(
        banners and trend != "down" and risen == left and (left or (rest and not trend)),
        f"a rise of {left:,} LC",
        f"{risen:,}",
    )
