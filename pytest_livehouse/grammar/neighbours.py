"""The words whose sense is settled by those around them."""

import re
from itertools import pairwise

from pytest_livehouse.grammar.lexicon import ASIDE, ENDING, FILLER, Token
from pytest_livehouse.grammar.quantities import Senses

_NONE = Token("", {})
_QUOTING = ("says", "said", "contains", "includes", "is", "with", "replies", "replied", "reads")
_ALREADY = ("already", "すでに", "既に")
_FORMERLY = (
    "元々",
    "もともと",
    "当初",
    "以前",
    "originally",
    "initially",
    "initial",
    "starting",
    "previously",
    "at first",
    "beforehand",
)
_INSTEAD = (
    "instead",
    "substitute",
    "alternative",
    "replacement",
    "代わり",
    "かわり",
    "代わりに",
    "かわりに",
    "代替品",
)
_COPULAS = ("is", "are", "was", "were", "be")
_HANDING = ("give", "gives", "gave", "given", "send", "sends", "sent", "paid", "take", "takes", "taken")
_PAYING = ("paid", "支払", "払")
_ANY = ("anything", "anywhere", "something", "everything")
_ON_SCREEN = ("on screen", "on the screen", "on air", "on the air", "showing")
_AT = ("at", "in", "inside", "under", "on", "by")
_BY_WAY_OF = ("from", "with", "into", "through", "via", "thank", "thanks")
_DETERMINERS = ("the", "a", "an", "their", "his", "her", "new")
_AT_JA = re.compile("で(?![あすしき])|の(?:中|前|上)で|(?:の(?:中|前|上))?にい[るたてまな]")
_TAKES_PART = re.compile(
    "thank|talk|speak|say|said|repl|answer|greet|(?:is|are)(?:thanked|answered|greeted)(?!by)"
    "|から|[がは](?:しゃべ|喋|話[すし]|.*(?:を言[ういっ]|をす|をし))"
)
_SIDES = {"since": "after", "以降": "after", "以後": "after", "以前": "before"}
_FOR_WHOM = re.compile("のため|用|に|へ")


def in_context(tokens: list[Token], checking: bool) -> list[Token]:
    return [Token(token.text, _senses(tokens, at, checking)) for at, token in enumerate(tokens)]


def near(tokens: list[Token], at: int) -> Token:
    return tokens[at] if 0 <= at < len(tokens) else _NONE


def is_last(tokens: list[Token], at: int) -> bool:
    return all(ENDING in one.senses for one in tokens[at + 1 :])


def _is_unchanged(tokens: list[Token]) -> bool:
    """まま変わらない says no more than まま."""
    said = [one.senses for one in tokens[1:] if FILLER not in one.senses]
    return len(said) == 2 and any(one.get("trend") == "change" for one in said) and any_has(tokens, "not")


def any_has(tokens: list[Token], *concepts: str) -> bool:
    return any(not one.senses.keys().isdisjoint(concepts) for one in tokens)


def _takes_money_out(tokens: list[Token], at: int) -> bool:
    """`taken from the fund`, `200 LC out of it`, and 家計から支払う."""
    text, last, following = tokens[at].text, near(tokens, at - 1), near(tokens, at + 1)
    if text == "から":
        is_told = any_has(tokens[at:], "trend", "buy")
        return not is_told and any_has([last], "balance", "fund") and any_has(tokens, "money")
    is_out = (text, following.text) == ("taken", "from") or (
        (text, following.text) == ("out", "of") and ("money" in last.senses or last.text == "taken")
    )
    return is_out and any_has(tokens[at:], "balance", "fund")


def _senses(tokens: list[Token], at: int, checking: bool) -> Senses:
    of_checks = [_of_deadlines, _of_links, _of_claims, _of_people, _of_the_screen, _of_things] * checking
    for settle in (*[_of_a_quoted_name] * checking, _of_small_words, _of_time, _of_money, *of_checks):
        if (senses := settle(tokens, at)) is not None:
            return senses
    return tokens[at].senses


