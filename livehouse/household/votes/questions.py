"""What can be put to chat, as show data; and which of it suits this moment."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from livehouse.core.clock import between, minute_of, minute_of_day
from livehouse.core.numbers import Count
from livehouse.core.show import ClockTime, Entry, Text
from livehouse.engine import Step
from livehouse.household import activity, speech

MOST_OPTIONS = 4  # as many rows as a panel has
_OFFERED = 3
_ROOM_FOR_A_MEAL = 60


class Option(Entry, frozen=True, omit_defaults=True):
    name: Text
    words: tuple[str, ...] = ()  # that vote for it, besides its name and its number
    picture: str = ""
    action: str = ""  # what the host does if it wins
    line: Text | None = None  # and says
    removed: bool = False


class Question(Entry, frozen=True):
    title: Text
    options: Annotated[dict[str, Option], Meta(min_length=2)]
    ask: Text | None = None  # how the host puts it
    action: str = ""  # for the options that have none
    picture: str = ""  # likewise
    hours: tuple[ClockTime, ClockTime] | None = None
    rest_hours: Count = 16  # before it is asked again
    lasting: bool = False  # the answer stays in every prompt, as a name should
    stays_at: tuple[int, int] | None = None  # where the winner's picture then stands in the scenery
    removed: bool = False


class Ballot(Struct, frozen=True):
    """A question as it is put: with two to four options, and someone to ask it."""

    id: str
    title: Text
    options: dict[str, Option]
    host: str = ""  # whoever is up, if empty
    ask: Text | None = None
    lasting: bool = False
    stays_at: tuple[int, int] | None = None


def ballot_of(
    step: Step, id: str, question: Question, *, timely: bool, chosen: Sequence[str] = ()
) -> Ballot | None:
    """None if fewer than two of its options could happen. `timely` also asks whether this is their moment."""
    hours = question.hours
    if timely and hours and not between(minute_of_day(step.house_ms), *map(minute_of, hours)):
        return None
    options = {
        key: Option(
            one.name, one.words, one.picture or question.picture, one.action or question.action, one.line
        )
        for key, one in question.options.items()
        if not one.removed
    }
    dice, hosts = step.dice(f"vote/{id}"), speech.awake(step) or list(step.show.humans)
    first = dice.below(len(hosts))
    for host in hosts[first:] + hosts[:first]:
        offered = [key for key in dict.fromkeys(chosen or options) if key in options]
        able = [key for key in offered if _can_do(step, host, options[key].action, timely)]
        if len(able) > 1 and not (timely and is_tied_up(step, host)):
            while len(able) > (MOST_OPTIONS if chosen else _OFFERED):
                able.remove(dice.pick(able))
            return Ballot(
                id,
                question.title,
                {key: options[key] for key in able},
                host,
                question.ask,
                question.lasting,
                question.stays_at,
            )
    return None


def is_tied_up(step: Step, who: str) -> bool:
    me = step.world.characters[who]
    return me.asleep or me.room in ("outside", "bathroom") or step.show.actions[me.action].is_meal


def _can_do(step: Step, who: str, action_id: str, timely: bool) -> bool:
    if not action_id:
        return True
    me, action = step.world.characters[who], step.show.actions.get(action_id)
    if action is None or (action.needs and action.needs not in step.world.inventory):
        return False
    if not timely:
        return True
    if action.is_meal and me.hunger > _ROOM_FOR_A_MEAL:
        return False
    just_done = any(entry.split()[-1] == action_id for entry in me.recent_actions[-3:])
    return not just_done and action_id in activity.options(step, who)
