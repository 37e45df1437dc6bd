"""Who viewers are: newcomers, regulars, their days and their titles"""

from typing import Any

from livehouse.core.clock import day_number
from livehouse.core.errors import BadInput
from livehouse.core.events import Flourish, Heard, Line
from livehouse.core.inputs import Comment, Gesture, Tip
from livehouse.household.standings import Standing, Standings
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, written_in
from pytest_livehouse.gherkin.slots import SAME_VIEWER, STRANGER
from pytest_livehouse.gherkin.values import Bound, Span
from pytest_livehouse.grammar.lexicon import Several
from pytest_livehouse.grammar.meaning import Meaning, checks, does, sets
from pytest_livehouse.grammar.quantities import Senses
from pytest_livehouse.meanings import samples
from pytest_livehouse.meanings.watching import are_watching
from pytest_livehouse.steps import comments, tips

_ROLES = ("newcomer", "regular", "bot", "bad_name")
_ME = "Hikaru"
_DAYS_PLAYED = 3  # of a run of visits. Those before are written into the save.
_ANNOUNCED_S = 30


def introduced(context: ScenarioContext, senses: Senses, meaning: Meaning) -> Senses:
    """Gives a name to `the newcomer` or `four regulars`, and makes them what the clause says they are."""
    if senses.get("viewer") == "\0bot" and not (meaning.checks or context.marks.get("bot")):
        senses = senses | {"viewer": STRANGER, "bot": True}
    viewer, roles = senses.get("viewer"), [role for role in _ROLES if role in senses]
    if isinstance(viewer, str) and viewer[0] == "\0" and viewer not in (STRANGER, SAME_VIEWER):
        senses = senses | {"viewer": _holder(context, viewer[1:], meaning.checks)}
    if meaning.checks and "abuse" in senses and "viewer" in meaning.heeds - senses.keys():
        senses = senses | _abuser(context, senses)
    viewer = senses.get("viewer")
    if meaning.checks or "viewer" not in meaning.allows or "not" in senses or not (roles or "nth" in senses):
        return senses
    if viewer in (None, STRANGER):
        count = senses["crowd"].exact if "crowd" in senses else 1
        names = _named(context, senses, roles, count)
        senses = {name: value for name, value in senses.items() if name != "crowd"}
        senses["viewer"] = Several(tuple(names)) if len(names) > 1 else names[0]
    else:
        names = [_name(context, one) for one in (viewer.values if isinstance(viewer, Several) else [viewer])]
        if "bad_name" in senses and not context.house.driver.engine.compiled.screen(names[0], 32, "name")[1]:
            raise BadInput(f"the gate passes the name {names[0]}. Write `a viewer with a blocked name`.")
    for role in roles:
        context.marks[role] = list(dict.fromkeys([*context.marks.get(role, ()), *names]))
    for name in names:
        if "nth" in senses and "title" not in senses:
            _before_day(context, name, senses["nth"])
        elif "regular" in senses:
            _has_come(context, name, context.factory.show.rules.regular_after_days, or_more=True)
    return senses


def _abuser(context: ScenarioContext, senses: Senses) -> Senses:
    """`the threat` need not be the latest thing written."""
    said = ((one.username, written_in(one)) for one in context.sent)
    written = {name: words for name, words in said if words}
    if len(written) < 2 or senses.keys() & {"text", "name", "block"}:
        return {}
    screen = context.house.driver.engine.compiled.screen
    if not (names := [name for name, words in written.items() if screen(words, len(words), "comment")[1]]):
        raise BadInput("say whose words they were")
    return {"viewer": Several(tuple(names), "not" in senses) if len(names) > 1 else names[0]}


def _named(context: ScenarioContext, senses: Senses, roles: list[str], count: int) -> list[str]:
    if "bad_name" in senses:
        return [samples.blocked_name(context, senses["bad_name"])]
    if "bot" in senses:
        return [context.factory.show.gate.bots[0]]
    silent = [
        name for role in roles for name in context.marks.get(role, ()) if not _has_written(context, name)
    ]
    if silent and ("crowd" not in senses or count == len(silent)):
        return silent  # who were brought in by an earlier step
    return [context.house.platform.gesture("youtube", "join").username for _ in range(count)]


def _has_written(context: ScenarioContext, name: str) -> bool:
    return any(one.username == name and not isinstance(one, Gesture) for one in context.sent)


