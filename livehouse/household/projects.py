"""What each human is working toward: a project of some weeks, with setbacks, an end and a next one."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from livehouse.core.clock import day_number, minute_of_day
from livehouse.core.dice import Dice
from livehouse.core.events import Acted, CycleStarted
from livehouse.core.said import Said
from livehouse.core.show import Effects, Show, Text
from livehouse.core.signals import Resumed
from livehouse.core.view import Panel, PanelRow
from livehouse.core.world import World
from livehouse.engine import Mechanic, Step, on
from livehouse.household import speech
from livehouse.household.signals import ProjectMoved
from livehouse.rules import needs
from livehouse.rules.text import quoted

Words = Annotated[str, Meta(min_length=1, max_length=140)]
Pair = tuple[Words, Words]  # Japanese, then English

_NEWS_MINUTE = 19 * 60  # news waits for the evening's audience
_NEXT_OFFERED = 3
_SETBACK = Effects(mood=-10, stress=10)
_SUCCESS = Effects(mood=20, stress=-15)


class Way(Struct, frozen=True, forbid_unknown_fields=True, array_like=True):
    label_ja: Words
    label_en: Words
    say_ja: Words
    say_en: Words

    @property
    def label(self) -> Pair:
        return self.label_ja, self.label_en

    @property
    def say(self) -> Pair:
        return self.say_ja, self.say_en


class Stage(Struct, frozen=True, forbid_unknown_fields=True):
    now: Pair  # how it stands, for the screen and the prompts
    say: Pair  # as it begins
    setback: bool = False  # one in three is escaped
    ways: Annotated[tuple[Way, ...], Meta(max_length=3)] = ()  # then `now` is the question that they answer


class Project(Struct, frozen=True, forbid_unknown_fields=True):
    title: Pair
    stages: Annotated[tuple[Stage, ...], Meta(min_length=2, max_length=30)]
    who: str = ""  # or else anyone
    actions: tuple[str, ...] = ()  # a day with none of these counts half
    removed: bool = False


class Progress(Struct):
    id: str
    stage: int = 0
    half_days: int = 0  # spent on this stage
    has_worked: bool = False  # today
    voted: int | None = None  # what a vote settled at the open fork
    had_voters: bool = True  # or else the choice was their own
    way: Text | None = None  # the last that was taken
    was_voted: bool = False


class Fork(Struct, frozen=True):
    """A choice that viewers can make for someone."""

    who: str
    question: Text
    ways: tuple[Text, ...]


class Projects(Mechanic):
    retry = True

    class State(Struct):
        day: int = 0
        current: dict[str, Progress] = {}
        begun: list[str] = []  # each project once, the latest last
        rows: list[PanelRow] = []

    class Data(Struct, forbid_unknown_fields=True):
        days_per_stage: Annotated[int, Meta(ge=1, le=60)] = 3
        list: dict[str, Project] = {}

    @on(Resumed)
    def fit_to_show(self, step: Step, state: State, _: Resumed) -> None:
        state.current = {
            who: one
            for who, one in state.current.items()
            if one.id in _suiting(step.show, who) and one.stage < len(_project(step, one).stages)
        }
        for who in step.show.humans:
            if who not in state.current and (offered := _offered(step, who)):
                _begin(state, who, offered[0])
        _draw(step, state)

    @on(Acted)
    def note_work(self, step: Step, state: State, acted: Acted) -> None:
        if (progress := state.current.get(acted.character)) and not progress.has_worked:
            progress.has_worked = acted.action in _project(step, progress).actions

    @on(CycleStarted)
    def go_on(self, step: Step, state: State, _: CycleStarted) -> None:
        if state.day != (today := day_number(step.house_ms)):
            for progress in state.current.values() if state.day else ():
                progress.half_days += 1 + (progress.has_worked or not _project(step, progress).actions)
                progress.has_worked = False
            state.day = today
        due = 2 * self.data(step.show).days_per_stage
        for who, progress in state.current.items():
            if progress.half_days >= due and not step.world.characters[who].asleep and not step.world.arguing:
                is_overdue = progress.half_days > due + 1  # they may never be up in the evening
                if is_overdue or minute_of_day(step.house_ms) >= _NEWS_MINUTE:
                    _advance(step, state, who, progress)
                    return _draw(step, state)

    def prompt(self, step: Step, state: State, who: str) -> str | None:
        if not (progress := state.current.get(who)):
            return None
        line, how = _told(step.show, progress.id, progress.stage)
        if progress.way:
            line += f" {'Viewers' if progress.was_voted else 'You'} chose: {progress.way.en}."
        return line if progress.has_worked else line + how

    def panel(self, world: World, state: State) -> Panel | None:
        return Panel(Text("今週のわが家", "This week"), state.rows) if state.rows else None


def standing(step: Step, who: str) -> tuple[Project, Stage] | None:
    progress = step.state(Projects).current.get(who)
    if progress is None:
        return None
    project = _project(step, progress)
    return project, project.stages[progress.stage]


def as_blanks(step: Step) -> dict[str, dict[str, Text]]:
    """For authored lines: each human's project is `{item}`, and how it stands is `{wish}`."""
    current = step.state(Projects).current
    return {who: _blanks(step.show, one.id, one.stage) for who, one in current.items()}


