"""Makes one token of the words that stand for one thing, such as a list."""

import re
from itertools import pairwise

from pytest_livehouse.gherkin.values import Span
from pytest_livehouse.grammar.focus import counted, focused
from pytest_livehouse.grammar.lexicon import ENDING, FILLER, Several, Token, data
from pytest_livehouse.grammar.neighbours import any_has, in_context, near
from pytest_livehouse.grammar.objections import refuse_objectionable
from pytest_livehouse.grammar.roles import cast_in_roles

UNKNOWN = "unknown"
THEN = ("then", "and then", "その後", "それから", "続いて")

_LISTS = "who viewer item option action stat text effect room emotion lang amount abuse weather"
_SPANS = ("span", "after", "within", "ago")
_GETS = ("gets", "got", "has", "had", "receives")
_WAYS = ("up", "down", "better", "worse")
_SCORE = re.compile(r"\w+ ?(?:-|to) ?\w+")
_TWO_KANJI = re.compile("[一-龥]{2}")
_AFTER_A_NOUN = re.compile("$|[^ぁ-ん]|[がはをにのもでだとへ]|する|され|し[たてなま]")
_NAME_WITH_HONORIFIC = re.compile("[ぁ-ん]{2,6}(?:さん|くん|ちゃん)")


def joined(tokens: list[Token], checking: bool) -> list[Token]:
    tokens = _unknown_compounds(tokens) if checking else tokens
    for join in (
        _without_shika, _without_zuni, _neither, _unknowns, _spans, _crowds, _shortfalls, _scores,
        _options, _lists,
    ):  # fmt: skip
        tokens = join(tokens)
    refuse_objectionable(tokens, checking)
    tokens = focused(in_context(tokens, checking), checking)
    return cast_in_roles(counted(tokens)) if checking else _bad_names(tokens)


def _without_shika(tokens: list[Token]) -> list[Token]:
    """The ない of しか…ない denies nothing."""
    start = next((at for at, token in enumerate(tokens) if token.text == "しか"), len(tokens))
    end = next((at for at in range(start, len(tokens)) if "not" in tokens[at].senses), len(tokens))
    return tokens[:end] + tokens[end + 1 :]


def _without_zuni(tokens: list[Token]) -> list[Token]:
    """ずに denies the verb before it, and then begins another clause."""
    parted = [Token("ず", {"not": True}), Token("に", {"and": True, FILLER: True})]
    return [part for token in tokens for part in (parted if token.text == "ずに" else [token])]


def _neither(tokens: list[Token]) -> list[Token]:
    """To go neither up nor down, 増えも減りもしない, is not to change."""
    ways = [
        at for at, one in enumerate(tokens) if one.senses.get("trend") in _WAYS and FILLER not in one.senses
    ]
    if len(ways) != 2 or not any("not" in one.senses for one in tokens):
        return tokens
    first, second = ways
    between = tokens[first + 1 : second]
    is_a_pair = any(one.text == "も" or "or" in one.senses for one in between)
    if not is_a_pair or not all(one.senses.keys() & {FILLER, "or"} for one in between):
        return tokens
    if tokens[first].senses["trend"] == tokens[second].senses["trend"]:
        return tokens
    return [*tokens[:first], Token(tokens[first].text, {"trend": "change"}), *tokens[second + 1 :]]


def _scores(tokens: list[Token]) -> list[Token]:
    """`wins 2-1`, `by two votes to one` and 2対1 give no range."""
    numbers = [at for at, one in enumerate(tokens) if "bound" in one.senses]
    if not numbers or not any(one.senses.keys() & {"win", "lose"} for one in tokens):
        return tokens
    first, last = numbers[0], numbers[-1]
    one, other = tokens[first].senses["bound"], tokens[last].senses["bound"]
    is_joined = tokens[last - 1].text == "対" or tokens[last].text.startswith("to ")
    if len(numbers) == 2 and is_joined and one.low == one.high and other.low == other.high:
        score = one.low, other.low
    elif (
        len(numbers) == 1
        and _SCORE.fullmatch(str(one))
        and not any("vote" in t.senses for t in tokens[last:])
    ):
        score = one.low, one.high
    else:
        return tokens
    return [
        *tokens[:first],
        Token(tokens[first].text, {"score": tuple(map(int, score))}),
        *tokens[last + 1 :],
    ]


def _unknown_compounds(tokens: list[Token]) -> list[Token]:
    """A word of two kanji is not the sum of them: 返金 is no reply, though 返 is."""
    affixes, done = data()["affixes"], list[Token]()
    for at, token in enumerate(tokens):
        if done and len(token.text) == 1 and _TWO_KANJI.fullmatch(pair := done[-1].text + token.text):
            is_noun = _AFTER_A_NOUN.match("".join(one.text for one in tokens[at + 1 : at + 3]))
            if is_noun and pair[0] not in affixes["before"] and pair[1] not in affixes["after"]:
                done[-1] = Token(pair, {UNKNOWN: True})
                continue
        done.append(token)
    return done


def _unknowns(tokens: list[Token]) -> list[Token]:
    """Whole words, for the error to name."""
    done: list[Token] = []
    for token in tokens:
        if done and UNKNOWN in token.senses and UNKNOWN in done[-1].senses and not token.text.isascii():
            token = Token(done.pop().text + token.text, token.senses)
        done.append(token)
        start = next((at for at in reversed(range(len(done))) if ENDING not in done[at].senses), 0)
        name = "".join(one.text for one in done[start:])
        if UNKNOWN in done[start].senses and _NAME_WITH_HONORIFIC.fullmatch(name):
            done[start:] = [Token(name, {UNKNOWN: True})]
    return done


