"""The kinds of blank in a step: how each is written in either language, and how it is read."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from livehouse.core.errors import unknown
from livehouse.core.show import Show
from pytest_livehouse.gherkin import values
from pytest_livehouse.gherkin.values import DIGITS, NUMBER, UNITS, unquoted


class Slot(NamedTuple):
    en: str  # a pattern with no capturing groups, matched against a `Sentence`
    ja: str
    read: Callable[[str, list[str], Show], Any]
    examples: str


_QUOTATION = r'"\d+"'
_NAME = rf'{_QUOTATION}|[^"]+?'
_AND = r",? and |, ?| ?[と、] ?"
_OR = r",? or |, ?| ?(?:または|か|、) ?"


def _plain(en: str, ja: str, read: Callable[[str], Any], examples: str) -> Slot:
    return Slot(en, ja, lambda text, *_: read(text), examples)


def _words(choices: dict[str, str]) -> dict[str, str]:
    """`choices` gives each value its wordings, with | between them."""
    return {word.lower(): value for value, words in choices.items() for word in words.split("|")}


def _either(choices: dict[str, str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(_words(choices), key=len, reverse=True)))})"


def _choice(choices: dict[str, str]) -> Slot:
    words, pattern = _words(choices), _either(choices)
    examples = ", ".join(wordings.replace("|", " / ") for wordings in choices.values())
    return _plain(pattern, pattern, lambda text: words[text.lower()], examples)


def _list_of(pattern: str, joiners: str) -> str:
    return f"{pattern}(?:(?:{joiners}){pattern})*"


def _from_show(section: str, examples: str, joiners: str = "") -> Slot:
    def read(text: str, quotations: list[str], show: Show) -> str | list[str]:
        name = unquoted(text, quotations)
        return values.several(section, name, show, joiners) if joiners else values.named(section, name, show)

    pattern = ".+?" if joiners else rf'(?:(?:an?|the) )?{_QUOTATION}|[^"]+?'
    return Slot(pattern, pattern, read, examples)


_STATS = {
    "hunger": "hunger|満腹度",
    "energy": "energy|体力",
    "mood": "mood|気分",
    "stress": "stress|ストレス",
}
_EFFECTS = {
    "banner": "banner|バナー",
    "sparkle": "sparkle|きらきら",
    "character_celebration": "celebration|character_celebration|お祝い",
}
_PLATFORMS = _words({"youtube": "YouTube|ユーチューブ", "tiktok": "TikTok|ティックトック"})
_STAT = r"[^\W\d]+?"
_STAT_LIST = _list_of(rf"{_STAT} ?が? ?{DIGITS}", _AND)
_EFFECT_LIST = _list_of(_either(_EFFECTS), _AND)
_QUANTITY = rf"[¥+]?{NUMBER}(?: ?(?:LC|円|件|個|回|人))?"
_UNIT = f"(?:{'|'.join(UNITS)})"
_TIME = r"\d{1,2}:\d\d|\d{1,2}時(?:\d{1,2}分)?"
_DATE = r"\d{4}-\d\d-\d\d|\d{4}年\d{1,2}月\d{1,2}日"
_STRANGERS = ("a viewer", "another viewer", "a newcomer", "someone", "視聴者", "別の視聴者", "初見さん")
_SAME = ("the viewer", "the same viewer", "同じ視聴者", "その視聴者")
STRANGER, SAME_VIEWER = "\0stranger", "\0same"
COLUMNS = {
    "message": "message comment text words says コメント メッセージ 内容 本文 発言",
    "viewer": "viewer name user username who from sender tipper 視聴者 名前 ユーザー 視聴者名 ユーザー名 "
    "送り主",
    "platform": "platform プラットフォーム",
    "amount": "amount tip 金額",
}


def _stat(text: str, _: list[str], show: Show) -> str:
    names = _words(_STATS) | {
        name.lower(): id for id, stat in show.stats.items() for name in (id, stat.name.en, stat.name.ja)
    }
    if text.lower() not in names:
        raise unknown("stat", text, names)
    return names[text.lower()]


def _stats(text: str, quotations: list[str], show: Show) -> dict[str, int]:
    found = re.findall(rf"(?:^|{_AND})({_STAT}) ?が? ?({DIGITS})", text)
    return {_stat(name, quotations, show): values.number(digits) for name, digits in found}


def _effects(text: str) -> list[str]:
    return [_words(_EFFECTS)[name] for name in re.findall(_either(_EFFECTS), text.lower())]


def read_platform(text: str, show: Show) -> str:
    names = _PLATFORMS | {
        name.lower(): one.name for one in show.platforms.values() for name in (one.name, one.label) if name
    }
    if text.lower() not in names:
        raise unknown("platform", text, names)
    return names[text.lower()]


def _amount(text: str, _: list[str], show: Show) -> values.Amount:
    """In a platform's own currency too, by its code: 100 bits."""
    number, _space, unit = text.partition(" ")
    for own in show.platforms.values():
        if own.lc_per_unit and unit.upper() == own.currency and re.fullmatch(DIGITS, number):
            return values.Amount(Decimal(values.number(number)), own.currency)
    return values.amount(text)


def _viewer(text: str, quotations: list[str], _: Show) -> str:
    if text.lower() in _STRANGERS:
        return STRANGER
    return SAME_VIEWER if text.lower() in _SAME else unquoted(text, quotations)


