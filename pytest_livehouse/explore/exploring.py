"""Plans the runs, shares them among the cores, and gathers the report."""

import logging
import os
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial, reduce
from itertools import chain
from math import isqrt
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from livehouse import App, Simulation
from livehouse.core.clock import DAY_CYCLES
from livehouse.core.numbers import whole_number
from pytest_livehouse.explore import probes
from pytest_livehouse.explore.hunting import hunt, trimmed
from pytest_livehouse.explore.invariants import STOCK, Invariant, is_portable
from pytest_livehouse.explore.player import Player
from pytest_livehouse.explore.report import Report, report_of
from pytest_livehouse.explore.stories import Breach, Story
from pytest_livehouse.explore.survey import Survey
from pytest_livehouse.explore.suspicions import suspicions

Job = Callable[[], Any]
RunAll = Callable[[list[Job]], list[Any]]

_FIRST_DAY = date(2027, 1, 4)


class Effort(NamedTuple):
    seeds: int = 4
    days: int = 7  # of each seed with nobody there. Audiences are dearer, and get a part of that.
    stories: int = 1000
    first_seed: int = 0
    workers: int = 0  # 0 is one for each core


def explore_app(app: App, own: Sequence[Invariant], root: Path, effort: Effort) -> Report:
    player, runs = _player(app, own, root, effort), list(_runs(effort))
    app, show = player.app, player.app.load_show()
    surveys: defaultdict[str, Survey] = defaultdict(Survey)
    everything = Survey()
    with _workers(player, effort.workers) as run_all:
        surveyed, breaches = _search(player, runs, effort, run_all)
        for (kind, _), survey in zip(runs, surveyed, strict=True):
            surveys[kind].add(survey)
            everything.add(survey)
        rare = [id for id in show.happenings if id not in everything.reached["scenes"]]
        spare = [id for id, item in show.items.items() if item.kind == "consumable"]
        spare = [id for id in spare if id not in everything.reached["used"]]
        idle, unused = run_all(
            [partial(probes.never_happening, app, root, rare), partial(probes.never_used, app, root, spare)]
        )
    wrong = [f"the happening {id} never fires, even with the dice in its favour" for id in idle]
    wrong += [f"nothing uses the consumable {id}: see its `used_in`" for id in unused]
    wrong += suspicions(show, everything, surveys["none"])
    audiences = {kind: surveys[kind] for kind in ("none", "normal", "busy")}
    return report_of(app, audiences, everything, effort.stories, wrong, breaches)


def breaches_in(app: App, own: Sequence[Invariant], root: Path, effort: Effort) -> list[Breach]:
    """Those that `explore_app` would report, without the runs that only the rest of its report needs."""
    player, runs = _player(app, own, root, effort), [run for run in _runs(effort) if run[0] != "furnished"]
    with _workers(player, effort.workers) as run_all:
        return _search(player, runs, effort, run_all)[1]


def _player(app: App, own: Sequence[Invariant], root: Path, effort: Effort) -> Player:
    for name, low, high in (
        ("seeds", 1, 10_000),
        ("days", 1, 3650),
        ("stories", 0, 10**6),
        ("workers", 0, 256),
    ):
        whole_number(name, getattr(effort, name), low, high)
    # Feeds and the model stay out of it.
    return Player(App(show=app.load_show(), mechanics=app.mechanics), root, [*STOCK, *own])


def _search(
    player: Player, runs: list[tuple[str, Story]], effort: Effort, run_all: RunAll
) -> tuple[list[Survey], list[Breach]]:
    """Most stories are over within hours. The few that last for days seek only what those did not break."""
    long, seed = isqrt(effort.stories) // 2, effort.first_seed * 4
    short = effort.stories // 2 - long
    found = [*chain(*run_all([partial(hunt, player, seed + at, short, 6) for at in (1, 3) if short]))]
    rest = reduce(Player.without, (breach.invariant for breach in found), player)
    jobs: list[Job] = [partial(_survey, rest, story, kind == "furnished") for kind, story in runs]
    jobs += [partial(hunt, rest, seed + at, long, 2 * DAY_CYCLES) for at in (0, 2) if long]
    results = run_all(jobs)
    surveyed, hunted = results[: len(runs)], results[len(runs) :]
    found += chain(*(breaches for _, breaches in surveyed), *hunted)
    longest_first = sorted(found, key=lambda breach: breach.story.size, reverse=True)
    return [survey for survey, _ in surveyed], sorted({one.invariant: one for one in longest_first}.values())


def _runs(effort: Effort) -> Iterator[tuple[str, Story]]:
    """The seeds start at dates spread over a year, for what is seasonal."""
    cycles = effort.days * DAY_CYCLES
    for at in range(effort.seeds):
        day = _FIRST_DAY + timedelta(days=at * 365 // effort.seeds)
        givens = (f"a new house on {day}", f"the seed is {effort.first_seed + at}")
        unruly = (*givens, "the LLM is the template mock")
        yield "busy", Story(givens, ("a busy audience is watching", max(1, cycles // 56)))
        yield "normal", Story(givens, ("a normal audience is watching", cycles // 5))
        yield "none", Story(givens, (cycles,))
        yield "furnished", Story(unruly, (cycles // 2,))


def _survey(player: Player, story: Story, furnished: bool) -> tuple[Survey, list[Breach]]:
    """A furnished house has been given everything, so it is held to no invariant."""
    survey = Survey()

    def begin(house: Simulation) -> None:
        survey.watch(house)
        for item_id in probes.permanents(house.show) if furnished else ():
            house.grant(item_id)

    counted = Player(survey.counting(player.app), player.root, () if furnished else player.invariants)
    if not (breach := counted.play(story, begin, survey.sample)):
        return survey, []
    whole, others = _survey(player.without(breach.invariant), story, furnished)
    return whole, [trimmed(player, breach), *others]


def _quietly(job: Job) -> Any:
    """A mechanic that raises would log its traceback in every story."""
    logging.disable(logging.ERROR)
    try:
        return job()
    finally:
        logging.disable(logging.NOTSET)


@contextmanager
def _workers(player: Player, workers: int) -> Iterator[RunAll]:
    workers = workers or os.cpu_count() or 1
    if workers == 1 or not _can_travel(player):
        yield lambda jobs: list(map(_quietly, jobs))
        return
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        yield lambda jobs: list(pool.map(_quietly, jobs))


def _can_travel(player: Player) -> bool:
    """What was defined inside a function cannot be sent to another process."""
    try:
        pickle.dumps(player)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return all(map(is_portable, player.invariants))
