"""What the cast do and feel, and their scenes"""

from typing import Any

from livehouse.core.clock import CYCLE_MINUTES, CYCLE_MS, DAY_MINUTES, minute_of, minute_of_day
from livehouse.core.errors import BadInput
from livehouse.core.events import Acted, Line, SceneStarted
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed
from pytest_livehouse.gherkin.slots import SAME_VIEWER
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.meaning import checks
from pytest_livehouse.meanings.history import expect_a_return, expect_unbroken, wakings, whole_scenario
from pytest_livehouse.meanings.lines import said_by, told
from pytest_livehouse.meanings.waiting import await_cycle
from pytest_livehouse.reasons import why_no
from pytest_livehouse.steps import household, passing, tips


def _deeds(context: ScenarioContext, who: str, action: str) -> list[Acted]:
    """A pet is fed or walked when it is the guest of someone who does that."""
    deeds, show = context.events(Acted), context.factory.show
    entry = show.actions[action]
    if not entry.guest_action or who not in show.pets_called(entry.invites):
        return [deed for deed in deeds if deed.character == who and deed.action == action]
    hosted = {deed.house_ms for deed in deeds if deed.action == action}
    return [
        d for d in deeds if d.character == who and d.action == entry.guest_action and d.house_ms in hosted
    ]


def _timing(deed: Acted, usual: str) -> str:
    late_by = (
        minute_of_day(deed.house_ms) - minute_of(usual) + DAY_MINUTES // 2
    ) % DAY_MINUTES - DAY_MINUTES // 2
    return "early" if late_by < 0 else "late" if late_by > CYCLE_MINUTES else "on time"


def _all_along(context: ScenarioContext, who: str, action: str, *, doing: bool = True) -> None:
    done = [one.actions[who] for one in context.all_along]
    wanted = f"{'' if doing else 'no '}{action} all along"
    expect(all((one == action) == doing for one in done), wanted, f"{listed(done)} ({context.name_of(who)})")


@checks(
    "~who action [other times room item together again become stay backward else degraded corrected buy "
    "timing]",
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
    again: bool = False,
    leads: bool = False,
    led: bool = False,
    ever: bool = False,
    always: bool = False,
    people: Any = (),
    negated: bool = False,
    timing: str = "",
    at_once: bool = False,
    together: bool = False,
    lasting: bool = False,
    begins: bool = False,
    corrected: bool = False,
    backward: bool = False,
    for_whom: bool = False,
) -> None:
    """At any time since the latest When. `is eating` is about now."""
    await_cycle(context)
    show = context.factory.show
    guests = show.pets_called(show.actions[action].invites)
    if guests and (leads if who in guests else led):
        raise BadInput(f"this is the wrong way round: only a human can {action} {listed(guests)}")
    if for_whom and others and not show.actions[action].invites:
        raise BadInput(f"nobody can {action} for another. Leave out whom it is for.")
    if action == "sleep" and ever and not negated:
        expect(not household.got_up(context, who), "unbroken sleep", f"{context.name_of(who)} got up")
    for one in (who, *others):
        resident, name = context.world.characters[one], context.name_of(one)
        if always and not negated:
            _all_along(context, one, action)
        if lasting and not negated:
            expect_unbroken((then.actions[one] == action for then in context.all_along), action)
        if corrected:
            household.corrected(context, one)
        if now or stay:
            expect(
                resident.action == action and room in ("", resident.room) and item in ("", resident.item_id),
                f"{action} {item}".strip(),
                f"{resident.action} ({name})",
            )
            continue
        deeds = [d for d in _deeds(context, one, action) if room in ("", d.room) and item in ("", d.item_id)]
        if timing and action != "sleep":
            raise BadInput(f"only going to bed and getting up can be {timing}. Give the time.")
        if timing or (begins and context.time_has_passed):
            deeds = [deed for deed in deeds if deed.started]
            deeds = [deed for deed in deeds if timing in ("", _timing(deed, show.characters[one].bedtime))]
            expect(deeds, f"{action} to begin {timing}".strip(), household.what_was_done(context, one))
        if (again or (backward and action != "sleep")) and not times and not context.factory.plan.snapshot:
            with context.looking_between(0, None):
                begun = sum(deed.started for deed in _deeds(context, one, action))
            expect(begun > 1, f"{action} once more", f"it began {begun} times ({name})")
        if times:
            expect_within(times, sum(deed.started for deed in deeds), name)
        else:
            at_it = resident.action == action and not (room or item or context.time_has_passed)
            # No event tells of a sleep that goes on.
            at_it |= (
                (negated or ever)
                and action == "sleep"
                and resident.asleep
                and not (room or context.is_narrowed)
            )
            expect(deeds or at_it, action, household.what_was_done(context, one))
    people = [] if guests else [who, *others] if others else people
    if (at_once or together or others) and len(people) > 1 and context.time_has_passed and not (now or stay):
        # All sleep at once in the end, so it is their going to bed that counts.
        times_of = [
            {deed.house_ms for deed in _deeds(context, one, action) if deed.started or action != "sleep"}
            for one in people
        ]
        expect(set.intersection(*times_of), f"{action} at the same time", "each in their own time")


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


@checks("who asleep [stay become again room else together]", "everyone is fast asleep", "二人とも眠っている")
def is_asleep(
    context: ScenarioContext,
    who: str,
    room: str = "",
    again: bool = False,
    ever: bool = False,
    always: bool = False,
    negated: bool = False,
    lasting: bool = False,
) -> None:
    await_cycle(context)
    if lasting and not negated:
        expect_unbroken((one.actions[who] == "sleep" for one in context.all_along), "sleep")
    if always and not negated:
        _all_along(context, who, "sleep")
    if ever and negated and _deeds(context, who, "sleep"):
        return expect(True, "asleep", household.what_was_done(context, who))
    household.is_doing(context, [who], ["sleep"]) if again else household.is_asleep(context, [who])
    if room:
        is_in(context, who, room)


