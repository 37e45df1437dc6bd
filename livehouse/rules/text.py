"""Viewers' and models' text: made safe to show, folded for matching, and told Japanese from the rest."""

import re
import string
from functools import lru_cache
from unicodedata import category, normalize

import msgspec

from livehouse.core.events import Lang
from livehouse.rules.patterns import HIRAGANA, KANJI, KATAKANA, lazy_pattern

# Letters, symbols and marks by category, yet they draw nothing.
_BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u180f\u2065\u3164\uffa0\ufffc").union(
    map(chr, range(0xFE00, 0xFE0E))  # the variation selectors that no emoji needs
)
_PLAIN = r" -~¡-¬®-˿‐-‧‰-⁞℀-⟿、-〩〰-〿ぁ-ゖ゛-ヿ一-鿿가-힣！-ﾟ￠-￦\U0001f000-\U0001faff"
_UNUSUAL_CHAR = lazy_pattern(f"[^{_PLAIN}]")  # twice as quick to look for as a run
_UNUSUAL = lazy_pattern(f"[^{_PLAIN}]+")
JAPANESE_PUNCTUATION = "、。「」『』〜・！？…"
# The kanji lack 丁 and 零, beside which the gate reads others as digits.
_TIDY_JAPANESE = lazy_pattern(f"[ぁ-ゖァ-ヺー々一\u4e02-\u96f5\u96f7-鿿A-Za-z0-9{JAPANESE_PUNCTUATION}]+")
_TIDY_ASCII = f"{string.ascii_letters}{string.digits} .,!?'\"();".encode()
_EMOJI = lazy_pattern("[←-⯿\U0001f000-\U0001faff]")
# The only use of tag characters that draws anything; any other is hidden text.
_FLAG_TAGS = {
    "".join(chr(0xE0000 + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
}
_MARKS_ON_A_LETTER = 3  # enough for Thai, Hindi and pointed Hebrew
_encode = msgspec.json.Encoder().encode

# Indexed by code point, which `translate` reads faster than a dict.
_TO_HIRAGANA = [code - 0x60 if 0x30A1 <= code <= 0x30F6 else code for code in range(0x3100)]
_KATAKANA = lazy_pattern("[ァ-ヶ]")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}


def clean(text: str, limit: int) -> str:
    """One visible line of at most `limit` characters."""
    if not (text.isascii() and text.isprintable()) and _UNUSUAL_CHAR.search(text):
        text = _UNUSUAL.sub(_visible_part, text)
    text = " ".join(text.split()) if "  " in text else text.strip()
    return text if len(text) <= limit else _cut(text, limit)


def is_tidy(text: str) -> bool:
    """Whether it is only words, numbers and ordinary English or Japanese punctuation, as most lines are.

    Such text has no markup, nothing to clean away, and nothing to unmask but ！, ？ and ….
    """
    if text.isascii():
        return not text.encode().translate(None, _TIDY_ASCII) and "  " not in f" {text} "
    return _TIDY_JAPANESE.fullmatch(text) is not None


def is_invisible(char: str) -> bool:
    code = ord(char)
    # Other unassigned code points stay: they are mostly emoji newer than this Python.
    reserved = 0xE0000 <= code <= 0xE0FFF or 0xFDD0 <= code <= 0xFDEF or 0xFFF0 <= code <= 0xFFF8
    return (
        reserved or code & 0xFFFE == 0xFFFE or char in _BLANKS or category(char) in ("Cc", "Cf", "Cs", "Co")
    )


def _visible_part(match: re.Match[str]) -> str:
    run, text = match[0], match.string
    last = text[match.start() - 1 : match.start()]
    flag = run[:6] if last == "🏴" and run[:6] in _FLAG_TAGS else ""
    kept, marks = [flag], 0
    for following, char in enumerate(run[len(flag) :], match.start() + len(flag) + 1):
        if char.isspace() or char == "\u2800":
            char = " "
        elif char == "\u200d":
            if not ((last == "\ufe0f" or _EMOJI.match(last)) and _EMOJI.match(text, following)):
                continue
        elif is_invisible(char) or (char in "\ufe0e\ufe0f" and (marks or not last.strip())):
            continue
        marks = marks + 1 if category(char)[0] == "M" else 0
        if marks <= _MARKS_ON_A_LETTER:
            kept.append(last := char)
    return "".join(kept)


def _cut(text: str, limit: int) -> str:
    """Never through what is drawn as one character."""
    import regex  # dear to import, and few texts are long enough to need it

    if limit < 1:
        return ""
    whole = regex.findall(r"\X", text[:limit])[:-1]  # the last may go on past the limit
    return ("".join(whole) or text[: limit - 1]).rstrip(" \u200d") + "…"


def quoted(value: object) -> str:
    """As JSON, which is how a viewer's or a model's words go into a prompt."""
    return _encode(value).decode()


@lru_cache(maxsize=4)  # several mechanics fold the same comment in turn
def fold(text: str) -> str:
    """Width, case and katakana folded away, for matching."""
    return text.lower() if text.isascii() else to_hiragana(fold_keeping_kana(text))


def to_katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def with_narrow_marks(text: str) -> str:
    """Nearly every Japanese line has one of these, and without them most need no more normalising."""
    return text.replace("！", "!").replace("？", "?").replace("…", "...")


@lru_cache(maxsize=4)
def fold_keeping_kana(text: str) -> str:
    return normalize("NFKC", with_narrow_marks(text)).casefold()


def to_hiragana(text: str) -> str:
    """Keeps every character in its place, so a match can be traced back to the script it was typed in."""
    return text.translate(_TO_HIRAGANA) if not text.isascii() and _KATAKANA.search(text) else text


_JAPANESE_SCRIPT = lazy_pattern(f"[{HIRAGANA}{KATAKANA}{KANJI}ーｦ-ﾝ]+")
_KANA = lazy_pattern("[ぁ-ゖァ-ヺｦ-ｯｱ-ﾝ]")
_TWO_HIRAGANA = lazy_pattern("[あ-ぢて-ねは-ん][ぁ-ん]")
_LETTERS = lazy_pattern(r"[^\W\d_]{2,}")
# Letters that spell no word of one language: laughter, the faces that are typed, and what all chats share.
_NO_WORD = lazy_pattern(r"(?i)[wｗ]+|xd+|orz|otl|[ouxt]w[ouxt]|t[aov]t|q[aw]q|zz+|[ωдεσзﾟºᴗ]+")
_SURELY_A_WORD = lazy_pattern("[bce-kmnpsy][a-z]")  # a letter that none of those has
_LATIN_OR_HANGUL = lazy_pattern("[A-Za-z가-힣]")
_EXCLAIMED_KANA = lazy_pattern(r"[ぁ-ヿｦ-ﾟ]+[!?！？。、…〜~.wｗ]*")
# The arms, eyes and mouths of kaomoji such as ¯\\_(ツ)_/¯ and (ノಠ益ಠ)ノ彡.
_FACE_PARTS = "ツシノヽヾゝゞヮワロヘへつっづのミエェーｰﾂｼﾉﾛﾍﾐﾜｪ彡益皿人艸凸口ㇸ"
_LATIN_WORD = lazy_pattern("[A-Za-z]{2,}|I ")
_ENGLISH_WORD = lazy_pattern(
    r"(?ai)\b(?:i|you|the|an?|is|are|so|my|this|that|it|what|how|does|to|for|and|from|in|s?he|please)\b"
)
_PARTICLE_AFTER_LATIN = lazy_pattern("[A-Za-z] ?(?:[をがはもにでとの]|って)")
_QUOTATION = lazy_pattern(r"「[^「」]*」|『[^『』]*』|“[^“”]*”|\"[^\"]*\"")
# Japanese grammar that holds Latin words: Thank youだよ, 英語では Good night.
_JAPANESE_FRAME = lazy_pattern(
    "[A-Za-z][!?.]?(?:[をがはもにでとのだ]| ?(?:って|だ[よね]|です|と言))"
    "|(?:英語で|では|って)[は、 ]*[A-Za-z]"
)
_EXPLAINS = lazy_pattern(r"(?ai)\b(?:means?|says?|try|we|just|or|too|your|thanks|called)\b")
_HANGUL = lazy_pattern("[가-힣]")
# Chinese that is written with characters which Japanese also has.
_CHINESE = lazy_pattern(
    "[這們嗎呢吧哈啊喔哦呀很麼沒妳您怎囉對會來點說裡嗨歡國覺樣它挺个學錢遠處氣發於爾寫擔]"
    "|(?<![怪自無])我(?![慢家流々])|是(?![非正])|[没好]有|机器|一個人|多少|(?<![終完魅修満])了(?![解承])"
    "|[好真太超最]可愛|[好真太][棒美看吃笑]|加油|[早午]安|大家好|早上好|漂亮|可以"
    "|不[錯是好客]|不要.|喜[欢歡]|台灣|謝謝|的.{3}"
)
_MOST_KANJI_WITHOUT_KANA = 12


def language(text: str) -> Lang:
    """Japanese, or English for any other language. Text with no words goes with the audience: Japanese."""
    return written_language(text) or "ja"


def written_language(text: str) -> Lang | None:
    """None for text that has no words to tell by, such as ww, 888, ！？, an emoji or a kaomoji."""
    if text.isascii():
        if _SURELY_A_WORD.search(text):
            return "en"
    elif _TWO_HIRAGANA.search(text) and not _LATIN_OR_HANGUL.search(text):
        return "ja"
    return _unusual_language(text)


def _unusual_language(text: str) -> Lang | None:
    runs = () if text.isascii() else _JAPANESE_SCRIPT.findall(text)
    japanese = "".join([run for run in runs if run.strip(_FACE_PARTS)])
    if not japanese:
        if runs and _EXCLAIMED_KANA.fullmatch(text):  # へ？
            return "ja"
        for word in _LETTERS.finditer(_JAPANESE_SCRIPT.sub(" ", text) if runs else text):
            if not _NO_WORD.fullmatch(word[0]):
                return "en"
        return "en" if not text.isascii() and _HANGUL.search(text) else None
    if len(text) > 2 * len(japanese) and _only_quotes(text, len(japanese)):
        return "en"
    return "ja" if _TWO_HIRAGANA.search(japanese) or _is_not_chinese(japanese) else "en"


def is_in(reply: str, lang: Lang) -> bool:
    """Whether a reply is in this language, though it may quote the other: Dave, it's ありがとう."""
    if written_language(reply) in (lang, None):
        return True
    if written_language(_QUOTATION.sub(" ", reply)) == lang:
        return True
    if _JAPANESE_FRAME.search(reply):
        return lang == "ja"
    return lang == "en" and bool(_ENGLISH_WORD.search(reply) or _EXPLAINS.search(reply))


def _only_quotes(text: str, japanese_chars: int) -> bool:
    """Whether the sentence is in another language: What does かわいい mean?"""
    if len(_HANGUL.findall(text)) > japanese_chars:
        return True
    words = len(_LATIN_WORD.findall(text))
    is_english = words >= 2 and 2 * words >= japanese_chars and _ENGLISH_WORD.search(text)
    return bool(is_english) and not _PARTICLE_AFTER_LATIN.search(text)


def _is_not_chinese(script: str) -> bool:
    if _KANA.search(script.replace("の", "")):  # Chinese chat borrows の
        return True
    in_japanese_charset = b"?" not in script.encode("cp932", "replace")
    is_short = len(script) <= _MOST_KANJI_WITHOUT_KANA or "の" in script
    return in_japanese_charset and is_short and not _CHINESE.search(script)
