"""Performances and outings: what is bought, happens on screen, and can be bought again."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from livehouse.core.air import About, Cue, Rank, Scene, Segment
from livehouse.core.events import Source
from livehouse.core.said import Said
from livehouse.core.show import Entry, Item, Text, Words
from livehouse.core.signals import ScenesRestored, SegmentEnded, Settled
from livehouse.core.world import Pending
from livehouse.engine import Mechanic, Step, on
from livehouse.engine.requests import Budget
from livehouse.household import scenes, speech, supporters
from livehouse.household.gifts import credits
from livehouse.household.replies import Dialogue
from livehouse.household.scenes import SceneContext, SceneRequest
from livehouse.household.signals import LatePurchase
from livehouse.rules import needs
from livehouse.rules.running_order import is_under_way
from livehouse.rules.text import fold, quoted

_TAG = "occasion"
_LEAD_IN_MS = 2500
_BEAT_MS = 900
_SHORTEST_FINALE_MS, _LONGEST_FINALE_MS = 4000, 12_000
_FINALE_MS_PER_LC = 4
_MOST_PICTURES = 8  # that wait for a showing of their own


class Twist(Entry, frozen=True):
    """What makes this outing unlike the last. Its lines are the scene `twist.<id>`."""

    title: Text
    premise: Words
    picture: str = ""


class OccasionContext(SceneContext, frozen=True, kw_only=True):
    twist: str = ""


class OccasionRequest(SceneRequest):
    """Its subject is the item. Its `number` counts how often they have had that."""

    def __init__(self, kind: Literal["performance", "outing"]) -> None:
        super().__init__(kind)
        self.kind = kind

    def budget(self, pending: Pending) -> Budget:
        return "reserve" if pending.tip_keys else "usual"

    def is_worth_a_call(self, step: Step, pending: Pending) -> bool:
        """A performance is done at once, so it waits for no model."""
        return self.kind == "outing" and not _waiting(step, pending)

    def context(self, step: Step, pending: Pending) -> OccasionContext:
        item, twist = step.show.items.get(pending.subject), _twist(step, pending.details)
        premise = (item and item.premise) or f"{step.compiled.item_name(pending.subject).en}."
        if twist:
            premise += f" This time: {twist.premise}"
        if names := credits.names_of(step, pending.details["givers"]):
            premise += f" These viewers made it possible: {quoted([*map(step.compiled.called, names)])}."
        return OccasionContext(
            step.compiled,
            step.world.seed,
            pending.number,
            step.house_ms,
            pool=f"{self.kind}.{pending.subject}",
            humans=step.show.humans,
            premise=premise,
            item_id=pending.subject,
            twist=pending.details["twist"],
        )

    def fallback(self, context: SceneContext) -> Dialogue:
        lines = super().fallback(context).lines
        if isinstance(context, OccasionContext) and context.twist:
            lines += super().fallback(replace(context, pool=f"twist.{context.twist}")).lines
        return Dialogue(lines)

    def apply(self, step: Step, pending: Pending, reply: Dialogue, source: Source) -> None:
        details, item_id = dict(pending.details), pending.subject
        if not (lines := scenes.airable(step, reply, source)):
            lines, source = scenes.airable(step, self.fallback(self.context(step, pending))), "rules"
        cues = [step.cue(who, said, self.kind, source, feeling) for who, said, feeling in lines]
        if earlier := _waiting(step, pending):  # one showing does for all who have asked by then
            step.end_segment(earlier, "dropped")
            givers = dict.fromkeys([*earlier.details["givers"], *details["givers"]])
            details["givers"] = list(givers)[: credits.MOST_NAMED]
            details["worth_lc"] = max(earlier.worth_lc, details["worth_lc"])
            if details.get("any_picture"):
                details |= {name: earlier.details.get(name) for name in ("picture", "any_picture")}
            if written := [cue for cue in earlier.cues if cue.source != "rules"]:
                cues, source, details["twist"] = written, written[0].source, earlier.details["twist"]
        name, item = step.compiled.item_name(item_id), step.show.items.get(item_id)
        title, pictures = name, (details["picture"],)
        if twist := _twist(step, details):
            title, pictures = (
                Text(f"{name.ja}：{twist.title.ja}", f"{name.en}: {twist.title.en}"),
                (twist.picture,),
            )
        room = item.room if item else "living_room"
        step.queue(
            Segment(
                self._credited(step, pending.number, cues, details, name, source),
                Rank.SCENE,
                About(tuple(details["givers"])),
                Scene(self.kind, item_id, title, room, _LEAD_IN_MS, tuple(filter(None, pictures))),
                details["worth_lc"],
                doing=name,
                cast=tuple(step.show.characters),
                wakes=True,
                tag=_TAG,
                details=details,
                passed=earlier.passed if earlier else 0,
            )
        )

    def _credited(
        self, step: Step, number: int, cues: list[Cue], details: dict[str, Any], name: Text, source: Source
    ) -> list[Cue]:
        """A performance begins with whom it is for, and an outing ends so. More money makes it longer."""
        who, names = (
            step.show.humans[number % len(step.show.humans)],
            credits.names_of(step, details["givers"]),
        )
        cues = [replace(cue, pause_ms=_BEAT_MS) for cue in cues]
        if self.kind == "performance":
            cues = credits.credit(step, who, "request", names, name, self.kind) + cues
        else:  # only a model can have named any of them
            lines = [Said(cue.ja, cue.en) for cue in cues]
            left = names if source == "rules" else speech.left_unnamed(step, lines, names)
            if left or not names:
                cues += credits.credit(step, who, "outing_credit", left, name, self.kind)
        finale_ms = min(_LONGEST_FINALE_MS, _SHORTEST_FINALE_MS + details["worth_lc"] * _FINALE_MS_PER_LC)
        return [*cues[:-1], *(replace(cue, pause_ms=finale_ms) for cue in cues[-1:])]


class Occasions(Mechanic):
    retry = True
    requests = (OccasionRequest("performance"), OccasionRequest("outing"))

    class State(Struct):
        times: dict[str, int] = {}  # that they have had each
        outings: int = 0

    class Data(Struct, forbid_unknown_fields=True):
        twists: dict[str, Twist] = {}
        # For a performance that ends in a picture: each picture, and the words of a message that choose it.
        pictures: dict[str, dict[str, tuple[str, ...]]] = {}

    @on(Settled)
    def after_tip(self, step: Step, _: State, settled: Settled) -> None:
        tip = settled.receipt
        if tip.item_id and tip.thanks != "given":  # or else it was held, and is a late purchase
            givers = [key for key, _ in supporters.givers_of(step, tip)]
            stage(step, tip.item_id, givers, tip.lc, tip.message, tip.key)

    @on(LatePurchase)
    def after_late_purchase(self, step: Step, _: State, late: LatePurchase) -> None:
        stage(step, late.item_id, [key for key, _ in late.givers], step.show.items[late.item_id].price)

    @on(ScenesRestored)
    def put_on_again(self, step: Step, _: State, restored: ScenesRestored) -> None:
        for scene in restored.lost:
            if scene.kind in ("performance", "outing"):
                stage(step, scene.id, scene.viewer_keys, scene.worth_lc, picture=scene.picture)

    @on(SegmentEnded)
    def close(self, step: Step, _: State, ended: SegmentEnded) -> None:
        segment, scene = ended.segment, ended.segment.scene
        if segment.tag != _TAG or scene is None or (item := step.show.items.get(scene.id)) is None:
            return
        if ended.ending == "aired":
            _enjoy(step, item, scene)
        elif ended.ending == "withdrawn":  # one who is muted takes it from nobody else
            givers = segment.details["givers"]
            if item.kind == "outing" or len(givers) > 1:
                stage(step, scene.id, givers, segment.worth_lc, picture=segment.details["picture"])


def stage(
    step: Step,
    item_id: str,
    givers: Sequence[str],
    worth_lc: int,
    message: str = "",
    tip_key: str = "",
    picture: str = "",
) -> None:
    """Puts on a performance or an outing that has been paid for. Any other item is left alone."""
    item = step.show.items.get(item_id)
    if item is None or not item.is_occasion:
        return
    state, data = step.state(Occasions), Occasions.data(step.show)
    number = state.times[item_id] = state.times.get(item_id, 0) + 1
    twist = ""
    if item.kind == "outing" and data.twists:
        state.outings += 1
        twist = list(data.twists)[(step.world.seed + state.outings) % len(data.twists)]
    pictures = data.pictures.get(item_id, {})
    picture = picture or _named_picture(pictures, message)
    in_turn = list(pictures)[(step.world.seed + number) % len(pictures)] if pictures else ""
    details = {
        "givers": list(givers[: credits.MOST_NAMED]),
        "worth_lc": max(1, worth_lc),
        "twist": twist,
        "picture": picture or in_turn,
        "any_picture": not picture,
    }
    keys, tipped = ((tip_key,), {"tipped": True}) if tip_key else ((), {})
    step.asks.append(Pending(item.kind, item_id, number, tip_keys=keys, details=details | tipped))


def _named_picture(pictures: dict[str, tuple[str, ...]], message: str) -> str:
    """The one that is named last, since who is to draw it comes first."""
    text = fold(message)
    named = [
        (match.start(), picture)
        for picture, words in pictures.items()
        for word in words
        for match in re.finditer(rf"(?<![a-z]){re.escape(fold(word))}s?(?![a-z])", text)
    ]
    return max(named)[1] if named else ""


def _twist(step: Step, details: dict[str, Any]) -> Twist | None:
    twist: Twist | None = Occasions.data(step.show).twists.get(details["twist"])
    return twist


def _waiting(step: Step, pending: Pending) -> Segment | None:
    """The showing that this one can share. Another picture needs its own, while there is room."""
    air = step.world.air
    alike = [
        one
        for one in air.queue
        if one.tag == _TAG and one.scene and one.scene.id == pending.subject
        if one.owed and not (one.begun or is_under_way(air, one))
    ]
    fitting = (one for one in alike if _can_share(one.details, pending.details))
    return next(fitting, alike[-1] if len(alike) >= _MOST_PICTURES else None)


def _can_share(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return bool(one.get("any_picture") or other.get("any_picture") or one["picture"] == other["picture"])


def _enjoy(step: Step, item: Item, scene: Scene) -> None:
    for resident in step.world.characters.values():
        needs.affect(resident, item.bonus)
    if item.kind == "outing":
        scenes.remember(step, 5, scene.id, scene.title, f"You all had a day out. {scene.title.en}.")
