"""What a character knows as they decide, and the prompt that tells the model."""

from functools import lru_cache

from msgspec.structs import replace

from livehouse.core.clock import CYCLE_MINUTES
from livehouse.core.show import Show
from livehouse.core.world import Pending, Resident, Waiting
from livehouse.engine import Step
from livehouse.household import activity, diary, prompting
from livehouse.household.chat import writing
from livehouse.rules.memory import summary
from livehouse.rules.text import quoted


class DecisionContext(prompting.RequestContext, frozen=True, kw_only=True):
    who: str
    me: Resident
    recent_lines: tuple[str, ...]
    options: tuple[str, ...]
    pet_hunger: int  # the hungriest one's
    arguing: bool
    comments: tuple[Waiting, ...]
    hope: str  # the action that would fulfil it
    giver: str  # who gave the item in use
    company: tuple[tuple[str, str], ...]  # for a pet: each human who is up and about, with their room

    @property
    def held(self) -> bool:
        return self.number < self.me.held_until_cycle

    @property
    def busy(self) -> bool:
        return self.number < self.me.until_cycle


def context_of(step: Step, pending: Pending) -> DecisionContext:
    world, show, who = step.world, step.show, pending.subject
    characters = world.characters
    me = replace(characters[who])
    giver = world.givers.get(me.item_id)
    company = [(id, characters[id].room) for id in show.humans if not characters[id].asleep] if me.pet else ()
    return DecisionContext(
        step.compiled,
        world.seed,
        world.cycle,
        world.cycle_house_ms,
        who=who,
        me=me,
        recent_lines=tuple(me.recent_lines),
        options=activity.options(step, who),
        pet_hunger=min([characters[pet].hunger for pet in show.pets] or [100]),
        arguing=who in world.quarrel,
        comments=pending.comments,
        hope=diary.hoped_action(step, who),
        giver=giver.name if giver else "",
        company=tuple(company),
    )


def prompt(step: Step, context: DecisionContext) -> str:
    me, comments = context.me, context.comments
    words = [comment.quote.text for comment in comments]
    recalled = prompting.memories(step, context.house_ms, words, comments, (me.action, me.item_id))
    return _prompt(step, context, recalled, f"\n\n{writing.listing(step, comments)}" if comments else "")


def _prompt(step: Step, context: DecisionContext, recalled: str, comments: str) -> str:
    me = context.me
    return step.compiled.prompt("dog_decision" if me.pet else "decision")(
        situation=prompting.situation(step, context.who),
        hunger=me.hunger,
        energy=me.energy,
        mood=me.mood,
        stress=me.stress,
        notes=_notes(step, context),
        household="" if me.pet else prompting.household(step),
        recent_actions=", ".join(me.recent_actions) or "none yet",
        episodes=_summary(tuple(me.episodes)) or "nothing yet",
        memories=recalled,
        recent_lines=quoted(context.recent_lines),
        comments=comments,
        options=_options(step.show, context.options),
    )


def _notes(step: Step, context: DecisionContext) -> str:
    """What the rules know and the numbers do not show."""
    me, notes = context.me, []
    if context.held:
        notes.append(f"You must go on with {me.action} for now.")
    elif context.busy:
        notes.append(f"You meant to go on for {(me.until_cycle - context.number) * CYCLE_MINUTES} minutes.")
    if me.woke_cycle == context.number:
        notes.append("You have just woken up.")
    if not me.pet:
        cast = step.show.characters
        if context.arguing:
            other = next(cast[who].name.en for who in step.world.quarrel if who != context.who)
            notes.append(f"You and {other} have quarrelled and not made up yet.")
        if context.giver:
            notes.append(f"The {me.item_id} came from {quoted(step.compiled.called(context.giver))}.")
        for pet in step.show.pets:
            notes.append(f"{cast[pet].name.en}'s hunger is {step.world.characters[pet].hunger}.")
    if "sleep" in context.options and step.compiled.is_night_for(context.who, context.house_ms):
        notes.append("It is past your bedtime.")
    return " ".join(notes)


@lru_cache(maxsize=64)
def _options(show: Show, options: tuple[str, ...]) -> str:
    return ", ".join(f"{id} ({show.actions[id].hint})" if show.actions[id].hint else id for id in options)


_summary = lru_cache(maxsize=16)(summary)
