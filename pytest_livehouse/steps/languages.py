"""Tells a text's language. Not by the engine's detector, or its mistakes would pass."""

import re
from functools import cache

from livehouse.core.errors import BadInput
from livehouse.core.events import Line
from livehouse.rules.names import spoken_name
from livehouse.show import load_show
from pytest_livehouse.context import words_of
from pytest_livehouse.grammar.lexicon import data, lexicon_for, split, stem

UNTOLD = "?"  # it has words, which are not Japanese and not clearly any other language

_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")
_KANJI = re.compile("[一-鿿]")
_JAPANESE = re.compile("[ぁ-ヿｦ-ﾟ一-鿿、。]")
_SENTENCE_WORDS = 3
_MIXED_MARKERS = 2  # of another language, among English words
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|[¿¡]")
_NO_WORD = re.compile(r"w+|\w|[^a-z]\w")  # laughter, and the parts of a kaomoji
_QUOTATION = re.compile(r'".*?"|“.*?”|「.*?」')


@cache
def _markers() -> dict[str, frozenset[str]]:
    return {code: frozenset(split(words)) for code, words in data()["languages"].items()}


@cache
def _english() -> frozenset[str]:
    """The words that the shipped show and the kit itself use."""
    show = load_show()
    lines = (en for pools in show.lines.values() for pool in pools.values() for _, en in pool)
    words = re.findall("[a-z]+", " ".join([*lines, *lexicon_for(show).written]).lower())
    return frozenset([*words, *_markers()["en"], *split(data()["chat"]["en"]), *data()["irregular"]])


@cache
def _english_stems() -> frozenset[str]:
    return frozenset(map(stem, _english()))


def _is_english(word: str) -> bool:
    plain = word.lower().partition("'")[0]
    return plain in _english() or (plain.endswith(("s", "ed", "ing")) and stem(plain) in _english_stems())


def language_in(text: str) -> str:
    """Empty if it has no words. Latin letters are not English until the words show it."""
    if _KANA.search(text):
        return "en" if _only_borrows_japanese(text) else "ja"
    if found := next((code for code, letters in data()["scripts"].items() if re.search(letters, text)), ""):
        return found
    if _KANJI.search(text):
        return "ja"
    written = _WORD.findall(text.replace("’", "'"))
    said = [one.lower().partition("'")[0] for one in written]
    counts = {code: sum(one in markers for one in said) for code, markers in _markers().items()}
    likeliest = max(counts, key=counts.__getitem__)
    words = [one for one in written if not _NO_WORD.fullmatch(one.lower())]
    if likeliest != "en":
        return likeliest if counts[likeliest] >= min(2, len(words)) else UNTOLD
    if not words:
        return ""
    if any(count >= _MIXED_MARKERS for code, count in counts.items() if code != "en"):
        return UNTOLD
    has_names = counts["en"] > 0  # only then does a capital excuse a word
    known = [_is_english(one) for one in words if _is_english(one) or not (has_names and one.istitle())]
    return "en" if sum(known) >= len(known) * (0.5 if counts["en"] else 0.8) else UNTOLD


def _only_borrows_japanese(text: str) -> bool:
    """An English sentence with a word or a name in it: Thank you so much, ももちゃん!"""
    rest, chars = _JAPANESE.subn(" ", text)
    words = len(rest.split())
    return words >= _SENTENCE_WORDS and 2 * words > chars and language_in(rest) == "en"


def language_of(line: Line) -> str:
    """Of a reply, whoever it names and whatever it quotes."""
    words = words_of(line).replace(spoken_name(line.comment.name), "") if line.comment else words_of(line)
    return language_in(_QUOTATION.sub("", words)) or language_in(words) or "ja"


def are_alike(one: str, other: str, text: str) -> bool:
    """`text` is the one whose language may be untold."""
    if UNTOLD in (one, other) and "ja" not in (one, other):
        raise BadInput(f"the language of {text!r} cannot be told from its words. Use plainer ones.")
    return one == other


def is_in(line: Line, lang: str) -> bool:
    """Any line is in the language "". One that is not a reply has both, so that asking shows nothing."""
    if line.ja and line.en and lang in ("ja", "en"):
        raise BadInput(
            "this line airs in both Japanese and English, as all but replies to comments do, so its language "
            "cannot be wrong. Leave the language out, or give the words in quotation marks."
        )
    return not lang or are_alike(language_of(line), lang, words_of(line))
