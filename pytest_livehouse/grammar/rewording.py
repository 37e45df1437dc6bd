"""Other shapes of the same sentence, which say the same in clauses that the parser can take."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_livehouse.grammar.joining import UNKNOWN
from pytest_livehouse.grammar.lexicon import ENDING, FILLER, Token
from pytest_livehouse.grammar.quantities import Senses

Cut = list[Token]

_AND, _NOT = Token("and", {"and": True}), Token("not", {"not": True})
_LINK: Senses = {"and": True, "link": True}
# The words that make one clause the time of another, or its cause.
LINKS = dict.fromkeys(("while", "間に", "あいだに", "うちに"), "while") | {"as soon as": "soon"}
LINKS |= dict.fromkeys(("when", "as", "とき", "時に"), "when")
LINKS |= dict.fromkeys(("because", "ので", "から"), "cause")
_PERSON = {"viewer", "someone", "crowd", "regular", "newcomer", "many", "bot"}
_OF_A_PERSON = _PERSON | {FILLER, "else", "lang", "named"}
_TELLING = {"say", "comment", "question", "ask"}
_COPULAS = ("is", "are", "was", "were", "は", "が", "で", "いる", "いて")
_DONE = Token("", {"done": True})
_REPORTS = ("that", "about", "what", "how", "why", "when", "where", "whether", "if", "who", "which")
_REPORTED = ("と", "って", "こと", "について", "という", "か", "を", "が")
_FRAMING = ("framing", "pronoun", "viewer", "not", "say", "comment", "words", "thing", "own", "name")


class Topic(NamedTuple):
    """What a sentence speaks of in its writer's own words, and those of them that the grammar lacks."""

    text: str
    strange: tuple[str, ...]
    content: tuple[str, ...]  # every word that says something of its own
    denied: bool
    viewers: tuple[str, ...]

    def __str__(self) -> str:
        return self.text


class Rival(NamedTuple):
    """The other side of a comparison: the senses of each of its words."""

    text: str
    words: tuple[Senses, ...]

    def __str__(self) -> str:
        return self.text


def in_order(cut: Cut, checking: bool) -> Cut:
    """What is going on meanwhile, or came before, is brought about first."""
    at = next((at for at, one in enumerate(cut) if one.text in ("while", "after", "during")), 0)
    return [*cut[at + 1 :], _AND, *cut[:at]] if at and not checking else cut


def occasions(cut: Cut) -> Iterator[tuple[Cut, Cut]]:
    """Each way to part `when the screen is back`, or 画面が戻ったら, from the rest."""
    for at, token in enumerate(cut):
        if token.text in ("when", "once", "after", "as soon as"):
            end = len(cut) if at else next((n for n, one in enumerate(cut) if one.text == ","), 0)
            yield cut[at + 1 : end], [*cut[:at], *cut[end + 1 :]]
        elif token.text in (
            "たら",
            "と",
            "ば",
            "後",
            "後に",
            "後も",
            "あと",
            "あとに",
            "とき",
            "時点で",
            "ても",
        ):
            yield cut[:at], cut[at + 1 :]


def sequences(cut: Cut) -> Iterator[tuple[Cut, str, Cut]]:
    """Each way to read it as one thing, `before` or `after`, and another."""
    for at, token in enumerate(cut):
        is_tekara = token.text == "から" and at and cut[at - 1].text.endswith(("て", "で"))
        if is_tekara or (_has(token, "order") and _has(token, "pivot")):
            main, other = (cut[:at], cut[at + 1 :]) if token.text.isascii() else (cut[at + 1 :], cut[:at])
            yield main, token.senses.get("order", "after"), other
        if _has(token, "order"):
            yield from _with_one_verb(cut, at)


def _with_one_verb(cut: Cut, order: int) -> Iterator[tuple[Cut, str, Cut]]:
    """`John wakes up after Sara`, ジョンはサラより先に寝る"""
    people = [at for at, one in enumerate(cut) if _has(one, "who") and not _has(one, FILLER)]
    if len(people) != 2:
        return
    first, second = people
    if cut[first + 1].text == "より" and order < second:  # サラより先にジョンが寝る
        yield cut[second:], cut[order].senses["order"], [cut[first], *cut[second + 1 :]]
        return
    start, end = sorted((second, order))
    if start > first and all(_has(one, FILLER, "pivot") for one in cut[start + 1 : end]):
        main = [*cut[:start], *cut[end + 1 :]]
        yield main, cut[order].senses["order"], [*main[:first], cut[second], *main[first + 1 :]]


