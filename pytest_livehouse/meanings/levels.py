"""Numbers: stats, love, and the balance, and how they have moved"""

from collections.abc import Callable
from itertools import groupby, pairwise
from math import inf
from typing import Any

from livehouse.core.errors import BadInput
from pytest_livehouse.context import Levels, ScenarioContext, expect, expect_within, listed, require_breakable
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.lexicon import State
from pytest_livehouse.grammar.meaning import checks, sets
from pytest_livehouse.meanings.history import (
    changes_in_view,
    expect_a_return,
    expect_unbroken,
    todays_tips,
    whole_scenario,
)
from pytest_livehouse.meanings.takings import is_settled_by_tips, is_what_is_left
from pytest_livehouse.meanings.waiting import await_cycle
from pytest_livehouse.steps import household, money

HOW = "bound|money|target|delta|passage|trend|level"
ANY_HOW = HOW.replace("|", " ") + " before stay become again"
_PLENTY_LC = 10_000
_A_LITTLE, _A_LITTLE_LC = 10, 500  # where a slight change ends, and a sharp one begins
_LEVELS = {  # what Given sets, and what Then accepts
    "high": (90, 60, inf),
    "low": (15, -inf, 40),
    "top": (100, 100, inf),
    "bottom": (0, -inf, 0),
    "positive": (1, 1, inf),
    "negative": (-1, -inf, -1),
}


def measure(
    context: ScenarioContext, what: str, read: Callable[[Levels], int], how: dict[str, Any], top: float = 100
) -> None:
    """`how` has the clause's words on the number: a bound, a level, a trend, or a change."""
    before, now = read(context.before), read(Levels.of(context.world))
    actual = f"{now:,}" if now == before else f"{now:,}, from {before:,}"
    trend, delta = how.get("trend"), how.get("delta")
    bound: Bound | None = how.get("target") or how.get("bound") or how.get("money")
    if trend in ("better", "worse"):
        trend = "up" if (trend == "better") != what.endswith("stress") else "down"
    if level := how.get("level"):
        if top == inf and level in ("high", "low", "top") and "before" not in how:
            raise BadInput(f"say how much: {what} has no scale on which it is {level}")
        floor = context.factory.show.rules.love_floor if what == "love" else 0
        edges = {"bottom": (-inf, floor), "under_floor": (-inf, floor - 1)}.get(level) or _LEVELS[level][1:]
        if "before" in how and level in ("high", "low"):
            trend = "up" if level == "high" else "down"
        elif not bound:
            if "become" in how and "not" not in how and not context.setting_up and level in ("high", "low"):
                expect(now > before if level == "high" else now < before, f"{what} to become {level}", actual)
            bound = Bound(edges[0], edges[1], level.replace("_", " the "))
    values = [read(one) for one in context.all_along] if context.tracking else [before, now]
    if (trend or delta) and "not" not in how:
        _check_its_manner(what, values, how, top)
    if trend and "again" in how and "not" not in how and not context.factory.plan.snapshot:
        spells = len([*groupby(map(read, whole_scenario(context)))])
        expect(spells > 2, f"{what} to move again", "this was the first time")
    if trend and not (bound or delta) and {"ever", "not"} <= how.keys():
        moves = {"up" if later > one else "down" for one, later in pairwise(values) if later != one}
        return expect(moves if trend == "change" else trend in moves, f"{what} to go {trend}", listed(values))
    if "passage" in how:
        expect((before, now) == how["passage"], "{} from {:g} to {:g}".format(what, *how["passage"]), actual)
        return
    if bound and not (trend or delta or context.setting_up) and how.keys() & {"before", "beforehand"}:
        return expect(bound.allows(before), f"{what} {bound} before the When", f"{before:,}")
    if trend and bound and bound.low == bound.high and "target" not in how and not delta and not level:
        delta, bound = bound, None
    if bound:
        require_breakable(bound, 0, top, negated="not" in how)
        values = [now]
        stays = "stay" in how and "stopped" not in how  # to stop at a number is to end there
        if "ever" in how or stays or (trend and "not" in how):
            values += map(read, context.history if "ever" in how else context.history[context.first_levels :])
            actual += f"; it ranged from {min(values):,} to {max(values):,}"
        if "reach" in how and "not" in how:  # what has gone past it has reached it
            values += [int(edge) for edge in bound[:2] if min(before, now) < edge < max(before, now)]
        expect((any if "not" in how else all)(map(bound.allows, values)), f"{what} {bound}", actual)
    if bound and trend in ("up", "down") and "not" not in how and not level:
        earlier = [before, *map(read, context.history[context.first_levels :])]
        expect(min(earlier) < now if trend == "up" else max(earlier) > now, f"{what} to go {trend}", actual)
    if delta or (trend and not bound):
        changes = [now - before]
        if "timed" in how:
            changes = changes_in_view(context, read)
            actual = listed((f"{one:+,}" for one in changes), "no change then")
            # By a time of day, or within a limit, it is what they come to that counts.
            is_in_all = delta and ("time_side" in how or delta.allows(0))
            changes = [sum(changes)] if is_in_all else [sum(changes), *changes]
        sizes = [{"up": one, "down": -one}.get(trend or "up", abs(one)) for one in changes]
        wanted = f"{what} {({'up': 'to rise', 'down': 'to fall'}).get(trend or 'up', 'to change')}"
        holds = any(map(delta.allows, sizes)) if delta else max(sizes) > 0
        expect(holds, f"{wanted}{f' by {delta}' if delta else ''}", actual)
    elif not bound:
        expect(now == before, f"{what} as it was", actual)


