"""One call at bedtime writes the day's diary and tomorrow's hopes.

It is told only what the show itself has written, so it holds no viewer's name or words, and needs no erasing.
"""

from typing import Literal

from msgspec import Struct

from livehouse.core.air import Rank, Segment
from livehouse.core.clock import DAY_MS, HOUR_MS, day_number
from livehouse.core.dice import Dice
from livehouse.core.events import Acted, CycleStarted, ItemGained, SceneStarted, Source
from livehouse.core.said import Said
from livehouse.core.show import Text
from livehouse.core.signals import Resumed
from livehouse.core.view import Panel, PanelRow
from livehouse.core.world import Pending, World
from livehouse.engine import Mechanic, RequestKind, Step, on
from livehouse.household import projects, prompting, speech
from livehouse.household.replies import DiaryEntry, DiaryReply
from livehouse.household.signals import Briefing, ProjectMoved
from livehouse.rules.lines import ANYONE, authored_line
from livehouse.rules.text import quoted

_BEFORE_BED_MINUTES = 30
_SHORTEST_DAY_CYCLES = 12
_HIGHLIGHTS = 8
_ENTRY_CHARS = 140
_HOPE_CHARS = 80
_WEIGHTS = ("day", "mishap", "gift", "project", "setback", "quarrel")  # the rules write of the weightiest


class Highlight(Struct, frozen=True, gc=False):
    kind: Literal["day", "mishap", "gift", "project", "setback", "quarrel"]
    title: Text
    who: str = ""  # or else it happened to them all
    detail: str = ""


class Page(Struct):
    day: int  # that it tells of
    entry: str  # in English, for prompts
    hope: Text
    action: str  # which fulfils the hope
    heading: Text
    source: Source
    is_told: bool = False
    is_fulfilled: bool = False


class DiaryContext(prompting.RequestContext, frozen=True, kw_only=True):
    highlights: tuple[Highlight, ...]
    cycles: dict[str, dict[str, int]]
    options: dict[str, tuple[str, ...]]


class DiaryRequest(RequestKind):
    name = "diary"
    Reply = DiaryReply
    max_tokens = 1000

    def context(self, step: Step, pending: Pending) -> DiaryContext:
        state, humans = step.state(Diary), step.show.humans
        return DiaryContext(
            step.compiled,
            step.world.seed,
            state.day,
            step.house_ms,
            highlights=tuple(state.highlights),
            cycles={who: dict(state.cycles.get(who, {})) for who in humans},
            options={who: _possible(step, who) for who in humans},
        )

    def prompt(self, step: Step, context: DiaryContext) -> str:
        return step.compiled.prompt("diary")(
            date=f"{step.time:%A} {step.time.day} {step.time:%B}, {step.world.weather}",
            happened="".join(f"\n- {row}" for row in map(_told, context.highlights))
            or " nothing out of the ordinary.",
            days="\n".join(_day_of(step, context, who) for who in step.show.humans),
            options=", ".join(dict.fromkeys(id for ids in context.options.values() for id in ids)),
        )

    def fallback(self, context: DiaryContext) -> DiaryReply:
        left = sorted(context.highlights, key=lambda one: _WEIGHTS.index(one.kind))
        return DiaryReply(tuple(_authored(context, who, left) for who in context.options))

    def apply(self, step: Step, pending: Pending, reply: DiaryReply, source: Source) -> None:
        state, cues = step.state(Diary), []
        given = {one.speaker.lower(): one for one in reply.entries}
        for spare in self.fallback(self.context(step, pending)).entries:
            who, entry, by = spare.speaker, given.get(spare.speaker, spare), source
            said, hope = step.airable(entry.diary, by), step.airable(entry.hope, by)
            if not (said and hope) or entry is spare:
                entry, by, said, hope = spare, "rules", step.airable(spare.diary), step.airable(spare.hope)
            if said and hope:
                action = entry.action if entry.action in _possible(step, who) else ""
                wish, name = (
                    Text(hope.ja[:_HOPE_CHARS], hope.en[:_HOPE_CHARS]),
                    step.show.characters[who].name,
                )
                state.pages[who] = Page(state.day, said.en[:_ENTRY_CHARS], wish, action, name, by)
                if not step.world.characters[who].asleep:
                    cues.append(step.cue(who, said, "dialogue", by, "relaxed", pending.asked_wall_ms))
        step.queue(Segment(cues, Rank.SCENE))
        state.highlights, state.cycles = [], {}


