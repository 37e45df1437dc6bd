"""The words whose sense is settled by those around them, and the phrases that must not be passed over."""

import re

from livehouse.core.errors import BadInput
from pytest_livehouse.grammar.lexicon import ENDING, FILLER, Several, Token
from pytest_livehouse.grammar.quantities import Senses

_NONE = Token("", {})
_QUOTING = ("says", "said", "contains", "includes", "is", "with", "replies", "replied", "reads")
_ALREADY = ("already", "すでに", "既に")
_GETTING = ("もら", "貰", "受け")
_ANY = ("anything", "anywhere", "something", "everything")
_FOR_WHOM = re.compile("のため|用|に|へ")


def in_context(tokens: list[Token], checking: bool) -> list[Token]:
    for at in range(len(tokens)):
        if advice := _objection(tokens, at, checking):
            raise BadInput(f"{tokens[at].text} cannot be read here. {advice}")
    return [Token(token.text, _senses(tokens, at)) for at, token in enumerate(tokens)]


def _near(tokens: list[Token], at: int) -> Token:
    return tokens[at] if 0 <= at < len(tokens) else _NONE


def _text_of(tokens: list[Token]) -> str:
    return "".join(one.text for one in tokens)


def _is_last(tokens: list[Token], at: int) -> bool:
    return all(ENDING in one.senses for one in tokens[at + 1 :])


def _is_unchanged(tokens: list[Token]) -> bool:
    """まま変わらない says no more than まま."""
    said = [one.senses for one in tokens[1:] if FILLER not in one.senses]
    return len(said) == 2 and any(one.get("trend") == "change" for one in said) and _any_has(tokens, "not")


def _any_has(tokens: list[Token], *concepts: str) -> bool:
    return any(not one.senses.keys().isdisjoint(concepts) for one in tokens)


def _senses(tokens: list[Token], at: int) -> Senses:
    (text, senses), last, following = tokens[at], _near(tokens, at - 1), _near(tokens, at + 1)
    if text == "また" and following.text == "、":
        return {FILLER: True}
    if text == "で" and "crowd" in last.senses:
        return senses | {"total": True}
    if text == "で" and "bound" in last.senses and "stay" in following.senses:  # 40で止まる
        return {ENDING: True, FILLER: True}
    if text == "まま" and (_is_last(tokens, at) or _is_unchanged(tokens[at:])):
        return {"stay": True, FILLER: True}
    if any(tokens[n].text == "まま" and _is_unchanged(tokens[n:]) for n in range(at)):
        return {FILLER: True}
    if text == "but" and last.text.endswith(_ANY):
        return {"else": True, "decisive": True}
    if "text" in senses and (last.text in _QUOTING or following.text == "と"):
        return senses | {"worded": True}
    if senses.get("trend") == "change" and "+" in following.text:
        return {"trend": "up"}
    if text == "おやすみ" and following.text in ("を", "の", "と"):
        return {"untestable": True}
    if text in ("had", "いた") and _any_has(tokens, "item") and any(one.text in _ALREADY for one in tokens):
        return senses | {"beforehand": True}
    if "who" in senses and (last.text == "for" or _FOR_WHOM.match(_text_of(tokens[at + 1 : at + 3]))):
        return senses | {"for_whom": True}
    if text.startswith("ため") and "who" in _near(tokens, at - 2).senses:
        return {name: value for name, value in senses.items() if name != "ask"}
    if "gesture" in senses and _any_has(tokens, "thank", "greet"):
        return {name: value for name, value in senses.items() if name not in ("say", "send")}
    return senses


def _objection(tokens: list[Token], at: int, checking: bool) -> str:
    (text, senses), last = tokens[at], _near(tokens, at - 1)
    if text.startswith("出") and last.text in ("から", "を") and "room" in _near(tokens, at - 2).senses:
        return "Say which room they are in."
    if (
        text in ("たい", "そう")
        and _is_last(tokens, at)
        and _any_has([last, _near(tokens, at - 2)], "action", "buy")
    ):
        return "Say what happens, and not what is wished or likely."
    if tokens[at].is_group and senses["who"].any and last.text in ("exactly", "only", "just"):
        return "Name the one, as in `only Sara`."
    if checking:
        is_one_doer = sum("who" in one.senses for one in tokens) == 1
        has_two_deeds = _any_has(tokens[:at], "action") and _any_has(tokens[at + 1 :], "action", "asleep")
        is_at_once = text in ("while", "ながら") and is_one_doer and has_two_deeds
        return "Each of the cast does one thing at a time." if is_at_once else ""
    if text.startswith(_GETTING) and last.text == "を" and "amount" in _near(tokens, at - 2).senses:
        is_the_viewers = "viewer" in tokens[0].senses and _near(tokens, 1).text in ("が", "は")
        return "Viewers send money, and the house gets it." * is_the_viewers
    if text in ("別", "違う") and _near(tokens, at + 1 + (text == "別")).text in ("部屋", "金額"):
        return "Say which, or how much."
    if text in ("前", "前に") and ("time" in last.senses or last.text in ("る", "う", "く", "する")):
        return "Write the steps in the order in which they happen, with the time itself."
    lists = [senses.get(name) for name in ("who", "item", "viewer") if "," in text]
    is_choice = any(isinstance(one, Several) and one.any for one in lists)
    return (
        "Say which of them it is."
        if is_choice and not _any_has(tokens, "not", "vote", "options", "bare")
        else ""
    )
