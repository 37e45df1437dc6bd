"""What looks wrong in a survey. Each limit is far from anything that a sound show does."""

from collections.abc import Iterator

from livehouse.core.clock import DAY_CYCLES, FIRST_NOON, day_number, is_in_season
from livehouse.core.show import STATS, Show
from livehouse.household.calendar import possible_weather
from pytest_livehouse.explore.survey import Survey

MOST_STATE_BYTES = 50_000
YEAR_CYCLES = 365 * DAY_CYCLES


def suspicions(show: Show, everything: Survey, unwatched: Survey) -> Iterator[str]:
    yield from _easy_money(show, unwatched)
    for id, happening in show.happenings.items():
        if happening.one_in > YEAR_CYCLES:
            yield f"the happening {id} comes less than once a year: one_in is {happening.one_in:,} cycles"
        if happening.weather and _weathers_in(show, happening.season).isdisjoint(happening.weather):
            yield f"the happening {id} never fires: its season never has {' or '.join(happening.weather)}"
    for name, counts in unwatched.levels.items():
        stat = name.partition(".")[2]
        worst = 100 if stat == "stress" else 0
        if stat in STATS and (share := counts[worst] / unwatched.cycles) > 0.25:
            yield f"with nobody watching, {name} is {worst} for {share:.0%} of the time"
    if everything.quarrel_cycles > everything.cycles / 4:
        yield f"they are quarrelling for {everything.quarrel_cycles / everything.cycles:.0%} of the time"
    for reason in sorted(everything.reached["blocked"]):
        yield f"the gate blocked a line of the show's own ({reason}). `livehouse check` names authored ones"
    for name, size in everything.state_bytes.items():
        if size > MOST_STATE_BYTES:
            yield f"the state of the mechanic {name} grew to {size:,} bytes, and is saved at every step"


def _weathers_in(show: Show, season: tuple[str, str] | None) -> set[str]:
    first = day_number(FIRST_NOON)
    days = [day for day in range(first, first + 365) if is_in_season(day, season)]
    return {kind for day in days for kind in possible_weather(show, day)}


def _easy_money(show: Show, unwatched: Survey) -> Iterator[str]:
    dearest = max(show.items.values(), key=lambda item: item.price, default=None)
    daily_lc = unwatched.earned_lc.total() * DAY_CYCLES // max(1, unwatched.cycles)
    if dearest and 7 * daily_lc > dearest.price:
        cause = unwatched.earned_lc.most_common(1)[0][0]
        if cause.startswith("wage"):
            paid = [id for id in show.actions if id in unwatched.reached["actions"]] or list(show.actions)
            best = max(paid, key=lambda id: show.actions[id].wage_lc)
            cause = f"wages (actions.{best}.wage_lc is {show.actions[best].wage_lc:,} a cycle)"
        yield (
            f"with nobody watching, the household earns {daily_lc:,} LC a day, mostly from {cause}. "
            f"A week of that is worth more than the dearest item ({dearest.name.en}), so tips hardly matter"
        )
