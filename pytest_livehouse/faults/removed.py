"""What moderators removed must be nowhere. Each name and message gets a mark, which is sought as bytes."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from msgspec.structs import replace

from livehouse.core.inputs import Comment, FromViewer, Input, Mute, Removal, Tip
from pytest_livehouse.faults.oracle import require

_MARK = re.compile(rb"zq[a-j]+qz")
_LONGEST_MARK = 32
_LETTERS = str.maketrans("0123456789", "abcdefghij")


class RemovedWords:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._marks: dict[str, str] = {}  # by the key of a message, or of a viewer for their name
        self._said: dict[str, set[str]] = {}  # the keys of each viewer's acknowledged messages
        self._muted: set[str] = set()
        self._removed: set[str] = set()  # by their ids
        self._erased: set[str] = set()  # with their authors, and those authors
        self._forgotten: set[str] = set()  # comments that a restored house may take for new ones
        self._searched: dict[Path, tuple[bytes, set[str]]] = {}  # each file as it was, and its marks
        self.early = 0

    def marked(self, inputs: Sequence[Input]) -> list[Input]:
        """The same with marks, and now and then a tip's removal or its author's ban, before it or after."""
        found = [self._mark(item) if isinstance(item, FromViewer) else item for item in inputs]
        if isinstance(tip := found[0], Tip) and self._random.random() < 0.15:
            orders = (Removal(tip.platform, tip.id), Mute(tip.platform, tip.user_id, "ban"))
            at = self._random.choice((0, len(found)))
            found.insert(at, self._random.choice(orders))
            self.early += not at
        return found

    def _mark(self, item: FromViewer) -> FromViewer:
        if 1 < len(item.username) < 30 and item.username.isprintable() and item.username[0].isalpha():
            item = replace(item, username=self._mark_of(item.viewer_key))
        if isinstance(item, Comment) and item.text.strip():
            return replace(item, text=f"{self._mark_of(item.key)} {item.text}")
        if isinstance(item, Tip) and item.message.strip():
            return replace(item, message=f"{self._mark_of(item.key)} {item.message}")
        return item

    def _mark_of(self, key: str) -> str:
        return self._marks.setdefault(key, f"zq{str(len(self._marks)).translate(_LETTERS)}qz")

    def acknowledged(self, inputs: Sequence[Input]) -> None:
        banned: set[str] = set()
        for order in inputs:
            if isinstance(order, Removal):
                self._removed.add(f"{order.platform}:{order.id}")
            elif isinstance(order, Mute) and order.kind != "time_out":
                viewer = f"{order.platform}:{order.user_id}"
                if order.kind == "unmute":
                    self._muted.discard(viewer)
                    continue
                (self._muted if order.kind == "mute" else banned).add(viewer)
                self._erased |= {viewer, *self._said.get(viewer, ())}
        for item in inputs:
            if isinstance(item, FromViewer):
                viewer, said = item.viewer_key, self._said.setdefault(item.viewer_key, set())
                if viewer in self._muted or viewer in banned:
                    self._erased.add(item.key)
                else:
                    self._erased.discard(viewer)
                    if isinstance(item, Comment) and item.key in self._forgotten:
                        self._erased.discard(item.key)
                said.add(item.key)

    def went_back_to_a_backup(self) -> None:
        self._forgotten = set(self._marks)

    def check(self, where: object, data: bytes) -> None:
        self._check_marks(where, _marks_in(data))

    def check_files(self, files: Iterable[Path]) -> None:
        """Most have only grown since the last step, if that, so only what is new is searched."""
        for file in files:
            data = file.read_bytes() if file.exists() else b""
            known, found = self._searched.get(file, (b"", set()))
            if not data.startswith(known):
                known, found = b"", set()
            found |= _marks_in(data[max(0, len(known) - _LONGEST_MARK) :])
            self._searched[file] = data, found
            self._check_marks(file.name, found)

    def _check_marks(self, where: object, found: set[str]) -> None:
        if found:
            left = [key for key in self._removed | self._erased if self._marks.get(key) in found]
            require(not left, f"a removed name or words are in {where}", *sorted(left))


def _marks_in(data: bytes) -> set[str]:
    return set(map(bytes.decode, set(_MARK.findall(data.lower()))))