class Diary(Mechanic):
    retry = True
    requests = (DiaryRequest(),)

    class State(Struct):
        day: int = 0  # the last that was written of
        highlights: list[Highlight] = []
        cycles: dict[str, dict[str, int]] = {}  # that each has spent on each action since
        pages: dict[str, Page] = {}

    @on(Resumed)
    def fit_to_show(self, step: Step, state: State, _: Resumed) -> None:
        """A snapshot keeps none of these words."""
        humans, actions = step.show.humans, ("", *step.show.actions)
        state.highlights = [one for one in state.highlights if _has_words(one.title)]
        state.pages = {
            who: page
            for who, page in state.pages.items()
            if who in humans and page.action in actions and _has_words(page.hope)
        }

    @on(Acted)
    def note_action(self, step: Step, state: State, acted: Acted) -> None:
        who, action = acted.character, acted.action
        if action != "sleep" and who in step.show.humans:
            cycles = state.cycles.setdefault(who, {})
            cycles[action] = cycles.get(action, 0) + 1
            if (page := state.pages.get(who)) and page.is_told and page.action == action:
                page.is_fulfilled = True

    @on(SceneStarted)
    def note_scene(self, step: Step, state: State, scene: SceneStarted) -> None:
        happening = step.show.happenings.get(scene.id)
        detail = happening.premise[:150] if happening else ""
        if scene.kind == "mishap":
            _note(state, Highlight("mishap", scene.title, happening.who if happening else "", detail))
        elif scene.kind in ("argument", "makeup"):
            _note(state, Highlight("quarrel", scene.title))
        elif scene.kind in ("family", "story"):
            _note(state, Highlight("day", scene.title, "", detail))

    @on(ItemGained)
    def note_gift(self, step: Step, state: State, gained: ItemGained) -> None:
        if gained.via in ("tip", "fund") and not step.restoring:
            _note(state, Highlight("gift", gained.name))

    @on(ProjectMoved)
    def note_project(self, step: Step, state: State, moved: ProjectMoved) -> None:
        news = "It had a setback." if moved.is_setback else "It moved on."
        _note(state, Highlight("setback" if moved.is_setback else "project", moved.title, moved.who, news))

    @on(CycleStarted)
    def write_or_hope(self, step: Step, state: State, _: CycleStarted) -> None:
        """The day is written of when the first of them is nearly in bed. A hope is told on waking."""
        now, is_night = step.house_ms, step.compiled.is_night_for
        evening = day_number(now - DAY_MS // 2)
        for who in step.show.humans:
            if is_night(who, now, _BEFORE_BED_MINUTES):
                is_due = state.day != evening and not is_night(who, now)
                if is_due and sum(state.cycles.get(who, {}).values()) >= _SHORTEST_DAY_CYCLES:
                    state.day = evening
                    step.ask(DiaryRequest)
            elif (page := state.pages.get(who)) and not page.is_told:
                me = step.world.characters[who]
                if not me.asleep and not is_night(who, now + 4 * HOUR_MS) and page.day < day_number(now):
                    page.is_told = True
                    said = step.airable(Said(page.hope.ja, page.hope.en))
                    speech.remark(step, who, said, "happy", page.source)

    @on(Briefing)
    def brief(self, step: Step, state: State, briefing: Briefing) -> None:
        if briefing.kind == "banter" or step.world.humans_asleep:
            briefing.lines += [f"{who}'s last diary: {quoted(one.entry)}" for who, one in state.pages.items()]

    @on(Briefing)
    def tell_of_hopes_met(self, step: Step, state: State, briefing: Briefing) -> None:
        met = [(who, one) for who, one in state.pages.items() if one.is_fulfilled]
        briefing.lines += [f"{who} hoped, and has done it: {quoted(one.hope.en)}" for who, one in met]

    def prompt(self, step: Step, state: State, who: str) -> str | None:
        page = state.pages.get(who)
        if page and page.is_told and not page.is_fulfilled:
            return f"Your hope for today, not yet met: {quoted(page.hope.en)}" + f" ({page.action})" * bool(
                page.action
            )
        return None

    def panel(self, world: World, state: State) -> Panel | None:
        if not (state.pages and world.humans_asleep):
            return None
        rows = [
            PanelRow(Text(f"{one.heading.ja}：{one.hope.ja}", f"{one.heading.en}: {one.hope.en}"))
            for one in state.pages.values()
        ]
        return Panel(Text("起きたらしたいこと", "When they wake"), rows)


def hoped_action(step: Step, who: str) -> str:
    page = step.state(Diary).pages.get(who)
    return page.action if page and page.is_told and not page.is_fulfilled else ""


def _has_words(text: Text) -> bool:
    return any(map(str.isalnum, text.en))


def _note(state: Diary.State, highlight: Highlight) -> None:
    if highlight not in state.highlights:
        state.highlights.append(highlight)
    if len(state.highlights) > _HIGHLIGHTS:
        state.highlights.remove(
            min(state.highlights, key=lambda one: (one.kind != "gift", one.kind != "day"))
        )


def _told(one: Highlight) -> str:
    opening = "Viewers gave you: " if one.kind == "gift" else one.who and f"{one.who}: "
    return f"{opening}{one.title.en}. {one.detail}".strip()


def _possible(step: Step, who: str) -> tuple[str, ...]:
    owned, actions = ("", *step.world.inventory), step.show.actions
    return tuple(id for id, one in actions.items() if who in one.who and one.needs in owned and id != "sleep")


def _day_of(step: Step, context: DiaryContext, who: str) -> str:
    spent = sorted(context.cycles[who].items(), key=lambda pair: -pair[1])[:7]
    row = f"{who}: {', '.join(f'{action} {cycles * 10} min' for action, cycles in spent)}."
    if found := projects.standing(step, who):
        row += f" Project: {found[0].title[1]}; last news of it: {quoted(found[1].say[1])}"
    if page := step.state(Diary).pages.get(who):
        row += f" Last entry: {quoted(page.entry)} Hoped: {quoted(page.hope.en)}"
        row += f" ({'done' if page.is_fulfilled else 'not done'})" * bool(page.action)
    return row


def _authored(context: DiaryContext, who: str, left: list[Highlight]) -> DiaryEntry:
    """Takes its highlight out of `left`, so that the next writer has another."""
    show, dice = context.compiled.show, Dice(context.seed, f"diary {who}", context.number)
    pool, title = "diary", Text("", "")
    if own := [one for one in left if one.who in ("", who)]:
        left.remove(own[-1])
        pool, title = f"diary.{own[-1].kind}", own[-1].title
    turn = context.seed + context.number + show.humans.index(who)
    pools = show.lines[ANYONE]
    action = dice.pick([id for id in context.options[who] if f"hope.{id}" in pools] or ["rest"])
    return DiaryEntry(
        speaker=who,
        diary=authored_line(show, who, pool, turn, item=title),
        hope=authored_line(show, who, f"hope.{action}", turn),
        action=action,
    )
