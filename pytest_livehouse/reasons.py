"""Why something that a scenario expected did not happen, in the terms of the rules."""

from collections.abc import Iterator

from livehouse.core.events import Blocked, CycleStarted, Heard, SceneStarted
from livehouse.household.quarrels import Quarrels
from livehouse.rules.text import fold
from pytest_livehouse.context import ScenarioContext, listed


def why_no(context: ScenarioContext, scene: str) -> str:
    reasons = [listed((event.kind for event in context.events(SceneStarted)), "no scene")]
    if not context.events(CycleStarted):
        reasons.append("no cycle has begun since the latest When")
    if any(event.kind == scene for event in context.events(SceneStarted, ever=True)):
        reasons.append("there was one before the latest When")
    if scene in ("argument", "makeup") and any(
        isinstance(one, Quarrels) for one in context.factory.app.mechanics
    ):
        reasons += _quarrel(context, scene)
    elif scene == "family":
        rooms = (
            f"{who} {'asleep' if one.asleep else one.room}" for who, one in context.world.characters.items()
        )
        reasons.append(f"one comes by chance, when all are awake in one room; now: {', '.join(rooms)}")
    return "; ".join(reasons)


def _quarrel(context: ScenarioContext, scene: str) -> Iterator[str]:
    world, show, state = context.world, context.factory.show, context.house.state_of(Quarrels)
    if world.arguing:
        yield f"they are arguing now, and make up in {state.makeup_cycle - world.cycle} cycles"
        return
    if scene == "makeup":
        yield "they are not arguing"
    rules = show.rules
    yield (
        f"an argument needs two awake, and one with stress of {rules.argument_stress} or more "
        f"and mood of {rules.argument_mood} or less"
    )
    for who in show.humans:
        now, then = world.characters[who], context.before.stats[who]
        yield (
            f"{context.name_of(who)}{' (asleep)' * now.asleep} had stress {then['stress']} and mood "
            f"{then['mood']} at the latest When, and is at {now.stress} and {now.mood}"
        )
    if state.peace_until_cycle > world.cycle:
        yield f"after the last makeup, none starts for {state.peace_until_cycle - world.cycle} more cycles"


def why_no_reply(context: ScenarioContext) -> Iterator[str]:
    if context.world.paused:
        yield "the house is paused"
    elif context.house.state.heard:
        yield "a comment still waits for its answer: let a few more seconds pass"
    elif len(context.events(Heard)) > (most := context.factory.show.rules.comments_per_cycle):
        yield f"of a burst, at most {most} viewers are answered"
    if len({fold(one.comment.text) for one in context.events(Heard)}) < len(context.events(Heard)):
        yield "of the same words from several viewers at once, one is answered"
    for reason in {event.reason for event in context.events(Blocked) if event.what == "comment"}:
        yield f"the gate blocked a comment ({reason})"
