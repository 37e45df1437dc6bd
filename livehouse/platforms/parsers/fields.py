"""Takes values out of payloads whose shape nobody promises. What is missing or odd reads as empty."""

from hashlib import sha256
from typing import Any, TypedDict

from livehouse.core.clock import WallMs
from livehouse.core.numbers import MAX_ID_CHARS

_YEAR_2001_MS = 10**12
_YEAR_2286_MS = 10**13


class Sender(TypedDict):
    """The fields that every input from a viewer has."""

    platform: str
    id: str
    user_id: str
    username: str
    sent_wall_ms: WallMs | None


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: Any) -> str:
    if not isinstance(value, str):
        return ""
    # JSON can carry half of an emoji, which could not be saved.
    return value if value.isascii() or value.isprintable() else value.encode(errors="replace").decode()


def positive(value: Any) -> int | None:
    """A whole number above zero. YouTube sends the large ones as strings."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 20:
        value = int(value)
    return value if type(value) is int and 0 < value < 2**63 else None


def wall_ms(ms: int | None) -> WallMs | None:
    return WallMs(ms) if ms is not None and _YEAR_2001_MS < ms < _YEAR_2286_MS else None


def message_id(given: Any, *facts: object) -> str:
    """The platform's id or, failing that, one that is the same whenever the same facts come again."""
    text = string(given)
    if 0 < len(text) <= MAX_ID_CHARS:
        return text
    return "derived-" + sha256(ascii(text or facts).encode()).hexdigest()[:32]
