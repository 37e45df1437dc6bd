"""The phrases that must not be passed over, and that no meaning can honour."""

import re

from livehouse.core.errors import BadInput
from pytest_livehouse.grammar.lexicon import Several, Token
from pytest_livehouse.grammar.neighbours import any_has, is_last, near

_GETTING = ("もら", "貰", "受け")
# What follows a viewer's name, with # for a sum.
_PAID_TO = re.compile(
    "(?:(?:is|was|gets|got|should be) paid|gets|got|receive[sd]|earns) #"
    "|(?:さん )?(?:に # が (?:支?払|渡)|[がは] # を (?:受け|もら|貰))"
)
_PERFECT = re.compile(r"\b(?:has|have|had) (?:been|had|held|\w+ed)\b")
_MUTUAL = ("each other", "one another", "お互い", "互い")
_DEARER = ("more expensive", "dearer", "pricier", "higher")
_STILL_TO_DO = re.compile("still (?:has|have|needs?) to|yet to")


def refuse_objectionable(tokens: list[Token], checking: bool) -> None:
    for at, token in enumerate(tokens):
        if advice := _objection(tokens, at, checking) or (checking and _objection_to_a_check(tokens, at)):
            raise BadInput(f"{token.text} cannot be read here. {advice}")


def _outline(tokens: list[Token]) -> str:
    return " ".join("#" if "money" in one.senses else one.text for one in tokens)


def _objection_to_a_check(tokens: list[Token], at: int) -> str:
    (text, senses), later = tokens[at], tokens[at + 1 :]
    if at == 0 and senses.keys() == {"viewer"} and _PAID_TO.match(_outline(later)):
        return "Viewers send money, and the house gets it."
    if text == "from" and "who" in near(tokens, at + 1).senses and "money" in near(tokens, at - 1).senses:
        return "Money comes from viewers, or from work."
    is_a_while = (text.startswith("for ") and "span" in senses) or (text == "since" and any_has(later, "ago"))
    if is_a_while and _PERFECT.search(_outline(tokens[:at])) and not any_has(tokens, "not"):
        return "Let that time pass in a When, and then write `the whole time`."
    if text in _DEARER and any_has(tokens, "buy") and not any_has(tokens, "pivot", "before"):
        return "Say than what."
    if text.endswith("たまま") and any_has(later[:1], "item") and not any_has(later, "thank"):
        return "Each of the cast does one thing at a time."
    if text in ("ではなく", "代わりに") and any_has(tokens[:at], "who") and any_has(later, "who"):
        return "Give each of them a step."
    if text == "with" and any_has(tokens[:at], "scene") and any_has(later[:1], "someone"):
        return "The cast quarrel only with each other."
    is_a_viewer = "someone" in senses and "who" not in senses
    if is_a_viewer and near(tokens, at + 1).text == "と" and any_has(later[1:2], "scene"):
        return "The cast quarrel only with each other."
    is_by_a_viewer = is_a_viewer and near(tokens, at - 1).text == "by"
    if (text in _MUTUAL or is_by_a_viewer) and any_has(tokens, "thank", "greet", "reply"):
        return "The cast thank, answer and greet viewers."
    if (
        "paid" in senses
        and near(tokens, at - 1).text in ("is", "was", "gets", "got")
        and "viewer" in tokens[0].senses
    ):
        return "Viewers send money, and the house gets it."
    if "neighbour" in senses and any_has(tokens, "item", "food", "provisions") and _is_the_source(tokens, at):
        return "The house gives food to the neighbours, and gets none from them."
    is_wanted = text in ("need", "needs", "needed") and any_has(later[:2], "item") and is_last(tokens, at + 2)
    if (
        is_wanted
        or _STILL_TO_DO.match(_outline(tokens[at : at + 3]))
        or (text == "予定" and any_has(tokens, "buy"))
    ):
        return "Say what happens, and not what is wished or likely."
    return ""


def _is_the_source(tokens: list[Token], at: int) -> bool:
    later = [one for one in tokens[at + 1 :] if one.text != "さん"]
    if (
        near(tokens, at - 1).text == "from"
        or near(tokens, at - 2).text == "from"
        or near(later, 0).text == "から"
    ):
        return True
    is_subject = near(later, 0).text in ("が", "は") or (at < 2 and tokens[at].text.isascii())
    return is_subject and not any_has(later, "gained", "earn") and near(later, 0).text not in ("is", "are")


def _objection(tokens: list[Token], at: int, checking: bool) -> str:
    (text, senses), last = tokens[at], near(tokens, at - 1)
    if text.startswith("出") and last.text in ("から", "を") and "room" in near(tokens, at - 2).senses:
        return "Say which room they are in."
    if (
        text in ("たい", "そう")
        and is_last(tokens, at)
        and any_has([last, near(tokens, at - 2)], "action", "buy")
    ):
        return "Say what happens, and not what is wished or likely."
    if tokens[at].is_group and senses["who"].any and last.text in ("exactly", "only", "just"):
        return "Name the one, as in `only Sara`."
    if checking:
        is_one_doer = sum("who" in one.senses for one in tokens) == 1
        has_two_deeds = any_has(tokens[:at], "action") and any_has(tokens[at + 1 :], "action", "asleep")
        is_at_once = text in ("while", "ながら") and is_one_doer and has_two_deeds
        return "Each of the cast does one thing at a time." if is_at_once else ""
    if text.startswith(_GETTING) and last.text == "を" and "amount" in near(tokens, at - 2).senses:
        is_the_viewers = "viewer" in tokens[0].senses and near(tokens, 1).text in ("が", "は")
        return "Viewers send money, and the house gets it." * is_the_viewers
    if text in ("別", "違う") and near(tokens, at + 1 + (text == "別")).text in ("部屋", "金額"):
        return "Say which, or how much."
    if text in ("前", "前に") and ("time" in last.senses or last.text in ("る", "う", "く", "する")):
        return "Write the steps in the order in which they happen, with the time itself."
    lists = [senses.get(name) for name in ("who", "item", "viewer") if "," in text]
    is_choice = any(isinstance(one, Several) and one.any for one in lists)
    return (
        "Say which of them it is."
        if is_choice and not any_has(tokens, "not", "vote", "options", "bare")
        else ""
    )
