"""What is typed but not meant to be read: a platform's emoji codes, and a model's Markdown."""

import re
import unicodedata

from livehouse.rules.patterns import lazy_pattern

# TikTok's own emoji come as a word in brackets, so only the known ones can be told from [sic].
_TIKTOK_EMOJI = (
    "smile|happy|angry|cry|embarrassed|surprised|wronged|shout|flushed|yummy|complacent|drool|scream|weep"
    "|speechless|funnyface|laughwithtears|wicked|facewithrollingeyes|sulk|thinking|lovely|greedy|wow|joyful"
    "|hehe|slap|tears|stun|cute|blink|disdain|astonish|rage|cool|excited|proud|smileface|evil|angel|laugh"
    "|pride|nap|loveface|awkward|shock|thanks|laughcry|thumb|hi|heart|congrat"
)
_CODE = lazy_pattern(rf":(_[^\s:]{{1,50}}|[a-z][A-Za-z0-9_-]{{1,50}}):|\[(?:{_TIKTOK_EMOJI})\]")
_FIRST_EMOJI = "\u2300"

_MAY_BE_MARKDOWN = lazy_pattern(r"[*_`#>\[~+-](?:(?<![~+-])|(?<=~)~|(?<=[-+]) )")  # quick, as one class
_LINK = lazy_pattern(r"!?\[([^\[\]]+)\]\([^()\s]*\)")
_LINE_MARK = lazy_pattern(
    r"(?m)^[ \t]*(?:#{1,6}|[-*+>])[ \t]+|```[a-z]*\n|`{1,3}(?=\w)|(?<=[\w!?.！？。])`{1,3}"
)
# *yawns* or *あくび*, standing outside any sentence.
_STAGE_DIRECTION = lazy_pattern(
    r"(?:^|(?<=[.!?。！？…]))\s*\*(?:[a-z]+(?:s|ing)\b[^*]{0,60}|[ぁ-ヿ一-鿿]{1,20})\*(?=\s*$|\s+[A-Zぁ-ヿ一-鿿])"
)
# The edges leave alone f**k, 2*3*4, snake_case and (*^▽^*).
_EMPHASIS = lazy_pattern(
    r"(?<![A-Za-z0-9*_])(\*{1,3}|_{1,3}|~~)(?=[^\s*_~])([^\n]{1,400}?)(?<=[^\s*_])\1(?![A-Za-z0-9*])"
)
_WORD = lazy_pattern("[A-Za-z0-9ぁ-ヺ一-鿿]")
_NESTING = 2


def without_emoji_codes(text: str) -> str:
    """A standard emoji's code becomes the emoji. That of a picture which we do not have becomes a gap."""
    return _CODE.sub(_picture, text) if ":" in text or "[" in text else text


def _picture(code: re.Match[str]) -> str:
    name, text = code[1], code.string
    if not name or name[0] == "_":
        return " "
    try:
        if (emoji := unicodedata.lookup(name.replace("_", " "))) >= _FIRST_EMOJI and not emoji.isalpha():
            return emoji
    except KeyError:
        pass
    neighbours = text[code.start() - 1 : code.start()], text[code.end() : code.end() + 1]
    is_prose = name.isalnum() and all(char.encode().isalnum() for char in neighbours)  # day:month:year
    return code[0] if is_prose else " "


def without_markdown(line: str) -> str:
    """The words of a line, without the marks that a model put round them."""
    if not _MAY_BE_MARKDOWN.search(line):
        return line
    line = _LINE_MARK.sub("", _LINK.sub(r"\1", line))
    if "*" in line and _WORD.search(spoken := _STAGE_DIRECTION.sub("", line)):
        line = spoken
    for _ in range(_NESTING):
        line = _EMPHASIS.sub(lambda match: match[2] if _WORD.search(match[2]) else match[0], line)
    return line