def _holder(context: ScenarioContext, role: str, checking: bool) -> str | Several:
    if role == "me":  # whoever writes `I` may also be the operator, looking on
        is_known = any(one.username == _ME for one in context.sent)
        return _ME if is_known or not checking or not context.sent else SAME_VIEWER
    if names := context.marks.get(role):
        return Several(tuple(names)) if len(names) > 1 else str(names[0])
    lately = context.sent[context.first_sent :] or context.sent
    kinds = {"tipper": Tip, "commenter": Comment}
    if role in ("first", "last") and lately:
        return lately[-(role == "last")].username
    if found := [one.username for one in context.sent if isinstance(one, kinds.get(role, ()))]:
        return found[-1]
    names = {one.username for one in context.sent}
    if role == "newcomer" and len(new := names - set(context.marks.get("regular", ()))) == 1:
        return str(new.pop())
    days = context.house.store.viewer(context.sent[-1].viewer_key).days if checking and names else 0
    is_it = role not in ("tipper", "regular") or (
        role == "regular" and days >= context.factory.show.rules.regular_after_days
    )
    if checking and role != "newcomer" and (len(names) > 1 or (names and not is_it)):
        raise BadInput(f"no step has said who the {role} is. Give their name.")
    return SAME_VIEWER if context.sent else STRANGER


def _name(context: ScenarioContext, viewer: str) -> str:
    return context.latest_from(viewer).username if viewer == SAME_VIEWER else viewer


def known(context: ScenarioContext, viewer: str, platform: str | None = None) -> str:
    """Lets later steps speak of someone who has sent nothing, and gives their key."""
    if viewer == STRANGER or not any(viewer in (SAME_VIEWER, one.username) for one in context.sent):
        context.sent.append(context.house.platform.gesture(kind="join", **context.sender(viewer, platform)))
        context.marks.setdefault("unsent", []).append(context.sent[-1])
        return context.sent[-1].viewer_key
    return context.latest_from(viewer).viewer_key


def _has_come(context: ScenarioContext, name: str, days: int, *, or_more: bool = False) -> None:
    """The last of them was yesterday."""
    store, key = context.house.store, known(context, name)
    viewer = store.viewer(key)
    if viewer.days < days or not or_more:
        viewer.name = viewer.name or context.latest_from(name).username
        viewer.days, viewer.comments = days, max(viewer.comments, days)
        viewer.last_day = day_number(context.house.house_ms) - 1
        store.save_viewer(viewer)


def _before_day(context: ScenarioContext, name: str, nth: int) -> None:
    viewer = context.house.store.viewer(known(context, name))
    if viewer.days != nth - 1:
        _has_come(context, name, nth - 1)
    elif viewer.last_day == day_number(context.house.house_ms):
        context.house.run_days()


def _days(span: Span) -> int:
    days, rest = divmod(round(span.wall_seconds(1)), 86_400)
    if rest or not days:
        raise BadInput(f"visits are counted in days, and not in {span}")
    return days


@does(
    "viewer|someone|regular visit|comment span [watch visit comment streak daily times platform send join]",
    "Mika has come on 6 different days",
    "みかはこれまでに2日来ている",
)
def has_visited(
    context: ScenarioContext,
    span: Span,
    viewer: str = STRANGER,
    platform: str | None = None,
    times: Bound | None = None,
    done: bool = False,
) -> None:
    """Under Given it is forced, and the last was yesterday. Under When they comment on the last three."""
    known(context, viewer, platform)
    name, days = context.sent[-1].username if viewer == STRANGER else viewer, _days(span)
    if times and days == 1:  # `five times in one day`
        for number in range(times.exact):
            comments.comments(context, name, f"{samples.words(context, 'plain')} {number + 1}")
        return
    if context.setting_up or done:
        return _has_come(context, name, days)
    had, played = context.house.store.viewer(known(context, name)).days, min(days, _DAYS_PLAYED)
    _has_come(context, name, had + days - played)
    for day in range(played):
        context.house.run_days(bool(day))
        comments.comments(context, name, samples.words(context, "plain"))


@does(
    "viewer|someone|regular|newcomer visit [platform join times again]; ~viewer|someone nth",
    "Mika comes back for a third day",
    "みかが3日目に来る",
)
def visits(
    context: ScenarioContext,
    viewer: str = STRANGER,
    platform: str | None = None,
    times: Bound | None = None,
    nth: int = 0,
    visit: bool = False,
) -> None:
    """To come is to comment. A number of times is of days."""
    if repeated := [one for one in context.sent if one.id == viewer]:  # a tip's id, and no viewer
        return context.send(repeated[-1])
    if nth and context.setting_up and not visit:  # it is her third day, and she has yet to come
        return None
    if times and not nth:
        return has_visited(context, Span(0, times.exact * 86_400), viewer, platform)
    comments.comments(context, viewer, samples.words(context, "plain"), platform)


