"""Tells phone, card and house numbers from prices, dates, scores and applause."""

import re

from livehouse.rules.patterns import lazy_pattern

NUMBER = lazy_pattern(r"[0-9](?:(?:[^\w,:;¥$+=~]|[_ーの]){0,3}[0-9])*")

_NOT_DIGITS = lazy_pattern("[^0-9]+")
_UNIT = lazy_pattern(" ?(?:円|yen|lc|点|人|回|年|個|%|points|coins|views)")
_IP_ADDRESS = lazy_pattern(r"[0-9]{2,3}(?:\.[0-9]{1,3}){3}")

# These read a number whose separators have all become hyphens.
_PHONE = lazy_pattern(
    r"(?<![0-9])(?:0-?[5-9]-?0(?:-?[0-9]){8}"  # Japanese mobile, however it is spaced
    r"|0[1-9](?:-[0-9]{4}-|[0-9]-[0-9]{3,4}-|[0-9]{2}-[0-9]{2}-|[0-9]{3}-[0-9]-)[0-9]{4}"  # Japanese landline
    r"|0[1-9][0-9]{2}-[0-9]{3}-[0-9]{3,4}|0[1-9][0-9]{3}-[0-9]{6}"  # free dial; British
    r"|[2-9][0-9]{2}-[0-9]{3}-(?!.?000)[0-9]{4}"  # North American
    r"|[0-9]{3}-[0-9]{2}-[0-9]{4})(?![0-9])"  # US social security
)
_BARE_PHONE = lazy_pattern(r"0[1-9][0-9]{8,9}|1?[2-9][0-9]{2}[2-9][0-9]{2}(?!0000)[0-9]{4}")
_CARD = lazy_pattern(r"(?<![0-9])[2-6][0-9]{3}(?:(?:-?[0-9]{4}){3}|-?[0-9]{6}-?[0-9]{4,5})(?![0-9])")
_NAME_OR_PRICE_BEFORE = lazy_pattern("(?:[a-z][-_]?|[¥$])$")  # user1234567890 is a default name

_POSTCODE = lazy_pattern(r"[0-9]{3}[-ー](?!..00)[0-9]{4}")
_BLOCK_NUMBER = lazy_pattern(r"[0-9]{1,4}(?:[-ーの][0-9]{1,3}){1,3}")
_TOWN_BEFORE = lazy_pattern(r"[一-鿿ぁ-ヺ][市区町村郡](?:[一-鿿ァ-ー]|[がのヶ][一-鿿]){0,10} ?$")
PREFECTURE_ENDINGS = "都道府県"
_PREFECTURE_BEFORE = lazy_pattern(rf"[{PREFECTURE_ENDINGS}]\w{{1,6}}[市区郡][一-鿿]{{1,8}}$")
_COUNTER = lazy_pattern("[°度℃%時分人歳代年月日円cm]")
_NOT_A_STREET_NAME = (
    "an?|the|of|on|in|to|at|by|down|up|my|our|your|this|that|and|for|per|way|km"
    "|(?:min|minute|hour|day|week|year|mile|time)s?"
)
_AFTER_A_HOUSE_NUMBER = (
    rf"丁目 ?[0-9]|番地|番 ?[0-9]+号|号室|b? (?:(?!(?:{_NOT_A_STREET_NAME}) )[a-z0-9]{{1,20}}\.? ){{1,3}}"
    r"(?:(?:street|avenue|ave|boulevard|blvd|parkway)(?![a-z])"
    r"|(?:st|road|rd|lane|terrace)(?=$|[,.]| apt| in )|(?:drive|dr|court|way)(?=,| apt))"
)
_ADDRESS_AFTER = lazy_pattern(_AFTER_A_HOUSE_NUMBER)
# Most numbers are only counts: a few digits, which are no part of an address.
MORE_THAN_A_COUNT = lazy_pattern(rf"[0-9](?:[0-9]{{6}}|[^0-9]{{1,3}}[0-9]|{_AFTER_A_HOUSE_NUMBER})")


def judge_number(number: re.Match[str]) -> str | None:
    """Gives "link", "personal" or None for a match of `NUMBER`."""
    text, typed, (start, end) = number.string, number[0], number.span()
    if _ADDRESS_AFTER.match(text, end):
        return "personal"
    if len(typed) < 7 and typed.isdigit():
        is_lot = len(typed) > 1 and _PREFECTURE_BEFORE.search(text, max(0, start - 20), start)
        return "personal" if is_lot and not _COUNTER.match(text, end) else None
    before = text[max(0, start - 14) : start]
    if _is_phone_or_card(typed, before, has_unit=bool(unit := _UNIT.match(text, end))):
        return "personal"
    if unit:
        return None
    if _IP_ADDRESS.fullmatch(typed):
        return "link"
    is_address = (
        before.rstrip().endswith("〒")
        or _POSTCODE.fullmatch(typed)
        or (_BLOCK_NUMBER.fullmatch(typed) and _TOWN_BEFORE.search(before))
    )
    return "personal" if is_address else None


def _is_phone_or_card(typed: str, before: str, has_unit: bool) -> bool:
    digits, grouped = _NOT_DIGITS.sub("", typed), _NOT_DIGITS.sub("-", typed)
    if len(digits) < 9 or len(set(digits)) < 2:  # 8888888888 is applause
        return False
    if _PHONE.search(grouped):
        return True
    if has_unit or _NAME_OR_PRICE_BEFORE.search(before):
        return False
    if (before[-1:] == "+" and len(digits) <= 15) or (_BARE_PHONE.fullmatch(typed) and len(set(digits)) > 2):
        return True
    return any(_passes_luhn(card.replace("-", "")) for card in _CARD.findall(grouped))


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[-1::-2])) + sum(doubled)) % 10 == 0
