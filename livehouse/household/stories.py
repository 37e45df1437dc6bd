"""Stories that viewers pay for, and looking back on them."""

from msgspec import Struct

from livehouse.core.clock import day_number
from livehouse.core.events import SceneKind
from livehouse.core.records import Receipt
from livehouse.core.signals import ScenesRestored, SegmentEnded, Settled
from livehouse.core.world import Supporter
from livehouse.engine import Mechanic, Step, on
from livehouse.household import scenes, staging
from livehouse.household.signals import LatePurchase


class Stories(Mechanic):
    retry = True

    class State(Struct):
        looked_back: dict[str, int] = {}  # the day on which they last did, for each story

    @on(Settled)
    def after_tip(self, step: Step, state: State, settled: Settled) -> None:
        tip = settled.receipt
        viewer, item = Supporter(tip.viewer_key, tip.name), step.show.items.get(tip.item_id or "")
        if tip.thanks == "given":
            return  # it was held, so its story is a late purchase
        if tip.item_id and item and item.kind == "story":
            _live(step, tip.item_id, viewer, tip.key)
            if step.restoring:  # its scene may have aired the first time, and then will not again
                scenes.remember(step, 10, tip.item_id, item.name, item.premise or item.name.en)
        elif tip.duplicate == "story_already_unlocked" and tip.wish_item_id and not step.restoring:
            _look_back(step, state, tip.wish_item_id, viewer, tip)

    @on(SegmentEnded)
    def remember(self, step: Step, _: State, ended: SegmentEnded) -> None:
        """Only once it has aired, so that no prompt tells them that it has already happened."""
        scene, is_over = ended.segment.scene, ended.segment.tag == staging.STORY and ended.ending == "aired"
        if scene and is_over and (item := step.show.items.get(scene.id)):
            scenes.remember(step, 10, scene.id, item.name, item.premise or item.name.en)

    @on(ScenesRestored)
    def put_on_again(self, step: Step, _: State, restored: ScenesRestored) -> None:
        for scene in restored.lost:
            if scene.kind in ("story", "look_back") and (item := step.show.items.get(scene.id)):
                viewer = next(
                    (Supporter(key, step.store.viewer(key).name) for key in scene.viewer_keys), None
                )
                kind: SceneKind = "story" if scene.kind == "story" else "look_back"
                scenes.ask(step, "scene", scene.id, kind, viewer=viewer, worth_lc=scene.worth_lc)
                if kind == "story":  # the restore took it as lived
                    scenes.forget(step, scene.id, item.name)

    @on(LatePurchase)
    def after_late_purchase(self, step: Step, _: State, late: LatePurchase) -> None:
        if step.show.items[late.item_id].kind == "story":
            _live(step, late.item_id, Supporter(*late.givers[0]) if late.givers else None)


def _live(step: Step, item_id: str, viewer: Supporter | None, tip_key: str = "") -> None:
    item = step.show.items[item_id]
    scenes.ask(step, "scene", item_id, "story", viewer=viewer, worth_lc=max(1, item.price), tip_key=tip_key)


def _look_back(step: Step, state: Stories.State, item_id: str, viewer: Supporter, tip: Receipt) -> None:
    """A rain of tips must fill neither the screen nor the bill."""
    today, world = day_number(step.house_ms), step.world
    in_hand = [one for one in (*world.pending.values(), *step.asks) if one.scene == "look_back"]
    if in_hand or any(one.scene and one.scene.kind == "look_back" for one in world.air.queue):
        return
    if tip.size != "small" or state.looked_back.get(item_id) != today:
        state.looked_back[item_id] = today
        scenes.ask(step, "scene", item_id, "look_back", viewer=viewer, worth_lc=tip.lc)