def _of_a_quoted_name(tokens: list[Token], at: int) -> Senses | None:
    """`the reply contains "Ken"` asks for the word, and `John calls "Ken" by name` for the viewer."""
    senses, last, following = tokens[at].senses, near(tokens, at - 1), near(tokens, at + 1)
    if not senses.keys() >= {"viewer", "text"} or any_has(tokens, "banner"):
        return None
    if following.text.startswith("by"):
        return {"viewer": senses["viewer"]}
    verb = near(tokens, at - 2) if "pronoun" in last.senses else last
    is_said = last.text == "as" or any_has([verb], "contain", "spoken") or last.text in _QUOTING
    is_said |= any_has([near(tokens, at + 2)], "contain", *("say", "spoken") * (following.text == "と"))
    return {"text": senses["text"], "worded": True} if is_said else None


def _of_small_words(tokens: list[Token], at: int) -> Senses | None:
    (text, senses), last, following = tokens[at], near(tokens, at - 1), near(tokens, at + 1)
    if text == "また" and following.text == "、":
        return {FILLER: True}
    if text == "で" and "crowd" in last.senses:
        return senses | {"total": True}
    if text == "で" and "bound" in last.senses and "stay" in following.senses:  # 40で止まる
        return {ENDING: True, FILLER: True}
    if text == "まま" and (is_last(tokens, at) or _is_unchanged(tokens[at:])):
        return {"stay": True, "lasting": True, FILLER: True}
    if any(tokens[n].text == "まま" and _is_unchanged(tokens[n:]) for n in range(at)):
        return {FILLER: True}
    if text == "but" and last.text.endswith(_ANY):
        return {"else": True, "decisive": True}
    if "text" in senses and (last.text in _QUOTING or following.text == "と"):
        return senses | {"worded": True}
    if "gesture" in senses and any_has(tokens, "thank", "greet"):
        return {name: value for name, value in senses.items() if name not in ("say", "send")}
    if text == "おやすみ" and following.text in ("を", "の", "と"):
        return {"untestable": True}
    return None


def _of_claims(tokens: list[Token], at: int) -> Senses | None:
    """Words that are small elsewhere, and here say something of their own."""
    (text, senses), last, following = tokens[at], near(tokens, at - 1), near(tokens, at + 1)
    is_a_predicate = text in ("over", "out", "back") and last.text in _COPULAS and is_last(tokens, at)
    is_handed_back = text == "back" and any(one.text in _HANDING for one in tokens[:at])
    is_finished = text == "done" and last.text in _COPULAS and any_has(tokens[at:], "action")
    is_said = (
        text in ("amount", "金額") and any_has(tokens[:at], "thank", "reply") and any_has(tokens, "contain")
    )
    if is_a_predicate or is_handed_back or is_finished or is_said:
        return senses | {"claim": True}
    if "question" in senses and (following.text == "で" or near(tokens, at - 2).text == "with"):
        return senses | {"asking": True}  # the reply is one, and does not answer one
    if "reply" in senses and (following.text == "は" or (last.text == "the" and following.text in _COPULAS)):
        return senses | {"definite": True}
    if text == "出" and last.text == "を" and "item" in near(tokens, at - 2).senses:
        return senses | {"handled": True}
    if "attempt" in senses and ASIDE in senses and following.text == "to":
        return {ASIDE: True}  # `wants to buy` is no viewer's wish
    if text.lower() == "rose" and last.text in ("a", "the"):
        return {"gift": senses["gift"]} if "gift" in senses else None
    if last.text in ("は", "が", "を") and (
        text in ("後で", "あとで") or (text, following.text) == ("後", "に") or text == "後に"
    ):
        return {"eventually": True, "later": True}
    if text == "まで" and (last.text in ("する", "る", "なる") or any_has([last], "scene", "action", "wake")):
        return {"until": True}
    if "share" in senses and any_has(tokens[at:], "item"):
        return {name: value for name, value in senses.items() if name != "say"}
    if (
        text in ("残る", "残っ", "残ってい")
        and any_has(tokens[:at], "all")
        and not any_has(tokens[:at], "rest")
    ):
        return {"stay": True}  # all of it, and not what is left
    if text == "で" and last.text.endswith("こと"):
        return {ENDING: True, FILLER: True}
    if "else" in senses and any_has(tokens, "item") and not any_has(tokens, "thing"):
        return _beside_an_item(tokens, at)
    return None