SLOTS = {
    "who": _from_show("characters", "a character, by id or by the show's name: John, サラ, eve"),
    "people": _from_show("characters", "one or more characters: John and Sara, ジョンとサラ", _AND),
    "item": _from_show("items", "by id, name or alias: a kotatsu, cup_noodles, カップ麺"),
    "action": _from_show("actions", "by id or name: cook, cooking, 料理"),
    "actions": _from_show("actions", "any one of these: eating or cooking, ごはんか料理", _OR),
    "room": _from_show("rooms", "by id or name: the kitchen, 寝室"),
    "viewer": Slot(
        _NAME,
        _NAME,
        _viewer,
        'a name, quoted or not: Mika, "Mika 2"; a viewer / 視聴者 (a new one); the same viewer / 同じ視聴者',
    ),
    "text": Slot(
        _QUOTATION,
        _QUOTATION,
        lambda text, quotations, _: unquoted(text, quotations),
        '"Go John!", 「こたつ買って」',
    ),
    "texts": Slot(
        _list_of(_QUOTATION, _OR),
        _list_of(_QUOTATION, f"{_OR}|"),
        lambda text, quotations, _: [unquoted(one, quotations) for one in re.findall(_QUOTATION, text)],
        'any one of these: "sorry" or "ごめん", 「ごめん」か「仲直り」',
    ),
    "amount": Slot('[^"]+?', '[^"がをでの]+?', _amount, "¥5,000, ５００円, 1万円, $5, 10 coins, 2 jewels"),
    "dollars": _plain(r"\S+", '[^"がをで]+?', values.dollars, "$3, $0.002, 3ドル"),
    "platform": Slot(
        r"[\w-]+",
        '[^"が]+?',
        lambda text, _, show: read_platform(text, show),
        "YouTube, TikTok, or one that a feed declares",
    ),
    "number": _plain(NUMBER, DIGITS, values.number, "3, 1,000, ５０, two"),
    "bound": _plain(
        rf"(?:(?:exactly|at least|at most|above|over|below|under|(?:more|less|fewer) than) )?{_QUANTITY}"
        rf"|between {_QUANTITY} and {_QUANTITY}",
        rf"{_QUANTITY} ?(?:以上(?:{_QUANTITY}以下)?|以下|未満|より(?:大きい|多い|高い|小さい|少ない|低い))?",
        values.bound,
        "45, 500 LC, at least 1, at most 4, above 0, below 45, between 1 and 4; "
        "3件, 1以上, 4以下, 45未満, 0より大きい",
    ),
    "span": _plain(
        rf"{NUMBER} (?:more )?{_UNIT}s?",
        rf"{DIGITS} ?{_UNIT}",
        values.span,
        "wall time: 5 seconds, 3分; house time: a cycle, "
        "5 more cycles, 2 hours, 1日, a week, a month (30 days)",
    ),
    "time": _plain(_TIME, _TIME, values.minute_of_day, "03:00, 21時30分"),
    "date": _plain(_DATE, _DATE, values.date_of, "2027-07-20, 2027年7月20日"),
    "stat": Slot(
        _STAT, _STAT, _stat, "hunger / 満腹度, energy / 体力, mood / 気分, stress / ストレス, or a mechanic's"
    ),
    "stats": Slot(_STAT_LIST, _STAT_LIST, _stats, "hunger 0, mood 50 and stress 30; 満腹度0、気分50"),
    "effects": _plain(
        _EFFECT_LIST, _EFFECT_LIST, _effects, "banner, sparkle and celebration; バナーときらきらとお祝い"
    ),
    "size": _choice({"small": "small|小", "medium": "medium|中", "large": "large|大"}),
    "duplicate": _choice(
        {
            "stacked": "stacked|買い足し",
            "alternative_selected": "alternative_selected|代わりの品",
            "story_already_unlocked": "story_already_unlocked|体験済み",
        }
    ),
    "language": _choice({"ja": "Japanese|日本語", "en": "English|英語"}),
    "scene": _choice(
        {
            "argument": "argument|けんか",
            "makeup": "makeup|仲直り",
            "family": "family event|家族イベント",
            "mishap": "mishap|ハプニング",
            "story": "story scene|ストーリー",
            "look_back": "look back|思い出話",
            "breakfast": "breakfast thank-you|朝のお礼",
        }
    ),
    "blocked": _choice(
        {
            "name": "name|名前",
            "comment": "comment|コメント",
            "tip_message": "tip message|投げ銭のメッセージ",
            "line": "line|セリフ",
        }
    ),
    "audience": _choice({"normal": "normal|ふつうの", "busy": "busy|にぎやかな"}),
    "mock": _choice({"rule-based": "rule-based|ルールベース", "template": "template|テンプレート"}),
    "author": _choice({"rules": "the rules|ルール", "llm": "the LLM|LLM"}),
    "fault": _choice(
        {
            "timeout": "a time-out|タイムアウト",
            "refusal": "a refusal|拒否",
            "garbage": "garbage|壊れた応答",
            "rate_limited": "a rate limit|レート制限",
            "overloaded": "an overload|過負荷",
            "rejected": "a rejected key|認証エラー",
            "unavailable": "an outage|障害",
        }
    ),
}
