"""The objects in a file of JSON, JSON Lines or one long JSON array, in flat memory.

Not ijson: 3.6 crashes the process on a very long number, and refuses a whole file for half of an emoji.
"""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import msgspec

from livehouse.core.errors import BadInput

MAX_RECORD_CHARS = 16_000_000
MAX_DEPTH = 200
_CHUNK_BYTES = 1 << 18
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_TOO_DEEP = f"it nests deeper than the limit of {MAX_DEPTH} levels"
_TOO_LONG = f"one record is longer than the limit of {MAX_RECORD_CHARS:,} characters"
_parse_line = msgspec.json.Decoder().decode


class JsonStream:
    """Iterate over it for the records. After a BadInput, or while holding a record, `line` says where."""

    def __init__(self, file: BinaryIO, progress: Callable[[int], None] | None = None) -> None:
        self._file = file
        self._progress = progress
        self._decode = codecs.getincrementaldecoder("utf-8-sig")().decode
        self._parse = json.JSONDecoder().raw_decode
        self._text = ""
        self._start = self._next = 0
        self._lines_dropped = self._bytes_read = 0

    @property
    def line(self) -> int:
        return self._lines_dropped + self._text.count("\n", 0, self._start) + 1

    def __iter__(self) -> Iterator[Any]:
        while char := self._peek():
            if char == "[":
                yield from self._elements()
            else:
                yield self._record()
                yield from self._whole_lines()

    def _whole_lines(self) -> Iterator[Any]:
        """Objects that each fill a line, as most do, through a quicker parser. What it refuses is left."""
        text = self._text
        self._next += text.startswith("\r", self._next)
        while text.startswith("\n{", self._next) and (end := text.find("\n", self._next + 1)) > 0:
            try:
                record = _parse_line(text[self._next : end])
            except (ValueError, RecursionError, msgspec.DecodeError):
                return
            self._start, self._next = self._next + 1, end
            if end - self._start > 2 * MAX_DEPTH:
                self._check_limits(record)
            yield record

    def _elements(self) -> Iterator[Any]:
        self._next += 1
        while (char := self._peek()) != "]":
            if not char:
                raise BadInput("the file ends inside a JSON array; it may have been cut short")
            yield self._record()
            if (char := self._peek()) == ",":
                self._next += 1
            elif char not in ("]", ""):
                raise BadInput("not valid JSON: expecting ',' or ']'")
        self._next += 1

    def _peek(self) -> str:
        """Moves to the next character that is not space, and returns it; nothing at the file's end."""
        while not (found := _NOT_SPACE.search(self._text, self._next)):
            self._start = self._next = len(self._text)
            if not self._read_more():
                return ""
        self._start = self._next = found.start()
        return found.group()

    def _record(self) -> Any:
        while True:
            try:
                record, self._next = self._parse(self._text, self._start)
                break
            except json.JSONDecodeError as error:
                self._read_on_or_refuse(error)
            except RecursionError:
                raise BadInput(_TOO_DEEP) from None
            except ValueError:
                raise BadInput("it holds a number with thousands of digits") from None
        if self._next - self._start > 2 * MAX_DEPTH:
            self._check_limits(record)
        return record

    def _read_on_or_refuse(self, error: json.JSONDecodeError) -> None:
        # A chunk can end in the middle of a string, an escape or a word such as `false`.
        unfinished = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
        if unfinished and len(self._text) - self._start > MAX_RECORD_CHARS:
            raise BadInput(_TOO_LONG) from None
        if unfinished and self._read_more():
            return
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        line = self._lines_dropped + error.lineno
        raise BadInput(
            f"not valid JSON: {cause}" + (f" on line {line}" if line != self.line else "")
        ) from None

    def _check_limits(self, record: Any) -> None:
        if self._next - self._start > MAX_RECORD_CHARS:
            raise BadInput(_TOO_LONG)
        count, span = self._text.count, (self._start, self._next)
        if count("[", *span) + count("{", *span) <= MAX_DEPTH:
            return
        level = [record] if isinstance(record, dict | list) else []
        for _ in range(MAX_DEPTH):
            children = (node.values() if type(node) is dict else node for node in level)
            level = [child for some in children for child in some if type(child) in (dict, list)]
        if level:
            raise BadInput(_TOO_DEEP)

    def _read_more(self) -> bool:
        # Doubling keeps the parsing of a long record linear.
        data = self._file.read(max(_CHUNK_BYTES, len(self._text) - self._start))
        try:
            more = self._decode(data, not data)
        except UnicodeDecodeError as error:
            self._start = len(self._text)
            self._lines_dropped += error.object.count(b"\n", 0, error.start)
            raise BadInput("it is not UTF-8 text; save the file as UTF-8") from None
        if not data:
            return False
        self._lines_dropped = self.line - 1
        self._text = self._text[self._start :] + more
        self._start = self._next = 0
        self._bytes_read += len(data)
        if self._progress:
            self._progress(self._bytes_read)
        return True
