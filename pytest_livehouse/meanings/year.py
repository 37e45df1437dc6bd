"""The year, projects and diaries"""

from datetime import date as Date
from typing import Any

from livehouse.core.clock import FIRST_NOON, in_tokyo
from livehouse.core.errors import BadInput
from livehouse.core.events import Line, SceneStarted
from livehouse.household.calendar import Calendar
from livehouse.household.diary import Diary
from livehouse.household.projects import Progress, Projects
from livehouse.household.showrunner.orders import StartHappening
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.meaning import checks, does, sets
from pytest_livehouse.meanings.waiting import time_comes
from pytest_livehouse.steps import passing

_NOON = 12 * 60
_WEATHERS = ("cloudy", "rain", "storm", "snow")  # as the calendar lists them


@does(
    "happening [clock become open event fresh operator]; ~holiday [clock become date]",
    "it is Tanabata",
    "今日は節分である",
)
def happening_comes(context: ScenarioContext, happening: str = "", date: Date | None = None) -> None:
    """The house begins on a holiday's date. Anything else is started by the operator."""
    happenings = context.factory.show.happenings
    holidays = [id for id, one in happenings.items() if one.kind == "holiday" and one.season]
    if not happening and not holidays:
        raise BadInput("the show has no holidays")
    entry = happenings[happening or holidays[0]]
    if entry.kind == "holiday" and entry.season and not context.factory.houses:
        month, day = map(int, entry.season[0].split("-"))
        return time_comes(context, _NOON, date or Date(in_tokyo(FIRST_NOON).year, month, day))
    context.house.submit(StartHappening(happening or holidays[0]))


@checks(
    "holiday|neighbour [who event open visit effect say air times bound send become happening date]",
    "a neighbour drops by",
    "家族が祝日を祝う",
)
def year_brings(context: ScenarioContext, holiday: bool = False, **how: Any) -> None:
    happenings, kind = context.factory.show.happenings, "holiday" if holiday else "visit"
    ids = [one.id for one in context.events(SceneStarted) if one.id in happenings]
    found = [id for id in ids if happenings[id].kind == kind and how.get("happening", id) == id]
    if "date" in how:
        found = found * (how["date"].month == in_tokyo(context.house.house_ms).month)
    if count := how.get("times") or how.get("bound"):
        return expect_within(count, len(found))
    expect(found, f"a {kind}", listed(found or ids, "no happening"))


@does("weather [clock become open]", "it is raining", "雨が降っている")
def weather_comes(context: ScenarioContext, weather: Any) -> None:
    """Time passes until it does. A new house begins in the month in which it is likeliest."""
    if weather in _WEATHERS and context.setting_up and not context.factory.houses:
        chances = [month[_WEATHERS.index(weather)] for month in Calendar.data(context.factory.show).weather]
        time_comes(context, _NOON, Date(in_tokyo(FIRST_NOON).year, chances.index(max(chances)) + 1, 4))
    with context.keeping_forced():
        passing.run_until(context, lambda: weather in (True, context.world.weather), str(weather))


@checks("weather [air own house become open]", "it is snowing", "天気は晴れである")
def weather_is(context: ScenarioContext, weather: Any) -> None:
    now = context.house.state.weather
    expect(now and weather in (True, now), "some weather" if weather is True else weather, now or "none")


@checks(
    "project [who own each bound]; ~project fresh [who own]",
    "John has a project",
    "サラにはプロジェクトがある",
)
def has_project(context: ScenarioContext, who: str = "", bound: Bound | None = None) -> None:
    current = context.house.state_of(Projects).current
    for one in [who] if who else context.factory.show.humans:
        expect_within(bound or Bound(1, 1, "a project"), int(one in current), context.name_of(one))


@sets(
    "project stage|open|first [who stage open first bound action own]",
    "John's project is at its first stage",
    "ジョンのプロジェクトは最初の段階である",
)
def project_is_under_way(
    context: ScenarioContext, people: Any = (), bound: Bound | None = None, action: str = ""
) -> None:
    """Time passes until it has reached that stage."""

    def current() -> dict[str, Progress]:
        return context.house.state_of(Projects).current

    whose = people or context.factory.show.humans
    stage = bound.exact - 1 if bound else 0
    passing.run_until(context, lambda: all(current()[who].stage >= stage for who in whose), "that stage")
    context.marks["stages"] = {who: (one.id, one.stage) for who, one in current().items()}


@checks(
    "project advance|trend [who stage bound delta target advance trend each times]",
    "John's project has moved a stage",
    "サラのプロジェクトが1段階進む",
)
def project_moves(context: ScenarioContext, who: str = "", **how: Any) -> None:
    """Since the house began, or since a Given that spoke of its stage."""
    state, count = context.house.state_of(Projects), how.get("delta") or how.get("bound") or how.get("times")
    for one in [who] if who else context.factory.show.humans:
        if not (now := state.current.get(one)):
            raise BadInput(f"{context.name_of(one)} has no project")
        id, stage = context.marks.get("stages", {}).get(one, (now.id, 0))
        is_next = id != now.id or len(state.begun) > len(state.current)
        moved = now.stage - stage if id == now.id else now.stage + 1
        if "target" in how:
            expect_within(how["target"], now.stage + 1, context.name_of(one))
        elif count:
            expect_within(count, moved, context.name_of(one))
        else:
            expect(moved or is_next, "a later stage", f"stage {now.stage + 1} ({context.name_of(one)})")


@checks("diary [who air say send time bedtime before]", "Sara reads her diary aloud", "夜に日記を読み上げる")
def reads_diary(context: ScenarioContext, who: str = "", **_: Any) -> None:
    pages = context.house.state_of(Diary).pages
    read = {
        line.character
        for line in context.events(Line)
        if (page := pages.get(line.character)) and line.en.startswith(page.entry)
    }
    why = "it is read half an hour before the first of them goes to bed, after two hours awake"
    expect(who in read if who else read, "a diary read aloud", f"{listed(sorted(read))}; {why}")
