"""What the cast do and feel, and their scenes"""

from typing import Any

from livehouse.core.clock import CYCLE_MS, DAY_MINUTES
from livehouse.core.errors import BadInput
from livehouse.core.events import Acted, Line, SceneStarted
from livehouse.core.show import NO_EFFECTS
from livehouse.household.showrunner.orders import SayLine
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed
from pytest_livehouse.gherkin.values import Bound, Span, minute_of_day
from pytest_livehouse.grammar.meaning import checks, does, sets
from pytest_livehouse.meanings import samples
from pytest_livehouse.meanings.waiting import await_cycle, time_comes
from pytest_livehouse.meanings.workings import llm_chooses
from pytest_livehouse.reasons import why_no
from pytest_livehouse.steps import household, passing, tips

_MOST_TRIPS = 12


def _deeds(context: ScenarioContext, who: str, action: str) -> list[Acted]:
    """A pet is fed or walked when it is the guest of someone who does that."""
    deeds, entry = context.events(Acted), context.factory.show.actions[action]
    if who in entry.who or not entry.guest_action:
        return [deed for deed in deeds if deed.character == who and deed.action == action]
    hosted = {deed.house_ms for deed in deeds if deed.action == action}
    return [
        d for d in deeds if d.character == who and d.action == entry.guest_action and d.house_ms in hosted
    ]


@checks(
    "~who action [other times room item together again become stay backward else degraded corrected buy]",
    "John eats or cooks, and Eve is walked at least once",
    "ジョンは食事をする",
)
def does_action(
    context: ScenarioContext,
    who: str,
    action: str,
    others: Any = (),
    times: Bound | None = None,
    room: str = "",
    item: str = "",
    now: bool = False,
    stay: bool = False,
) -> None:
    """At any time since the latest When. `is eating` is about now."""
    await_cycle(context)
    for one in (who, *others):
        resident, name = context.world.characters[one], context.name_of(one)
        if now or stay:
            expect(
                resident.action == action and room in ("", resident.room),
                action,
                f"{resident.action} ({name})",
            )
            continue
        deeds = [d for d in _deeds(context, one, action) if room in ("", d.room) and item in ("", d.item_id)]
        if times:
            expect_within(times, sum(deed.started for deed in deeds), name)
        else:
            at_it = resident.action == action and not (room or item or context.time_has_passed)
            expect(deeds or at_it, action, household.what_was_done(context, one))


