"""Reads the files that users hand us: bounded, UTF-8, and with errors that name the file."""

import re
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, overload

import msgspec

from livehouse.core.errors import BadInput

T = TypeVar("T")

MAX_FILE_BYTES = 1_000_000
MAX_JSON_DEPTH = 64

_ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)

_BYTE_OFFSET = re.compile(r"\(byte (\d+)\)$")


def read_text(path: str | PathLike[str], max_bytes: int = MAX_FILE_BYTES) -> str:
    """The file's text, without a BOM and with `\\n` line ends."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > max_bytes:
        raise BadInput(f"{path}: is larger than the limit of {max_bytes:,} bytes")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:  # UTF-16 without a BOM can be valid UTF-8
        raise BadInput(f"{path}: is not UTF-8 text (Shift-JIS or UTF-16, perhaps). Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@overload
def read_json(path: str | PathLike[str], type: type[T], max_bytes: int = ...) -> T: ...
@overload
def read_json(path: str | PathLike[str], type: Any = ..., max_bytes: int = ...) -> Any: ...
def read_json(path: str | PathLike[str], type: Any = Any, max_bytes: int = MAX_FILE_BYTES) -> Any:
    """The file's JSON as a `type`. An error gives the path of the field at fault."""
    return parse_json(read_text(path, max_bytes), type, source=str(path))


def parse_json(text: str, type: Any = Any, *, source: str) -> Any:
    """As `read_json`, for text in hand, such as one line of a file. `source` starts each error."""
    if text.count("[") + text.count("{") > MAX_JSON_DEPTH and _depth_of(text) > MAX_JSON_DEPTH:
        raise BadInput(f"{source}: is nested deeper than the limit of {MAX_JSON_DEPTH} levels")
    try:
        return msgspec.json.decode(text, type=type)
    except msgspec.DecodeError as error:
        where = _BYTE_OFFSET.sub(lambda byte: _line_at(text, int(byte[1])), str(error))
        raise BadInput(f"{source}: {where}") from None


def _depth_of(text: str) -> int:
    brackets = _ALL_BUT_BRACKETS.sub("", text)
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)


def _line_at(text: str, byte: int) -> str:
    *above, line = text.encode()[:byte].decode(errors="ignore").split("\n")
    return f"(line {len(above) + 1}, column {len(line) + 1})"
