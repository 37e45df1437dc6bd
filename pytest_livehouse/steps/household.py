"""The household: stats, actions and scenes"""

from math import inf

from livehouse import BadInput
from livehouse.core.clock import CYCLE_MS
from livehouse.core.events import Acted, Corrected, Line, SceneStarted
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, require_breakable
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.gherkin.vocabulary import given, then
from pytest_livehouse.reasons import why_no


@given("{people} (has|have) {stats}", "{people}は{stats}")
def set_stats(context: ScenarioContext, people: list[str], stats: dict[str, int]) -> None:
    """Forces them. Hunger 100 is full."""
    for who in people:
        context.house.set_stats(who, **stats)
        context.forced |= {(who, stat): value for stat, value in stats.items()}


@given("{people}'s {stat} is {number}", "{people}の{stat}(は|が){number}")
def set_stat(context: ScenarioContext, people: list[str], stat: str, number: int) -> None:
    """Forces it."""
    set_stats(context, people, {stat: number})


@given("love is {number}", "愛情(は|が){number}")
def set_love(context: ScenarioContext, number: int) -> None:
    """Forces it."""
    context.house.set_love(number)
    context.note_love(number)
    context.forced["", "love"] = number


@then("{people}'s {stat} is {bound}", "{people}の{stat}(は|が){bound}")
def stat_is(context: ScenarioContext, people: list[str], stat: str, bound: Bound) -> None:
    for who in people:
        if stat not in context.factory.show.stats_of(who):
            raise BadInput(f"{context.name_of(who)} has no {stat}")
        expect_within(bound, context.world.characters[who][stat], context.name_of(who), most=100)


@then("love is {bound}", "愛情(は|が){bound}")
def love_is(context: ScenarioContext, bound: Bound) -> None:
    expect_within(bound, context.world.love, most=100)


@then("love never went below {number}", "愛情は一度も{number}を下回らない")
def love_held(context: ScenarioContext, number: int) -> None:
    """In the whole scenario."""
    require_breakable(Bound(number, inf, str(number)), 0, 100)
    context.note_love(context.world.love)
    expect(context.lowest_love >= number, f"never below {number}", f"down to {context.lowest_love}")


@then("the bond between {who} and {other:who} is {bound}", "{who}と{other:who}の絆は{bound}")
def bond_is(context: ScenarioContext, who: str, other: str, bound: Bound) -> None:
    bonds = context.world.relationships
    pair = next((key for key in bonds if set(key.split("-")) == {who, other}), "")
    expect(pair, "two different characters", who)
    expect_within(bound, bonds[pair], most=100)


@then("{people} (is|are) {actions}", "{people}は{actions}(をしている|中)")
def is_doing(context: ScenarioContext, people: list[str], actions: list[str]) -> None:
    for who in people:
        action = context.world.characters[who].action
        expect(action in actions, " or ".join(actions), f"{action} ({context.name_of(who)})")


def _deeds(context: ScenarioContext, who: str) -> list[Acted]:
    return [event for event in context.events(Acted) if event.character == who]


def what_was_done(context: ScenarioContext, who: str) -> str:
    resident, done = context.world.characters[who], [deed.action for deed in _deeds(context, who)]
    stats = ", ".join(f"{stat} {resident[stat]}" for stat in context.factory.show.stats_of(who))
    idle = "nothing new" if context.time_has_passed else "nothing, as no time has passed"
    return f"{listed(done, idle)} ({context.name_of(who)}: {stats})"


@then("{people} (has|have) been {actions}", "{people}は{actions}をした")
def has_done(context: ScenarioContext, people: list[str], actions: list[str]) -> None:
    for who in people:
        done = [deed.action for deed in _deeds(context, who)]
        expect(set(done) & set(actions), " or ".join(actions), what_was_done(context, who))


@then("{people} (has|have) not been {actions}", "{people}は{actions}をしなかった")
def has_not_done(context: ScenarioContext, people: list[str], actions: list[str]) -> None:
    for who in people:
        done = {deed.action for deed in _deeds(context, who)} & set(actions)
        expect(not done, f"no {' or '.join(actions)}", f"{listed(done)} ({context.name_of(who)})")


@then("{people} (is|are) asleep", "{people}は寝ている")
def is_asleep(context: ScenarioContext, people: list[str]) -> None:
    is_doing(context, people, ["sleep"])
    for who in people if not context.time_has_passed else ():
        is_up = got_up(context, who)
        expect(not is_up, "asleep", f"{'up for a large tip' if is_up else 'asleep'} ({context.name_of(who)})")


def _bed_ms(context: ScenarioContext, who: str) -> int:
    world = context.world
    return world.cycle_house_ms - CYCLE_MS * (world.cycle - world.characters[who].started_cycle)


def got_up(context: ScenarioContext, who: str) -> bool:
    """A sleeper does for a large tip or a performance, and is back in bed by the time that its step ends."""
    if not (context.sent and context.world.characters[who].asleep):
        return False
    return any(
        one.character == who
        and one.tip_key
        and one.emotion != "tired"
        and one.house_ms >= _bed_ms(context, who)
        for one in context.events(Line)
    )


@then("{people} (is|are) awake", "{people}は起きている")
def is_awake(context: ScenarioContext, people: list[str]) -> None:
    for who in people:
        is_up = not context.world.characters[who].asleep or (
            not context.time_has_passed and got_up(context, who)
        )
        expect(is_up, "awake", f"{'awake' if is_up else 'asleep'} ({context.name_of(who)})")


@then("{people} (is|are) in {room}", "{people}は{room}にいる")
def is_in(context: ScenarioContext, people: list[str], room: str) -> None:
    for who in people:
        found = context.world.characters[who].room
        expect(found == room, room, f"{found} ({context.name_of(who)})")


@then("someone has used {item}", "誰かが{item}を使った")
def used(context: ScenarioContext, item: str) -> None:
    items = [deed.item_id for deed in context.events(Acted) if deed.item_id]
    expect(item in items, item, listed(items, "no item was used"))


@then("{who}'s intention is corrected", "{who}の行動は訂正される")
def corrected(context: ScenarioContext, who: str) -> None:
    """What the LLM chose could not be done."""
    corrections = [event for event in context.events(Corrected) if event.character == who]
    expect(
        corrections,
        "a correction",
        f"none; did {listed((d.action for d in _deeds(context, who)), 'nothing')}",
    )


def _scenes(context: ScenarioContext) -> list[str]:
    return [event.kind for event in context.events(SceneStarted)]


@then("there has been (a|an) {scene}", "{scene}があった")
def scene_played(context: ScenarioContext, scene: str) -> None:
    scenes = _scenes(context)
    expect(scene in scenes, scene, listed(scenes) if scene in scenes else why_no(context, scene))


@then("there has been no {scene}", "{scene}はなかった")
def scene_did_not_play(context: ScenarioContext, scene: str) -> None:
    expect(scene not in _scenes(context), f"no {scene}", listed(_scenes(context)))


@then("the couple have argued", "ふたりはけんかした")
def argued(context: ScenarioContext) -> None:
    scene_played(context, "argument")


@then("the couple have made up", "ふたりは仲直りした")
def made_up(context: ScenarioContext) -> None:
    scene_played(context, "makeup")
    expect(not context.world.arguing, "peace", "they are arguing again")
