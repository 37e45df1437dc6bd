"""Finds the meaning of each clause. Every word must be accounted for, and a tie is an error."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import chain
from typing import Any, NamedTuple

from livehouse.core.errors import BadInput
from livehouse.core.show import Show
from pytest_livehouse.gherkin.phrases import Sentence
from pytest_livehouse.gherkin.slots import SAME_VIEWER, STRANGER
from pytest_livehouse.grammar.clauses import Clause, linked, with_closeness
from pytest_livehouse.grammar.fitting import TRAITS, Ambiguous, each, fits
from pytest_livehouse.grammar.joining import UNKNOWN
from pytest_livehouse.grammar.lexicon import (
    ASIDE,
    FILLER,
    Token,
    key_of,
    lexicon_for,
    plain_name,
)
from pytest_livehouse.grammar.meaning import QUALIFIERS, Meaning, meanings
from pytest_livehouse.grammar.neighbours import any_has, near
from pytest_livehouse.grammar.pronouns import (
    SINGULAR,
    Mentions,
    doubt_about,
    is_a_subject,
    latest_viewer,
    plural_referents,
    singular_referents,
)
from pytest_livehouse.grammar.quantities import Senses
from pytest_livehouse.grammar.rewording import (
    among_viewers,
    in_order,
    occasions,
    rewordings,
    sequences,
    shared_deeds,
)
from pytest_livehouse.grammar.tokens import Tokeniser

MAX_TOKENS = 80
_ARTICLES = ("a", "an", "the", "some", "there")
# What a check may bring about for itself: `she is thanked once the screen is back`.
_OCCASIONS = ("screen_is_on", "screen_reloads", "restart", "resume", "streak_ends", "vote_closes")
# Under When, a check of one of these is waited for: `when the thanks have aired`.
_EVENTS = frozenset(
    {"thank", "reply", "greet", "banner", "use", "perform", "diary", "happening", "neighbour", "win"}
    | {"chatter", "buy", "project", "holiday", "title"}
)
_BINDING = QUALIFIERS | {ASIDE, "claim", "decisive", "untestable", "together", "first", "last", "stay"}
_CARRIED = ("who", "viewer", "item", "stat", "love", "balance")
_SPOKEN_OF = ("tip", "comment", "reply", "vote", "streak", "fund")  # which a check need not name again
_SHARED = (
    *_CARRIED,
    "own",
    "buy",
    "tip",
    "comment",
    "thank",
    "reply",
    "vote",
    "fund",
    "price",
)  # from one clause of a sentence to the next


class Talk(NamedTuple):
    """What the scenario has spoken of so far, the latest last: what `she` and `it` can mean."""

    mentions: Mentions = ()

    @property
    def viewers(self) -> tuple[str, ...]:
        return tuple(name for concept, value in self.mentions if concept == "viewer" for name in each(value))

    def after(self, senses: Senses) -> "Talk":
        senses = {"viewer": STRANGER} | senses if "someone" in senses and "who" not in senses else senses
        if senses.keys() & {"amount", "gift"} and "fund" not in senses:
            senses = senses | {"tip": True}
        new = [(concept, senses[concept]) for concept in (*_SPOKEN_OF, *_CARRIED) if concept in senses]
        return Talk((*(one for one in self.mentions if one not in new), *new))


def cuts_of(text: str, keyword: str, show: Show, talk: Talk) -> list[list[Token]]:
    written = key_of(text)
    named = tuple(name for name in talk.viewers if name[0] != "\0" and key_of(plain_name(name)) in written)
    return _cuts(text, show, named, keyword != "then")


@lru_cache(maxsize=4096)
def _cuts(text: str, show: Show, viewers: tuple[str, ...], newcomers: bool) -> list[list[Token]]:
    return Tokeniser(Sentence.of(text), lexicon_for(show), viewers, newcomers).cuts()


@lru_cache(maxsize=4096)
def parse(text: str, keyword: str, show: Show, talk: Talk, table: bool = False) -> tuple[Clause, ...]:
    """As `read`, but a check that fails for one word is refused by that word."""
    clauses = read(text, keyword, show, talk, table)
    if keyword == "then" and clauses:
        clauses = with_closeness(clauses, cuts_of(text, keyword, show, talk)[0])
    if not (clauses or table):
        _refuse_pronoun(text, keyword, show, talk)
    cut = cuts_of(text, keyword, show, talk)[0] if keyword == "then" and not (clauses or table) else []
    for at, token in enumerate(cut if len(cut) <= MAX_TOKENS else ()):
        is_suspect = not token.senses.keys().isdisjoint(_BINDING)
        if is_suspect and _first_reading([[*cut[:at], *cut[at + 1 :]]], keyword, show, talk, table):
            raise BadInput(
                f"{token.text.strip()!r} cannot be checked here. Leave it out, or say it another way."
            )
    return clauses


def _refuse_pronoun(text: str, keyword: str, show: Show, talk: Talk) -> None:
    """If the sentence has a reading with fewer viewers to choose from, they are what is in the way."""
    if doubt := doubt_about(cuts_of(text, keyword, show, talk)[0], talk.mentions):
        others = tuple(one for one in talk.mentions if one[0] != "viewer")
        for mentions in (others, (*others, ("viewer", STRANGER))):
            if read(text, keyword, show, Talk(mentions)):
                raise BadInput(doubt)


def read(text: str, keyword: str, show: Show, talk: Talk, table: bool = False) -> tuple[Clause, ...]:
    """No clauses if it means nothing. Raises `Ambiguous` if it means two things."""
    checking = keyword == "then"
    cuts = [cut for cut in cuts_of(text, keyword, show, talk) if len(cut) <= MAX_TOKENS]
    if not checking:
        return _first_reading(cuts, keyword, show, talk, table)
    if cuts and (clauses := _with_occasion(cuts[0], show, talk)):
        return clauses
    clauses = _first_reading(cuts, keyword, show, talk, table)
    if not cuts or any("than" in one.senses for one in clauses):
        return clauses
    is_ordered = len(clauses) > 1 and any({"and", "order"} <= one.senses.keys() for one in cuts[0])
    return _in_sequence(cuts[0], show, talk) or (() if is_ordered else clauses)  # `after` is more than `and`


def _first_reading(
    cuts: list[list[Token]], keyword: str, show: Show, talk: Talk, table: bool
) -> tuple[Clause, ...]:
    checking = keyword == "then"
    others = (other for cut in cuts for other in rewordings(cut, checking))
    preferred = (other for cut in cuts for other in (among_viewers if checking else shared_deeds)(cut))
    for cut in chain(preferred, cuts, others):
        if not any(UNKNOWN in token.senses for token in cut):
            tokens = [Token("", {"table": True})] * table + in_order(cut, checking)
            if clauses := _Parser(tokens, keyword, show).clauses(0, talk, {}):
                return (
                    _affirmed_part(tokens, show, talk) + clauses
                    if checking and len(clauses) == 1
                    else clauses
                )
    return ()


def _affirmed_part(tokens: list[Token], show: Show, talk: Talk) -> tuple[Clause, ...]:
    """What is `shown without the link` is shown."""
    at = next((at for at, one in enumerate(tokens) if "not" in one.senses), 0)
    is_partial = at and (tokens[at].text == "without" or tokens[at - 1].text == "but")
    return _Parser(tokens[:at], "then", show).clauses(0, talk, {}) if is_partial else ()


def _with_occasion(cut: list[Token], show: Show, talk: Talk) -> tuple[Clause, ...]:
    for occasion, rest in occasions(cut) if not any(UNKNOWN in token.senses for token in cut) else ():
        deeds = _Parser(occasion, "when", show).clauses(0, Talk(), {})
        is_brought_about = len(deeds) == 1 and deeds[0].meaning.run.__name__ in _OCCASIONS
        if is_brought_about and (clauses := _Parser(rest, "then", show).clauses(0, talk, {})):
            return deeds + clauses
    return ()


def _in_sequence(cut: list[Token], show: Show, talk: Talk) -> tuple[Clause, ...]:
    for main, side, other in sequences(cut) if not any(UNKNOWN in token.senses for token in cut) else ():
        subject = next((one for one in other[:1] if "who" in one.senses and not one.text.isascii()), None)
        known = talk.after({"who": subject.senses["who"]}) if subject else talk  # ジョンは食事のあとで働く
        mains = _Parser(main, "then", show).clauses(0, known, {})
        others = _Parser(other, "then", show).clauses(0, reduce(_after, mains, talk), {}) if mains else ()
        if others and "not" not in others[-1].senses:
            return (*others, *(one._replace(order=(side, others[-1])) for one in mains))
    return ()


def _after(talk: Talk, clause: Clause) -> Talk:
    return talk.after(clause.senses)


@lru_cache(maxsize=4096)
def _candidates(keyword: str, present: frozenset[str], implied: frozenset[str]) -> list[Meaning]:
    at_hand = present | implied
    return [
        one for one in meanings() if keyword in one.keywords and all(map(at_hand.intersection, one.needs))
    ]


class _Parser:
    def __init__(self, tokens: list[Token], keyword: str, show: Show) -> None:
        self._tokens, self._keyword, self._show = tokens, keyword, show
        self._dead_ends: set[int] = set()

    def clauses(self, start: int, talk: Talk, subject: Senses) -> tuple[Clause, ...]:
        """A deed takes in as much as it can. A check takes as little, so that a `not` stays in its clause."""
        tokens = self._tokens
        ends = [at for at in range(start + 1, len(tokens)) if "and" in tokens[at].senses] + [len(tokens)]
        shortest = self._keyword == "then" or any("not" in token.senses for token in tokens)
        for end in () if start in self._dead_ends else ends if shortest else reversed(ends):
            later = [one for one in tokens[end:] if FILLER not in one.senses]
            if later and "not" in later[0].senses and (len(later) == 1 or not later[0].text.isascii()):
                continue  # 持って|いない is one verb
            if len(later) == 1 and "air" in later[0].senses and not later[0].text.isascii():
                continue  # 500LCと|表示される
            if self._keyword == "then" and _is_an_adjunct(tokens, start, end):
                continue
            if clause := self._clause(tokens[start:end], talk, self._verb_after(end) | subject):
                is_whole = _says_nothing(tokens[end + 1 :])
                heeded = ("beforehand", "gifted", *["by_then"] * ("credited" in clause.senses))
                if is_whole and any_has(tokens[end + 1 :], *heeded):
                    continue  # 持って|いた, 買って|もらう
                if is_whole and not any("wake" in token.senses for token in tokens[end + 1 :]):
                    return (clause,)  # 起きる is to happen, and after another clause to get up
                if (
                    self._keyword == "then"
                    and (item := _bare_item(tokens[end + 1 :]))
                    and "item" in clause.meaning.heeds
                ):
                    return clause, clause.along_with("item", item)  # shows her name and the piano
                shared = _CARRIED if tokens[end].text == "because" else _SHARED  # a reason has its own verb
                doers = {name: value for name, value in clause.senses.items() if name in shared}
                if "viewer" not in doers and clause.senses.keys() & TRAITS and "crowd" not in clause.senses:
                    doers["viewer"] = SAME_VIEWER
                if rest := self.clauses(end + 1, talk.after(clause.senses), doers):
                    return linked(clause, tokens[end:], rest) if self._keyword == "then" else (clause, *rest)
                if is_whole:
                    return (clause,)
        self._dead_ends.add(start)
        return ()

    def _verb_after(self, end: int) -> Senses:
        """`one Japanese comment and one English comment are answered`"""
        later = {
            concept for token in self._tokens[end:] if FILLER not in token.senses for concept in token.senses
        }
        shares = later and "list" in self._tokens[end].senses and "not" not in later
        return dict.fromkeys(later & {"reply", "buy"}, True) if shares else {}

    def _clause(self, tokens: list[Token], talk: Talk, subject: Senses) -> Clause | None:
        present = {concept for token in tokens for concept in token.senses}
        pronouns = [token for token in tokens if "pronoun" in token.senses]
        meant = [self._referents(token, tokens, talk) for token in pronouns]
        subjects = [one for token, one in zip(pronouns, meant, strict=True) if is_a_subject(token)]
        is_singular = any(token.senses["pronoun"] in SINGULAR for token in pronouns)
        if not present & {"who", "viewer", "someone"} and not meant:
            meant = [{name: subject[name]} for name in ("who", "viewer") if name in subject]
            if not meant and self._keyword != "then" and talk.viewers and _has_no_subject(tokens):
                meant = [{"viewer": latest_viewer(talk.mentions)}]
        # A thing from an earlier step needs an `it`. A person goes without saying, as in Japanese.
        tacit = (
            "who",
            "viewer",
            *_SPOKEN_OF * (self._keyword == "then" and len(tokens) == len(self._tokens)),
        )
        known: Senses = {}
        for name, value in talk.mentions:
            if name in tacit or "it" in present:
                known.pop(name, None)  # so that the latest is last
                known[name] = value
        if self._keyword == "when" or (self._keyword == "given" and "not" not in present):
            known.pop("viewer", None)  # a fact about the house must not become a deed of theirs
        for name in ("who", "viewer"):  # what a pronoun cannot stand for must not come in unsaid
            if is_singular and not any(name in one for one in meant):
                known.pop(name, None)
        implied = known | subject | {name: value for some in meant for name, value in some.items()}
        for keyword in self._keywords(present):
            found = [
                (cost, Clause(meaning, senses))
                for meaning in _candidates(keyword, frozenset(present), frozenset(implied))
                for cost, senses in sorted(
                    fits(meaning, tokens, meant, implied, subject.keys() - set(_CARRIED)),
                    key=lambda fit: fit[0],
                )[:1]
                if all(_is_placed(one, senses) for one in subjects)
            ]
            if found:
                least = min(cost for cost, _ in found)
                best = {clause.meaning.run: clause for cost, clause in found if cost == least}
                if len(best) > 1:
                    readings = "".join(
                        f"\n    {one}, as in: {' / '.join(one.meaning.examples)}" for one in best.values()
                    )
                    raise Ambiguous(f"this can be read in {len(best)} ways. Reword it as one:{readings}")
                clause = best.popitem()[1]
                if keyword == "then" != self._keyword and "not" not in present and present & _EVENTS:
                    clause.senses.setdefault("awaited", self._keyword)
                return clause
        return None

    def _keywords(self, present: set[str]) -> Iterator[str]:
        """What a Given cannot bring about, it checks. A When forces only if it speaks of a change."""
        yield self._keyword
        if self._keyword == "given":
            yield "then"
        elif self._keyword == "when":
            if present & {"become", "trend"}:
                yield "given"
            if present & _EVENTS and "not" not in present:
                yield "then"

    def _referents(self, token: Token, clause: list[Token], talk: Talk) -> Senses:
        if (pronoun := token.senses["pronoun"]) in SINGULAR:
            return singular_referents(token, clause, talk.mentions, self._show)
        return plural_referents(pronoun, talk.mentions, self._show, self._keyword)


def _is_placed(referents: Senses, senses: Senses) -> bool:
    """What is said of the whole house may be said of one of the cast, and never of a viewer."""
    return "who" in referents or ("viewer" in referents and senses.get("viewer") == referents["viewer"])


def _says_nothing(tokens: list[Token]) -> bool:
    """Each word of `they have one` can be passed over, and not all of them together."""
    is_a_clause = any_has(tokens, "pronoun") and any_has(tokens, "own")
    return not is_a_clause and all(FILLER in token.senses for token in tokens)


def _bare_item(tokens: list[Token]) -> Any:
    said = [one for one in tokens if one.text not in _ARTICLES]
    return len(said) == 1 and said[0].text.isascii() and len(tokens) > 1 and said[0].senses.get("item")


def _is_an_adjunct(tokens: list[Token], start: int, end: int) -> bool:
    """`with the neighbours` and 残高で are parts of a clause, which would hold by themselves."""
    said = [one for one in tokens[start:end] if FILLER not in one.senses]
    if len(said) != 1 or "wage" in said[0].senses:
        return False
    if near(tokens, end).text in ("で", "と") or (
        "link" in near(tokens, end).senses and not said[0].text.isascii()
    ):
        return any_has(said, "balance", "neighbour", "fund", "item")
    return "link" in near(tokens, start - 1).senses and any_has(said, "balance", "neighbour", "fund")


def _has_no_subject(tokens: list[Token]) -> bool:
    """`And tips ¥500`, 続けて500円を投げる: whoever was last spoken of does it."""
    said = [one for one in tokens if FILLER not in one.senses]
    if not said or any(one.senses.keys() & {"crowd", "many", "not", "table", *TRAITS} for one in said):
        return False
    if said[0].text.isascii() and all(one.text.isascii() or "text" in one.senses for one in tokens):
        is_verb = said[0].senses.keys() & {"send", "say", "tip", "comment", "vote"} and said[0].text.islower()
        return (
            bool(is_verb)
            and tokens[0].text not in _ARTICLES
            and not any("send" in t.senses for t in said[1:])
        )
    return not any(one.text in ("が", "は", "も") for one in tokens)
