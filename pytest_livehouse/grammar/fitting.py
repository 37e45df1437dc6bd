"""Gives each word of a clause a place in one meaning."""

from collections.abc import Iterator, Set
from itertools import islice, product
from typing import Any

from livehouse.core.errors import BadInput
from pytest_livehouse.grammar.focus import AMONG, EXCEPT, SOLE
from pytest_livehouse.grammar.lexicon import FILLER, Several, Token
from pytest_livehouse.grammar.meaning import VALUED, Meaning
from pytest_livehouse.grammar.quantities import Senses

_MAX_CHOICES = 512
_ON_ANY_CHECK = frozenset(
    {"not", "ever", "now", "within", "after", "eventually", "time", "span", SOLE, EXCEPT, AMONG}
)
_ON_ANY_DEED = frozenset({"after", "ago", "done", "now", "time", "tomorrow"})
# Who a viewer is. Any deed of a viewer may say so.
TRAITS = frozenset({"someone", "newcomer", "regular", "nth", "bad_name", "bot"})
# What a deed may mention and be no other deed for it. A check passes over none of these.
_SCENERY = frozenset(
    {"house", "again", "only", "before", "first", "last", "each", "fresh", "stay", "else", "watch", "contain"}
    | {"at_once", "together", "daily", "whole", "name", "become", "recent", "original", "order"}
)
_NOTED = (
    "at_once", "reach", "soon", "total", "heads", "by_then", "arrive", "nearly", "worded", "beforehand",
    "meal", "back", "earn", "leads", "led", "daily", "eve_of", "stopped", "for_whom",
    "always", "wage", "alike", "alert", "every_one", "till", "later", "lasting", "begins", "degree",
    "about", "credited", "going", "gained", "instead", "handled", "one_line",
    "per_cycle", "resumed", "plural", "asking", "definite",
    "showing", "as_yet", "gifted", "place", "party", "added", "surplus",
    "time_side", "insult", "since", "today",
)  # fmt: skip
_DOING = {"send", "say", "comment", "tip", "amount", "gesture", "vote", "visit"}
_SPEAKING = {"say", "thank", "reply", "remember", "greet", "sorry", "react", "drowsy", "diary", "chatter"}


class Ambiguous(BadInput):
    pass


def each(value: Any) -> tuple[Any, ...]:
    return value.values if isinstance(value, Several) else (value,)


def fits(
    meaning: Meaning, tokens: list[Token], meant: list[Senses], implied: Senses, verbs: set[str]
) -> Iterator[tuple[tuple[int, ...], Senses]]:
    """Each way to give every token a place, and its cost: words passed over, and things left unsaid."""
    allowed = meaning.allows | (_ON_ANY_CHECK if meaning.checks else _ON_ANY_DEED)
    spare = {FILLER} if meaning.checks else _SCENERY | {FILLER}
    if not any(token.senses.keys() & _DOING for token in tokens):
        spare = spare - {"name"}  # `her name is "Mi"` is no comment
    noted = [*_NOTED]  # whatever other place its word takes
    if "viewer" in allowed and not meaning.checks:
        allowed, noted = allowed | TRAITS, [*noted, "newcomer"]
    options = [_places(token, meaning, allowed, spare) for token in tokens]
    if not all(options):
        return
    for names in islice(product(*options), _MAX_CHOICES):
        senses = _gathered(meaning, tokens, names)
        # It must say something that the meaning needs, unless it shares a verb: `and two in English`.
        if not senses or not any(group & (senses.keys() | verbs) for group in meaning.needs):
            continue
        if not senses.keys() & meaning.allows:
            continue
        cost, age = names.count(FILLER), 0
        for referents in meant:
            name = next((name for name in referents if name in allowed and name not in senses), None)
            if name and (name == next(iter(referents)) or any(name in group for group in meaning.needs)):
                senses[name] = referents[name]
                if name == "viewer" and any(one.senses.get("pronoun") in ("they", "them") for one in tokens):
                    senses["plural"] = True
                if name == "who" and isinstance(senses[name], Several) and senses.keys() & _SPEAKING:
                    senses[name] = senses[name]._replace(any=True)  # one speaks for all of `them`
        if "viewer" not in senses and any(one.senses.get("pronoun") == "them" for one in tokens[:1]):
            senses["plural"] = True  # `they are answered`
        if isinstance(who := senses.get("who"), Several) and who.group and senses.keys() & _SPEAKING:
            senses["who"] = who._replace(any=True)
        is_counted = senses.keys() & {"reply", "thank"} and senses.keys() & {"bound", "times", "crowd"}
        if is_counted and isinstance(who := senses.get("who"), Several) and who.any:
            del senses["who"]  # between them
        if "fund" in senses and "item" in implied and any("it" in one.senses for one in tokens):
            senses.setdefault("item", implied["item"])  # its fund
        for group in meaning.needs:
            if not group & senses.keys():
                if not (name := next((name for name in reversed(implied) if name in group), None)):
                    break
                senses[name], cost = implied[name], cost + 2
                age += (name not in ("who", "viewer")) * [*reversed(implied)].index(name)
        else:
            if any(senses[one] not in senses for one in (SOLE, EXCEPT) if one in senses):
                continue
            senses |= {name: one.senses[name] for one in tokens for name in noted if name in one.senses}
            yield (
                (
                    cost,
                    age,
                    meaning.general,
                    len(senses.keys() - meaning.allows - TRAITS - {*_NOTED}),
                    -len(meaning.needs),
                ),
                senses,
            )


def _places(token: Token, meaning: Meaning, allowed: Set[str], spare: Set[str]) -> list[str]:
    """A word that changes what is said must make a difference, or the meaning is not the one."""
    senses = token.senses
    if meaning.checks and "untestable" in senses:
        return []
    if "decisive" in senses or (meaning.checks and "claim" in senses):
        heeded = meaning.heeds - {"say"} | {"again"}  # to whisper is more than to say
        return [name for name in senses if name in allowed and name in heeded]
    return [name for name in senses if name in allowed] + [FILLER] * (not spare.isdisjoint(senses))


def _clash(one: Any, other: Any) -> bool:
    """`weather` and `rain` do not."""
    return one is not True and other is not True and bool(one != other)


def _gathered(meaning: Meaning, tokens: list[Token], names: tuple[str, ...]) -> Senses | None:
    senses: Senses = {}
    for token, name in zip(tokens, names, strict=True):
        if name == FILLER:
            continue
        value = token.senses[name]
        if {"who", "viewer"} <= token.senses.keys() & meaning.allows:
            raise Ambiguous(
                f"{token.text} can be read in 2 ways: as the character, or as the viewer of that name. "
                "Put a viewer's name in quotation marks."
            )
        if name == "who" and senses.get(name, value) != value and "other" in meaning.allows:
            name = "other"
        if name == "span" and name in senses and senses[name].wall_seconds(1) == value.wall_seconds(1):
            continue  # 1 cycle (10 minutes)
        if name in senses and (
            name == "not" or (_clash(senses[name], value) and name in VALUED | _ON_ANY_CHECK)
        ):
            return None
        senses[name] = senses.get(name, True) if value is True else value
    if "crowd" in senses and "viewer" in senses and not meaning.checks:
        names = each(senses["viewer"])  # three viewers and Mika are not Mika three times
        if names[0][0] == "\0" or not senses.pop("crowd").allows(len(names)):
            return None
    return senses