def _check_its_manner(what: str, values: list[int], how: dict[str, Any], top: float) -> None:
    degree, change = how.get("degree"), abs(values[-1] - values[0])
    edge = _A_LITTLE_LC if top == inf else _A_LITTLE
    holds, wanted = {
        "slight": (change <= edge, f"by {edge} at most"),
        "sharp": (change >= edge, f"by {edge} or more"),
        "full": (min(values[-1], top - values[-1]) <= _A_LITTLE, f"to within {_A_LITTLE} of its limit"),
        "gradual": (len(set(values)) > 2, "in several steps"),
    }.get(degree or "", (True, ""))
    expect(holds, f"{what} to move {wanted}", listed(values))
    if degree == "gradual" or ("lasting" in how and how.keys().isdisjoint({"bound", "money", "target"})):
        expect(values in (sorted(values), sorted(values)[::-1]), f"{what} to move one way", listed(values))


def _stat(context: ScenarioContext, who: str, stat: str, how: dict[str, Any]) -> None:
    if stat not in context.factory.show.stats_of(who):
        raise BadInput(f"{context.name_of(who)} has no {stat}")
    measure(context, f"{context.name_of(who)}'s {stat}", lambda levels: levels.stats[who][stat], how)


@checks(
    f"who stat {HOW}|stay [air each all {ANY_HOW}]",
    "John's stress has dropped by at least 5",
    "ジョンの空腹度が3減る",
)
def stat(context: ScenarioContext, who: str, stat: str, **how: Any) -> None:
    """Rises and falls are since the latest When. Hunger 100 is full."""
    if how.keys() & {"trend", "delta"}:
        await_cycle(context)
    _stat(context, who, stat, how)


@checks(
    f"love {HOW}|stay [who other between scene {ANY_HOW}]",
    "their love never drops below 45",
    "二人の愛情度が下がる",
)
def love(context: ScenarioContext, people: Any = (), others: Any = (), **how: Any) -> None:
    """Or the bond between two who are named."""
    if "scene" in how:
        household.scene_played(context, how["scene"])
    key = _bond(context, [*people, *others])
    what = "love" if key == next(iter(context.world.relationships)) else f"the bond {key}"
    measure(context, what, lambda levels: levels.bonds[key], how)


def _bond(context: ScenarioContext, people: list[str]) -> str:
    show, bonds = context.factory.show, context.world.relationships
    if len(people) == 2 and (key := show.pairs.get((people[0], people[1]))):
        return key
    if not bonds or (set(people) & set(show.pets) and len(people) < len(show.characters)):
        raise BadInput("say which two characters, as in `the bond between John and Eve`")
    return next(iter(bonds))


@checks(
    f"~balance {HOW}|stay [air who own rest tip house action {ANY_HOW}]; ~own money [who house];"
    f" ~balance [own who house];"
    f" rest money [balance own]; "
    f"who tip money [action]; ~trend money|delta [who own rest delta money house action all]",
    "the balance goes up by 2 LC",
    "所持金は1000LC以上になっている",
)
def balance(context: ScenarioContext, people: Any = (), **how: Any) -> None:
    if how.get("action", "work") != "work":
        raise BadInput("only work earns money")
    is_each = len(people) == 1 or bool(people and "all" in how)
    if how.keys() & {"wage", "action"} or (is_each and how.get("trend") == "up" and "own" not in how):
        return _earn(context, people if is_each else [""], how)
    by = how.get("delta") or how.get("money") or how.get("bound")
    if by and how.get("trend") == "up" and is_settled_by_tips(context, by, how):
        return None
    if by and "trend" not in how and how.keys() & {"rest", "stopped"} and is_what_is_left(context, by, how):
        return None
    if how.keys().isdisjoint({*HOW.split("|"), "stay"}):
        how |= {"level": "positive"}
    if ("rest" in how or ("tip" in how and "balance" not in how)) and "money" in how and "trend" not in how:
        how |= {"trend": "up"}
    measure(context, "the balance", lambda levels: levels.balance, how, inf)


