"""`only Mika`, `everyone but Bob` and `both tips`, which speak of more than they name."""

import re
from typing import NamedTuple

from livehouse.core.errors import BadInput
from pytest_livehouse.grammar.lexicon import ENDING, FILLER, Token

SOLE, EXCEPT = "sole", "except"  # each has the concept that it singles out
AMONG = "among"

_PLACES = {"first": 0, "earlier": 0, "second": 1, "third": 2, "last": -1, "latest": -1}
_PLACES |= {"最初": 0, "2回目": 1, "二回目": 1, "2つ目": 1, "二つ目": 1, "最後": -1}
_EVERY = {"all", "each", "heads"}
_DEFINITE = ("the", "her", "his", "their", "'s", "those", "these")
_NOUNS = {
    "tip": "tip|donation|gift|super ?chat|banner|wish|投げ銭|スパチャ|スーパーチャット|ギフト|バナー",
    "comment": "comment|reply|repli|コメント",
    "words": "message|メッセージ",
    "sender": "tipper|follower|commenter",
    "fund": "fund|積立|積み立て",
}
_PEOPLE = ("viewer", "who")
_BUT = ("but", "except", "other than", "besides", "apart from")
_TRAILING = ("だけ", "のみ", "しか", "alone", "the only one")
_NUMBERS = ("bound", "times", "crowd", "money", "span", "target", "delta")
_VERBS = {"thank", "reply", "greet", "own", "buy"}
_THEIRS = {ENDING, "comment", "tip", "name"}  # みかのコメントだけ


class Among(NamedTuple):
    """Each of the messages of one kind, or the one in that place."""

    kind: str
    least: int
    place: int | None
    anyones: bool = False  # `their comments` are not just the latest viewer's

    def __str__(self) -> str:
        return (
            f"every {self.kind}" if self.place is None else f"{self.kind}s, number {self.place + 1 or 'last'}"
        )


def counted(tokens: list[Token]) -> list[Token]:
    done: list[Token] = []
    for token in tokens:
        among = _among(token, [one for one in done if one.text not in ("of", "の")][-2:])
        if among and among.place is not None:
            if any("ignore" in one.senses for one in tokens):  # `the second tip` may be a repeat
                among = None
            else:
                del done[-1 - (done[-1].text == "の")]
        elif among:  # which says all that `each` did
            done[-2:] = [
                Token(one.text, one.senses | {FILLER: True}) if one.senses.keys() & _EVERY else one
                for one in done[-2:]
            ]
        done += [token, *([Token("", {AMONG: among})] if among else ())]
    return done


def _among(noun: Token, before: list[Token]) -> Among | None:
    text = noun.text.strip().lower()
    kind = next((kind for kind, words in _NOUNS.items() if re.fullmatch(f"(?:{words})(?:e?s)?", text)), "")
    if not (kind and before):
        return None
    word = before[-1].text.strip().lower()
    if word in _PLACES and (not word.isascii() or before[0].text.lower() in _DEFINITE) and kind != "fund":
        return Among(kind, 1, _PLACES[word])
    lead = before[0] if word == "the" and before[0].senses.keys() & _EVERY else before[-1]
    is_plural = text.endswith("s") and word in _DEFINITE
    if not (is_plural or lead.senses.keys() & _EVERY or (word == "no" and kind == "tip")):
        return None
    if kind == "fund":
        raise BadInput("name each fund, in a clause of its own")
    return Among(kind, lead.senses.get("heads", 1), None, word == "their")


def focused(tokens: list[Token], checking: bool) -> list[Token]:
    """A deed can be done by `only Mika`. That `only John` sleeps can be checked, and not brought about."""
    for at, token in enumerate(tokens):
        concept = _singled_out(tokens, at) if "only" in token.senses else ""
        if concept and (checking or concept == "who"):
            return [*tokens[:at], Token(token.text, {SOLE: concept}), *tokens[at + 1 :]]
        if checking and token.text in (*_BUT, "以外") and (reworded := _with_exception(tokens, at)):
            return reworded
    if checking and any(not one.senses.keys().isdisjoint(_NUMBERS) for one in tokens):  # `only once` is once
        return [
            Token(one.text, one.senses | {FILLER: True}) if "only" in one.senses else one for one in tokens
        ]
    return tokens


def _concept(token: Token | None, *among: str) -> str:
    return next((name for name in among if token and name in token.senses), "")


def _singled_out(tokens: list[Token], at: int) -> str:
    if tokens[at].text == "alone" and (concept := _concept(tokens[0], *_PEOPLE)):
        return concept
    if tokens[at].text in _TRAILING:
        passed = _THEIRS | {FILLER}
        before = (one for one in reversed(tokens[:at]) if passed.isdisjoint(one.senses) or _is_named(one))
        return _concept(next(before, None), *_PEOPLE, "item")
    passed = {FILLER, *(_VERBS if tokens[at].text == "only" else ())}  # `just thanked` is of time
    after = (one for one in tokens[at + 1 :] if passed.isdisjoint(one.senses) or _is_named(one))
    return _concept(next(after, None), *_PEOPLE, "item")


def _is_named(token: Token) -> bool:
    return FILLER not in token.senses and bool(_concept(token, *_PEOPLE, "item"))


def _is_everyone(token: Token) -> bool:
    return token.is_group or "all" in token.senses or "someone" in token.senses


def _with_exception(tokens: list[Token], at: int) -> list[Token]:
    """`nobody but Mika` is `only Mika`."""
    is_english = tokens[at].text.isascii()
    before, after = tokens[:at], tokens[at + 1 :]
    if is_english and not (before and _is_everyone(before[-1])):
        return []
    near = after if is_english else reversed(before)
    named = next((one for one in near if FILLER not in one.senses), None)
    if not (concept := _concept(named, *_PEOPLE)):
        return []
    if any("and" in one.senses and "list" in one.senses for one in (*before, *after) if one.text.isascii()):
        raise BadInput(f"give the part with `{tokens[at].text}` a step of its own")
    rest = [one for one in (*before, *after) if one is named or not _is_everyone(one)]
    affirmed = [one for one in rest if "not" not in one.senses]
    return [Token("", {EXCEPT if len(affirmed) == len(rest) else SOLE: concept}), *affirmed]