@does(
    "viewer newcomer|someone|watch|present|regular|bad_name|bot [present newcomer someone named watch "
    "platform lang];"
    "~regular|newcomer|bad_name|bot [viewer crowd watch platform present]; ~viewer named|name [named name]",
    "Mika is a regular",
    "みかは初見の視聴者である",
)
def is_viewer(
    context: ScenarioContext,
    viewer: str = STRANGER,
    newcomer: bool = False,
    watch: bool = False,
    present: bool = False,
    platform: str = "",
    lang: str = "",
    crowd: Any = None,
) -> None:
    """A regular is forced to have come on as many days as that takes."""
    if platform:
        context.platforms[viewer] = platform
    if newcomer and _has_written(context, viewer):
        raise BadInput(f"{viewer} has been here already")
    if lang:
        context.marks[f"lang {viewer}"] = lang
    if watch or present:
        are_watching(context, platform=platform or "youtube")
    known(context, viewer, platform or None)


@sets("viewer title [span nth first own earn]", "Mika has the 7-day title", "みかは3日目の称号を持っている")
def holds_title(context: ScenarioContext, viewer: str, span: Span | None = None, nth: int = 0) -> None:
    """Forces the days that it takes: those of the first, unless it says."""
    first = min(one.days for one in Standings.data(context.factory.show).ranks.values() if not one.removed)
    _has_come(context, viewer, _days(span) if span else nth or first)


@checks("viewer visit span|nth [remember who worth house]", "Mika has come on 2 days", "みかの来訪日数は2日")
def came_on(context: ScenarioContext, viewer: str, span: Span | None = None, nth: int = 0) -> None:
    days, wanted = context.house.store.viewer(known(context, viewer)).days, _days(span) if span else nth
    expect(days == wanted, f"{wanted} days", days)


@checks(
    "title [viewer someone earn own fresh nth span first again text air say bound times only visit become "
    "trend else tip]",
    "Mika earns a title",
    "みかに称号が付く",
)
def has_title(context: ScenarioContext, viewer: str = SAME_VIEWER, **how: Any) -> None:
    """To earn one is to be told of it since the latest When. To have one is to have come on its days."""
    ranks = [one for one in Standings.data(context.factory.show).ranks.values() if not one.removed]
    ranks.sort(key=lambda one: one.days)
    key = context.latest_from(viewer).viewer_key
    days = context.house.store.viewer(key).days
    held = [one for one in ranks if one.days <= days]
    if how.get("trend") == "down":
        return expect(False, "a title that is lost", "a title is for good")
    if "tip" in how and not any(isinstance(one, Tip) and one.viewer_key == key for one in context.sent):
        return expect(False, "a title for a tip", "a title is for the days on which they came")
    if "again" in how or ("only" in how and how.keys().isdisjoint({"bound", "times"})):
        expect((len(held) > 1) == ("again" in how), "that many titles", listed(one.name.en for one in held))
    if how.keys() & {"earn", "fresh", "trend", "become", "again", "air", "else"}:
        held = [one for one in held if _was_earned(context, viewer, one)]
    if wanted := how.get("nth") or ("span" in how and _days(how["span"])):
        held = [one for one in held if one.days == wanted]
    if "first" in how:
        held = [one for one in held if one == ranks[0]]
    if "text" in how:
        held = [one for one in held[-1:] if how["text"] in (one.name.ja, one.name.en)]
    if count := how.get("bound") or how.get("times"):
        return expect_within(count, len(held))
    has = listed(one.name.en for one in ranks if one.days <= days)
    expect(held, f"the title for {wanted} days" if wanted else "that title", f"{has}, on day {days}")


def _was_earned(context: ScenarioContext, viewer: str, rank: Standing) -> bool:
    message, state = context.latest_from(viewer), context.house.state_of(Standings)
    if not any(one.viewer_key == message.viewer_key for one in context.events(Heard)):
        return False
    if any(one.viewer_key == message.viewer_key and one.standing == rank for one in state.risen):
        context.house.wait(_ANNOUNCED_S)
        context.house.let_air_finish()
    told = [line for line in context.events(Line) if rank.name.ja in line.ja and not line.comment]
    shown = any(one.picture == rank.picture for one in context.events(Flourish))
    return shown and tips.is_named(context, message.username, told)