def among_viewers(cut: Cut) -> Iterator[Cut]:
    """`after Bob` is a comparison, though `after` can also join two clauses."""
    for other in _comparisons(cut) if any(sequences(cut)) else ():
        rival = next(one.senses["than"] for one in other if "than" in one.senses)
        if any(_has(one, "side") for one in other) and any("viewer" in word for word in rival.words):
            yield other


def rewordings(cut: Cut, checking: bool) -> Iterator[Cut]:
    """For when the sentence means nothing as it stands."""
    if checking:
        yield from _comparisons(cut)
        yield from _topics(cut)
    else:
        yield from _relatives(cut)
    if (linked := _linked(cut)) != cut:
        yield linked
    if not checking:
        yield from _reported(cut)
        yield from _promised(cut)


def _has(token: Token, *concepts: str) -> bool:
    return not token.senses.keys().isdisjoint(concepts)


def _written(tokens: Cut) -> str:
    joiner = " " if all(one.text.isascii() for one in tokens) else ""
    return joiner.join(one.text.strip() for one in tokens if one.text).replace(" 's", "'s").replace('"', "")


def _linked(cut: Cut) -> Cut:
    """`with` and `because` join clauses too, and `instead of working` is `and not working`."""
    joins = {
        "link": [Token("and", _LINK)],
        "unlike": [_AND, _NOT],
        "unlike_before": [_NOT, _AND],
    }
    if any(_has(one, "item") for one in cut):  # a thing that it is instead of may well be there
        cut = [
            Token(one.text, {"else": True})
            if _has(one, "else") and not _has(one, "decisive", "claim")
            else one
            for one in cut
        ]
    linked: Cut = []
    for one in cut:
        joiner = next((joins[name] for name in joins if name in one.senses), [one])
        linked += [
            Token(one.text, _LINK) if part.senses is _LINK and one.text in LINKS else part for part in joiner
        ]
        linked += [_AND] * ("level" in one.senses and one.text.endswith("く"))  # ストレスが高く機嫌が悪い
    return linked


def _comparisons(cut: Cut) -> Iterator[Cut]:
    """`before Ken's thanks` and ケンへのお礼より become one word."""
    for at, pivot in enumerate(cut):
        if not _has(pivot, "pivot"):
            continue
        if pivot.text.isascii():
            start, end = at, next((n for n in range(at + 1, len(cut)) if _has(cut[n], "and")), len(cut))
            spans = [(start, end, cut[at + 1 : end])]
        else:
            breaks = [n + 1 for n in range(at) if cut[n].text in ("は", "が", "を", "には", "に", "、", "も")]
            spans = [(start, at + 1, cut[start:at]) for start in (*reversed(breaks), 0)]
        for start, end, phrase in spans:
            words = tuple(one.senses for one in phrase if one.senses.keys() - {FILLER, ENDING})
            if words and not any(_has(one, UNKNOWN, "not") for one in phrase):
                rival = Token(_written(phrase), {"than": Rival(_written(phrase), words)})
                whole = [
                    *cut[:start],
                    rival,
                    *[pivot] * ("order" in pivot.senses),
                    *cut[end:],
                ]
                yield [_sided(one) for one in whole]


def _sided(token: Token) -> Token:
    """`before` and 後 tell an order only where there is something to compare with."""
    return Token(token.text, {"side": token.senses["order"]}) if "order" in token.senses else token


def _is_content(token: Token) -> bool:
    """What is filler in a check may be the point of a fact, as `likes` and 東京 are."""
    if _has(token, *_FRAMING):
        return False
    if _has(token, FILLER):
        return bool(re.fullmatch("[a-z ]+|[一-龥]{2,}", token.text.lower())) and not _has(token, ENDING)
    return True


