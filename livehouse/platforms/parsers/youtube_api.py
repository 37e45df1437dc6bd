"""Pages of the YouTube Data API's `liveChatMessages.list`."""

import re
from datetime import datetime
from typing import Any

from livehouse.core.clock import WallMs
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

_PAID: dict[str, tuple[str, TipKind]] = {
    "superChatEvent": ("superChatDetails", "super_chat"),
    "superStickerEvent": ("superStickerDetails", "sticker"),
    "fanFundingEvent": ("fanFundingEventDetails", "super_chat"),
}


def parse_page(page: Any) -> list[Input]:
    return parse_messages(listed(dig(page, "items")))


def parse_messages(items: list[Any]) -> list[Input]:
    return [*filter(None, map(parse_message, items))]


def parse_message(item: Any) -> Input | None:
    snippet = table(item).get("snippet")
    if not isinstance(snippet, dict):
        return None
    kind = string(snippet.get("type"))
    for paid, (details, tip_kind) in _PAID.items():
        if kind == paid or snippet.get(details):
            return _paid(_sender(item), snippet.get(details), tip_kind)
    match kind:
        case "giftEvent":
            return _jewels(_sender(item), snippet)
        case "textMessageEvent":
            text = dig(snippet, "textMessageDetails", "messageText") or snippet.get("displayMessage")
            return _comment(item, string(text))
        case "memberMilestoneChatEvent":
            return _comment(item, string(dig(snippet, "memberMilestoneChatDetails", "userComment")))
        case "newSponsorEvent" | "giftMembershipReceivedEvent":
            return Membership(**_sender(item))
        case "membershipGiftingEvent":
            count = positive(dig(snippet, "membershipGiftingDetails", "giftMembershipsCount"))
            return Membership(**_sender(item), gifted=count or 1)
        case "userBannedEvent":
            return _ban(snippet.get("userBannedDetails"))
        case "tombstone":
            return _removal(item.get("id"))
        case "messageDeletedEvent":
            return _removal(dig(snippet, "messageDeletedDetails", "deletedMessageId"))
        case "messageRetractedEvent":
            return _removal(dig(snippet, "messageRetractedDetails", "retractedMessageId"))
    return None


def read_time(value: Any) -> WallMs | None:
    try:
        moment = datetime.fromisoformat(string(value))
    except ValueError:
        return None
    return wall_ms(int(moment.timestamp()) * 1000 + moment.microsecond // 1000) if moment.tzinfo else None


def _sender(item: dict[str, Any]) -> Sender:
    snippet, author = item["snippet"], table(item.get("authorDetails"))
    name = string(author.get("displayName")).strip()
    user_id = string(author.get("channelId") or snippet.get("authorChannelId")) or name
    published = snippet.get("publishedAt")
    # A combo's text changes as it rises, so it is no part of a derived id.
    words = snippet.get("type") == "giftEvent" or snippet.get("displayMessage")
    own_id = message_id(item.get("id"), user_id, published, words)
    return {
        "platform": "youtube",
        "id": own_id,
        "user_id": user_id or own_id,
        "username": name,
        "sent_wall_ms": read_time(published),
    }


def _paid(sender: Sender, details: Any, kind: TipKind) -> Tip:
    written = string(dig(details, "amountDisplayString"))
    micros, currency = positive(dig(details, "amountMicros")), string(dig(details, "currency")).upper()
    if not re.fullmatch("[A-Z]{3}", currency):
        currency = ""
    if not (micros and currency) and (shown := read_amount(written)) and currency in ("", shown[1]):
        micros, currency = micros or shown[0] or None, shown[1]
    return Tip(
        **sender,
        amount_micros=micros,
        currency=currency,
        kind=kind,
        message=string(dig(details, "userComment")),
        amount_text=written,
    )


def _jewels(sender: Sender, snippet: dict[str, Any]) -> Tip:
    # The discovery document has the first shape, and the reference page the second.
    details = snippet.get("giftDetails") or dig(snippet, "giftEventDetails", "giftMetadata")
    jewels = positive(dig(details, "jewelsAmount"))
    return Tip(
        **sender,
        amount_micros=jewels and jewels * MICROS,
        currency=YOUTUBE_JEWELS,
        kind="gift",
        gift_name=string(dig(details, "giftName")),
        count=positive(dig(details, "comboCount")) or 1,
        final=False,  # no event ends a combo
        amount_text="" if jewels else string(snippet.get("displayMessage")),
    )


def _comment(item: dict[str, Any], text: str) -> Comment | None:
    return Comment(**_sender(item), text=text) if text.strip() else None


def _ban(details: Any) -> Mute | None:
    """The message's author is the moderator, not the one who is banned."""
    banned = string(dig(details, "bannedUserDetails", "channelId"))
    temporary = string(dig(details, "banType")).lower() == "temporary"
    return Mute("youtube", banned, "time_out" if temporary else "ban") if banned else None


def _removal(removed_id: Any) -> Removal | None:
    return Removal("youtube", string(removed_id)) if string(removed_id) else None
