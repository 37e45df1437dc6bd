"""TikTok's webcast messages. The tests hold these field numbers to TikTokLive's own classes."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from livehouse.core.inputs import (
    MICROS,
    TIKTOK_COINS,
    Comment,
    Gesture,
    GestureKind,
    Input,
    Mute,
    Removal,
    Tip,
    ViewerCount,
)
from livehouse.platforms.parsers.fields import message_id, wall_ms
from livehouse.platforms.parsers.protobuf import Fields, integer, nested, read_fields, read_numbers, text

GIFT_METHOD = "WebcastGiftMessage"
FOR_SOMEONE = "a gift for "  # begins the text of one that is held, because it may be a guest's

_COMMON, _MSG_ID, _CREATE_TIME, _DESCRIBE = 1, 2, 4, 7
_USER_ID, _NICKNAME, _DISPLAY_ID = 1, 3, 38
_CHAT_USER, _CHAT_CONTENT = 2, 3
_GIFT_ID, _REPEAT_COUNT, _GIFT_USER, _TO_USER, _REPEAT_END, _GROUP_ID, _GIFT = 2, 5, 7, 8, 9, 11, 15
_GIFT_OWN_ID, _GIFT_TYPE, _DIAMOND_COUNT, _GIFT_NAME = 5, 11, 12, 16
_DELETE_MSG_IDS, _DELETE_USER_IDS = 2, 3
_CONTROL_ACTION = 2
_DISPLAY_TEXT, _TEXT_KEY = 8, 1
_SOCIAL_USER = 2
_LIKE_COUNT, _LIKE_USER = 2, 5
_MEMBER_USER, _MEMBER_ACTION = 2, 10
_WATCHING = 3

_STREAKING_TYPE = 1
_JOINED = 1
_ENDED, _SUSPENDED = 3, 4


def parse_message(method: str, payload: bytes, host: Collection[str] = ()) -> list[Input]:
    """Raises BadInput if the payload is damaged. `host` holds the host's id and lower-case handle."""
    if method == GIFT_METHOD:
        return _gift(payload, host)
    if method == "WebcastChatMessage":
        return _comment(payload)
    if method == "WebcastImDeleteMessage":
        removals = [Removal("tiktok", str(one)) for one in read_numbers(payload, _DELETE_MSG_IDS)]
        # It does not say why or for how long, so it may not erase a supporter.
        users = [Mute("tiktok", str(one), "time_out") for one in read_numbers(payload, _DELETE_USER_IDS)]
        return [*removals, *users]
    if method == "WebcastSocialMessage":
        message = read_fields(payload)
        # Only the key of the text that TikTok would show tells them apart.
        shown = text(nested(nested(message, _COMMON), _DISPLAY_TEXT), _TEXT_KEY)
        if "follow" in shown or "share" in shown:
            return _gesture("follow" if "follow" in shown else "share", payload, message, _SOCIAL_USER)
    elif method == "WebcastLikeMessage":
        message = read_fields(payload)
        return _gesture("like", payload, message, _LIKE_USER, integer(message, _LIKE_COUNT))
    elif method == "WebcastMemberMessage":
        if integer(message := read_fields(payload), _MEMBER_ACTION) == _JOINED:
            return _gesture("join", payload, message, _MEMBER_USER)
    elif method == "WebcastRoomUserSeqMessage":
        return [ViewerCount("tiktok", integer(read_fields(payload), _WATCHING))]
    return []


def ends_stream(method: str, payload: bytes) -> bool:
    if method != "WebcastControlMessage":
        return False
    return integer(read_fields(payload), _CONTROL_ACTION) in (_ENDED, _SUSPENDED)


def damaged_gift(payload: bytes) -> Tip:
    """Somebody paid, though nothing more can be read: the engine holds it for the operator."""
    own_id = message_id(None, payload)
    return Tip(
        platform="tiktok",
        id=own_id,
        user_id=own_id,
        username="",
        amount_micros=None,
        currency=TIKTOK_COINS,
        kind="gift",
        amount_text="a damaged gift message",
    )


def _gift(payload: bytes, host: Collection[str]) -> list[Input]:
    message = read_fields(payload)
    receiver = _other_than(host, nested(message, _TO_USER)) if _TO_USER in message else ""
    if receiver and host:
        return []
    common, gift = nested(message, _COMMON), nested(message, _GIFT)
    user_id, username = _viewer(nested(message, _GIFT_USER))
    group = integer(message, _GROUP_ID)
    # Every update has a new msg_id, so only the group ties a streak together.
    streak = group != 0 and integer(gift, _GIFT_TYPE) == _STREAKING_TYPE
    if streak:
        own_id = f"{user_id}-{integer(message, _GIFT_ID) or integer(gift, _GIFT_OWN_ID)}-{group}"
    else:
        own_id = _own_id(common, payload)
    tip = Tip(
        platform="tiktok",
        id=own_id,
        user_id=user_id or own_id,
        username=username,
        sent_wall_ms=wall_ms(integer(common, _CREATE_TIME)),
        amount_micros=integer(gift, _DIAMOND_COUNT) * MICROS or None,
        currency=TIKTOK_COINS,
        kind="gift",
        gift_name=text(gift, _GIFT_NAME),
        count=integer(message, _REPEAT_COUNT) or 1,
        final=not streak or integer(message, _REPEAT_END) != 0,
    )
    if receiver and not text(common, _DESCRIBE).removeprefix(username).startswith(": gifted the host "):
        return [replace(tip, amount_micros=None, amount_text=FOR_SOMEONE + receiver)]
    return [tip]


def _comment(payload: bytes) -> list[Input]:
    message = read_fields(payload)
    content = text(message, _CHAT_CONTENT)
    if not content.strip():
        return []
    return [Comment(**_sender(payload, message, _CHAT_USER), text=content)]


def _gesture(kind: GestureKind, payload: bytes, message: Fields, user: int, count: int = 1) -> list[Input]:
    return [Gesture(**_sender(payload, message, user), kind=kind, count=count or 1)]


def _sender(payload: bytes, message: Fields, user: int) -> dict[str, Any]:
    common = nested(message, _COMMON)
    own_id = _own_id(common, payload)
    user_id, username = _viewer(nested(message, user))
    return {
        "platform": "tiktok",
        "id": own_id,
        "user_id": user_id or own_id,
        "username": username,
        "sent_wall_ms": wall_ms(integer(common, _CREATE_TIME)),
    }


def _own_id(common: Fields, payload: bytes) -> str:
    return str(integer(common, _MSG_ID) or message_id(None, payload))


def _viewer(user: Fields) -> tuple[str, str]:
    handle = text(user, _DISPLAY_ID)
    return str(integer(user, _USER_ID) or handle), text(user, _NICKNAME) or handle


def _other_than(host: Collection[str], receiver: Fields) -> str:
    """A gift's receiver, unless that is nobody or is known to be the host."""
    user_id, handle = integer(receiver, _USER_ID), text(receiver, _DISPLAY_ID).lower()
    if str(user_id) in host or handle in host:
        return ""
    return f"@{handle}" if handle else str(user_id or "")