@checks("who awake [stay again]", "Sara is still awake", "サラはまだ起きています")
def is_awake(
    context: ScenarioContext,
    who: str,
    always: bool = False,
    negated: bool = False,
    lasting: bool = False,
    again: bool = False,
    ever: bool = False,
) -> None:
    awake = [one.actions[who] != "sleep" for one in context.all_along]
    if ever and negated and any(awake):
        return expect(True, "awake", household.what_was_done(context, who))
    household.is_awake(context, [who])
    if lasting and not negated:
        expect_unbroken(awake, "awake")
    if again:
        expect_a_return(context, (one.actions[who] != "sleep" for one in whole_scenario(context)), "awake")
    if always and not negated:
        _all_along(context, who, "sleep", doing=False)


@checks("who wake [again tip timing]", "John has woken up", "ジョンは目を覚ます")
def wakes(context: ScenarioContext, who: str, tip: bool = False, timing: str = "") -> None:
    """For good, or to give thanks for a large tip. Early and late are by their usual time."""
    if household.got_up(context, who) and timing != "late":
        return expect(True, "awake", f"up for a large tip ({context.name_of(who)})")
    woke = wakings(context, who)
    expect(not tip, "up for a large tip", household.what_was_done(context, who))
    if timing:
        found = [_timing(one, context.factory.show.characters[who].wake) for one in woke]
        return expect(timing in found, f"a waking that is {timing}", listed(found, "no waking"))
    if not woke and not context.is_narrowed:  # they may have fallen asleep in a snapshot
        household.is_awake(context, [who])
        woke_ms = context.world.cycle_house_ms - CYCLE_MS * (
            context.world.cycle - context.world.characters[who].woke_cycle
        )
        return expect(woke_ms >= context.since_house_ms, "a waking", f"{context.name_of(who)} was up already")
    expect(woke, "a waking", household.what_was_done(context, who))


@checks("who wake|awake thank [viewer tip say]", "they get up to thank her", "ジョンがお礼に起きる")
def wakes_to_thank(context: ScenarioContext, who: str, viewer: str = SAME_VIEWER) -> None:
    expect(household.got_up(context, who), f"{context.name_of(who)} up for a large tip", "not so")
    tips.thanked_by_name(context, viewer)


@checks("who room [stay together]", "Eve goes to the garden", "イヴは台所にいます")
def is_in(
    context: ScenarioContext,
    who: str,
    room: str,
    going: bool = False,
    ever: bool = False,
    lasting: bool = False,
    negated: bool = False,
) -> None:
    """`goes to` and `never` look back, and `is in` is about now."""
    deeds = context.events(Acted) if going or ever or lasting else []
    rooms = [one.room for one in deeds if one.character == who]
    if (going or (ever and negated)) and room in rooms:
        return expect(True, room, listed(rooms))
    if (lasting or ever) and not negated:
        expect_unbroken((one == room for one in (*rooms, context.world.characters[who].room)), room)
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
    "scene [who other viewer fresh event times bound again between open become air stay else]",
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
    always: bool = False,
    open_: bool = False,
    begins: bool = False,
    negated: bool = False,
) -> None:
    """Since the latest When. `are arguing` is about now."""
    await_cycle(context)
    arguing = context.world.arguing
    if scene in ("argument", "makeup") and {*people, *others} & set(context.factory.show.pets):
        expect(False, f"the {scene} of a pet", "only humans quarrel")
    if scene in ("argument", "makeup") and viewer:
        raise BadInput(f"{viewer} is a viewer, and the cast quarrel only with each other")
    if scene == "argument" and always and not negated:
        expect(all(one.arguing for one in context.all_along), "an argument all along", "a time with none")
    elif scene == "argument" and (now or stay):
        expect(arguing, "an argument going on", "they are arguing" if arguing else why_no(context, scene))
    elif count := times or bound:
        expect_within(count, sum(event.kind == scene for event in context.events(SceneStarted)))
    else:
        household.scene_played(context, scene)
    lines = [line for line in context.events(Line) if line.kind == scene]
    if (open_ or begins) and len(people) == 1 and lines:
        expect(lines[0].character in people, f"the first word from {people[0]}", lines[0].character)
    if len(people) == 1 and lines:
        expect(said_by(lines, people[0]), f"{context.name_of(people[0])} in the {scene}", told(lines))
    if viewer:
        expect(tips.is_named(context, context.latest_from(viewer).username, lines), viewer, "not named in it")


@checks("scene over [who]", "the argument is over", "けんかは終わっている")
def argument_is_over(context: ScenarioContext, scene: str) -> None:
    if scene != "argument":
        raise BadInput("only an argument lasts")
    household.made_up(context)


@checks("peace [who again back]", "they are on good terms again", "二人は仲良しに戻る")
def at_peace(context: ScenarioContext, again: bool = False, back: bool = False) -> None:
    if again or back:
        expect_a_return(context, (not one.arguing for one in whole_scenario(context)), "peace")
    arguing = context.world.arguing
    expect(not arguing, "peace", why_no(context, "makeup") if arguing else "they are not arguing")


@checks("happening [event air who effect]", "the family photo happens", "家族写真のイベントが起きる")
def happens(context: ScenarioContext, happening: str, effects: Any = ()) -> None:
    """Any of the show's happenings, by id or title."""
    if set(effects) - {"character_celebration"}:
        raise BadInput("only a tip has a banner or sparkles")
    ids = [event.id for event in context.events(SceneStarted) if event.id]
    expect(happening in ids, happening, listed(ids, "no happening"))
