"""Numbers in figures, English words and kanji."""

import re
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS.split())
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
WORD = "|".join(sorted([*_ENGLISH, *_SCALES], key=len, reverse=True))
IN_WORDS = rf"(?:a (?=dozen|hundred|thousand|million))?(?:{WORD})(?:(?:[ -]|(?<=ed|nd) and )(?:{WORD}))*\b"
KANJI = "〇一二三四五六七八九"
DIGITS = r"\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,6})?"
NUMBER = rf"(?:(?:{DIGITS}(?:k\b)?|[{KANJI}十百千万]){{1,9}}+|{IN_WORDS}|ゼロ|ひと(?=つ)|ふた(?=つ))"
_VAGUE: dict[str, float] = {
    "once": 1,
    "twice": 2,
    "thrice": 3,
    "a couple of": 2,
    "a few": 3,
    "several": 3,
    "数": 3,
}
_VAGUE |= {"half a": 0.5, "half an": 0.5, "半": 0.5, "ゼロ": 0, "ふた": 2}
_VAGUE |= dict.fromkeys(("a", "an", "another", "next", "following", "次の", "ひと"), 1)


def value_of(text: str) -> Decimal:
    if text in _VAGUE:
        return Decimal(_VAGUE[text])
    total = group = digits = Decimal(0)
    for piece in re.findall(rf"{DIGITS}|[a-z]+|\S", text):
        if piece in ("万", "k", "thousand", "million"):
            total += ((group + digits) or 1) * {"万": 10_000, "k": 1000, **_SCALES}[piece]
            group = digits = Decimal(0)
        elif scale := {"十": 10, "百": 100, "千": 1000, **_SCALES}.get(piece):
            group, digits = group + (digits or 1) * scale, Decimal(0)
        elif piece in KANJI:
            digits = digits * 10 + KANJI.index(piece)
        else:
            digits += Decimal(piece.replace(",", "")) if piece[0].isdigit() else _ENGLISH.get(piece, 0)
    return total + group + digits
