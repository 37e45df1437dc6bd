"""The account that `livehouse simulate` gives: a diary, and what the same days would cost on Claude."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from livehouse.cli.reports.talk_figures import TalkFigures
from livehouse.core import events as e
from livehouse.core.clock import CYCLE_MINUTES, clock_time, day_number, in_tokyo
from livehouse.engine.hooks import state_of
from livehouse.household.decisions.mechanic import Decisions
from livehouse.mock.billed import BilledLLM
from livehouse.rules.narration import narrate
from livehouse.runtime.simulation import Simulation

_TWO_DAYS = "The cap counts from midnight, and this run reaches into one more day than it lasts.\n"
_TALK = (
    "{answers:,} answers to {comments:,} comments, {answers_without_the_model:,} of them without the model. "
    "The wait was {median_wait_s} s at the median, and {p95_wait_s} s at the 95th percentile.\n"
    "The longest silence, with someone there and someone awake, was {longest_silence_s} s.\n"
)


def decisions_made(house: Simulation) -> int:
    return state_of(house.world, Decisions).made


def summary(
    house: Simulation,
    llm: BilledLLM,
    talk: TalkFigures,
    days: int,
    audience: str,
    first_cycle: int,
    first_decision: int,
) -> dict[str, Any]:
    world, costs = house.world, Counter(llm.cost_microusd)
    return {
        "days": days,
        "seed": world.seed,
        "audience": audience,
        "mocks": world.mocks,
        "cycles": world.cycle - first_cycle,
        "decisions": decisions_made(house) - first_decision,
        "llm_calls": llm.calls,
        "longest_decision_prompt_chars": llm.longest_prompt_chars.get("decision", 0),
        "longest_prompt_chars": max(llm.longest_prompt_chars.values(), default=0),
        **talk.report(),
        "estimated_usd_per_day": round(costs.total() / days / 1_000_000, 2),
        "usd_per_day_by_kind": {
            kind: round(cost / days / 1_000_000, 3) for kind, cost in costs.most_common()
        },
        "daily_cap_usd": house.driver.engine.options.daily_cap_microusd / 1_000_000,
        "estimated_for": llm.model,
        "balance": world.balance,
        "tipped_lc": world.tipped_lc,
        "love": world.love,
        "inventory": world.inventory,
        "state_hash": house.state_hash,
    }


def tell_summary(house: Simulation, report: dict[str, Any]) -> str:
    owned = ", ".join(id if count == 1 else f"{id} ×{count}" for id, count in house.world.inventory.items())
    costs = [f"{kind} ${usd:.2f}" for kind, usd in report["usd_per_day_by_kind"].items() if usd >= 0.005]
    is_over = report["estimated_usd_per_day"] > report["daily_cap_usd"]
    talk = _TALK.format(**report) if report["answers"] else ""
    return (
        "\n{cycles:,} cycles, {decisions:,} decisions and {llm_calls:,} calls to the rule-based mock; "
        "audience: {audience}.\n"
        "Balance {balance:,} LC, of {tipped_lc:,} in mock tips. In the house: {owned}.\n"
        "{talk}"
        "On {estimated_for} this would cost about ${estimated_usd_per_day:.2f} a day, under a cap of "
        "${daily_cap_usd:,.2f}, going by the length of the prompts and replies{kinds}.\n"
        "{two_days}"
        "Seed {seed}, state {state_hash}."
    ).format(
        owned=owned or "nothing yet",
        talk=talk,
        two_days=_TWO_DAYS * is_over,
        kinds=f": {', '.join(costs)}" if costs else "",
        **report,
    )


class Diary:
    """Prints each day as it ends, and with `every_line` all that happens in it."""

    def __init__(self, house: Simulation, every_line: bool) -> None:
        self._house, self._every_line = house, every_line
        self._open_day(house.house_ms)
        house.subscribe(self._note)

    def _open_day(self, house_ms: int) -> None:
        self._day = day_number(house_ms)
        self._times: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._minutes: dict[str, Counter[str]] = defaultdict(Counter)
        self._stats: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._news: list[str] = []
        self._audience: Counter[str] = Counter()
        number = self._day - day_number(self._house.world.first_house_ms) + 1
        print(f"\nDay {number}, {in_tokyo(house_ms):%A %d %B}")

    def _note(self, events: Sequence[e.Event]) -> None:
        for event in events:
            if isinstance(event, e.CycleStarted):
                self._note_cycle(event)
            elif isinstance(event, e.Acted) and event.started:
                self._note_action(event)
            elif isinstance(event, e.SceneStarted) and event.kind != "breakfast":
                self._news.append(f"{clock_time(event.house_ms)} {event.title.en}")
            elif (
                isinstance(event, e.ItemGained) and self._house.show.items[event.item_id].kind == "permanent"
            ):
                self._news.append(f"{clock_time(event.house_ms)} new: {event.name.en}")
            elif isinstance(event, e.Banner):
                self._audience.update(tips=1, LC=event.lc)
            elif isinstance(event, e.Heard):
                self._audience["comments"] += 1
            elif isinstance(event, e.Line) and event.comment:
                self._audience["replies"] += 1
            if self._every_line and (line := narrate(self._house.show, event)):
                print(line)

    def _note_cycle(self, event: e.CycleStarted) -> None:
        if day_number(event.house_ms) != self._day:
            self.close_day()
            self._open_day(event.house_ms)
        for who, resident in self._house.world.characters.items():
            self._minutes[who][resident.action] += CYCLE_MINUTES
            if resident.woke_cycle == event.cycle and self._times[who, "napping"]:
                self._times[who, "napping"].clear()
            elif resident.woke_cycle == event.cycle:
                self._times[who, "up"].append(clock_time(event.house_ms))
            for stat in self._house.show.stats_of(who):
                self._stats[who, stat].append(resident[stat])

    def _note_action(self, event: e.Acted) -> None:
        who, time = event.character, clock_time(event.house_ms)
        if self._house.show.actions[event.action].is_meal:
            self._times[who, "meals"].append(time)
        elif event.action == "walk":
            self._times[who, "walks"].append(time)
        elif (
            event.action == "sleep"
            and self._house.world.characters[who].napped_cycle == self._house.world.cycle
        ):
            self._times[who, "naps"].append(time)
            self._times[who, "napping"].append(time)
        elif event.action == "sleep":
            self._times[who, "to bed"].append(time)

    def close_day(self) -> None:
        world = self._house.world
        for who, role in self._house.show.characters.items():
            facts = [
                f"{what} {' '.join(times)}"
                for what in ("up", "to bed", "naps", "meals", "walks")
                if (times := self._times[who, what])
            ]
            spent = [
                (id, m) for id, m in self._minutes[who].most_common() if id not in ("sleep", "eat", "walk")
            ]
            ranges = [
                f"{stat} {min(seen)}-{max(seen)}"
                for stat in self._house.show.stats_of(who)
                if (seen := self._stats[who, stat])
            ]
            print(f"  {role.name.en:<6} {'; '.join(facts)}")
            print(f"         {', '.join(f'{id} {m // 60}h{m % 60:02}' for id, m in spent[:7])}")
            print(f"         {', '.join(ranges)}")
        if self._news:
            print(f"  Events: {'; '.join(self._news)}")
        audience = "".join(f", {count:,} {what}" for what, count in self._audience.items())
        print(f"  Love {world.love}, balance {world.balance:,} LC{audience}")