@lru_cache(maxsize=16)
def _blanks(show: Show, id: str, at: int) -> dict[str, Text]:
    project = Projects.data(show).list[id]
    return {"item": Text(*project.title), "wish": Text(*project.stages[at].now)}


def forks(step: Step) -> list[Fork]:
    """The choices that are open now."""
    current = step.state(Projects).current
    found = (_fork(step, who, progress) for who, progress in current.items() if progress.voted is None)
    return [fork for fork in found if len(fork.ways) > 1]


def choose(step: Step, fork: Fork, index: int, *, by_viewers: bool = True) -> bool:
    """A vote's result, which is taken at the next stage. Says whether that fork was still open."""
    if is_open := fork in forks(step) and 0 <= index < len(fork.ways):
        progress = step.state(Projects).current[fork.who]
        progress.voted, progress.had_voters = index, by_viewers
    return is_open


def _project(step: Step, progress: Progress) -> Project:
    project: Project = Projects.data(step.show).list[progress.id]
    return project


@lru_cache(maxsize=16)
def _told(show: Show, id: str, at: int) -> tuple[str, str]:
    """How it stands, and what moves it on."""
    project = Projects.data(show).list[id]
    first, stage = project.stages[0], project.stages[at]
    line = f"Your project (mention it seldom, and invent no progress): {quoted(first.say[1])}"
    if at:
        line += f" Latest: {quoted(stage.say[1])}"
    if stage.ways:
        line += f" Undecided: {' or '.join(way.label_en for way in stage.ways)}."
    return line, f" It gets on when you {' or '.join(project.actions)}." if project.actions else ""


@lru_cache(maxsize=32)
def _suiting(show: Show, who: str) -> list[str]:
    """Their own first. A name that is still in braces is of someone whom this cast lacks."""
    projects: dict[str, Project] = Projects.data(show).list if who in show.humans else {}
    ids = [id for id, one in projects.items() if one.who in ("", who) and not one.removed]
    return sorted((id for id in ids if "{" not in repr(projects[id])), key=lambda id: not projects[id].who)


def _offered(step: Step, who: str) -> list[str]:
    """What nobody has in hand: the untried, and then those of longest ago."""
    state = step.state(Projects)
    taken = {one.id for one in state.current.values()}
    free = [id for id in _suiting(step.show, who) if id not in taken]
    untried = [id for id in free if id not in state.begun]
    return [*untried, *filter(free.__contains__, state.begun)][:_NEXT_OFFERED]


def _fork(step: Step, who: str, progress: Progress) -> Fork:
    stages = _project(step, progress).stages
    if progress.stage < len(stages) - 1:
        stage = stages[progress.stage]
        return Fork(who, Text(*stage.now), tuple(Text(*way.label) for way in stage.ways))
    name, projects = step.show.characters[who].name, Projects.data(step.show).list
    question = Text(f"{name.ja}、次は何に挑戦する？", f"What should {name.en} try next?")
    return Fork(who, question, tuple(Text(*projects[id].title) for id in _offered(step, who)))


def _begin(state: Projects.State, who: str, id: str) -> Progress:
    state.begun = [*(one for one in state.begun if one != id), id]
    state.current[who] = Progress(id)
    return state.current[who]


def _advance(step: Step, state: Projects.State, who: str, progress: Progress) -> None:
    stages, voted = _project(step, progress).stages, progress.voted
    dice, lines = Dice(step.world.seed, f"project {who}", state.day), []
    if progress.stage == len(stages) - 1:
        offered = _offered(step, who) or [progress.id]
        progress = _begin(state, who, offered[(voted or 0) % len(offered)])
        stages = _project(step, progress).stages
    else:
        if ways := stages[progress.stage].ways:
            way = dice.pick(ways) if voted is None else ways[voted % len(ways)]
            progress.way, progress.was_voted = Text(*way.label), voted is not None and progress.had_voters
            lines.append(way.say)
        progress.stage, progress.half_days, progress.voted = progress.stage + 1, 0, None
        if stages[progress.stage].setback and progress.stage < len(stages) - 1 and dice.one_in(3):
            progress.stage += 1
    stage, title = stages[progress.stage], Text(*_project(step, progress).title)
    is_end = progress.stage == len(stages) - 1
    if stage.setback or is_end:
        needs.affect(step.world.characters[who], _SETBACK if stage.setback else _SUCCESS)
        name = step.show.characters[who].name.en
        step.remember(7 if is_end else 4, f"{name}, {title.en}: {stage.say[1]}", f"{title.ja} {title.en}")
    for line in (*lines, stage.say):
        speech.remark(step, who, step.airable(Said(*line)), "sad" if stage.setback else "excited")
    step.notify(ProjectMoved(who, title, stage.setback))


def _draw(step: Step, state: Projects.State) -> None:
    state.rows = [_row(step.show, who, one.id, one.stage) for who, one in state.current.items()]


@lru_cache(maxsize=16)
def _row(show: Show, who: str, id: str, at: int) -> PanelRow:
    name, project = show.characters[who].name, Projects.data(show).list[id]
    (title_ja, title_en), (now_ja, now_en) = project.title, project.stages[at].now
    label = Text(f"{name.ja}の{title_ja}：{now_ja}", f"{name.en}, {title_en}: {now_en}")
    return PanelRow(label, share=(at + 1) / len(project.stages))
