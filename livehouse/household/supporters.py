"""Who gave what: the credits on screen, and the house's memory of gifts."""

from msgspec.structs import replace

from livehouse.core.records import Receipt, Viewer
from livehouse.core.show import Item
from livehouse.core.signals import Correcting, Settled
from livehouse.core.world import Supporter
from livehouse.engine import Mechanic, Step, on
from livehouse.rules.text import quoted

SUPPORTERS = 8
FUND_GIVERS = 3  # the most generous toward a fund, who are remembered as its givers
_IMPORTANCE = {"consumable": 2, "permanent": 6, "story": 10, "performance": 1, "outing": 4}


class Supporters(Mechanic):
    retry = True

    @on(Settled)
    def credit(self, step: Step, _: object, settled: Settled) -> None:
        world, receipt = step.world, settled.receipt
        if is_creditable(step, receipt):
            world.supporters = with_tip(world.supporters, receipt)[:SUPPORTERS]
        if receipt.item_id in step.show.items:
            if receipt.fund_id:
                step.store.save_tip(receipt)  # so that it counts among the contributors
            remember_givers(step, receipt.item_id, givers_of(step, receipt))

    @on(Correcting)
    def correct(self, step: Step, _: object, correcting: Correcting) -> None:
        key, change_lc = correcting.receipt.viewer_key, correcting.change_lc
        if not correcting.receipt.unannounced:
            shown = [
                replace(one, lc=one.lc + change_lc) if one.viewer_key == key else one
                for one in step.world.supporters
            ]
            step.world.supporters = [one for one in shown if one.lc > 0]


def is_creditable(step: Step, tip: Receipt) -> bool:
    return bool(tip.lc) and not step.store.viewer(tip.viewer_key).muted


def is_regular(step: Step, viewer: Viewer) -> bool:
    return viewer.days >= step.rules.regular_after_days


def givers_of(step: Step, tip: Receipt) -> list[tuple[str, str]]:
    """The keys and names of all who paid for what it bought, the most generous first."""
    return step.store.contributors(tip.fund_id) if tip.fund_id else [(tip.viewer_key, tip.name)]


def with_tip(supporters: list[Supporter], tip: Receipt) -> list[Supporter]:
    """The tipper goes first, with this tip added to what is already shown for them."""
    before = next((one for one in supporters if one.viewer_key == tip.viewer_key), Supporter("", ""))
    latest = Supporter(tip.viewer_key, tip.name, before.lc + tip.lc, tip.item_id or before.item_id)
    return [latest, *(one for one in supporters if one is not before)]


def remember_givers(step: Step, item_id: str, givers: list[tuple[str, str]]) -> None:
    world, item = step.world, step.show.items[item_id]
    about = " ".join([item_id, item.name.ja, item.name.en, *item.used_in])
    for key, name in reversed(givers[:FUND_GIVERS]):
        viewer = step.store.viewer(key)
        if viewer.muted:
            continue
        if item.is_kept:
            world.givers[item_id] = Supporter(key, name)
        best = step.show.items.get(viewer.gave)
        if not item.is_occasion and (best is None or _worth(item) > _worth(best)):
            viewer.gave = item_id
            step.store.save_viewer(viewer)
        text = f"{quoted(name)} gave you the {item.name.en} ({item.name.ja})"
        step.remember(_IMPORTANCE[item.kind], text, about, key)


def _worth(item: Item) -> tuple[int, int]:
    return _IMPORTANCE[item.kind], item.price
