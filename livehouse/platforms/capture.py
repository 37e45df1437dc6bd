"""Reads captured chat, in any of the platforms' own formats, with the parsers that the live feeds use."""

from binascii import a2b_base64
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.inputs import Input
from livehouse.platforms.json_stream import JsonStream
from livehouse.platforms.parsers import chat_downloader, tiktok, youtube_api, youtube_web
from livehouse.platforms.parsers.fields import dig, string

_FORMATS = (
    "YouTube Data API pages, YouTube web chat pages or actions, chat-downloader's messages, "
    'or TikTok messages such as {"method": …, "payload_b64": …}'
)
_API_KEYS = frozenset({"kind", "snippet", "items", "pollingIntervalMillis", "error"})


def read_capture(
    path: Path, progress: Callable[[int], None] | None = None, host: Collection[str] = ()
) -> Iterator[Input]:
    """The inputs in a file of JSON or JSON Lines. `progress` is told the bytes read so far.

    `host` holds the TikTok host's id or lower-case handle, which a capture does not give.
    """
    empty = True
    try:
        with path.open("rb") as file:
            records = JsonStream(file, progress)
            for record in records:
                empty = False
                yield from _inputs(record, host)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
    except BadInput as error:
        raise BadInput(f"{path}, line {records.line}: {error}") from None
    if empty:
        raise BadInput(f"{path}: the file is empty. Expected {_FORMATS}.")


def _inputs(record: Any, host: Collection[str]) -> list[Input]:
    if not isinstance(record, dict):
        raise BadInput(f"expected a JSON object, not {ascii(record)[:40]}. Expected {_FORMATS}.")
    if "method" in record or "payload_b64" in record:
        return _tiktok(record, host)
    if chat_downloader.is_message(record):
        return chat_downloader.parse_message(record)
    # Not `or`: a page with nothing in it is still a page.
    if not _API_KEYS.isdisjoint(record) and (found := _youtube_api(record)) is not None:
        return found
    if (found := _youtube_web(record)) is not None:
        return found
    keys = ", ".join(ascii(key)[:40] for key in list(record)[:5]) or "none"
    raise BadInput(f"not a chat capture (its keys: {keys}). Expected {_FORMATS}.")


def _tiktok(record: dict[str, Any], host: Collection[str]) -> list[Input]:
    method, encoded = record.get("method"), record.get("payload_b64")
    if not isinstance(method, str) or not isinstance(encoded, str):
        raise BadInput("a TikTok message needs both `method` and `payload_b64`, as strings")
    try:
        payload = a2b_base64(encoded, strict_mode=True)
    except ValueError as error:
        raise BadInput(f"`payload_b64` is not base64: {error}") from None
    return tiktok.parse_message(method, payload, host)


def _youtube_api(record: dict[str, Any]) -> list[Input] | None:
    kind = string(record.get("kind"))
    if kind == "youtube#liveChatMessage" or (not kind and dig(record, "snippet", "type")):
        return youtube_api.parse_messages([record])
    if kind == "youtube#liveChatMessageListResponse" or (not kind and _has_messages(record)):
        return youtube_api.parse_messages(_list_in(record, "items"))
    return [] if dig(record, "error", "errors") else None  # a failed poll among the pages


def _has_messages(page: dict[str, Any]) -> bool:
    items = page.get("items")
    if not isinstance(items, list):
        return "pollingIntervalMillis" in page
    return not items or any(dig(item, "snippet", "type") for item in items)


def _youtube_web(record: dict[str, Any]) -> list[Input] | None:
    for key in record:
        if key.endswith(("Action", "Command")):
            return youtube_web.parse_action(record)
    if not youtube_web.RENDERERS.keys().isdisjoint(record):
        return youtube_web.parse_actions([{"addChatItemAction": {"item": record}}])
    page = record["response"] if isinstance(record.get("response"), dict) else record
    for chat in (
        dig(page, "continuationContents", "liveChatContinuation"),
        dig(page, "contents", "liveChatRenderer"),
        dig(page, "liveChatContinuation"),
        page if "actions" in page else None,
    ):
        if isinstance(chat, dict):
            return youtube_web.parse_actions(_list_in(chat, "actions"))
    return [] if "responseContext" in page and "continuationContents" not in page else None  # the chat ended


def _list_in(page: dict[str, Any], key: str) -> list[Any]:
    value = page.get(key)
    if value is not None and not isinstance(value, list):
        raise BadInput(f"`{key}` must be a list")
    return value or []