def _spans(tokens: list[Token]) -> list[Token]:
    """4分59秒, and `1 hour and 10 minutes`. `1 cycle (10 minutes)` is left alone."""
    done: list[Token] = []
    for token in tokens:
        at = len(done) - 1 - (len(done) > 1 and done[-1].text == "and")
        roles = [next((n for n in _SPANS if n in one.senses), "") for one in (*done[at : at + 1], token)]
        if len(roles) == 2 and all(roles):
            first, second = done[at].senses[roles[0]].wall_seconds(1), token.senses[roles[1]].wall_seconds(1)
            if first > second:
                role = roles[roles[0] == "span"]
                done[at:] = [Token(f"{done[at].text} {token.text}", {role: Span(0, int(first + second))})]
                continue
        done.append(token)
    return done


def _crowds(tokens: list[Token]) -> list[Token]:
    """In `6 Japanese viewers` and `4 regulars`, the number is of people."""
    done = list(tokens)
    for at, token in enumerate(tokens):
        if token.senses.keys() == {"bound"} and token.text.isascii():
            later = (one for one in tokens[at + 1 :] if not one.senses.keys() & {"lang", "else", "platform"})
            noun = next(later, token)
            if noun.senses.keys() & {"someone", "regular"} and "who" not in noun.senses:
                done[at] = Token(token.text, {"crowd": token.senses["bound"]})
    return done


def _shortfalls(tokens: list[Token]) -> list[Token]:
    """Of a fund or on the way to an item, あと200円 and 残り200円 are what it lacks."""
    is_toward = any("item" in one.senses and other.text == "まで" for one, other in pairwise(tokens))
    if not is_toward and not any("fund" in one.senses for one in tokens):
        return tokens
    done: list[Token] = []
    for token in tokens:
        if is_toward and token.text == "まで":
            token = Token(token.text, {"fund": True})
        elif "money" in token.senses and token.text.startswith("あと"):
            done.append(Token("あと", {"short": True}))
        elif "money" in token.senses and done and done[-1].text == "残り":
            done[-1] = Token("残り", {"short": True})
        done.append(token)
    return done


def _options(tokens: list[Token]) -> list[Token]:
    """Where a vote is spoken of, whatever is named may be on its ballot."""
    if not any(one.senses.keys() & {"vote", "win", "options"} for one in tokens):
        return tokens
    numbers = [str(one.senses["bound"]) for one in tokens if one.senses.keys() == {"bound"}]
    if numbers[:2] == ["1", "2"] and any(one.senses.keys() & {"options", "between"} for one in tokens):
        tokens = [one for one in tokens if one.senses.keys() != {"bound"}]  # 1 curry and 2 ramen
    done: list[Token] = []
    for at, token in enumerate(tokens):
        has_votes = any_has(tokens[:at], "vote") and near(tokens, at + 1).text in _GETS  # and ramen gets one
        if UNKNOWN in token.senses or (has_votes and "item" in token.senses):
            token = Token(token.text, {"option": token.text})
        elif token.senses.keys() & {"item", "text"}:
            token = Token(token.text, {"option": token.text.strip('"')} | token.senses)
        done.append(token)
    return done


def _bad_names(tokens: list[Token]) -> list[Token]:
    """`whose name has a slur in it` tells of the viewer, and not of what they write."""
    if any(one.senses.keys() & {"llm", "verdict"} for one in tokens):
        return tokens
    said = [at for at, one in enumerate(tokens) if FILLER not in one.senses and "contain" not in one.senses]
    for pair in pairwise(said):
        one, other = (tokens[at].senses for at in pair)
        for name, fault in ((one, other), (other, one)):
            if "name" in name and fault.keys() & {"abuse", "block"}:
                first, last = pair
                kept = [t for t in tokens[first:last] if "viewer" in t.senses or "someone" in t.senses]
                rest = list(tokens[last + 1 :])
                while rest and rest[0].senses.keys() & {"abuse", "gate", "words"}:
                    del rest[0]
                bad = Token("", {"bad_name": fault.get("abuse", True)})
                return [*tokens[:first], *kept, bad, *rest]
    return tokens


def _lists(tokens: list[Token]) -> list[Token]:
    """`John and Sara`, and `eats or cooks`."""
    listed: list[Token] = []
    for token in tokens:
        if token.text in ("all", "全員") and listed and isinstance(listed[-1].senses.get("who"), Several):
            continue  # John, Sara and Eve all eat
        at = len(listed)
        while (
            at
            and listed[at - 1].senses.keys() & {FILLER, "and", "or"}
            and "pronoun" not in listed[at - 1].senses
        ):
            at -= 1
        first, between = listed[at - 1] if at else token, listed[at:]
        shared = [name for name in first.senses if at and name in _LISTS.split() and name in token.senses]
        either = any("or" in one.senses for one in between)
        is_list = either or any("list" in one.senses for one in between) or (not between and "text" in shared)
        is_list |= shared == ["option"] and any("options" in one.senses for one in tokens)  # 1番がカレー
        is_list &= not any(one.text in ("is", "are") for one in between)  # John is up and Sara is asleep
        is_list &= shared != ["action"] or not any(one.text in THEN for one in between)
        counted = at > 1 and "bound" in listed[at - 2].senses  # 3 noodles and a kotatsu
        if shared and is_list and FILLER not in token.senses and not counted:
            senses = {name: _both(first.senses[name], token.senses[name], either) for name in shared}
            listed[at - 1 :] = [Token(f"{first.text}, {token.text}", senses)]
        else:
            listed.append(token)
    return listed


def _both(one: object, other: object, either: bool) -> Several:
    parts = [part.values if isinstance(part, Several) else (part,) for part in (one, other)]
    return Several(tuple(dict.fromkeys((*parts[0], *parts[1]))), either)