def _beside_an_item(tokens: list[Token], at: int) -> Senses | None:
    """`a sofa instead` names what they buy, and `instead of a sofa` what they do not."""
    text, following = tokens[at].text, near(tokens, at + 1)
    if text in ("different", "other") and "item" in following.senses:
        return {ASIDE: True}
    if text not in _INSTEAD:
        return None
    if text.isascii():
        is_named = any_has(tokens[at:], "item") and following.text not in ("to", "for", "of")
        is_named |= text == "instead" or near(tokens, at - 2).text == "as"
    else:
        is_named = not any_has(tokens[:at], "item")
    return {"instead": True, FILLER: True} if is_named else None


def _of_time(tokens: list[Token], at: int) -> Senses | None:
    (text, senses), last, following = tokens[at], near(tokens, at - 1), near(tokens, at + 1)
    if text in ("had", "いた") and any_has(tokens, "item") and any(one.text in _ALREADY for one in tokens):
        return senses | {"beforehand": True}
    if text in _FORMERLY and following.text not in ("より", "と", "に") and not any_has(tokens, "pivot"):
        return senses | {"beforehand": True}
    if "time" in senses and (following.text == "まで" or last.text == "until"):
        return senses | {"till": True} | ({"time": 0} if text in ("夜中", "深夜") else {})
    is_put_off = following.text == "に" and "become" in near(tokens, at + 2).senses  # お礼は翌朝になる
    if "time" in senses and is_put_off and any_has(tokens[:at], "thank", "reply"):
        return senses | {"later": True}
    if text == "until" and "time" in following.senses:
        return senses | {FILLER: True}
    if text == "night" and (near(tokens, at - 2).text, last.text) == ("for", "the"):
        return {FILLER: True}
    return None


def _side_of(tokens: list[Token], at: int) -> tuple[str, range]:
    """Which side of the time in this place is meant, and the places of the words that say so."""
    if "time" not in near(tokens, at).senses or "meal" in tokens[at].senses:
        return "", range(0)
    last = near(tokens, at - 1)
    if last.text == "later than" and near(tokens, at - 2).text in ("no", "not"):
        return "by", range(at - 2, at)
    if last.text.isascii() and (side := last.senses.get("order") or _SIDES.get(last.text)):
        return side, range(at - 1, at)
    end = at + 1 + (near(tokens, at + 1).text in ("より", "よりも", "の"))
    word = near(tokens, end)
    side = not word.text.isascii() and (word.senses.get("order") or _SIDES.get(word.text))
    return (side, range(at + 1, end + 1)) if side else ("", range(0))


def _of_deadlines(tokens: list[Token], at: int) -> Senses | None:
    if side := _side_of(tokens, at)[0]:
        return (
            tokens[at].senses
            | {"time_side": side}
            | ({"since": True} if near(tokens, at - 1).text == "since" else {})
        )
    is_taken = any(at in _side_of(tokens, time)[1] for time in range(at - 2, at + 3))
    return {FILLER: True} if is_taken else None


def _of_links(tokens: list[Token], at: int) -> Senses | None:
    (text, senses), later = tokens[at], tokens[at + 1 :]
    if text in ("right after", "straight after") and any_has(
        later, "item", "action", "scene", "who", "viewer"
    ):
        return {"and": True, "pivot": True, "order": "after"}
    if text == "because" and any(one.text in ("own", "owns", "have", "has") for one in later):
        return {"and": True, "link": True}  # or what they have would be taken for what they buy
    return senses | {"today": True} if text in ("today", "今日") else None


