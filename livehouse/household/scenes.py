"""Whatever is written for more than one of them: exchanges, arguments, makeups, family and story scenes."""

from msgspec import Struct

from livehouse.core.air import NOBODY, About, Cue, Rank, Scene, Segment
from livehouse.core.events import SceneKind, Source
from livehouse.core.said import Said
from livehouse.core.show import Text, emotion_of
from livehouse.core.signals import SegmentEnded
from livehouse.core.world import Pending, Supporter
from livehouse.engine import Mechanic, RequestKind, Step, on
from livehouse.engine.requests import Budget
from livehouse.household import prompting, speech, staging
from livehouse.household.replies import Dialogue, DialogueLine
from livehouse.rules.apologies import is_apology
from livehouse.rules.lines import authored_scene
from livehouse.rules.memory import note_episode
from livehouse.rules.text import quoted

MAX_LINES = 16
_EMOTIONS = {"argument": "angry", "makeup": "loving", "story": "excited", "mishap": "sad"}

Spoken = list[tuple[str, Said, str]]  # each with its speaker and emotion


class SceneContext(prompting.RequestContext, frozen=True, kw_only=True):
    pool: str  # of authored scenes, such as "family.stolen_sock"
    humans: tuple[str, ...]  # who is in it
    opener: str = ""
    premise: str = ""
    item_id: str = ""
    viewer: str = ""


class SceneRequest(RequestKind):
    Reply = Dialogue
    max_tokens = 2000

    def __init__(self, name: str) -> None:
        self.name = name

    def budget(self, pending: Pending) -> Budget:
        return "reserve" if pending.scene == "story" else "usual"

    def is_moot(self, pending: Pending) -> bool:
        """A restore has found that its tip was dealt with the first time."""
        return "tipped" in pending.details and not pending.tip_keys

    def is_worth_a_call(self, step: Step, pending: Pending) -> bool:
        return "worth_lc" in pending.details or step.has_air(Rank.SCENE if pending.scene else Rank.TALK)

    def system(self, step: Step, pending: Pending) -> str:
        return step.compiled.system_prompt("")

    def context(self, step: Step, pending: Pending) -> SceneContext:
        subject, viewer = pending.subject, pending.viewer.name if pending.viewer else ""
        if self.name == "exchange":
            action = step.world.characters[subject].action
            pool, premise = f"exchange.{action}", step.show.actions[action].name.en
            premise += f", about {quoted(pending.topic)}." if pending.topic else "."
        elif self.name == "scene":
            pool, premise = (
                f"{pending.scene}.{subject}",
                _premise(step, pending, viewer and step.compiled.called(viewer)),
            )
        else:
            pool, premise = self.name, pending.topic
        opener, item_id = ("", subject) if self.name == "scene" else (subject, "")
        return SceneContext(
            step.compiled,
            step.world.seed,
            pending.number,
            step.house_ms,
            pool=pool,
            humans=_humans_in(step, pending),
            opener=opener,
            premise=premise,
            item_id=item_id,
            viewer=viewer,
        )

    def prompt(self, step: Step, context: SceneContext) -> str:
        show, characters = step.show, step.world.characters
        names = [show.characters[who].name.en for who in context.humans]
        kind = "story" if context.pool.startswith("story.") else self.name
        direction = step.compiled.prompt(kind)(opener=names[0], premise=context.premise).strip()
        if len(names) < len(show.humans):
            direction += f"\nOf the humans, only {' and '.join(names)} speak."
        return step.compiled.prompt("script")(
            situation=prompting.situation(step),
            household=prompting.household(step, context.item_id if kind == "story" else ""),
            memories=prompting.memories(step, context.house_ms, [context.pool, context.item_id]),
            recent_lines=quoted({who: characters[who].recent_lines[-4:] for who in show.humans}),
            direction=direction,
            sounds=", ".join(dict.fromkeys(id for pet in show.pets for id in show.sounds_of(pet))),
        )

    def fallback(self, context: SceneContext) -> Dialogue:
        compiled, pool = context.compiled, context.pool
        if pool == "exchange.talk" and context.number % 3 == 0:
            pool = f"exchange.{prompting.part_of_day(context.house_ms)}"
        turns = authored_scene(
            compiled.show,
            pool,
            context.seed + context.number,
            context.opener,
            context.humans,
            item=compiled.item_name(context.item_id),
            viewer=compiled.address(context.viewer or compiled.anonymous.ja),
        )
        emotion = _EMOTIONS.get(pool.partition(".")[0], "happy")
        return Dialogue(
            tuple(DialogueLine(speaker=who, emotion=emotion, ja=said.ja, en=said.en) for who, said in turns)
        )

    def apply(self, step: Step, pending: Pending, reply: Dialogue, source: Source) -> None:
        """Half a scene makes no sense, so one that cannot air whole gives way to an authored one."""
        characters = step.world.characters
        if self.name == "exchange" and (
            step.is_solemn or any(characters[who].asleep for who in _humans_in(step, pending))
        ):
            return
        lines = airable(step, reply, source)
        if not lines:
            lines, source = airable(step, self.fallback(self.context(step, pending))), "rules"
        kind, asked_wall_ms = pending.scene, pending.asked_wall_ms
        cues = [
            step.cue(who, said, kind or "exchange", source, feeling, asked_wall_ms)
            for who, said, feeling in lines
        ]
        lacks_apology = self.name == "makeup" and not any(is_apology(said) for _, said, _ in lines)
        if lacks_apology and (sorry := speech.authored(step, pending.subject, "apology")):
            cues.append(step.cue(pending.subject, sorry, "makeup", "rules", "loving"))
        if kind is None:
            step.queue(Segment(cues, Rank.TALK))
        else:
            step.queue(staging.staged(step, pending, kind, _humans_in(step, pending), cues))


