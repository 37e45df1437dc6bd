"""What loading a show cannot tell: text that would never air, faulty art, and whether the house runs."""

import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import msgspec

from livehouse.core.calls import Request
from livehouse.core.clock import DAY_CYCLES, FIRST_NOON
from livehouse.core.errors import BadInput, LivehouseError, unknown
from livehouse.core.events import SetAside
from livehouse.core.inputs import Mute
from livehouse.core.show import Show, Text
from livehouse.engine.views import state_view
from livehouse.household.showrunner.orders import GiveCue
from livehouse.mock import ScriptedLLM
from livehouse.rules.compiled import compile_show
from livehouse.rules.line_judge import LINE_CHARS
from livehouse.rules.lines import ANYONE
from livehouse.runtime.app import App
from livehouse.runtime.simulation import Simulation
from livehouse.show import load_show
from livehouse.show.loader import culprit, layers_of
from livehouse.show.problems import Field, Problem
from livehouse.show.texts import LINE_PLACEHOLDERS, names_in
from livehouse.snapshots import Snapshot, list_snapshots, load_snapshot
from livehouse.web.art import read_art
from livehouse.web.pictures import parse_art, unused_or_missing

_WARNINGS_SHOWN = 30
_BLANKS = dict.fromkeys(LINE_PLACEHOLDERS, "…")


def warnings_about(show: Show) -> list[str]:
    """Each names the file and the field."""
    reviews = (_unairable_texts, _unused_pools, _unheard_wishes, _odd_characters, _stray_placeholders)
    problems = [problem for review in reviews for problem in review(show)]
    layers = layers_of(show) if problems else []
    return [f"{culprit(problem, layers)}: {problem}" for problem in problems]


def _spoken(show: Show) -> Iterator[tuple[Field, tuple[str, ...]]]:
    for speaker, pools in show.lines.items():
        for pool, lines in pools.items():
            yield from ((("lines", speaker, pool, at), line) for at, line in enumerate(lines))
    for pool, scenes in show.scenes.items():
        for at, scene in enumerate(scenes):
            for turn, (who, ja, en) in enumerate(scene):
                if who not in show.pets:
                    yield ("scenes", pool, at, turn), (ja, en)


def _unairable_texts(show: Show) -> Iterator[Problem]:
    screen, blocked_names = compile_show(show).screen, list[str]()
    for section in ("characters", "items", "actions"):
        for id, entry in getattr(show, section).items():
            for name in (entry.name.ja, entry.name.en):
                if (reason := screen(name, LINE_CHARS)[1]) and not any(one in name for one in blocked_names):
                    blocked_names.append(name)
                    cause = f"the gate blocks {name!r} ({reason}), so no line with it in will air"
                    yield Problem((section, id, "name"), cause)
    for field, templates in _spoken(show):
        for text in (template.format_map(_BLANKS) for template in templates):
            reason = screen(text, LINE_CHARS)[1]
            if reason and not any(name in text for name in blocked_names):
                yield Problem(field, f"the gate blocks {text[:80]!r} ({reason}), so it will not air")
            elif len(text) > LINE_CHARS:
                yield Problem(field, f"only its first {LINE_CHARS} characters will air")


def _unused_pools(show: Show) -> Iterator[Problem]:
    shipped = load_show()
    line_pools = _with_fallbacks(
        *(pool for pools in shipped.lines.values() for pool in pools),
        *(f"{stem}.{id}" for id in show.actions for stem in ("do", "still")),
        *(f"do.{id}.{target}" for id, action in show.actions.items() for target in action.targets),
        *(f"use.{id}" for id in show.items),
        *(f"reply.{id}" for id in show.topics),
        "thanks.item.small",
    )
    scene_pools = _with_fallbacks(
        *shipped.scenes,
        *(f"exchange.{id}" for id in (*show.actions, "morning", "day", "evening", "night")),
        *(f"{happening.scene_kind}.{id}" for id, happening in show.happenings.items()),
        *(
            f"{stem}.{id}"
            for id, item in show.items.items()
            if item.kind == "story"
            for stem in ("story", "look_back")
        ),
    )
    for speaker, pools in show.lines.items():
        if speaker not in (*show.humans, ANYONE):
            yield Problem(("lines", speaker), f"never said: {unknown('speaker', speaker, show.humans)}")
        for pool in (pool for pool in pools if pool not in line_pools):
            yield Problem(("lines", speaker, pool), f"never said: {unknown('pool', pool, line_pools)}")
    for pool in (pool for pool in show.scenes if pool not in scene_pools):
        yield Problem(("scenes", pool), f"never played: {unknown('pool', pool, scene_pools)}")


def _with_fallbacks(*pools: str) -> dict[str, None]:
    return dict.fromkeys(pool.rsplit(".", cut)[0] for pool in pools for cut in range(pool.count(".") + 1))


def _unheard_wishes(show: Show) -> Iterator[Problem]:
    wishes = compile_show(show).wishes
    for id, item in show.items.items():
        for field, words in (("name", (item.name.ja, item.name.en)), ("aliases", item.aliases)):
            for word in words:
                if (wish := wishes.find(word)) is None or wish.item_id != id:
                    cause = f"a viewer who writes {word!r} wishes for {wish.item_id if wish else 'nothing'}"
                    yield Problem(("items", id, field), cause)


