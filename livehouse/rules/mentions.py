"""Whom a model's lines have named, though it shortened the name or wrote it in the other script."""

from collections.abc import Mapping, Sequence
from operator import attrgetter

from livehouse.core.said import Said
from livehouse.core.show import Text
from livehouse.rules.names import HONORIFICS
from livehouse.rules.patterns import HIRAGANA, KANJI, KATAKANA, lazy_pattern
from livehouse.rules.text import fold, fold_keeping_kana

_JAPANESE = f"{HIRAGANA}{KATAKANA}{KANJI}ー"
_HONORIFIC = f"(?:{'|'.join(HONORIFICS)})"
_TITLED = lazy_pattern(rf"(\w+?){_HONORIFIC}+")
_TITLE = lazy_pattern(rf"(?<=.){_HONORIFIC}+$")
_NOBODY = lazy_pattern(
    "(?:みな|皆|たく|お客|お(?:父|母|兄|姉|じ|ば)|お疲れ|おつかれ|ごちそう|匿名)(?:さん|さま|様)|赤ちゃん"
)
# A capital that no start of a sentence explains, or a word that is called out: "Momo, thanks!"
_PROPER_NOUN = lazy_pattern(r"(?<=[\w,] )[A-Z][a-z]+|\b[A-Z][a-z]+(?=,|-(?:san|chan|kun|sama))")
_EXCLAMATION = lazy_pattern("oh|ah|aw+|wow|whoa|hey|hi|hello|well|yes|no|thanks?|you|mm+|look|okay")
_PARTS = lazy_pattern(rf"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[{KATAKANA}ー]+|[{HIRAGANA}ー]+|[{KANJI}]+|[^\W\d_]+")
_NOT_JAPANESE_LETTER = lazy_pattern(rf"[^\W\d_{_JAPANESE}]")
_READABLE_LETTER = lazy_pattern(f"[a-z{_JAPANESE}]")
_LEAST_LATIN_CHARS, _LEAST_OTHER_CHARS = 3, 2
_ja, _en = attrgetter("ja"), attrgetter("en")


def unnamed(lines: Sequence[Said], addresses: Mapping[str, Text], cast: Sequence[Text] = ()) -> list[str]:
    """The viewers whom the lines do not address in both languages.

    One mention names one viewer, so ゆう is not named by ゆうき. `cast` has names that are no viewer's.
    """
    ja, en = fold(" ".join(map(_ja, lines))), " . ".join(map(_en, lines))
    found: dict[Text, tuple[bool, bool]] = {}
    for address in sorted(dict.fromkeys(addresses.values()), key=lambda one: -len(one.ja)):
        ja, in_ja = without_word(ja, fold(address.ja))
        en, in_en = without_word(en, address.en)
        found[address] = in_ja, in_en
    if all(map(all, found.values())):
        return []
    own = {fold(word) for name in cast for word in (name.ja, name.en)}
    titled = [word for word in _TITLED.findall(_NOBODY.sub(" ", ja)) if word not in own]
    capitalised = map(fold, _PROPER_NOUN.findall(en))
    nouns = [word for word in capitalised if word not in own and not _EXCLAMATION.fullmatch(word)]
    for address, (in_ja, in_en) in found.items():
        found[address] = _loosely(address.en, in_ja, in_en, titled, nouns)
    return [name for name, address in addresses.items() if not all(found[address])]


def without_word(text: str, word: str) -> tuple[str, bool]:
    """The text less the word, and whether it stood there, and not as part of a longer Latin word."""
    # Found by hand, since compiling a pattern for each new name costs as much as the rest of a tip.
    lowered, wanted = text.replace("İ", "I").lower(), word.replace("İ", "I").lower()  # each keeps its length
    kept, start, at = [], 0, lowered.find(wanted) if wanted else -1
    while at >= 0:
        end = at + len(wanted)
        stands = not (lowered[at - 1 : at].encode().isalnum() or lowered[end : end + 1].encode().isalnum())
        if stands:
            kept.append(text[start:at])
            start = end
        at = lowered.find(wanted, end if stands else at + 1)
    return " ".join([*kept, text[start:]]), bool(kept)


def _loosely(name: str, in_ja: bool, in_en: bool, titled: list[str], nouns: list[str]) -> tuple[bool, bool]:
    """Takes from `titled` and `nouns` the mentions that it uses."""
    short = _short_forms(name)
    in_ja = in_ja or _take(titled, [word for word in titled if _ends_with_any(word, short)])
    in_en = in_en or _take(nouns, [word for word in nouns if word in short])
    # Kanji cannot be read without a dictionary, so a name that one language vouches for may be any
    # name in the other.
    if in_ja or in_en or not _READABLE_LETTER.search(fold_keeping_kana(name)):
        if not in_ja and _NOT_JAPANESE_LETTER.search(name):
            in_ja = _take(titled, [word for word in titled if not word[-1].isascii()])
        if not in_en and not name.isascii():
            in_en = _take(nouns, nouns)
    return in_ja, in_en


def _short_forms(name: str) -> set[str]:
    """The start of each of its words, and the end of one in kanji: 山田太郎 is 山田 or 太郎."""
    name, forms = _TITLE.sub("", name), {fold(name)}
    for part in map(fold, [name, *_PARTS.findall(name)]):
        least = _LEAST_LATIN_CHARS if part.isascii() else min(_LEAST_OTHER_CHARS, len(name))
        starts = (part[:end] for end in range(least, len(part) + 1))
        forms.update(start for start in starts if not start[-1].isdigit())
        if part[-1:] >= "一":
            forms.update(part[start:] for start in range(len(part) - least + 1))
    return forms


def _ends_with_any(word: str, forms: set[str]) -> bool:
    """Japanese has no spaces, so what stands before an honorific may begin with other words."""
    return any(word.endswith(form) and not word[: -len(form)][-1:].encode().isalnum() for form in forms)


def _take(mentions: list[str], fitting: list[str]) -> bool:
    if not fitting:
        return False
    taken = fitting[0]
    mentions[:] = [word for word in mentions if word != taken]
    return True
