"""The actions of YouTube's web chat, live or archived."""

import re
from collections.abc import Callable
from typing import Any

from livehouse.core.inputs import (
    MICROS,
    YOUTUBE_JEWELS,
    Comment,
    Input,
    Membership,
    Mute,
    Removal,
    Tip,
    TipKind,
)
from livehouse.core.numbers import MAX_MESSAGE_CHARS
from livehouse.platforms.parsers.fields import (
    Sender,
    dig,
    listed,
    message_id,
    positive,
    string,
    table,
    wall_ms,
)
from livehouse.rules.amounts import read_amount

_GIFT_TEXT = re.compile(r"(?:sent|comboed x([0-9]{1,6})) (.+?)(?: for ([0-9,]{1,11}) Jewels?)?")


def parse_actions(actions: Any) -> list[Input]:
    return [found for action in listed(actions) for found in parse_action(action)]


def parse_action(action: Any) -> list[Input]:
    found: list[Input] = []
    for name, body in table(action).items():
        match name:
            case _ if not isinstance(body, dict):
                pass
            case "addChatItemAction" | "addLiveChatTickerItemAction":
                if item := parse_item(body.get("item")):
                    found.append(item)
            case "replayChatItemAction":
                found += parse_actions(body.get("actions"))
            case "replaceChatItemAction":
                if item := parse_item(body.get("replacementItem")):
                    found.append(item)
            case "removeChatItemAction" | "markChatItemAsDeletedAction":
                if removed_id := string(body.get("targetItemId")):
                    found.append(Removal("youtube", removed_id))
            case "removeChatItemByAuthorAction" | "markChatItemsByAuthorAsDeletedAction":
                # A ban is worded just the same, and only the API tells them apart.
                if put_out := string(body.get("externalChannelId")):
                    found.append(Mute("youtube", put_out, "time_out"))
    return found


def parse_item(item: Any) -> Input | None:
    for name, renderer in table(item).items():
        if name in RENDERERS and isinstance(renderer, dict):
            return RENDERERS[name](renderer)
    return None


def _text(node: Any) -> str:
    if not isinstance(node, dict):
        return string(node)
    if (whole := node.get("simpleText") or node.get("content")) and (text := string(whole)):
        return text
    return "".join(map(_run, listed(node.get("runs"))))


def _run(run: Any) -> str:
    if not isinstance(run, dict):
        return ""
    if not (emoji := run.get("emoji")):
        return string(run.get("text"))
    if dig(emoji, "isCustomEmoji"):  # its id is a long code, not a character
        return string(next(iter(listed(emoji.get("shortcuts"))), ""))
    return string(run.get("text") or dig(emoji, "emojiId"))


def _sender(renderer: dict[str, Any], *facts: str) -> Sender:
    name = _text(renderer.get("authorName") or renderer.get("authorUsername")).strip()
    channel_id = string(renderer.get("authorExternalChannelId"))
    micros = positive(renderer.get("timestampUsec"))
    own_id = message_id(renderer.get("id"), channel_id or name, micros, *facts)
    return {
        "platform": "youtube",
        "id": own_id,
        "user_id": channel_id or (message_id("", name) if name else own_id),  # an id outlives an erased name
        "username": name,
        "sent_wall_ms": wall_ms(micros and micros // 1000),
    }


def _comment(renderer: dict[str, Any]) -> Comment | None:
    text = _text(renderer.get("message"))
    return Comment(**_sender(renderer, text), text=text) if text.strip() else None


def _paid(renderer: dict[str, Any], kind: TipKind = "super_chat") -> Tip:
    written = _text(renderer.get("purchaseAmountText") or renderer.get("amount"))
    micros, currency = read_amount(written) or (0, "")
    message = _text(renderer.get("message"))
    return Tip(
        **_sender(renderer, written, message),
        amount_micros=micros or None,
        currency=currency,
        kind=kind,
        message=message,
        amount_text=written,
    )


def _sticker(renderer: dict[str, Any]) -> Tip:
    return _paid(renderer, "sticker")


def _jewels(model: dict[str, Any]) -> Tip:
    """One gift. Each gift of a combo has its own id, and one of them is reworded as the combo's total."""
    written = _text(model.get("text")).strip()[:MAX_MESSAGE_CHARS]
    match = _GIFT_TEXT.fullmatch(written)
    times, name, total = match.groups("") if match else ("", "", "")
    each, left_over = divmod(positive(total.replace(",", "")) or 0, positive(times) or 1)
    return Tip(
        **_sender(model, written),
        amount_micros=each * MICROS if each and not left_over else None,
        currency=YOUTUBE_JEWELS,
        kind="gift",
        gift_name=name,
        amount_text=written,
    )


def _member(renderer: dict[str, Any]) -> Input | None:
    if "headerPrimaryText" in renderer:  # a milestone of an old member
        return _comment(renderer)
    return _new_member(renderer)


def _new_member(renderer: dict[str, Any]) -> Membership:
    return Membership(**_sender(renderer))


def _gifted_memberships(renderer: dict[str, Any]) -> Membership:
    header = dig(renderer, "header", "liveChatSponsorshipsHeaderRenderer")
    primary = dig(header, "primaryText")
    # The count is a run of its own; the channel's name, which may hold digits, can come before it.
    counts = [positive(dig(run, "text")) for run in listed(dig(primary, "runs"))]
    counts += map(positive, re.findall("[0-9]+", _text(primary)))
    sender = _sender({"authorName": dig(header, "authorName"), **renderer})
    return Membership(**sender, gifted=next(filter(None, counts), 1))


def _ticker(
    without_copy: Callable[[dict[str, Any]], Input | None],
) -> Callable[[dict[str, Any]], Input | None]:
    """A ticker chip holds a copy of its message, and is sometimes all that comes."""

    def parse(chip: dict[str, Any]) -> Input | None:
        shown = dig(chip, "showItemEndpoint", "showLiveChatItemEndpoint", "renderer")
        for name, copy in table(shown).items():
            if name in RENDERERS and isinstance(copy, dict):
                return RENDERERS[name](chip | {"showItemEndpoint": None} | copy)
        return without_copy(chip)

    return parse


RENDERERS: dict[str, Callable[[dict[str, Any]], Input | None]] = {
    "liveChatTextMessageRenderer": _comment,
    "liveChatPaidMessageRenderer": _paid,
    "liveChatPaidStickerRenderer": _sticker,
    "giftMessageViewModel": _jewels,
    "liveChatMembershipItemRenderer": _member,
    "liveChatLegacyPaidMessageRenderer": _new_member,  # despite its name, it has no price
    "liveChatSponsorshipsGiftRedemptionAnnouncementRenderer": _new_member,
    "liveChatSponsorshipsGiftPurchaseAnnouncementRenderer": _gifted_memberships,
    "liveChatTickerPaidMessageItemRenderer": _ticker(_paid),
    "liveChatTickerPaidStickerItemRenderer": _ticker(_sticker),
    "liveChatTickerSponsorItemRenderer": _ticker(lambda chip: None),
}
