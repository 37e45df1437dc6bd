"""Proves that a text has no address, personal detail or listed literal, without looking for each."""

from collections.abc import Collection
from string import ascii_lowercase, digits

from livehouse.rules.gate.details import MESSENGER_NAMES
from livehouse.rules.gate.numbers import MORE_THAN_A_COUNT, PREFECTURE_ENDINGS
from livehouse.rules.patterns import WordFinder

# Whatever `find_details` finds has a strong sign, or a weak one with company, or more than a count.
_STRONG = (
    *("@", "〇", "零", "丁目", "://", "[.]", "(.)", "[.)", "(.]", "idは", "id は"),
    *(f".{char}" for char in f"{ascii_lowercase}-"),
    *(f"{dot}{gap}{end}" for dot in (*".。・,", "ドット") for gap in ("", " ") for end in ("com", "xyz")),
)
_WEAK = f"{digits}:_→"
_COMPANY = (
    *PREFECTURE_ENDINGS,
    *MESSENGER_NAMES,
    *(f"id{gap}{mark}" for gap in ("", " ") for mark in ":→"),
    "#",
)


class Signs:
    def __init__(self, literals: Collection[str]) -> None:
        self._any = WordFinder([*literals, *_STRONG, *_WEAK])
        self._more = WordFinder([*literals, *_STRONG, *_COMPANY])

    def are_in(self, text: str) -> bool:
        """`text` is unmasked and in lower case."""
        return self._any.is_in(text) and (self._more.is_in(text) or bool(MORE_THAN_A_COUNT.search(text)))
