"""Putting the cast to bed, to work or at odds"""

from typing import Any

from livehouse.core.clock import DAY_MINUTES
from livehouse.core.errors import BadInput
from livehouse.core.show import NO_EFFECTS
from livehouse.household.showrunner.orders import SayLine
from pytest_livehouse.context import ScenarioContext
from pytest_livehouse.gherkin.values import Bound, Span, minute_of_day
from pytest_livehouse.grammar.meaning import does, sets
from pytest_livehouse.meanings import samples
from pytest_livehouse.meanings.waiting import time_comes
from pytest_livehouse.meanings.workings import llm_chooses
from pytest_livehouse.steps import household, passing

_MOST_TRIPS = 12


def _to_bed(context: ScenarioContext, people: list[str]) -> None:
    show = context.factory.show
    if context.setting_up and not context.factory.houses:
        latest = max((minute_of_day(show.characters[who].bedtime) + 12 * 60) % DAY_MINUTES for who in people)
        time_comes(context, (latest + 12 * 60 + 30) % DAY_MINUTES)
    up = context.marks.get("awake", set()) - set(people) if context.setting_up else ()

    def is_so() -> bool:
        cast = context.world.characters
        return all(cast[who].asleep for who in people) and not any(cast[who].asleep for who in up)

    with context.keeping_forced():
        passing.run_until(context, is_so, "sleep")


@does("who asleep [become]", "John and Sara are asleep", "ジョンが寝ている")
def put_to_bed(context: ScenarioContext, people: list[str]) -> None:
    """The house begins at their bedtime, or time passes until they sleep."""
    _to_bed(context, people)


@does("who idle [attempt buy act advance following span pass llm]", "John does nothing", "サラは何もしない")
def does_nothing(context: ScenarioContext, people: list[str], span: Span | None = None) -> None:
    """Everyone always has an action, so theirs is one that moves none of their stats."""
    actions = context.factory.show.actions
    for who in people:
        plain = (id for id, one in actions.items() if who in one.who and one.once == one.each == NO_EFFECTS)
        if not (action := next(plain, None)):
            raise BadInput(f"every action moves {context.name_of(who)}'s stats. Name the one to take.")
        start_action(context, [who], action, span=span, attempt=True)


@sets("who say [air]; say air [bound]", "Sara is speaking", "セリフが放送中である")
def is_speaking(context: ScenarioContext, who: str = "", bound: Any = None) -> None:
    """The operator gives them a line, which is still on air when the next step comes."""
    words = [samples.words(context, "line", lang) for lang in ("ja", "en")]
    context.house.send(SayLine(who or context.factory.show.humans[0], *words))


@does("who nap", "Sara starts a nap", "サラが昼寝を開始している")
def start_nap(context: ScenarioContext, who: str) -> None:
    context.script.decide(who, "sleep")
    context.house.run_cycles()


@sets("who awake", "both of them are awake", "二人とも起きている")
def get_up(context: ScenarioContext, people: list[str]) -> None:
    context.marks.setdefault("awake", set()).update(people)
    with context.keeping_forced():
        passing.until_awake(context, people)


@sets("who room [together]", "John is in the kitchen", "三人ともリビングにいる")
def put_in_room(context: ScenarioContext, people: list[str], room: str) -> None:
    """By an action that is done there."""
    actions = context.factory.show.actions
    for who in (one for one in people if context.world.characters[one].room != room):
        there = (
            id for id, one in actions.items() if one.rooms[0] == room and who in one.who and not one.needs
        )
        if not (action := next(there, None)):
            raise BadInput(f"nothing that {context.name_of(who)} can choose to do is done in the {room}")
        start_action(context, [who], action)
    household.is_in(context, people, room)


@does(
    "~who action [other together become span room send buy attempt future times money]; "
    "who attempt spending money",
    "John takes Eve for a walk",
    "サラが料理をしている",
)
def start_action(
    context: ScenarioContext,
    people: list[str],
    action: str = "shop",
    others: Any = (),
    span: Span | None = None,
    room: str = "",
    attempt: bool = False,
    future: bool = False,
    buy: bool = False,
    times: Bound | None = None,
    money: Bound | None = None,
) -> None:
    """The LLM chooses it, and a cycle passes. Under Given, `John will work` lets none pass."""
    if money and not (attempt and action == "shop"):
        raise BadInput(
            "they choose what to buy, so write `Sara tries to spend 700 LC`, or `Sara goes shopping`"
        )
    trips = times.exact if times else 0
    if money:  # one thing a trip, until that could have been spent
        trips = -(-money.exact // min(one.price for one in context.factory.show.items.values()))
    would_earn = "balance" in context.marks and context.factory.show.actions[action].wage_lc
    if (attempt or future or buy or would_earn) and context.setting_up and not (trips or span or others):
        llm_chooses(context, action, people)
        return None
    if trips:
        for _ in range(min(trips, _MOST_TRIPS)):
            start_action(context, people, action, others, attempt=True)
            while any(context.world.cycle + 1 < context.world.characters[one].until_cycle for one in people):
                context.house.run_cycles()
        return None
    if action == "sleep":
        return _to_bed(context, people)
    show, world = context.factory.show, context.world
    entry, named = show.actions[action], [*people, *others]
    doers = [who for who in named if who in entry.who] or [
        who for who in entry.who if not world.characters[who].asleep
    ]
    bystanders = [] if context.script.unused else [who for who in show.humans if who not in (*named, *doers)]
    with context.keeping_forced():
        for _ in range(max(1, span.cycles or span.seconds // 600) if span else 1):
            for who in doers[:1] if entry.invites else doers:
                context.script.decide(who, action, location=room)
            for who in bystanders:  # or they might draw the doer into a talk
                if not (me := context.world.characters[who]).asleep:
                    context.script.decide(who, "rest" if show.actions[me.action].invites else me.action)
            context.house.run_cycles()
    for who in () if attempt else doers[:1]:
        household.is_doing(context, [who], [action])
        if room:
            household.is_in(context, [who], room)


@does("who use|action item [use action]", "John drinks the coffee", "ジョンがコーヒーを飲む")
def use_item(context: ScenarioContext, people: list[str], item: str, action: str = "") -> None:
    """By the action that it is used in."""
    show = context.factory.show
    uses = [*show.items[item].used_in, *(id for id, one in show.actions.items() if one.needs == item)]
    if not uses:
        raise BadInput(f"no action uses the {show.items[item].name.en}")
    start_action(context, people, action if action in uses else uses[0])


@does(
    "scene [who other become between open]", "John and Sara have just had an argument", "二人がけんかしている"
)
def bring_about(context: ScenarioContext, scene: str, people: Any = (), others: Any = ()) -> None:
    """An argument is forced by stress and mood. For any other scene, time passes until it comes."""
    if scene in ("argument", "makeup") and {*people, *others} & set(context.factory.show.pets):
        raise BadInput("only humans quarrel")
    show, rules = context.factory.show, context.factory.show.rules
    if scene in ("argument", "makeup") and not context.world.arguing:
        context.house.set_stats(show.humans[0], stress=rules.argument_stress, mood=rules.argument_mood)
        passing.until_scene(context, "argument")
    if scene != "argument":
        passing.until_scene(context, scene)