def _of_money(tokens: list[Token], at: int) -> Senses | None:
    (text, senses), following = tokens[at], near(tokens, at + 1)
    if senses.get("trend") == "change" and "+" in following.text:
        return {"trend": "up"}
    is_a_goal = text in ("goal", "target", "目標", "目標額") and any_has(tokens[:at], "fund")
    if is_a_goal and any_has(tokens[at : at + 3], "money") and not any_has(tokens, "reach"):
        return {"price": True}
    if "stay" in senses and following.text == "in" and any_has(tokens[:at], "money"):
        return senses | {"stopped": True}  # what stays in the balance need not have been there
    if "thing" in senses and any(one.text.startswith(("earn", "稼")) for one in tokens):
        return {"balance": True, "wage": True}
    if text in _PAYING and any_has(tokens, "wage"):
        return {FILLER: True}
    if _takes_money_out(tokens, at):
        return {"trend": "down"}
    return None


def _of_the_screen(tokens: list[Token], at: int) -> Senses | None:
    text, senses = tokens[at]
    if text in ("any more", "anymore") and is_last(tokens, at) and any_has(tokens, "banner", "effect", "air"):
        return {"now": True}  # and not another one
    verb = next((one.text for one in reversed(tokens[:at]) if not any_has([one], "not", "now")), "")
    return senses | {"showing": True} if text in _ON_SCREEN and verb in ("is", "are") else None


def _of_things(tokens: list[Token], at: int) -> Senses | None:
    """A thing may be the `place` of a deed or `party` to it, and not what it is about."""
    senses, later = tokens[at].senses, tokens[at + 1 :]
    if "item" not in senses or any_has(later[:2], "fund"):
        return None
    lead = next((one.text for one in reversed(tokens[:at]) if one.text not in _DETERMINERS), "")
    rest = "".join(one.text for one in later)
    if lead in _AT or _AT_JA.match(rest):
        return senses | {"place": True}
    is_addressed = (lead == "to" or near(later, 0).text == "に") and not any_has(tokens, "about")
    return senses | {"party": True} if is_addressed or lead in _BY_WAY_OF or _TAKES_PART.match(rest) else None


def _of_people(tokens: list[Token], at: int) -> Senses | None:
    (text, senses), last, following = tokens[at], near(tokens, at - 1), near(tokens, at + 1)
    if "who" in senses and text.islower() and last.text in ("a", "'s") and any_has(tokens, "remember"):
        return {"untestable": True}  # a viewer's dog is not the house's
    if senses.get("pronoun") == "them" and any(
        one.senses.get("scene") in ("argument", "makeup") for one in tokens
    ):
        return senses | {"pronoun": "they"}  # no viewer quarrels
    if "crowd" in senses and any(a.text == "投票" and b.text in ("し", "する") for a, b in pairwise(tokens)):
        return {"crowd": senses["crowd"]}
    if text == "reads" and "who" in last.senses and any_has(tokens, "room", "asleep", "action"):
        return {ASIDE: True}  # and not as a banner reads
    if {"wake", FILLER} <= senses.keys() and any_has(tokens[:at], "asleep", "lasting"):
        return {"wake": True}  # here 起きる is not to happen
    if (
        text == "last"
        and any_has(tokens, "action", "wake")
        and (is_last(tokens, at) or following.text == "to")
    ):
        return {"last": True}  # and not how long it lasts
    if text == "second" and is_last(tokens, at):
        return {"untestable": True}  # a place in an order, and not once more
    if text == "last" and last.text in (*_DETERMINERS, *_COPULAS):
        return {name: value for name, value in senses.items() if name not in ("stay", "pass")}
    if text == "up" and last.text in ("is", "are") and "who" in near(tokens, at - 2).senses:
        return {"awake": True}
    if text in ("full", "whole") and "name" in following.senses:
        return {"whole": True}
    if {"who", "crowd"} <= senses.keys() and following.text == "の" and "tip" in near(tokens, at + 2).senses:
        return {"all": True}
    if "who" in senses and (
        last.text == "for" or _FOR_WHOM.match(following.text + near(tokens, at + 2).text)
    ):
        return senses | {"for_whom": True}
    if text.startswith("ため") and "who" in near(tokens, at - 2).senses:
        return {name: value for name, value in senses.items() if name != "ask"}
    return None
