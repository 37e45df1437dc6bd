"""The request by which a character takes a cue."""

from msgspec import Struct

from livehouse.core.air import Rank, Segment
from livehouse.core.events import Source
from livehouse.core.said import Said
from livehouse.core.show import emotion_of
from livehouse.core.signals import Signal
from livehouse.core.world import Pending
from livehouse.engine import RequestKind, Step
from livehouse.engine.requests import Budget
from livehouse.household import activity, prompting
from livehouse.household.replies import Emotion
from livehouse.rules.lines import authored_line
from livehouse.rules.text import fold, quoted

_MOST_LINES = 3
_PATIENCE_MS = 600_000


class CueMissed(Signal):
    """The model wrote no lines for it, so nothing was said."""

    text: str


class CueContext(prompting.RequestContext, frozen=True, kw_only=True):
    who: str
    text: str
    actions: tuple[str, ...]


class CueRequest(RequestKind):
    name = "cue"
    max_tokens = 700

    class Reply(Struct):
        lines: list[Said]
        emotion: Emotion = "neutral"
        action: str = ""

    def budget(self, pending: Pending) -> Budget:
        return "reserve"

    def context(self, step: Step, pending: Pending) -> CueContext:
        who = pending.subject
        actions = activity.options(step, who) if who in step.show.humans else ()
        return CueContext(
            step.compiled,
            step.world.seed,
            pending.number,
            step.house_ms,
            who=who,
            text=pending.topic,
            actions=actions,
        )

    def prompt(self, step: Step, context: CueContext) -> str:
        return step.compiled.prompt("cue")(
            situation=prompting.situation(step, context.who),
            household=prompting.household(step),
            cue=quoted(context.text),
            actions=", ".join(context.actions),
        )

    def fallback(self, context: CueContext) -> Reply:
        """A direction is never read out. Only a mock says this line, so that a rehearsal shows something."""
        show, text = context.compiled.show, context.text
        said = authored_line(show, context.who, "cue_taken", context.number)
        names = {fold(name): id for id in context.actions for name in (id, show.actions[id].name.ja)}
        return self.Reply([said], "surprised", names.get(fold(text), ""))

    def apply(self, step: Step, pending: Pending, reply: Reply, source: Source) -> None:
        who = pending.subject
        if who not in step.show.humans:  # the show has been edited since
            return
        lines = [] if source == "rules" else [step.airable(one, source) for one in reply.lines[:_MOST_LINES]]
        if acts := reply.action in activity.options(step, who):
            activity.start_action(step, who, reply.action)
        if lines and all(lines):
            put_on_air(step, who, [said for said in lines if said], source, emotion_of(reply.emotion))
        elif not acts:
            step.notify(CueMissed(pending.topic))


def put_on_air(step: Step, who: str, lines: list[Said], source: Source, emotion: str = "") -> None:
    """It waits out a crowd's thanks, and a sleeper gets up for it."""
    cues = [step.cue(who, said, "dialogue", source, emotion) for said in lines]
    step.queue(Segment(cues, Rank.ANSWER, within_ms=_PATIENCE_MS, cast=(who,), wakes=True))
