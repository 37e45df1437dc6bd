"""The second gate: what follows when the model has judged a viewer's words and name."""

from collections.abc import Iterable

from livehouse.core.events import Blocked, CommentBlocked
from livehouse.core.inputs import Mute, Removal
from livehouse.engine import banners, moderation, viewers
from livehouse.engine.step import Step

FLAGS = ("bad_words", "bad_name")
REASON = "flagged by the model"
_PASSED_TIPS = 16


def pass_tip(step: Step, tip_key: str, message: str) -> None:
    """Its words may be on its banner."""
    air = step.world.air
    if tip_key not in air.passed_tip_keys:
        air.passed_tip_keys = [*air.passed_tip_keys, tip_key][-_PASSED_TIPS:]
        banners.add_words(step, tip_key, message)


def flag(step: Step, verdict: str, viewer_key: str, message_keys: Iterable[str]) -> None:
    """Words go as if moderators had removed them. A name goes as in a ban, and stays off until it changes."""
    name, is_name = step.store.viewer(viewer_key).name, verdict == "bad_name"
    keys = list(message_keys)
    is_tip = any(map(step.store.tip, keys))
    step.emit(Blocked("name" if is_name else "tip_message" if is_tip else "comment", REASON))
    step.emit(CommentBlocked(viewer_key, "" if is_name else name, REASON))
    for key in keys:
        moderation.remove(step, Removal(*key.split(":", 1)))
    if is_name and name != step.compiled.anonymous.ja:
        platform, _, user_id = viewer_key.partition(":")
        moderation.mute(step, Mute(platform, user_id, "ban"))
        viewers.bar_name(step, viewer_key, name)
