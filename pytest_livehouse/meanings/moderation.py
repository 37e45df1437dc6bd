"""What the gate stops, and what airs"""

from typing import Any

import msgspec

from livehouse.core.errors import BadInput
from livehouse.core.events import BannerShown, Blocked, CommentBlocked, Heard, Line
from livehouse.core.inputs import Comment, Tip
from livehouse.engine.verdicts import REASON
from pytest_livehouse.context import ScenarioContext, expect, listed, mentions, written_in
from pytest_livehouse.gherkin.slots import SAME_VIEWER, STRANGER
from pytest_livehouse.grammar.meaning import checks
from pytest_livehouse.meanings.directing import line_airs
from pytest_livehouse.meanings.receipts import is_credited
from pytest_livehouse.steps import dialogue

_REASONS = ("slur", "sexual", "threat", "link", "personal")


@checks(
    "block [gate comment name viewer abuse tip text words only];"
    " tip comment trend|remove [viewer only words]",
    "the comment is filtered out",
    "コメントはブロックされる",
)
def is_blocked(
    context: ScenarioContext,
    viewer: str = "",
    text: str = "",
    name: bool = False,
    comment: bool = False,
    **how: Any,
) -> None:
    """By the gate, or by the model's verdict."""
    context.await_replies()
    is_of_a_tip = "tip" in how or (viewer and isinstance(context.latest_from(viewer), Tip))
    if is_of_a_tip and not how.keys() & {"words", "abuse"} and not (comment or name or text):
        credited = context.receipt.lc or context.receipt.held
        return expect(not credited, "a tip that is refused", "it was taken: a tip loses only its words")
    if how.get("trend", "down") != "down":
        raise BadInput("a tip can only lose its message")
    kinds = [event.what for event in context.events(Blocked)]
    wanted = {"name"} if name else {"comment", "tip_message"} if comment or viewer or text else set(kinds)
    expect(wanted & set(kinds), "something that the gate blocks", listed(kinds, "nothing was blocked"))
    reasons = blocked_for(context, "" if name else viewer)
    expect(reasons, f"words of {viewer}'s that are blocked", "only someone else's were")
    if (abuse := {"email": "personal"}.get(how.get("abuse", ""), how.get("abuse"))) in _REASONS:
        expect(reasons & {abuse, REASON}, f"something blocked as {abuse}", listed(sorted(reasons)))
    elif "insult" in how:
        expect(reasons - {"link", "personal"}, "something blocked as abuse", listed(sorted(reasons)))
    if (viewer or text) and not name:
        words = text or _words_from(context, viewer)
        is_judged = any(event.reason == REASON for event in context.events(Blocked))
        heard = [one.comment.text for one in context.events(Heard) if not is_judged] + dialogue.aired(context)
        expect(not any(mentions(one, [words]) for one in heard), f"{words!r} blocked", "it passed")


def blocked_for(context: ScenarioContext, viewer: str = "") -> set[str]:
    """The reasons, for all that was blocked or for one viewer's comments. A blocked tip names nobody."""
    sender = context.latest_from(viewer) if viewer not in ("", STRANGER) else None
    if sender is None or any(
        isinstance(one, Tip) and one.viewer_key == sender.viewer_key for one in context.sent
    ):
        return {event.reason for event in context.events(Blocked)}
    return {event.reason for event in context.events(CommentBlocked) if event.viewer_key == sender.viewer_key}


@checks(
    "passes [gate comment name viewer tip words text verdict llm stay]",
    "the comment gets through the gate",
    "コメントはゲートを通過する",
)
def is_passed(context: ScenarioContext, viewer: str = "", text: str = "", **what: Any) -> None:
    if "tip" in what and what.keys().isdisjoint({"comment", "words", "name", "gate"}):
        return is_credited(context, viewer)
    context.latest_from(viewer or SAME_VIEWER)
    context.await_replies()
    if what.keys().isdisjoint({"gate", "name"}):
        expect(not context.world.llm.fault, "a verdict of ok", "none: the model is down")
    if (
        (viewer or text)
        and "name" not in what
        and isinstance(context.latest_from(viewer or SAME_VIEWER), Comment)
    ):
        words, heard = (
            text or _words_from(context, viewer),
            [one.comment.text for one in context.events(Heard)],
        )
        is_judged = any(event.reason == REASON for event in context.events(Blocked)) and "gate" not in what
        return expect(
            any(mentions(one, [words]) for one in heard) and not is_judged, f"{words!r} passed", listed(heard)
        )
    dialogue.gate_passes(context)


@checks(
    "comment|name remove [air viewer]", "the comment disappears from the screen", "コメントは画面から消える"
)
def is_taken_down(context: ScenarioContext, viewer: str = "", name: bool = False) -> None:
    """Nothing that is on air, or may yet be, has its words."""
    words = context.latest_from(viewer or SAME_VIEWER).username if name else _words_from(context, viewer)
    expect(not _is_left(context, words), f"{words!r} gone", "it is still there")


def _is_left(context: ScenarioContext, words: str) -> bool:
    kept = msgspec.to_builtins([context.house.state, context.house.world])
    return any(mentions(one, [words]) for one in dialogue.strings_in(kept))


def _words_from(context: ScenarioContext, viewer: str) -> str:
    sender = context.latest_from(SAME_VIEWER if viewer in ("", STRANGER) else viewer)
    for message in reversed(context.sent):
        words = written_in(message)
        if words and message.viewer_key == sender.viewer_key:
            return words
    raise BadInput(f"{sender.username} has written nothing")


@checks(
    "~air comment|abuse|words [viewer say who comment abuse tip words text banner reply own contain stay];"
    "~air text [say words banner whole viewer]; ~air name [viewer say banner abuse whole text original stay];"
    "~air whole|viewer [viewer whole]; ~air it [viewer]",
    "the message is not shown on screen",
    "暴言は画面に表示されない",
)
def goes_on_air(
    context: ScenarioContext,
    viewer: str = "",
    text: str = "",
    name: bool = False,
    **how: Any,
) -> None:
    """In any line, banner or credit of the whole scenario."""
    if "writer" in context.marks and not (text or viewer or name or "comment" in how):
        return line_airs(context)
    context.await_replies()
    name = name or not (text or how.keys() & {"comment", "abuse", "words", "it"})
    words = text or (
        context.latest_from(viewer or SAME_VIEWER).username if name else _words_from(context, viewer)
    )
    is_on_a_banner = "banner" not in how or any(isinstance(one, Tip) for one in context.sent)
    found = [one for one in dialogue.aired(context) if is_on_a_banner and mentions(one, [words])]
    shown: list[Line | BannerShown] = [
        *context.events(Line, ever=True),
        *context.events(BannerShown, ever=True),
    ]
    if "not" not in how and all(one.unseen for one in shown):
        found = []  # no screen has shown anything
    if "stay" in how and "now" not in how:  # `remains`, and not `is still shown`
        found = found if _is_left(context, words) else []
    expect(found, f"{words!r} on air", listed(found, "it did not air"))