def _odd_characters(show: Show) -> Iterator[Problem]:
    shipped, named = load_show().characters, set[str]()
    for who, role in show.characters.items():
        name, was = role.name, shipped.get(who, role).name
        if (name.ja == was.ja) != (name.en == was.en):
            yield Problem(
                ("characters", who, "name"), f"renamed in one language only: {name.ja} and {name.en}"
            )
        if named & {name.ja, name.en}:
            yield Problem(("characters", who, "name"), "another character has this name")
        named |= {name.ja, name.en}


def _stray_placeholders(show: Show) -> Iterator[Problem]:
    names = ", ".join(f"{{{name}}}" for name in names_in(show, "en"))
    for section in ("characters", "items", "actions", "happenings"):
        for id, entry in getattr(show, section).items():
            for field, value in msgspec.structs.asdict(entry).items():
                is_text = isinstance(value, str | Text) and (section, field) != ("characters", "name")
                if is_text and (stray := re.search(r"\{\w+\}", repr(value))):
                    cause = f"{stray[0]} reaches the model or the screen as typed. The names are {names}"
                    yield Problem((section, id, field), cause)


def rehearse(app: App) -> list[Request]:
    """Plays the app on mocks through a newcomer, a talk, gifts, a cue, a quarrel, a night and a restart."""
    llm, show = ScriptedLLM(), app.load_show()
    story, first = next((item for item in show.items.values() if item.kind == "story"), None), show.humans[0]
    with Simulation(llm, app=app, brief=True) as house:
        house.subscribe(lambda _: state_view(house.driver.engine, house.wall_ms))  # which draws the panels
        is_night_for = compile_show(show).is_night_for
        while (
            any(is_night_for(who, house.house_ms) for who in show.humans) and house.world.cycle < DAY_CYCLES
        ):
            house.run_cycles()
        if "decision" in app.request_kinds:
            llm.decide(first, "talk")
        for number in range(3):
            house.comment("youtube", f"Hello, is this day {number}?")
        if "thanks" in app.request_kinds:
            llm.then("thanks", verdicts=[])  # so that the message is judged by a call of its own
        house.tip("youtube", story.price if story else 500, message=story.name.ja if story else "Hello")
        house.run_cycles()
        if outing := next((item for item in show.items.values() if item.kind == "outing"), None):
            house.tip("youtube", outing.price, message=outing.name.ja)
        if "cue" in app.request_kinds:
            house.send(GiveCue(first, "Say hello."))
        house.set_stats(first, stress=100, mood=0)
        house.run_cycles(min(show.rules.makeup_max_cycles + 1, DAY_CYCLES))
        for _ in range(DAY_CYCLES if "diary" in app.request_kinds else 0):
            if any(request.kind == "diary" for request in llm.requests):
                break
            house.run_cycles()
        house.send(leaver := house.platform.gesture("youtube", "follow"))
        house.send(Mute(leaver.platform, leaver.user_id, "mute"))
        house.restart()
        _refuse_failures(house)
    return list(llm.requests)


def _refuse_failures(house: Simulation) -> None:
    for failure in house.events_of(SetAside):
        raise BadInput(f"the mechanic {failure.mechanic} raised {failure.error}")


def first_few(warnings: list[str]) -> list[str]:
    more = len(warnings) - _WARNINGS_SHOWN
    return warnings[:_WARNINGS_SHOWN] + [f"and {more} more"] * (more > 0)


def warnings_on_reload(show: Show) -> list[str]:
    """Those of `livehouse check`. Faulty art is one too, since the rest of the edit can go on."""
    try:
        art = review_art(show)
    except BadInput as error:
        art = [line.strip() for line in str(error).splitlines()]
    return first_few([*warnings_about(show), *art])


def review_art(show: Show) -> list[str]:
    """Raises for what the screen would complain of, and returns warnings."""
    files = read_art(show.folders)
    pictures = parse_art(files)
    if pictures.problems:
        raise BadInput("\n       ".join(f"art/{problem}" for problem in pictures.problems[:20]))
    return list(unused_or_missing(pictures, files, show))


def snapshot_faults(app: App, folder: Path) -> dict[str, str]:
    """For each snapshot in `folder`, of every version: what is wrong with it, or ""."""
    folder = folder.resolve()
    faults = {
        f"{path.parent.name}/{path.name.removesuffix('.manifest.json')}": "its .db file is missing"
        for path in sorted(folder.glob("v[0-9]*/*.manifest.json"))
    }
    own = [snapshot for snapshot in list_snapshots([folder]) if snapshot.folder == folder]
    return faults | {snapshot.full_name: _fault_in(snapshot, app) for snapshot in own}


def _fault_in(snapshot: Snapshot, app: App) -> str:
    try:
        store = load_snapshot(snapshot.full_name, FIRST_NOON, [snapshot.folder])
        with Simulation(app=app, db=store) as house:
            if (verdict := store.db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                return f"it is damaged: {verdict}"
            house.resume()
            house.run_cycles()
            _refuse_failures(house)
    except (LivehouseError, sqlite3.Error) as error:
        return str(error)
    return ""
