"""Whether a line may air, as far as its words alone can tell."""

import re
from collections.abc import Callable
from functools import lru_cache

from livehouse.core.said import Said
from livehouse.rules.begging import is_begging

LINE_CHARS = 400
ONE_LANGUAGE = "it is not in both Japanese and English"  # a reason that is not the gate's

_REMEMBERED = 2048

# What a model hands in as a line is sometimes in the wrong language, or in none.
_is_japanese = re.compile("[ぁ-ヿ一-龯]|^[…♪！？。]+$").search
_is_english = re.compile("[A-Za-z]|^[….♪!?]+$").search


class LineJudge:
    """Each verdict is the line as it would air, and why it may not, if so. The latest are remembered.

    The gate reads every line. One that is not `authored` must also be in its language, and ask for no money.
    """

    def __init__(self, screen: Callable[[str, int, str], tuple[str, str | None]], *, authored: bool) -> None:
        self._screen, self._authored = screen, authored
        self.text = lru_cache(maxsize=_REMEMBERED)(self._text)
        self.said = lru_cache(maxsize=_REMEMBERED)(self._said)

    def _text(self, text: str) -> tuple[str, str | None]:
        shown, reason = self._screen(text, LINE_CHARS, "line")
        return shown, reason or ("begging" if not self._authored and is_begging(shown) else None)

    def _said(self, said: Said) -> tuple[Said | None, str | None]:
        """Silence has no reason."""
        ja, reason = self._text(said.ja) if said.ja else ("", None)
        en, reason = self._text(said.en) if ja and not reason else ("", reason)
        if reason:
            return None, reason
        if en and (self._authored or (_is_japanese(ja) and _is_english(en))):
            return Said(ja, en), None
        return None, ONE_LANGUAGE if en or bool(said.ja) != bool(said.en) else None