def _earn(context: ScenarioContext, people: list[str], how: dict[str, Any]) -> None:
    entries = [one for one in context.house.store.ledger() if one.house_ms >= context.since_house_ms]
    wanted = how.get("delta") or how.get("money") or how.get("bound") or Bound(1, inf, "a wage")
    for who in people:
        wage = sum(one.lc for one in entries if one.kind == "wage" and who in ("", one.subject))
        expect_within(wanted, wage, context.name_of(who) if who else "in wages")


@checks("tipped bound|money", "the total of tips is 800 LC", "投げ銭の総額は800円")
def tipped(
    context: ScenarioContext, bound: Bound | None = None, money: Bound | None = None, daily: bool = False
) -> None:
    lc = sum(one.lc for one in todays_tips(context)) if daily else context.world.tipped_lc
    measure(context, "today's tips" if daily else "tips in all", lambda _: lc, {"bound": bound or money}, inf)


@checks("ledger agree [balance]", "the books add up", "帳簿が残高と合っている")
def ledger_adds_up(context: ScenarioContext) -> None:
    money.ledger_explains(context)


@checks("~who state [become feeling stay again]", "John is no longer hungry", "ジョンは疲れている")
def is_in_state(
    context: ScenarioContext,
    who: str,
    state: State,
    ever: bool = False,
    become: bool = False,
    lasting: bool = False,
    again: bool = False,
    negated: bool = False,
) -> None:
    def held(levels: list[Levels]) -> list[bool]:
        return [state.low <= one.stats[who][state.stat] <= state.high for one in levels]

    value = context.world.characters[who][state.stat]
    wanted, lately = f"{state.stat} from {state.low} to {state.high}", held(context.all_along)
    if negated and (any(lately) if ever else become and (False, True) in pairwise(lately)):
        return expect(True, wanted, f"it was so for a time ({context.name_of(who)})")
    if lasting and not negated:
        expect_unbroken(lately, wanted)
    if again:
        expect_a_return(context, held(whole_scenario(context)), wanted)
    expect(state.low <= value <= state.high, wanted, f"{value} ({context.name_of(who)})")


def setting(how: dict[str, Any]) -> int:
    if bound := how.get("target") or how.get("bound") or how.get("money"):
        if "trend" in how and "target" not in how and bound.low == bound.high:
            raise BadInput(f"say what it becomes, as in `drops to {bound}`")
        return int(bound.exact if bound.low == bound.high else bound.low if bound.low > -inf else bound.high)
    return _LEVELS.get(how["level"], (0,))[0]


_SETTING = "bound|target|level [bound target level become only trend]"


@sets(f"who stat {_SETTING[:-1]} all]", "John's energy is down to 10", "ジョンの空腹度が0である")
def set_stat(context: ScenarioContext, who: str, stat: str, **how: Any) -> None:
    """Forces it. High is 90, and low is 15."""
    household.set_stat(context, [who], stat, setting(how))


@sets("who state [become feeling]", "John is starving and Sara is in a bad mood", "サラはイライラしている")
def set_state(context: ScenarioContext, who: str, state: State) -> None:
    """Forces the stat."""
    household.set_stat(context, [who], state.stat, state.to)


@sets(f"love {_SETTING[:-1]} who other between]", "their love is at 45", "二人の愛情度は45である")
def set_love(context: ScenarioContext, people: Any = (), others: Any = (), **how: Any) -> None:
    if _bond(context, [*people, *others]) != _bond(context, []):
        raise BadInput("only the couple's love can be forced")
    floor = context.factory.show.rules.love_floor
    household.set_love(
        context, max(floor, setting(how)) if how.keys().isdisjoint({"bound", "target"}) else setting(how)
    )


@sets(
    "balance bound|money|target|level [who own become only trend]; own|house|who money [who own house fresh]",
    "the house has 1,000 LC",
    "残高は1000LCである",
)
def set_balance(context: ScenarioContext, people: Any = (), **how: Any) -> None:
    """Forces it, upwards only."""
    lc, balance = setting(how), context.world.balance
    context.marks["balance"] = lc
    if lc < balance:
        raise BadInput(f"the balance is {balance:,} LC already, and no step takes money away")
    if lc > balance:
        money.grant_money(context, lc - balance)


@sets("balance many [own house who]", "they have plenty of money", "お金は十分にある")
def is_rich(context: ScenarioContext, people: Any = ()) -> None:
    """Forces 10,000 LC."""
    money.grant_money(context, _PLENTY_LC)


@sets("not balance [own house who]", "they have not got any money", "お金がない")
def has_no_money(context: ScenarioContext, people: Any = ()) -> None:
    set_balance(context, level="bottom")
