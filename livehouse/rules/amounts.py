"""Reads an amount of money as platforms and people write it. What could mean two things is not read.

A bare ¥ is yen and a bare $ is USD. `R$ 10,00` is 10 and `Rp 10.000` is 10,000, but `50 kr`, `C$5`,
`$1.234` and `500` are not read.
"""

import re
import unicodedata
from decimal import Decimal
from functools import cache

from livehouse.core.inputs import MICROS, TIKTOK_COINS, YOUTUBE_JEWELS

MAX_AMOUNT_CHARS = 60

# Beside Babel's English symbols. Those that currencies share (kr, C$, Rs, 元) are left out on purpose.
_LOCAL_NAMES = {
    "JPY": "¥ 円 yen jp¥",
    "USD": "us$ $us ドル 米ドル dollar dollars",
    "EUR": "ユーロ euro euros",
    "KRW": "원 ウォン won",
    TIKTOK_COINS: "coin coins コイン tiktokcoin tiktokcoins tiktok_coins",
    YOUTUBE_JEWELS: "jewel jewels ジュエル youtubejewel youtubejewels youtube_jewels",
    "AED": "د.إ",
    "ARS": "ar$",
    "AUD": "au$ $au",
    "BAM": "km",
    "BGN": "лв",
    "CAD": "$ca",
    "CLP": "cl$",
    "COP": "col$",
    "CRC": "₡",
    "CZK": "kč",
    "DOP": "rd$",
    "EGP": "e£ ج.م",
    "GTQ": "q",
    "HRK": "kn",
    "HUF": "ft",
    "IDR": "rp",
    "KES": "ksh",
    "MKD": "ден",
    "MYR": "rm",
    "NGN": "₦",
    "PEN": "s/",
    "PLN": "zł",
    "PYG": "₲ gs",
    "QAR": "ر.ق",
    "RON": "lei",
    "RUB": "₽",
    "SAR": "ر.س",
    "SGD": "s$",
    "THB": "฿",
    "TRY": "₺ tl",
    "UAH": "₴ грн",
    "UGX": "ush",
    "UYU": "$u",
    "ZAR": "r",
}
_NEVER_SPLIT = {"JPY", "KRW", TIKTOK_COINS, YOUTUBE_JEWELS}
_THREE_DECIMALS = {"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"}
# Their fractions are not in use, so 5.000 is five thousand.
_DOT_GROUPS = _NEVER_SPLIT | {"CLP", "COP", "HUF", "IDR", "ISK", "PYG", "UGX", "VND"}

_KANJI_DIGITS = str.maketrans("一二三四五六七八九", "123456789")
_KANJI_UNITS = {"十": 10, "百": 100, "千": 1000}
_PARTS = re.compile(r"([^0-9十百千万]*)([0-9十百千万](?:[0-9十百千万.,'’ ]*[0-9十百千万])?)([^0-9]*)")
_GROUPED = re.compile(
    r"[0-9]+|[1-9][0-9]{0,2}(?:(\D)[0-9]{3})(?:\1[0-9]{3})*|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
)
_BELOW_MAN = re.compile(r"(?:([1-9]?)(千))?(?:([1-9]?)(百))?(?:([1-9]?)(十))?([0-9]{0,3})")


def read_amount(text: str) -> tuple[int, str] | None:
    """Millionths and currency of `¥5,000`, `R$ 10,00`, `1万円` or `10 coins`. A bare `$` is USD, `¥` JPY."""
    if len(text) > MAX_AMOUNT_CHARS:
        return None
    # Right-to-left locales wrap amounts in invisible direction marks.
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    parts = _PARTS.fullmatch(unicodedata.normalize("NFKC", visible).translate(_KANJI_DIGITS))
    if parts is None:
        return None
    before, digits, after = parts.groups()
    currency = _currency(before, after)
    if currency is None:
        return None
    number = _number(digits, currency) if digits.isascii() or "’" in digits else _kanji_number(digits)
    if number is None or (currency in _NEVER_SPLIT and number != int(number)):
        return None
    return int(number * MICROS), currency


def _code(name: str) -> str | None:
    return _local_codes().get(name) or _babel_codes().get(name)


@cache
def _local_codes() -> dict[str, str]:
    return {_folded(name): code for code, local in _LOCAL_NAMES.items() for name in local.split()}


@cache
def _babel_codes() -> dict[str, str]:
    """Dear to load, and a tip in yen does not need them."""
    from babel import Locale
    from babel.numbers import list_currencies

    names = {code: code for code in list_currencies()}
    names |= {symbol: code for code, symbol in Locale("en").currency_symbols.items()}
    return {_folded(name): code for name, code in names.items() if code != "XXX"}


def _folded(name: str) -> str:
    return "".join(name.casefold().split()).removesuffix(".")


def _currency(before: str, after: str) -> str | None:
    if before.endswith(".") and _folded(before) not in ("s/", "gs", "rp"):
        return None  # the point of $.50 belongs to the number
    before, after = _folded(before), _folded(after)
    if not before or not after:
        return _code(before or after)
    if before == "$" and after in ("ars", "aud", "cad", "clp", "cop", "hkd", "mxn", "nzd", "sgd", "twd"):
        return _code(after)
    return _code(after) if _code(before) == _code(after) else None


def _number(digits: str, currency: str) -> Decimal | None:
    whole, fraction = digits, ""
    if last := re.fullmatch(r"(.+)([.,])([0-9]+)", digits):
        head, mark, tail = last.groups()
        if len(tail) == 3 and head.isdigit():
            # 1,234 or 1.234: only the currency can tell a fraction from a thousand.
            if currency in _THREE_DECIMALS and mark == ".":
                whole, fraction = head, tail
            elif currency in _THREE_DECIMALS or (mark == "." and currency not in _DOT_GROUPS):
                return None
        elif mark not in head:
            if len(tail) > (3 if currency in _THREE_DECIMALS else 2):
                return None
            if mark == "," and currency in _NEVER_SPLIT:
                return None  # ¥5,00 is a slip of the finger
            whole, fraction = head, tail
    if not _GROUPED.fullmatch(whole) or len(whole) > 20:
        return None
    return Decimal(f"{re.sub(r'[^0-9]', '', whole)}.{fraction}0")


def _kanji_number(digits: str) -> Decimal | None:
    if "万" not in digits:
        return _below_man(digits)
    high, low = digits.split("万", 1)
    if not low and re.fullmatch(r"[0-9]{1,4}\.[0-9]{1,4}", high):
        return Decimal(high) * 10_000
    tens_of_thousands, rest = _below_man(high), _below_man(low or "0")
    if not tens_of_thousands or rest is None:
        return None
    return tens_of_thousands * 10_000 + rest


def _below_man(digits: str) -> Decimal | None:
    if re.fullmatch(r"[0-9]{1,4}|[1-9],[0-9]{3}", digits):
        return Decimal(digits.replace(",", ""))
    if not (match := _BELOW_MAN.fullmatch(digits)):
        return None
    *pairs, ones = match.groups()
    units = zip(pairs[::2], pairs[1::2], strict=True)
    return Decimal(
        sum(int(times or 1) * _KANJI_UNITS[unit] for times, unit in units if unit) + int(ones or 0)
    )
