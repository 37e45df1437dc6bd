"""What a viewer is called aloud. The banner and the ledger keep the name as the platform wrote it."""

import re
from functools import lru_cache
from unicodedata import category, normalize

from livehouse.rules.patterns import lazy_pattern

HONORIFICS = ("さん", "ちゃん", "くん", "様", "さま", "君", "先生")

_END = "(?![A-Za-z0-9])"
# What a platform makes up for someone who chose no name.
_UNCHOSEN = lazy_pattern(r"@user-(?=[a-z]*[0-9])[a-z0-9]{5,}|@?user[0-9]{6,}")
_HANDLE_TRIMMINGS = lazy_pattern(
    rf"-(?=[a-z]*[0-9])[a-z0-9]{{3,5}}{_END}"  # YouTube's own suffix: -k4p, -ab3cd
    rf"|(?i:(?<=\w)\.(?:jp|co|ne|tv|io|gg|uk|de|fr|br|kr|tw|ca|au|ch|dev|app|live|tokyo|official)){_END}"
    rf"|(?<![0-9])[0-9]{{2,}}{_END}"
)
_ADDRESS = lazy_pattern(r"(?i)\.(?:com|net|org|xyz|info|biz|(?:co|ne)\.jp)(?![a-z])")
_HANDLE_GAPS = lazy_pattern("[._·]+")
_HANDLE_IN_A_LINE = lazy_pattern(r"(?<![A-Za-z0-9_@])@([\w.·-]*\w)")
# もも@低浮上, Ken【公式】 and Ann | artist: a name, and then a notice.
_NOTICE = lazy_pattern(r"[@＠【|｜].*")
# A line loses these before it airs, and would then seem not to hold the name.
_MARKUP = lazy_pattern(r"[@＠*`:]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_LAST_WORD = lazy_pattern("(?<=.)[ _.][^ _.]*$")
_EDGES = " _-.*~`・·"
_LONG_CHARS = 24


@lru_cache(maxsize=4096)
def spoken_name(name: str) -> str:
    """The part of a name that a person would say, or "" if it has none: @ももちゃん-k4p is ももちゃん."""
    if _UNCHOSEN.fullmatch(name):
        return ""
    if len(name) > _LONG_CHARS and name.endswith("…"):  # it was cut, and nobody says half a word
        name = _LAST_WORD.sub("", name[:-1])
    if name.startswith(("@", "＠")):
        trimmed = _trimmed_handle(name[1:])
        return _pronounceable(trimmed if any(map(str.isalpha, trimmed)) else name[1:].replace(".", " "))
    return _pronounceable(_NOTICE.sub("", name)) or _pronounceable(name)


def with_spoken_names(line: str) -> str:
    """A line in which each @handle is said as a name."""
    return _HANDLE_IN_A_LINE.sub(_said, line) if "@" in line else line


def has_name(line: str, name: str) -> bool:
    """Whether a line holds a viewer's name, as written or as spoken."""
    return name in line or (spoken_name(name) or name) in line


def _said(handle: re.Match[str]) -> str:
    if _ADDRESS.search(handle[1]):  # left for the gate to block
        return handle[0]
    return _trimmed_handle(handle[1]).strip(_EDGES) or handle[1]


def _trimmed_handle(handle: str) -> str:
    return _HANDLE_GAPS.sub(" ", _HANDLE_TRIMMINGS.sub("", handle))


def _pronounceable(name: str) -> str:
    if not name.isascii():
        name = "".join(map(_plain, name))
    name = " ".join(_MARKUP.sub(" ", name).split())
    return name.strip(_EDGES) if any(map(str.isalnum, name)) else ""


def _plain(char: str) -> str:
    """An ornament is a gap, and a fancy letter (𝓜, Ⓜ) the letter."""
    if char >= "\U0001d400" or "Ⓐ" <= char <= "ⓩ":
        char = plain if len(plain := normalize("NFKC", char)) == 1 else char
    is_ornament = category(char)[0] == "S" or char in "\u200d\ufe0e\ufe0f\u20e3" or char >= "\U000e0000"
    return " " if not char.isascii() and (is_ornament or "\U0001f000" <= char <= "\U0001faff") else char
