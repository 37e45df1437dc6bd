"""`only Mika` and `everyone but Bob`, which also say something of all who are not named."""

from pytest_livehouse.grammar.lexicon import ENDING, FILLER, Token

SOLE, EXCEPT = "sole", "except"  # each has the concept that it singles out

_PEOPLE = ("viewer", "who")
_BUT = ("but", "except", "other than", "besides")
_TRAILING = ("だけ", "のみ", "しか", "alone")
_VERBS = {"thank", "reply", "greet", "own", "buy"}
_THEIRS = {ENDING, "comment", "tip", "name"}  # みかのコメントだけ


def focused(tokens: list[Token]) -> list[Token]:
    for at, token in enumerate(tokens):
        if "only" in token.senses and (concept := _singled_out(tokens, at)):
            return [*tokens[:at], Token(token.text, {SOLE: concept}), *tokens[at + 1 :]]
        if token.text in (*_BUT, "以外") and (reworded := _with_exception(tokens, at)):
            return reworded
    return tokens


def _concept(token: Token | None, *among: str) -> str:
    return next((name for name in among if token and name in token.senses), "")


def _singled_out(tokens: list[Token], at: int) -> str:
    if tokens[at].text in _TRAILING:
        before = (one for one in reversed(tokens[:at]) if _THEIRS.isdisjoint(one.senses) or _is_named(one))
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
    rest = [one for one in (*before, *after) if one is named or not _is_everyone(one)]
    affirmed = [one for one in rest if "not" not in one.senses]
    return [Token("", {EXCEPT if len(affirmed) == len(rest) else SOLE: concept}), *affirmed]
