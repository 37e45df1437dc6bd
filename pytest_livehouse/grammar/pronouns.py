"""Who `he`, `she` and `they` can stand for."""

from typing import Any

from livehouse.core.show import Show
from pytest_livehouse.gherkin.slots import SAME_VIEWER
from pytest_livehouse.grammar.lexicon import Several, Token, plain_name, pronoun_of
from pytest_livehouse.grammar.quantities import Senses

Mentions = tuple[tuple[str, Any], ...]

SINGULAR = ("he", "she")
_SUBJECTS = ("he", "she", "彼", "彼女")
# What a scenario can tell only of the cast.
_OF_THE_CAST = frozenset({"action", "stat", "state", "asleep", "awake", "wake", "room", "use", "doer"})


def is_a_subject(token: Token) -> bool:
    return token.text.strip().lower() in _SUBJECTS


def latest_viewer(mentions: Mentions) -> Any:
    return _as_referent(next(one for concept, one in reversed(mentions) if concept == "viewer"))


def _as_referent(viewer: Any) -> Any:
    return viewer if isinstance(viewer, Several) or viewer[0] != "\0" else SAME_VIEWER


def plural_referents(pronoun: str, mentions: Mentions, show: Show, keyword: str) -> Senses:
    found: Senses = {}
    for concept, value in reversed(mentions):
        if concept == "viewer":
            found.setdefault(concept, _as_referent(value))
        elif concept == "who" and isinstance(value, Several) and not value.any:
            found.setdefault(concept, value)
    if found.get("viewer") == SAME_VIEWER and pronoun == "them":
        del found["viewer"]  # one viewer is not `them`
    household = {"who": found.get("who", Several(show.humans))}
    return found | household if pronoun == "them" or keyword == "when" else household | found


def possible_viewers(pronoun: str, mentions: Mentions) -> list[str]:
    """The latest first. An uncommon name goes with either pronoun, so an earlier one may be meant."""
    viewers = [one for concept, one in reversed(mentions) if concept == "viewer" and isinstance(one, str)]
    possible = [one for one in viewers if pronoun_of(plain_name(one)) in ("", pronoun)]
    sure = next((one for one in possible if pronoun_of(plain_name(one))), None)
    return [*dict.fromkeys(filter(None, [*possible[:1], sure]))]


def singular_referents(token: Token, clause: list[Token], mentions: Mentions, show: Show) -> Senses:
    """The character and the viewer that it can stand for, the later mentioned first."""
    pronoun, found = token.senses["pronoun"], dict[str, Any]()
    possible = possible_viewers(pronoun, mentions)
    present = {concept for one in clause for concept in one.senses}
    if is_a_subject(token):  # `John says he is hungry`
        earlier = clause[: clause.index(token)]
        mentions += tuple(("who", one.senses["who"]) for one in earlier if "who" in one.senses)

    def suits(who: Any) -> bool:
        return isinstance(who, str) and ((show.characters[who].looks or who) == "john") == (pronoun == "he")

    for concept, value in reversed(mentions):
        if concept == "viewer" and value in possible[:1]:
            found.setdefault(concept, _as_referent(value))
        elif concept == "who" and suits(value) and not (found and present.isdisjoint(_OF_THE_CAST)):
            found.setdefault(concept, value)
    if not possible:  # one of the cast needs no mention, and a name is only a hint
        if len(only := [who for who in show.humans if suits(who)]) == 1:
            found.setdefault("who", only[0])
        if any(concept == "viewer" for concept, _ in mentions):
            found = {"viewer": latest_viewer(mentions)} | found
    if "doer" in token.senses or len(possible) > 1:
        found.pop("viewer", None)
    return found


def doubt_about(tokens: list[Token], mentions: Mentions) -> str:
    """Why a pronoun may have left the sentence with no reading."""
    for token in (one for one in tokens if one.senses.get("pronoun") in SINGULAR):
        viewers = possible_viewers(token.senses["pronoun"], mentions)
        names = [one if one[0] != "\0" else "the latest viewer" for one in viewers]
        word = token.text.strip()
        if len(names) > 1:
            return f"{word!r} could be {' or '.join(names)}. Write the name."
        if names:
            return f"{word!r} would be {names[0]}, and this cannot be said of a viewer. Write the name."
    return ""