@checks("who action until scene", "Sara does not go to bed until they make up", "仲直りするまでサラは寝ない")
def acts_before(context: ScenarioContext, who: str, action: str, scene: str) -> None:
    """Time passes until the scene, if it has not come."""
    if not any(one.kind == scene for one in context.events(SceneStarted, ever=True)):
        passing.until_scene(context, scene)
    scene_ms = max(one.house_ms for one in context.events(SceneStarted, ever=True) if one.kind == scene)
    early = [deed for deed in _deeds(context, who, action) if deed.house_ms < scene_ms - CYCLE_MS // 2]
    expect(early, f"{action} before the {scene}", household.what_was_done(context, who))


@checks("who act [thing]", "John does something", "サラは行動する")
def acts(context: ScenarioContext, who: str) -> None:
    deeds = [deed for deed in context.events(Acted) if deed.character == who and deed.action != "sleep"]
    expect(deeds, "an action", household.what_was_done(context, who))


@checks("who asleep [stay become again room else]", "everyone is fast asleep", "二人とも眠っている")
def is_asleep(context: ScenarioContext, who: str, room: str = "", again: bool = False) -> None:
    await_cycle(context)
    household.is_doing(context, [who], ["sleep"]) if again else household.is_asleep(context, [who])
    if room:
        is_in(context, who, room)


@checks("who awake [stay again only]", "Sara is still awake", "サラはまだ起きています")
def is_awake(context: ScenarioContext, who: str, only: bool = False) -> None:
    household.is_awake(context, [who])
    household.is_asleep(context, [one for one in context.factory.show.humans if only and one != who])


@checks("who wake [again tip]", "John has woken up", "ジョンは目を覚ます")
def wakes(context: ScenarioContext, who: str) -> None:
    """For good, or to give thanks for a large tip."""
    if household.got_up(context, who):
        return expect(True, "awake", f"up for a large tip ({context.name_of(who)})")
    household.is_awake(context, [who])


@checks("who room [stay together]", "Eve goes to the garden", "イヴは台所にいます")
def is_in(context: ScenarioContext, who: str, room: str) -> None:
    household.is_in(context, [who], room)


@checks("who together [other]", "all three are in the same room", "三人は同じ部屋にいる")
def are_together(context: ScenarioContext, people: list[str], others: Any = ()) -> None:
    rooms = {who: context.world.characters[who].room for who in (*people, *others)}
    if len(rooms) < 2:
        raise BadInput("name two or more characters")
    expect(len(set(rooms.values())) == 1, "one room", listed(f"{who}: {room}" for who, room in rooms.items()))


@checks("who emotion [become feeling]", "Sara looks happy", "ジョンは怒っている")
def feels(context: ScenarioContext, who: str, emotion: str, now: bool = False) -> None:
    """Now, or in a line or an action since the latest When."""
    events: list[Line | Acted] = [] if now else [*context.events(Line), *context.events(Acted)]
    felt = [*(one.emotion for one in events if one.character == who), context.world.characters[who].emotion]
    expect(emotion in felt, emotion, f"{listed(felt)} ({context.name_of(who)})")


@checks("who wag", "Eve wags her tail", "イヴはしっぽを振る")
def wags(context: ScenarioContext, who: str) -> None:
    wagging = context.world.characters[who].tail_wagging
    expect(wagging, "a wagging tail", "wagging" if wagging else "still")


@checks("use item [who]", "Sara uses the kotatsu", "カップ麺が消費される")
def uses(context: ScenarioContext, item: str, who: str = "") -> None:
    used = [deed.item_id for deed in context.events(Acted) if deed.item_id and who in ("", deed.character)]
    expect(item in used, item, listed(used, "no item was used"))


@checks(
    "scene [who other viewer fresh event times bound again between open become air only stay else]",
    "John and Sara have a fight",
    "二人は仲直りする",
)
def scene(
    context: ScenarioContext,
    scene: str,
    people: Any = (),
    others: Any = (),
    viewer: str = "",
    times: Bound | None = None,
    bound: Bound | None = None,
    now: bool = False,
    stay: bool = False,
) -> None:
    """Since the latest When. `are arguing` is about now."""
    await_cycle(context)
    arguing = context.world.arguing
    if set(people) <= set(context.factory.show.pets) and people and scene in ("argument", "makeup"):
        expect(False, f"the {scene} of a pet", "only humans quarrel")
    if scene == "argument" and (now or stay):
        expect(arguing, "an argument going on", "they are arguing" if arguing else why_no(context, scene))
    elif count := times or bound:
        expect_within(count, sum(event.kind == scene for event in context.events(SceneStarted)))
    else:
        household.scene_played(context, scene)
    if viewer:
        lines = [line for line in context.events(Line) if line.kind == scene]
        expect(tips.is_named(context, context.latest_from(viewer).username, lines), viewer, "not named in it")


@checks("scene over [who]", "the argument is over", "けんかは終わっている")
def argument_is_over(context: ScenarioContext, scene: str, people: Any = ()) -> None:
    if scene != "argument":
        raise BadInput("only an argument lasts")
    household.made_up(context)


@checks("peace [who again]", "they are on good terms again", "二人は仲良しに戻る")
def at_peace(context: ScenarioContext, people: Any = ()) -> None:
    arguing = context.world.arguing
    expect(not arguing, "peace", why_no(context, "makeup") if arguing else "they are not arguing")


@checks("happening [event air who]", "the family photo happens", "家族写真のイベントが起きる")
def happens(context: ScenarioContext, happening: str, people: Any = ()) -> None:
    """Any of the show's happenings, by id or title."""
    ids = [event.id for event in context.events(SceneStarted) if event.id]
    expect(happening in ids, happening, listed(ids, "no happening"))


def _to_bed(context: ScenarioContext, people: list[str]) -> None:
    show = context.factory.show
    if context.setting_up and not context.factory.houses:
        latest = max((minute_of_day(show.characters[who].bedtime) + 12 * 60) % DAY_MINUTES for who in people)
        time_comes(context, (latest + 12 * 60 + 30) % DAY_MINUTES)
    with context.keeping_forced():
        passing.until_asleep(context, people)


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
    "~who action [other together become span room buy attempt times money]; who attempt spending money",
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
    buy: bool = False,
    times: Bound | None = None,
    money: Bound | None = None,
) -> None:
    """The LLM chooses it, and a cycle passes. Under Given, `John chooses to work` lets none pass."""
    if money and not (attempt and action == "shop"):
        raise BadInput(
            "they choose what to buy, so write `Sara tries to spend 700 LC`, or `Sara goes shopping`"
        )
    if money:  # one thing a trip, until that could have been spent
        times = Bound(
            *[-(-money.exact // min(one.price for one in context.factory.show.items.values()))] * 2, ""
        )
    is_choice = (
        attempt or buy or ("balance" in context.marks and context.factory.show.actions[action].wage_lc)
    )
    if is_choice and context.setting_up and not (times or span or others):
        llm_chooses(context, action, people)
        return None
    if times:
        for _ in range(min(times.exact, _MOST_TRIPS)):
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
    show, rules = context.factory.show, context.factory.show.rules
    if scene in ("argument", "makeup") and not context.world.arguing:
        context.house.set_stats(show.humans[0], stress=rules.argument_stress, mood=rules.argument_mood)
        passing.until_scene(context, "argument")
    if scene != "argument":
        passing.until_scene(context, scene)
