"""How each shipped snapshot is reached. `livehouse snapshot regenerate` plays them all.

A recipe pins the seed, the audience and the characters' decisions. What comes of those is up to the house,
and each plays until its moment has come, so that it outlives a change to the rules.
"""

from livehouse.core.clock import day_number
from livehouse.mock import AUDIENCES, ScriptedLLM
from livehouse.rules.needs import is_on_edge
from livehouse.snapshots import play_until, recipe

HUMANS = ("john", "sara")


def both_awake(world):
    return not any(world.characters[who].asleep for who in HUMANS)


def tip_for(house, item_id, yen, username):
    house.tip("youtube", yen, message=f"{house.show.items[item_id].name.ja}買って", username=username)
    house.run_cycles()


@recipe(seed=1)
def first_morning(house):
    """The first night is over and both are up. Nobody has tipped or commented yet."""
    play_until(house, lambda world: day_number(world.cycle_house_ms) > day_number(world.first_house_ms))
    play_until(house, lambda world: world.humans_asleep)
    play_until(house, both_awake)


@recipe(seed=2)
def kotatsu_owned(house):
    """Just after noon on the first day. Maple has bought them the kotatsu, and been thanked."""
    tip_for(house, "kotatsu", house.show.items["kotatsu"].price, "Maple")
    play_until(house, lambda world: "kotatsu" in world.inventory)


@recipe(seed=3)
def starving(house):
    """John and Sara have read through lunch. Both are awake, with hunger at 0."""
    house.llm = ScriptedLLM().decide("john", "read", times=None).decide("sara", "read", times=None)
    play_until(house, lambda world: both_awake(world) and not any(world.characters[h].hunger for h in HUMANS))


@recipe(seed=14)
def before_argument(house):
    """John has worked himself to the edge. An argument starts with the next cycle, whoever decides."""
    house.llm = ScriptedLLM().decide("john", "work", mood_change=-2, times=None)
    house.llm.decide("sara", "work", times=None)
    play_until(
        house, lambda world: both_awake(world) and is_on_edge(world.characters["john"], house.show.rules)
    )
    house.llm.clear()


@recipe(seed=14)
def after_argument(house):
    """One cycle after before-argument. They have just argued, and have yet to make up."""
    before_argument(house)
    play_until(house, lambda world: world.arguing)


@recipe(seed=5)
def fund_almost_full(house):
    """Maple, Otter and Comet have paid toward the television. Its fund is 100 LC short."""
    price = house.show.items["television"].price
    tip_for(house, "television", price // 2, "Maple")
    tip_for(house, "television", price // 4, "Otter")
    tip_for(house, "television", price - price // 2 - price // 4 - 100, "Comet")
    play_until(house, lambda world: "television" in world.funds)


@recipe(seed=6)
def story_complete(house):
    """Maple has paid for the baby's story (baby_flag), and its scene has been played."""
    tip_for(house, "baby_flag", house.show.items["baby_flag"].price, "Maple")
    play_until(house, lambda world: "baby_flag" in world.inventory and not world.pending)


@recipe(seed=7)
def one_week_in(house):
    """Noon on the eighth day, after a week with a normal audience: regulars, memories and a few things."""
    house.invite(AUDIENCES["normal"])
    house.run_days(7)
