"""The one check on all text that can reach the screen, the voice or a prompt.

It reads through width, case, kana, invisible characters, accents, look-alike letters, leetspeak,
stretching, spacing and names that are run together. It leaves alone words that only contain a blocked one
(Scunthorpe, シネマ), prices, dates and @handles.

`Gate.check` gives None or a reason: slur, sexual, threat, link, personal, the name of a show's own list,
too_long (over 4,000 characters), or error for a fault inside the gate. Blocked text is stored nowhere.
"""

from livehouse.core.show import GateLists
from livehouse.rules.gate.details import find_details
from livehouse.rules.gate.entries import Entries
from livehouse.rules.gate.japanese import JapaneseMatcher
from livehouse.rules.gate.latin import LatinMatcher
from livehouse.rules.gate.looks import unmask
from livehouse.rules.gate.signs import Signs
from livehouse.rules.patterns import WordFinder, any_of, lazy_pattern
from livehouse.rules.text import is_tidy, with_narrow_marks

__all__ = ["MAX_GATED_CHARS", "Gate"]

MAX_GATED_CHARS = 4000

_LONGEST_TIDY_CHARS = MAX_GATED_CHARS // len("...")  # which unmasking cannot make too long
_LETTER_OR_DIGIT = lazy_pattern("[A-Za-z0-9]")
_WITHOUT_MARKS = str.maketrans("", "", "!?.")  # what unmasking makes of ！, ？ and …


class Gate:
    def __init__(self, lists: GateLists) -> None:
        """Raises `BadInput` for an entry that cannot be read."""
        allow = Entries({"allow": lists.allow})
        block = Entries(lists.block, without=allow)
        self._latin = LatinMatcher(block.latin, allow.latin)
        self._japanese = JapaneseMatcher(block.japanese, allow.japanese)
        self._literal_reasons = block.literal
        self._literals = WordFinder(block.literal)
        self._signs = Signs(block.literal)
        self._has_tidy_literal = any(is_tidy(f"。{one}".translate(_WITHOUT_MARKS)) for one in block.literal)
        # The edges keep an allowed example.com from excusing example.com.evil.net or me@example.com.
        self._allowed_literals = lazy_pattern(
            rf"(?i)(?<![a-z0-9_.@-])(?:https?://)?(?:www\.)?{any_of([*allow.literal, *allow.numbers])}"
            r"(?![a-z0-9_@-]|[.:][a-z0-9])"
        )

    def check(self, text: str) -> str | None:
        """Why `text` must not air: the name of a block list, "too_long" or "error". None if it may."""
        try:
            # Unmasking can lengthen a text many times over.
            if len(text) > MAX_GATED_CHARS or len(text := unmask(text)) > MAX_GATED_CHARS:
                return "too_long"
            if (reason := self._find(text)) is None:
                return None
            rest, allowed = self._allowed_literals.subn(" ", text)
            return self._find(rest) if allowed else reason
        except Exception:  # a fault here must neither stop the house nor let the text through
            return "error"

    def check_tidy(self, text: str) -> str | None:
        """`check`, but quicker, for text that `is_tidy`."""
        try:
            if len(text) <= _LONGEST_TIDY_CHARS and self._is_clear(text):
                return None
        except Exception:
            return "error"
        return self.check(text)

    def _is_clear(self, tidy: str) -> bool:
        if not tidy.isascii():
            if not (self._has_tidy_literal or _LETTER_OR_DIGIT.search(tidy)):
                return not self._japanese.may_match(tidy)
            if self._japanese.may_match(tidy.lower()):
                return False
            tidy = with_narrow_marks(tidy)
        return not (self._latin.find(tidy) or self._find_by_shape(tidy.lower()))

    def _find(self, text: str) -> str | None:
        if reason := self._latin.find(text):
            return reason
        lower = text.lower()
        if not lower.isascii() and (reason := self._japanese.find(lower)):
            return reason
        return self._find_by_shape(lower)

    def _find_by_shape(self, lower: str) -> str | None:
        if not self._signs.are_in(lower):
            return None
        if found := self._literals.find_all(lower):
            return self._literal_reasons[found[0][1]]
        return find_details(lower)