_SCENE = SceneRequest("scene")


class Scenes(Mechanic):
    retry = True
    requests = (SceneRequest("exchange"), SceneRequest("argument"), SceneRequest("makeup"), _SCENE)

    class State(Struct):
        count: int = 0

    @on(SegmentEnded)
    def write_again(self, step: Step, _: State, ended: SegmentEnded) -> None:
        """A story happens only once, so it goes on without the name of a payer who has been muted."""
        segment = ended.segment
        if segment.tag == staging.STORY and ended.ending == "withdrawn" and segment.scene:
            ask(step, "scene", segment.scene.id, "story", worth_lc=segment.worth_lc)


def play(
    step: Step, kind: SceneKind, scene_id: str, title: Text, who: str, cues: list[Cue], about: About = NOBODY
) -> None:
    """A scene that is already written, where `who` is."""
    step.queue(
        Segment(cues, Rank.SCENE, about, Scene(kind, scene_id, title, step.world.characters[who].room))
    )


def ask(
    step: Step,
    kind: str,
    subject: str,
    scene: SceneKind | None = None,
    topic: str = "",
    viewer: Supporter | None = None,
    partner: str = "",
    worth_lc: int = 0,
    tip_key: str = "",
) -> None:
    """With `worth_lc`, it was paid for, and is owed until a screen has shown it."""
    given = {"partner": partner, "worth_lc": worth_lc, "tipped": bool(tip_key)}
    details, keys = {name: value for name, value in given.items() if value}, (tip_key,) if tip_key else ()
    step.asks.append(
        Pending(
            kind,
            subject,
            _next_number(step),
            tip_keys=keys,
            scene=scene,
            topic=topic,
            viewer=viewer,
            details=details,
        )
    )


def authored(step: Step, kind: SceneKind, scene_id: str, opener: str) -> list[Cue]:
    """Empty if the show has no such scene."""
    context = SceneContext(
        step.compiled,
        step.world.seed,
        _next_number(step),
        step.house_ms,
        pool=f"{kind}.{scene_id}",
        humans=(opener, *step.compiled.others[opener]),
        opener=opener,
    )
    lines = airable(step, _SCENE.fallback(context))
    return [step.cue(who, said, kind, "rules", emotion) for who, said, emotion in lines]


def remember(step: Step, importance: int, scene_id: str, title: Text, premise: str) -> None:
    step.remember(importance, premise[:200], _about(scene_id, title))
    for resident in step.world.characters.values():
        note_episode(resident, f"[{title.en}]")


def forget(step: Step, scene_id: str, title: Text) -> None:
    for memory in [one for one in step.memories if one.about == _about(scene_id, title)]:
        step.forget(memory)


def _about(scene_id: str, title: Text) -> str:
    return f"{scene_id} {title.ja} {title.en}"


def _next_number(step: Step) -> int:
    state = step.state(Scenes)
    state.count += 1
    return state.count


def _humans_in(step: Step, pending: Pending) -> tuple[str, ...]:
    if pending.kind == "scene":
        return step.show.humans
    others, partner = step.compiled.others[pending.subject], pending.details.get("partner")
    return (pending.subject, *([partner] if partner in others else others[:1]))


def _premise(step: Step, pending: Pending, viewer: str) -> str:
    # The show may have been edited since this was asked for.
    source = (step.show.happenings if pending.scene == "family" else step.show.items).get(pending.subject)
    premise = (source and source.premise) or f"{step.compiled.item_name(pending.subject).en}."
    if pending.scene == "look_back":
        return (
            f"With the viewer {quoted(viewer)}, they look back fondly on a day now past. That day: {premise}"
        )
    return f"{premise} The viewer {quoted(viewer)} made it possible." if viewer else premise


def airable(step: Step, dialogue: Dialogue, source: Source = "rules") -> Spoken:
    """All of its lines, or none."""
    lines, show = Spoken(), step.show
    for line in dialogue.lines[:MAX_LINES]:
        who = line.speaker.lower()
        pet = who in show.pets
        said = step.compiled.sound(who, line.ja) if pet else step.airable(Said(line.ja, line.en), source)
        if said and who in show.characters:
            lines.append((who, said, emotion_of(line.emotion)))
        elif not pet:
            return []
    return lines
