"""The household's own want: the spare balance is shown against it, buys it, and is credited to viewers.

Nothing is reserved for it, so shopping, a refund or another mechanic can still have that money.
"""

from functools import lru_cache

from msgspec import Struct

from livehouse.core.air import About, Rank, Scene, Segment
from livehouse.core.clock import between, minute_of, minute_of_day
from livehouse.core.events import CycleStarted
from livehouse.core.numbers import MAX_TIP_LC, Count, Positive
from livehouse.core.show import ClockTime, Item, Show, Text
from livehouse.core.signals import Correcting, Resumed, Settled, Withdrawn
from livehouse.core.view import Panel, PanelRow
from livehouse.core.world import World
from livehouse.engine import Mechanic, Step, on
from livehouse.household import scenes, speech
from livehouse.household.gifts import credits, occasions
from livehouse.household.shop import goods
from livehouse.household.shop.choice import is_available

_BACKERS = 40
_CHOICES = 3
_RECENT = 4


class Want(Struct, frozen=True):
    item_id: str
    since_cycle: int
    # From the show, for the panel
    title: Text
    name: Text
    price: int
    keep_lc: int


class Saving(Mechanic):
    retry = True

    class State(Struct):
        want: Want | None = None
        backers_lc: dict[str, int] = {}  # by viewer, what their tips have left over since the last purchase
        recent: list[str] = []

    class Data(Struct, forbid_unknown_fields=True):
        keep_lc: Count = 2000  # never spent on a want
        least_lc: Count = 3000  # anything cheaper is left for viewers to give
        wait_cycles: Positive = 18  # for which a want is shown before it is bought
        patience_cycles: Positive = 288  # after which they settle for something that they can afford
        hours: tuple[ClockTime, ClockTime] = ("09:00", "21:00")

    @on(Settled)
    def note_change(self, step: Step, state: State, settled: Settled) -> None:
        tip = settled.receipt
        if not tip.fund_item_id:
            item = step.show.items.get(tip.item_id or "")
            _back(state, tip.viewer_key, tip.lc - (item.price if item else 0))

    @on(Correcting)
    def correct(self, step: Step, state: State, correcting: Correcting) -> None:
        if not correcting.receipt.fund_item_id:
            _back(state, correcting.receipt.viewer_key, correcting.change_lc)

    @on(Withdrawn)
    def forget(self, step: Step, state: State, words: Withdrawn) -> None:
        if words.erased:
            state.backers_lc.pop(words.viewer_key, None)

    @on(Resumed)
    def reread(self, step: Step, state: State, _: Resumed) -> None:
        if want := state.want:
            is_open = _is_open(step, want.item_id)
            state.want = _want(step, want.item_id, want.since_cycle) if is_open else None

    @on(CycleStarted)
    def review(self, step: Step, state: State, _: CycleStarted) -> None:
        world = step.world
        if not world.tipped_lc:  # wages alone buy groceries
            return
        data, want = self.data(step.show), state.want
        saved_lc = world.spare_lc - data.keep_lc
        if want and _is_open(step, want.item_id):
            state.want = want = _want(step, want.item_id, want.since_cycle)
            is_due = saved_lc >= want.price and world.cycle - want.since_cycle >= data.wait_cycles
            if is_due and _is_good_time(step, data.hours):
                _buy(step, state, want.item_id)
            elif saved_lc < want.price and world.cycle - want.since_cycle >= data.patience_cycles:
                state.want = _choose(step, state, saved_lc, most_lc=saved_lc) or want
        else:
            state.want = _choose(step, state, saved_lc) if saved_lc > 0 else None

    def prompt(self, step: Step, state: State, who: str) -> str | None:
        if state.want and who in step.show.humans:
            return (
                f"You are all looking forward to this, some day: {state.want.name.en}. Never ask for money."
            )
        return None

    def panel(self, world: World, state: State) -> Panel | None:
        if (want := state.want) is None or want.item_id in world.inventory:
            return None
        saved_lc = max(0, min(want.price, world.spare_lc - want.keep_lc))
        return Panel(
            want.title, [PanelRow(want.name, f"{saved_lc:,} / {want.price:,}", saved_lc / want.price)]
        )


def _back(state: Saving.State, viewer_key: str, lc: int) -> None:
    backers = state.backers_lc
    if (total_lc := backers.pop(viewer_key, 0) + lc) > 0:
        backers[viewer_key] = total_lc
    if len(backers) > _BACKERS:
        del backers[min(backers, key=backers.__getitem__)]


def _is_open(step: Step, item_id: str) -> bool:
    """What viewers have begun a fund for is theirs to give."""
    item, world = _worth_saving_for(step.show).get(item_id), step.world
    return item is not None and item_id not in world.funds and is_available(world, item_id, item)


@lru_cache(maxsize=8)
def _worth_saving_for(show: Show) -> dict[str, Item]:
    """A story is the viewers' to give."""
    least_lc, kinds = Saving.data(show).least_lc, ("permanent", "outing")
    return {id: item for id, item in show.items.items() if item.kind in kinds and item.price >= least_lc}


def _want(step: Step, item_id: str, since_cycle: int) -> Want:
    item, keep_lc = step.show.items[item_id], Saving.data(step.show).keep_lc
    return Want(item_id, since_cycle, step.compiled.label("saving"), item.name, item.price, keep_lc)


def _choose(step: Step, state: Saving.State, saved_lc: int, most_lc: int = MAX_TIP_LC) -> Want | None:
    """One of those whose price is nearest to what they have."""
    items = step.show.items
    open_ids = [
        id for id in _worth_saving_for(step.show) if items[id].price <= most_lc and _is_open(step, id)
    ]
    fresh = [id for id in open_ids if id not in state.recent] or open_ids
    if not fresh:
        return None
    item_id = step.dice("want").pick(sorted(fresh, key=lambda id: abs(items[id].price - saved_lc))[:_CHOICES])
    if awake := speech.awake(step):
        who = step.dice("wanting").pick(awake)
        speech.remark(step, who, speech.authored(step, who, "wanting", item=items[item_id].name), "happy")
    return _want(step, item_id, step.world.cycle)


def _is_good_time(step: Step, hours: tuple[str, str]) -> bool:
    world = step.world
    is_free = not world.arguing and len(speech.awake(step)) == len(step.show.humans)
    return (
        is_free and step.has_air(Rank.TALK) and between(minute_of_day(step.house_ms), *map(minute_of, hours))
    )


def _buy(step: Step, state: Saving.State, item_id: str) -> None:
    item, backers = step.show.items[item_id], state.backers_lc
    keys = sorted(backers, key=lambda key: -backers[key])[: credits.MOST_NAMED]
    state.want, state.recent = None, [*state.recent, item_id][-_RECENT:]
    # Whoever is named has had their turn, unless their money goes beyond this.
    for key in keys:
        _back(state, key, -item.price)
    goods.gain(step, item_id, "saving")
    if item.is_occasion:
        return occasions.stage(step, item_id, keys, worth_lc=1)
    who, title = step.dice("saved").pick(step.show.humans), step.compiled.label("saved", item_id)
    cues = credits.credit(step, who, "saved", credits.names_of(step, keys), item.name, "saving")
    cues += scenes.authored(step, "saving", item_id, who)
    room = "garden" if item.room == "outside" else item.room
    scene = Scene("saving", item_id, title, room, lead_in_ms=4000)
    step.queue(Segment(cues, Rank.SCENE, About(tuple(keys)), scene, 1, doing=title, cast=step.show.humans))
    scenes.remember(
        step, 6, item_id, title, f"You saved up what viewers gave, and bought the {item.name.en}."
    )
