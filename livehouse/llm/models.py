"""How Claude's models differ in what they must be asked.

Those that think get more `max_tokens`, and are billed for it as output. They may refuse a field that seems
to ask for their reasoning, so they are sent `thought` as `inner_line`.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from livehouse.core.calls import Request
from livehouse.core.clock import SECOND_MS

DEFAULT_MODEL = "claude-haiku-4-5"
CHEAPEST_MODEL = "claude-haiku-5-5"
# From generation 5 on, models think unasked, and their thinking counts against `max_tokens`.
THINKING_TOKENS = 4096
QUICK_MS = 20 * SECOND_MS  # a call with less time than this is one that a viewer waits for

_OLD_TOKENIZER = re.compile(r"claude-[a-z]+-4-[0-6](?![0-9])")
_MORE_TOKENS = 1.3  # that a later model makes of the same text
_EFFORTS_THAT_MUST_THINK = ("xhigh", "max")
# Asked for a "thought", a model that thinks may take it for its own reasoning, and refuse.
_FIELD, _FIELD_AS_SENT = "thought", "inner_line"


class Asking(NamedTuple):
    effort: str | None
    thinking_off: bool
    max_tokens: int


def thinks_unasked(model: str) -> bool:
    return not re.match(r"claude-[a-z]+-4-", model)


def tokens_for(model: str, haiku_4_5_tokens: int) -> int:
    return round(haiku_4_5_tokens * _MORE_TOKENS) if _makes_more_tokens(model) else haiku_4_5_tokens


@lru_cache(maxsize=8)
def _makes_more_tokens(model: str) -> bool:
    return model.startswith("claude-") and not _OLD_TOKENIZER.match(model)


def asking(model: str, effort: str | None, request: Request) -> Asking:
    """Haiku 5.5 thinks only when an effort above low asks it to, and never in a quick call."""
    if model.startswith(CHEAPEST_MODEL) and (effort in (None, "low") or request.timeout_ms < QUICK_MS):
        effort = "high" if effort in _EFFORTS_THAT_MUST_THINK else effort
        return Asking(effort, True, tokens_for(model, request.max_tokens))
    if thinks_unasked(model):
        return Asking(effort, False, request.max_tokens + THINKING_TOKENS)
    return Asking(effort, False, tokens_for(model, request.max_tokens))


def schema_as_sent(model: str, schema: dict[str, Any]) -> dict[str, Any]:
    """The very same object, unless a field has to go under another name."""
    fields = schema.get("properties", {})
    if _FIELD not in fields or _FIELD_AS_SENT in fields or not thinks_unasked(model):
        return schema
    required = [_FIELD_AS_SENT if name == _FIELD else name for name in schema.get("required", ())]
    return schema | {"properties": _renamed(fields, _FIELD, _FIELD_AS_SENT), "required": required}


def reply_as_asked(text: str) -> str:
    """Undoes `schema_as_sent`. What is no JSON object is left for the engine to refuse."""
    try:
        fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return text
    return msgspec.json.encode(_renamed(fields, _FIELD_AS_SENT, _FIELD)).decode()


def _renamed(fields: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    return {new if name == old else name: value for name, value in fields.items()}
