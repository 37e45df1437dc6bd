"""Performances and outings that tips ask for"""

from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import ItemGained, Line, SceneStarted
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.lexicon import data
from pytest_livehouse.grammar.meaning import checks
from pytest_livehouse.steps import tips

GIFTS = ("tip", "fund", "grant")  # the rest they pay for themselves


def expect_a_gift(context: ScenarioContext, item: str, *, ever: bool = False) -> None:
    ways = [one.via for one in context.events(ItemGained, ever=ever) if one.item_id == item]
    told = listed(
        (f"they bought it themselves ({way})" if way not in GIFTS else way for way in ways), "nothing came"
    )
    expect(any(way in GIFTS for way in ways), f"{item} from a viewer", told)


@checks(
    "item perform [who times air viewer buy again]; ~item who [air viewer]; ~item [open air who times again]",
    "the dance is performed",
    "ダンスが披露される",
)
def is_performed(
    context: ScenarioContext,
    item: str,
    times: Bound | None = None,
    people: Any = (),
    viewer: str = "",
    handled: bool = False,
    air: bool = False,
    gifted: bool = False,
) -> None:
    """Or, of an outing, "the picnic takes place". Both humans take part in most, whichever is named."""
    staged = [one.id for one in context.events(SceneStarted) if one.kind in ("performance", "outing")]
    if not context.factory.show.items[item].is_occasion:
        if handled:
            raise BadInput(f"say that they buy, own or use the {item}")
        if people and viewer:
            raise BadInput("viewers give things to the house. Write `Mika's tip buys a kotatsu`.")
        if gifted:
            return expect_a_gift(context, item)
        gained = [one.item_id for one in context.events(ItemGained)]
        return expect(item in gained, item, listed(gained, "nothing came"))
    show = context.factory.show
    performers = data()["performers"].get(item)
    able = show.pets if performers == "pets" else [who for who in show.characters if who == performers]
    if able and len(people) == 1:
        expect(people[0] in able, f"a {item} by {context.name_of(people[0])}", f"it is by {listed(able)}")
    is_a_pets = people and set(show.pets) >= set(people) and show.items[item].kind == "performance"
    if is_a_pets and item in staged and not performers:
        heard = {line.character for line in context.events(Line) if line.kind == "performance"}
        if heard.isdisjoint(people):
            raise BadInput(f"the humans give the {item}, and no event tells of a pet's part")
    if viewer:
        key, receipts = context.latest_from(viewer).viewer_key, context.house.store.tips()
        theirs = [
            id for one in receipts if one.viewer_key == key for id in (one.item_id, one.fund_item_id) if id
        ]
        expect(item in theirs, f"{item} for {viewer}", f"they paid for {listed(theirs, 'nothing')}")
        lines = [line for line in context.events(Line) if line.kind in ("performance", "outing")]
        expect(tips.is_named(context, context.latest_from(viewer).username, lines), viewer, "not named in it")
    if air and item in staged:
        shown = [one for one in context.events(Line) if one.kind == show.items[item].kind and not one.unseen]
        expect(shown, f"the {item} on a screen", "no screen has shown it")
    if times:
        return expect_within(times, staged.count(item))
    expect(item in staged, item, listed(staged, "no performance or outing"))


@checks(
    "differ [item scene again first last comment before bound times thing each];"
    " differ than [item scene again comment]",
    "the second picnic differs from the first",
    "ピクニックの内容は前回と違う",
)
def outing_differs(context: ScenarioContext, item: str = "", **_: Any) -> None:
    """The last two outings have different titles."""
    outings = [one for one in context.events(SceneStarted, ever=True) if one.kind == "outing"]
    titles = [one.title.en for one in outings if item in ("", one.id)]
    if len(titles) < 2:
        raise BadInput("there have not been two outings yet")
    expect(titles[-1] != titles[-2], "two different outings", " and ".join(titles[-2:]))
