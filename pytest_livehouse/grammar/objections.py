"""The phrases that must not be passed over, and that no meaning can honour."""

import re

from livehouse.core.errors import BadInput
from pytest_livehouse.grammar.lexicon import FILLER, Several, Token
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
_IN_CHAT = re.compile("in (?:the )?(?:live )?chat|チャット(?:欄)?[でに]|コメント欄[でに]")
# After a verb: it is only begun, about to be done, or forced on someone.
_NOT_JUST_DONE = re.compile(
    ".{0,2}?(?:かけ|ところ(?:だ|で[あす]|$)|[わかたまばら]され|させられ)|買いに(?:行|い[くっ])"
)
_A_VIEWERS = re.compile(
    "(?:tip|donation|super ?chat|banner|comment|question)s?"
    "|投げ銭|スパチャ|スーパーチャット|バナー|コメント|質問"
)
_STILL_TO_DO = re.compile("still (?:has|have|needs?) to|yet to")


def refuse_objectionable(tokens: list[Token], checking: bool) -> None:
    for at, token in enumerate(tokens):
        for objection in (
            (_to_any_step, _to_a_check, _to_a_verb, _to_an_owner) if checking else (_to_any_step, _to_a_deed)
        ):
            if advice := objection(tokens, at):
                raise BadInput(f"{token.text} cannot be read here. {advice}")


def _outline(tokens: list[Token]) -> str:
    return " ".join("#" if "money" in one.senses else one.text for one in tokens)


def _to_a_check(tokens: list[Token], at: int) -> str:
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
    is_one_doer = text in ("while", "ながら") and sum("who" in one.senses for one in tokens) == 1
    is_at_once = is_one_doer and any_has(tokens[:at], "action") and any_has(later, "action", "asleep")
    if is_at_once or (text.endswith("たまま") and any_has(later[:1], "item") and not any_has(later, "thank")):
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
    if "who" in senses and _is_the_giver(tokens, at):
        return "Things come from viewers, or from the shop."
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


def _to_a_verb(tokens: list[Token], at: int) -> str:
    (text, senses), later = tokens[at], tokens[at + 1 :]
    if senses.keys() & {"thank", "reply", "greet"}:
        if any(_IN_CHAT.fullmatch(one.text) for one in (near(tokens, at - 1), *later)):
            return "The cast speak on the stream, and write nothing in chat."
        is_listed = [*map(_kind, later)] == ["viewer", "list", "who"]
        if is_listed and text.isascii():
            return "The cast thank, answer and greet viewers."
    if senses.keys() & {"action", "buy", "say"} and not text.isascii():
        ending = "".join(one.text for one in later)
        if _NOT_JUST_DONE.match(text[-1] + ending) and all(map(_is_small, later)):
            return "Say what happens, in the plain form of the verb."
        if "buy" in senses and "あげ" in ending and any(_is_given_to(tokens, place) for place in range(at)):
            return "Viewers give things to the house."
    is_the_casts = near(tokens, at - 1).text.lower() == "they" and text.startswith(("ask", "request"))
    is_the_casts |= text in ("ほしが", "欲しが")
    if is_the_casts and any_has(tokens, "item") and not any_has(tokens, "viewer", "tip"):
        return "Only viewers wish for things. Say who does."
    is_moved = text.startswith("持っ") and "".join(one.text for one in later).startswith(("ていく", "て行"))
    return "Say that they buy, own or use it." * is_moved


def _to_an_owner(tokens: list[Token], at: int) -> str:
    """二人の and `everyone's` can be of viewers, and a character's name cannot."""
    token, owned = tokens[at], near(tokens, at + 2)
    is_the_casts = "who" in token.senses and "viewer" not in token.senses
    is_the_casts &= not token.is_group or token.text in ("couple", "family", "夫婦", "家族")
    is_a_viewers = _A_VIEWERS.fullmatch(owned.text) or ("name" in owned.senses and any_has(tokens, "banner"))
    if is_the_casts and is_a_viewers and near(tokens, at + 1).text in ("'s", "の"):
        return "Tips, comments and banners are the viewers'."
    if "heads" in token.senses and any(one.text in ("languages", "言語") for one in tokens[at + 1 : at + 3]):
        return "A reply is in one language, that of its comment."
    return ""


def _is_small(token: Token) -> bool:
    return FILLER in token.senses or "not" in token.senses


def _kind(token: Token) -> str:
    return next((name for name in ("viewer", "who", "list") if name in token.senses), "")


def _is_given_to(tokens: list[Token], at: int) -> bool:
    after = [one.text for one in tokens[at + 1 : at + 3] if one.text != "さん"]
    return "viewer" in tokens[at].senses and after[:1] == ["に"]


def _is_the_giver(tokens: list[Token], at: int) -> bool:
    is_marked = near(tokens, at - 1).text in ("from", "by") or near(tokens, at + 1).text in ("から", "に")
    is_a_gift = any_has(tokens, "item") and any_has(tokens, "gifted", "gained")
    return is_marked and is_a_gift and not any_has(tokens, "action", "buy", "perform", "thank", "reply")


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


def _to_any_step(tokens: list[Token], at: int) -> str:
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
    return ""


def _to_a_deed(tokens: list[Token], at: int) -> str:
    (text, senses), last = tokens[at], near(tokens, at - 1)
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
