"""A decision is an intention. Here it is asked for, and meets the world as it is by then."""

from msgspec import Struct
from msgspec.structs import replace

from livehouse.core.events import Corrected, CycleStarted, Source, Thought
from livehouse.core.show import Effects, emotion_of
from livehouse.core.signals import Resumed
from livehouse.core.world import Pending
from livehouse.engine import Mechanic, RequestKind, Step, asides, on
from livehouse.household import activity, speech
from livehouse.household.decisions import context, fallback
from livehouse.household.replies import Decision, PetDecision
from livehouse.household.signals import Decided, Deciding
from livehouse.rules import needs

MAX_MOOD_CHANGE = 10
MAX_ASIDES = 3
_THOUGHT_CHARS = 200
_WORD_CHARS = 60


class _DecisionRequest(RequestKind):
    lapses = True
    prompt = staticmethod(context.prompt)
    context = staticmethod(context.context_of)
    fallback = staticmethod(fallback.decide)

    def system(self, step: Step, pending: Pending) -> str:
        return step.compiled.system_prompt(pending.subject)


class HumanRequest(_DecisionRequest):
    name = "decision"
    Reply = Decision
    max_tokens = 1200

    def apply(self, step: Step, pending: Pending, reply: Decision, source: Source) -> None:
        who = pending.subject
        me = step.world.characters[who]
        me.emotion_intensity = min(1.0, max(0.0, reply.emotion_intensity))
        if reply.mood_change:
            change = max(-MAX_MOOD_CHANGE, min(MAX_MOOD_CHANGE, round(reply.mood_change)))
            needs.affect(me, Effects(mood=change))
        if reply.thought and (thought := step.filtered(reply.thought, _THOUGHT_CHARS, "line")):
            step.emit(Thought(who, thought))
        about = step.about()
        if giver := step.world.givers.get(me.item_id):  # the model and the rules may both bring them up
            about = replace(about, viewer_keys=(*about.viewer_keys, giver.viewer_key))
        # Lines about something that is not happening would make no sense.
        if _carry_out(step, who, reply, source):
            said = step.airable(reply.dialogue, source)
            speech.remark(step, who, said, "", source, pending.asked_wall_ms, about)
            later = [step.airable(aside, source) for aside in reply.asides[:MAX_ASIDES]]
            asides.spread(step, who, [aside for aside in later if aside], "aside", source)
        step.notify(Decided(pending, reply, source))


class PetRequest(_DecisionRequest):
    name = "dog_decision"  # for any pet: recordings and shows' prompts go by this name
    Reply = PetDecision
    max_tokens = 300

    def apply(self, step: Step, pending: Pending, reply: PetDecision, source: Source) -> None:
        who = pending.subject
        step.world.characters[who].tail_wagging = reply.tail_wagging
        if _carry_out(step, who, reply, source) or reply.action != "sleep":
            step.sound(who, reply.sound, "sound", source)


class Decisions(Mechanic):
    retry = True
    requests = (HumanRequest(), PetRequest())

    class State(Struct):
        made: int = 0

    @on(Resumed)
    def fit_to_show(self, step: Step, _: State, resumed: Resumed) -> None:
        for resident in step.world.characters.values():
            if resident.action not in step.show.actions or resident.led_by not in ("", *step.show.humans):
                activity.stop(resident, step.world.cycle)
            if resident.item_id not in step.show.items:
                resident.item_id = ""

    @on(CycleStarted)
    def ask(self, step: Step, _: State, cycle: CycleStarted) -> None:
        asks = [
            Pending(PetRequest.name if resident.pet else HumanRequest.name, who, cycle.cycle)
            for who, resident in step.world.characters.items()
            if not resident.asleep
        ]
        step.notify(Deciding(asks))
        step.asks += asks


def _carry_out(step: Step, who: str, decision: Decision | PetDecision, source: Source) -> bool:
    """Does what was decided or, if that cannot be, the nearest thing. Says whether it was as decided."""
    world, wanted = step.world, decision.action.strip().lower()
    me = world.characters[who]
    step.state(Decisions).made += 1
    held, busy = world.cycle < me.held_until_cycle, world.cycle < me.until_cycle
    if wanted == me.action and busy:
        me.emotion = emotion_of(decision.emotion)
        if me.pet and not held and decision.location in step.show.actions[wanted].rooms:
            me.room = decision.location
        activity.go_on(step, who, source)
        return True
    if not held and wanted in activity.options(step, who):
        me.emotion = emotion_of(decision.emotion)
        target = step.filtered(decision.target, _WORD_CHARS, "line") if decision.target else ""
        room, minutes = decision.location.lower(), max(0, int(decision.duration_minutes))
        if room and room not in (rooms := step.show.actions[wanted].rooms):
            _correct(step, who, f"{wanted} in {room}", f"{wanted} in {rooms[0]}", "not a place for that")
        activity.begin(step, who, wanted, source, room, target, minutes)
        return True
    _correct(step, who, wanted, me.action if busy else "rest", _why_not(step, who, wanted))
    if busy:
        activity.go_on(step, who, "rules")
    else:
        activity.begin(step, who, "rest", "rules", minutes=10)
    return False


def _correct(step: Step, who: str, wanted: str, instead: str, reason: str) -> None:
    step.emit(Corrected(who, step.filtered(wanted, _WORD_CHARS, "line"), instead, reason))


def _why_not(step: Step, who: str, wanted: str) -> str:
    world, action = step.world, step.show.actions.get(wanted)
    me = world.characters[who]
    if action is None:
        return "no such action"
    if world.cycle < me.held_until_cycle:
        return f"joining {me.led_by}" if me.led_by else "an emergency comes first"
    if who not in action.who:
        return "not theirs to choose"
    if action.needs and action.needs not in world.inventory:
        return f"the house has no {action.needs}"
    if wanted == "shop":
        return "no money to spare"
    if who in world.quarrel and action.invites in ("", "partner"):
        return "not during an argument"
    return "nobody is free to join"
