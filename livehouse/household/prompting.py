"""The parts that prompts share. Whatever came from a viewer or a model goes in as a JSON string."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse

from msgspec import Struct

from livehouse.core.clock import DAY_MS, HouseMs, clock_time, day_number, in_tokyo, minute_of_day
from livehouse.core.records import Memory
from livehouse.core.show import Show
from livehouse.core.world import Waiting
from livehouse.engine import Step
from livehouse.rules.compiled import CompiledShow
from livehouse.rules.text import quoted

# These keep a prompt the same size however long the house has lived and however much it owns.
_OWNED_CHARS = 360
_STORIES = 3
_MEMORY_CHARS = 650
_OF_TALK = 4  # memories, shared among the viewers who are speaking


class RequestContext(Struct, frozen=True, gc=False):
    """The facts behind a request. Its prompt is written from them, and so is its fallback."""

    compiled: CompiledShow
    seed: int
    number: int  # counts up from one request of its kind to the next
    house_ms: HouseMs


def situation(step: Step, me: str = "") -> str:
    """The time, what everyone is doing, and the mechanics' lines for `me` or, with "", for them all."""
    world, cast = step.world, step.show.characters
    rows = [_date_and_time(world.cycle_house_ms)]
    for who, other in world.characters.items():
        row = f"{'You' if who == me else cast[who].name.en}: {other.action}, {other.room}"
        if other.item_id:
            row += f", with the {other.item_id}"
        if other.stats:
            row += _stats(step.show, other.stats)
        if me and who != me and other.recent_lines and not other.asleep:
            row += f", last said {quoted(other.recent_lines[-1])}"
        rows.append(row)
    if step.hooks.prompts:
        rows += step.prompt_lines(me) if me else _lines_for_all(step)
    return "\n".join(rows)


def _stats(show: Show, stats: dict[str, int]) -> str:
    return "".join(f", {stat} {stats[stat]}" for stat in show.stats if stat in stats)


def _lines_for_all(step: Step) -> list[str]:
    told: dict[str, str] = {}
    for who, character in step.show.characters.items():
        name = character.name.en
        for line in step.prompt_lines(who):
            told[line] = f"{told[line]}, {name}" if line in told else name
    return [f"For {names}: {line}" for line, names in told.items()]


@lru_cache(maxsize=4)
def _date_and_time(house_ms: int) -> str:
    return f"{_date(day_number(house_ms))}, {clock_time(house_ms)}."


@lru_cache(maxsize=4)
def _date(day: int) -> str:
    date = in_tokyo(day * DAY_MS)
    return f"{date:%A} {date.day} {date:%B}"


def part_of_day(house_ms: int) -> str:
    hour = minute_of_day(house_ms) // 60
    return "night" if not 5 <= hour < 22 else "morning" if hour < 10 else "day" if hour < 17 else "evening"


def household(step: Step, now_living: str = "") -> str:
    """A story counts only once it has aired. `now_living` is the one that this prompt is for."""
    world = step.world
    love = f"Love {world.love}/100. " if world.relationships else ""
    owned = tuple(world.inventory)
    if _has_story(step.show, owned):
        owned = tuple(filterfalse({now_living, *_stories_to_come(step)}.__contains__, owned))
    return love + _possessions(step.show, owned)


@lru_cache(maxsize=32)
def _has_story(show: Show, owned: tuple[str, ...]) -> bool:
    return any(id not in show.items or show.items[id].kind == "story" for id in owned)


def _stories_to_come(step: Step) -> set[str]:
    """Those that are paid for, and have not yet aired."""
    asked = {one.subject for one in (*step.world.pending.values(), *step.asks) if one.scene == "story"}
    return asked | {one.scene.id for one in step.world.air.queue if one.scene and one.scene.kind == "story"}


@lru_cache(maxsize=32)
def _possessions(show: Show, owned: tuple[str, ...]) -> str:
    items = show.items
    stories = [id for id in owned if id in items and items[id].kind == "story"]
    things = ", ".join(id for id in reversed(owned) if id not in stories)
    if len(things) > _OWNED_CHARS:
        things = things[:_OWNED_CHARS].rpartition(", ")[0] + " and more"
    lived = [items[id].afterwards or f"You have lived through: {items[id].name.en}." for id in stories]
    earlier = [f"Earlier: {', '.join(stories[:-_STORIES])}."] if len(stories) > _STORIES else []
    return " ".join([f"In the house: {things or 'only the basics'}.", *earlier, *lived[-_STORIES:]])


def memories(
    step: Step, house_ms: int, words: list[str], comments: Sequence[Waiting] = (), idle: Sequence[str] = ()
) -> str:
    """What was said with these viewers, then what `words` bring to mind and, now and then, `idle` ones."""
    known, today, text = step.memories, day_number(house_ms), ""
    theirs: list[Memory] = []
    arriving: list[str] = []
    if comments:
        viewers = {one.viewer_key: None for one in comments}
        for key in viewers:
            theirs += known.of_talk_with(key)[-(_OF_TALK // len(viewers) or 1) :]
        arriving = [one.viewer_key for one in comments if one.first_today]
    for memory in theirs + known.recall(house_ms, words, arriving, idle, theirs):
        days = today - day_number(memory.house_ms)
        row = f"\n- {f'{days} days ago' if days > 1 else 'yesterday' if days else 'today'}: {memory.text}"
        if len(text) + len(row) <= _MEMORY_CHARS:
            text += row
    return text and f"\nYou remember:{text}"