def _topics(cut: Cut) -> Iterator[Cut]:
    """`remembers that her cat is ill`, 猫のことを覚えている"""

    def topic(tokens: Cut) -> Token:
        strange = tuple(one.text.strip('"') for one in tokens if _has(one, UNKNOWN, "text", "item"))
        content = tuple(one.text.strip('"') for one in tokens if _is_content(one))
        denied = any(_has(one, "not") for one in tokens)
        viewers = tuple(name for one in tokens if isinstance(name := one.senses.get("viewer"), str))
        return Token(_written(tokens), {"topic": Topic(_written(tokens), strange, content, denied, viewers)})

    for at, verb in enumerate(cut):
        if not _has(verb, "remember", "prompt"):
            continue
        if verb.text.isascii() and [one.text for one in cut[at + 1 : at + 2]] == ["what"]:
            yield [
                *cut[: at + 1],
                *(one for one in cut[at + 2 :] if "viewer" in one.senses),
                Token("", {"words": True}),
            ]
        elif verb.text.isascii() and cut[at + 1 :]:
            yield [*cut[: at + 1], topic(cut[at + 1 :])]
        elif not verb.text.isascii():
            end = next((n for n in range(len(cut) - 1, at, -1) if cut[n].text in _REPORTED), 0)
            if end > at + 1:  # プロンプトに猫の話が含まれる
                yield [*cut[: at + 1], topic(cut[at + 1 : end]), *cut[end:]]
            start = next((n + 1 for n in range(at) if cut[n].text == "は" and _has(cut[n - 1], "who")), 0)
            end = max((n for n in range(start, at) if cut[n].text in _REPORTED), default=0)
            if end > start:
                yield [*cut[:start], topic(cut[start:end]), *cut[end:]]


def _promised(cut: Cut) -> Iterator[Cut]:
    """`Sara promised Mika to bake a pie`: whatever is not a person is what was promised."""
    if any(_has(one, "promise") for one in cut):
        kept = [
            one for one in cut if _has(one, "promise", "who", "viewer", "not") and FILLER not in one.senses
        ]
        words = _written([one for one in cut if one not in kept and ENDING not in one.senses])
        yield [*kept, Token(words, {"text": words})]


def _reported(cut: Cut) -> Iterator[Cut]:
    """`Mika tells them that her cat is ill`: the rest of the sentence is her comment."""
    verbs = [at for at, one in enumerate(cut) if _has(one, *_TELLING)]
    speaker = next((at for at, one in enumerate(cut) if _has(one, *_PERSON, "pronoun")), len(cut))
    if not verbs or speaker > verbs[-1]:
        return
    if cut[verbs[0]].text.isascii():
        start = verbs[0] + 1
        told = False
        while start < len(cut) and cut[start].text not in _REPORTS and _has(cut[start], "who", "pronoun"):
            start, told = start + 1, True
        while start < len(cut) and cut[start].text in ("the", "in", "chat", "family", "cast", "couple"):
            start, told = start + 1, told or cut[start].text != "the"
        if cut[start + 1 :] and (cut[start].text in _REPORTS or told):
            words = _written(cut[start + (cut[start].text == "that") :])
            yield [*cut[: verbs[0] + 1], Token(words, {"text": words})]
        return
    start = next((n + 1 for n in range(speaker, len(cut)) if cut[n].text in ("が", "は")), len(cut))
    end = max((n for n in range(start, verbs[-1]) if cut[n].text in _REPORTED[:5]), default=0)
    if end > start:
        words = _written(cut[start:end])
        yield [*cut[:start], Token(words, {"text": words}), *cut[end:]]


def shared_deeds(cut: Cut) -> Iterator[Cut]:
    """`Mika and three regulars comment`: each does what follows."""
    end = next((at for at, one in enumerate(cut) if not _has(one, *_OF_A_PERSON, "list")), len(cut))
    while end and not _has(cut[end - 1], *_PERSON):
        end -= 1
    if any(one.text in _COPULAS for one in cut[:end]):
        return
    for at in range(1, end - 1):
        if _has(cut[at], "list") and any(_has(one, *_PERSON) for one in cut[:at]):
            yield [*cut[:at], *cut[end:], _AND, *cut[at + 1 :]]


def _relatives(cut: Cut) -> Iterator[Cut]:
    """`a viewer who has come on 6 days comments`, and こたつを贈ったみかがコメントする, are two clauses."""
    for at, token in enumerate(cut):
        if at and token.text in ("who", "with") and any(_has(one, *_PERSON) for one in cut[:at]):
            for end in range(len(cut) - 1, at + 1, -1):
                if not _has(cut[end], "amount", "text", "span", "bound", "item"):
                    yield [*cut[:at], *cut[at + 1 : end], _DONE, _AND, *cut[end:]]
        elif at > 1 and _has(token, *_PERSON) and ENDING in cut[at - 1].senses:
            yield [token, *cut[:at], _DONE, _AND, *cut[at + 1 :]]
