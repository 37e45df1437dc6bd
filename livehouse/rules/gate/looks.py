"""Reads a character as what it looks like: ｆ, 𝐟, ⓕ and ƒ are all f."""

import unicodedata
from collections.abc import Callable

from livehouse.rules.patterns import lazy_pattern
from livehouse.rules.text import is_invisible, with_narrow_marks

_MAX_REMEMBERED_CHARS = 20_000
_VOICING_MARKS = "\u3099\u309a"

_LOOKALIKES = {
    **dict(zip("аеорсухіјѕԁһԛԝкмтнвьпгиӏ", "aeopcyxijsdhqwkmthbbnrul", strict=True)),
    **dict(zip("АЕОРСУХІЈЅКМТНВИ", "AEOPCYXIJSKMTHBN", strict=True)),
    **dict(zip("αβγεηικμνορςτυχ", "abyenikuvopctux", strict=True)),
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEZHIKMNOPTYX", strict=True)),
    **dict(zip("’‘´ʼ‐‑‒–−⁄∕€¢", "''''-----//ec", strict=True)),
    "ß": "ss",
    "ɑ": "a",
    "゛": "\u3099",
    "゜": "\u309a",
    # Unfolded, these would glue letters or digits to the word before them.
    "™": " ",
    "℠": " ",
}
# Unicode names the letter inside small capitals, stroked and boxed letters, which have no decomposition.
_NAMED_LETTER = lazy_pattern(r"(?:LATIN|REGIONAL) .*(?:LETTER|CAPITAL|SCRIPT|DOTLESS) ([A-Z])(?: WITH .*)?$")
_NEEDS_UNMASKING = lazy_pattern("[^ -~、。「」〜ぁ-ゖァ-ー一-鿿\U0001f300-\U0001faff]")


class CharTable(dict[int, str | int | None]):
    """A table for `str.translate` that is filled as characters are met."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str | int | None:
        if len(self) >= _MAX_REMEMBERED_CHARS:
            self.clear()
        text = self._convert(chr(code))
        self[code] = entry = ord(text) if len(text) == 1 else text or None  # the forms that are quickest
        return entry


def _look(char: str) -> str:
    if char in _LOOKALIKES:
        return _LOOKALIKES[char]
    if "ぁ" <= char <= "ゖ" or "ァ" <= char <= "ヺ":
        return char  # taken apart, が would only have to be put together again, slowly
    if char.isspace() or char == "\u2800":
        return " "
    if is_invisible(char) or (unicodedata.category(char) in ("Mn", "Me") and char not in _VOICING_MARKS):
        return ""
    if (parts := unicodedata.normalize("NFKD", char)) != char:
        return "".join(map(_look, parts))
    if char.isdigit():
        return str(unicodedata.digit(char))
    if not char.isascii() and (letter := _NAMED_LETTER.search(unicodedata.name(char, ""))):
        return letter[1].lower()
    return char


_LOOKS = CharTable(_look)


def unmask(text: str) -> str:
    """Without width, accents, look-alikes or invisible characters. Case and kana, which mark words, stay."""
    if text.isascii() and text.isprintable():
        return text
    if not _NEEDS_UNMASKING.search(text := with_narrow_marks(text)):
        return text
    return unicodedata.normalize("NFC", text.translate(_LOOKS))
