"""Links and personal details, which have a shape and not a spelling."""

from livehouse.rules.gate.numbers import NUMBER, judge_number
from livehouse.rules.patterns import WordFinder, lazy_pattern

# Endings that are seldom words, so "name.ending" is an address and not a missing space.
_COMMON_ENDINGS = "com|net|org|xyz|info|biz"
_OTHER_ENDINGS = (
    "jp|io|gg|tv|ly|ru|cn|kr|tw|hk|uk|de|fr|nl|br|eu|ca|au|cc|co|tk|ml|ga|cf|gq|pw|ws|fm|vc|ee|edu|gov|app"
    "|dev|icu|vip|xxx|moe|mobi|site|online|shop|store|club|link|click|tokyo|onion|website|tech|blog|top|live"
)
_DOMAIN = lazy_pattern(
    rf"\.(?<=[a-z0-9]\.)(?:(?:{_COMMON_ENDINGS}|{_OTHER_ENDINGS})(?![a-z0-9'])|[a-z]{{2,12}}/[a-z0-9@+#?_~])"
    r"|\.(?<=(?<!w)www\.)[a-z0-9-]{2,63}\.[a-z]{2}"
)
_COMMON_DOMAIN = lazy_pattern(rf"\.(?:{_COMMON_ENDINGS})(?![a-z0-9])")
_BROKEN_DOMAIN = lazy_pattern(
    r"[a-z0-9] ?(?:(?:[.。・,]|ドット) ?(?:com|xyz)(?![a-z0-9'])|[(\[]\.[)\]] ?[a-z]{2})"
)
_TAG_OR_ID = lazy_pattern(r"(?<![a-z])id ?[:は→] ?@?[a-z][a-z0-9_.]{3}|[a-z]#[0-9]{4}(?![0-9a-z])")
_SCHEME = lazy_pattern(r"://(?<=[a-z]://)\S")
_HANDLE = lazy_pattern(r"@[\w.·-]{1,30}")
_EMAIL = lazy_pattern(
    r"@(?<=[a-z0-9_]@)[a-z0-9-]{1,63}\.[a-z]{2}|@(?:(?<=[a-z0-9_]@)|(?<=[a-z0-9_] @)) ?"
    r"(?:gmail|yahoo|icloud|outlook|hotmail|docomo|ezweb|softbank|proton)"
)
_MESSENGERS = (
    "discord|telegram|whatsapp|snapchat|snap|kakao|wechat|skype|kik|instagram|insta|ig|paypay|venmo|cashapp"
    "|ライン|らいん|インスタ|カカオ|ディスコード|ディスコ|テレグラム"
)
MESSENGER_NAMES = (*_MESSENGERS.split("|"), "line")
_MESSENGER = WordFinder(MESSENGER_NAMES)
_MESSENGER_ID = lazy_pattern(
    rf"(?<![a-zァ-ヺ])(?:(?:{_MESSENGERS}|line)(?: ?[:→は] ?| is | |(?<![a-z]))"
    r"(?:@[a-z0-9_]{3}|[a-z]{2,30}[_.#]?[0-9]|[a-z]{1,30}_[a-z])"
    rf"|(?:{_MESSENGERS}|^line) ?[:→] ?[a-z][a-z0-9_.]{{3,30}}+(?! ?[a-z]))"
)
_NUMBER_OR_ID_MARK = lazy_pattern("[0-9@:_→]|id ?は")
_LETTER_OR_AT = lazy_pattern("[a-z@]")
_KANJI_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")


def find_details(text: str) -> str | None:
    """Gives "link", "personal" or None, for unmasked text in lower case. A new shape needs its `Signs`."""
    if "@" in text and _EMAIL.search(text):
        return "personal"
    if _has_link(text):
        return "link"
    if "〇" in text or "零" in text or "丁目" in text:
        text = text.translate(_KANJI_DIGITS)
    if not _NUMBER_OR_ID_MARK.search(text):
        return None
    for number in NUMBER.finditer(text):
        if reason := judge_number(number):
            return reason
    if not _LETTER_OR_AT.search(text):  # every id has one
        return None
    has_id = (_MESSENGER.is_in(text) and _MESSENGER_ID.search(text)) or (
        ("id" in text or "#" in text) and _TAG_OR_ID.search(text)
    )
    return "personal" if has_id and not _HANDLE.fullmatch(text) else None


def _has_link(text: str) -> bool:
    if "." in text and _DOMAIN.search(text):
        # A handle may hold dots: @hana.jp is a name, though @shop.com is an advertisement.
        return not _HANDLE.fullmatch(text) or bool(_COMMON_DOMAIN.search(text))
    if ("com" in text or "xyz" in text or "[.]" in text or "(.)" in text) and _BROKEN_DOMAIN.search(text):
        return True
    return "://" in text and bool(_SCHEME.search(text))
