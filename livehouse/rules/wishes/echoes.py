"""A wish for whatever another viewer gave."""

from livehouse.rules.patterns import lazy_pattern
from livehouse.rules.text import fold

_LONGEST = 120
# The whole message must be this: "same as Ben, I love it here" only agrees with him.
_FORMS = (
    lazy_pattern(r"(?:the )?same (?:(?:thing|one|gift|item) )?as (.+?)(?:,? (?:please|pls|plz))?"),
    lazy_pattern(r"i['’]?ll have what (.+?)(?: had| got| is having|['’]s having)(?:,? (?:please|pls|plz))?"),
    lazy_pattern(
        "(.+?) ?と(?:同じ|おなじ)(?:もの|物|の|やつ)"
        "[をで]?(?:ください|下さい|お願い(?:します)?|買って|どうぞ|です)?"
    ),
)


def echoed_names(message: str) -> set[str]:
    """The folded forms that the other viewer's name may have, with and without さん or @."""
    text = fold(message).strip(" .!。~〜")
    if len(text) <= _LONGEST:
        for form in _FORMS:
            if match := form.fullmatch(text):
                name = match[1].removeprefix("@")
                return {name, name.removesuffix("さん")}
    return set()
