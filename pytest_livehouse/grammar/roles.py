"""Who does it to whom. The cast thank, answer and greet viewers, and viewers pat the cast."""

from collections.abc import Iterator
from itertools import takewhile

from livehouse.core.errors import BadInput
from livehouse.rules.names import HONORIFICS
from pytest_livehouse.grammar.lexicon import ENDING, FILLER, Token
from pytest_livehouse.grammar.neighbours import any_has, near
from pytest_livehouse.grammar.pronouns import is_a_subject

_DOER = {"thank": "who", "reply": "who", "greet": "who", "ignore": "who", "pat": "viewer"}
_THE_CASTS = {"perform", "sleep_talk", "block"}  # which no viewer does, to anyone or anything
_OTHER = {"who": "viewer", "viewer": "who"}
_TITLES = {"who": "one of the cast", "viewer": "a viewer"}
_BEING = {"is", "are", "was", "were", "be", "been", "being", "get", "gets", "got"}
_HELPING = {"should", "will", "must", "does", "do", "did", "has", "have", "not", "never", "also", "then"}
_GETTING = {"get", "gets", "got", "receive", "receives", "received"}
_SAYING = {"say", "says", "said"}
_INTRANSITIVE = {"answers", "replies", "replied", "responds", "responded"}
_BEFORE_AN_OBJECT = {"the", "a", "an", "to", "his", "her", "their"}
_RECEIVING = ("れ", "られ", "され", "われ", "もら", "貰", "受け")

Role = tuple[int, bool]  # a token's place, and whether it is the doer


def cast_in_roles(tokens: list[Token]) -> list[Token]:
    """A word loses the sense that its role rules out. Raises if it has no other."""
    tokens = list(tokens)
    for at, verb in enumerate(tokens):
        doer = next((_DOER[name] for name in verb.senses if name in _DOER), "")
        find = _english if verb.text.isascii() else _japanese
        for place, is_doer in [*find(tokens, at)] if doer else ():
            token, barred = tokens[place], _OTHER[doer] if is_doer else doer
            if is_a_subject(token):
                tokens[place] = Token(
                    token.text, token.senses | ({"doer": True} if barred == "viewer" else {})
                )
                continue
            senses = {name: value for name, value in token.senses.items() if name != barred}
            senses.pop("for_whom", None)
            if (
                senses.keys() <= {"heads", "every_one"} and token.is_group
            ):  # `anyone` and `everyone` can be viewers too
                senses |= {"someone" if token.senses["who"].any else "all": True}
            if not senses:
                raise BadInput(
                    f"{token.text} is {_TITLES[barred]}, so this is the wrong way round: the cast thank, "
                    "answer and greet viewers, and viewers pat the pet."
                )
            tokens[place] = Token(token.text, senses)
        subject = _active_subject(tokens, at) if verb.senses.keys() & _THE_CASTS else None
        if subject and subject.senses.keys() == {"viewer"}:
            raise BadInput(f"{subject.text} is a viewer, and this is not a thing that viewers do")
        if "action" in verb.senses and (voice := _voice(tokens, at)):
            tokens[at] = Token(verb.text, verb.senses | {voice: True})
    return tokens


def _active_subject(tokens: list[Token], verb: int) -> Token | None:
    if tokens[verb].text.isascii():
        return tokens[verb - 1] if verb and tokens[verb].text.split()[0].endswith("s") else None
    subjects = [one for at, one in enumerate(tokens[:verb]) if _particle(tokens, at) == "が"]
    is_passive = any(one.text.startswith(_RECEIVING) for one in tokens[verb + 1 :])
    has_object = any(one.text in ("を", "に") for one in tokens)
    return next(filter(_is_person, subjects), None) if has_object and not is_passive else None


def _voice(tokens: list[Token], verb: int) -> str:
    """`John walks Eve` is by the one who `leads`, and in `Eve is walked` she is `led`."""
    cast = [at for at, one in enumerate(tokens) if "who" in one.senses]
    if not tokens[verb].text.isascii():
        return "leads" * ([_particle(tokens, at) for at in cast] in (["が", "を"], ["は", "を"]))
    if len(cast) == 2 and cast[1] == cast[0] + 2:
        between = tokens[cast[0] + 1]
        return "leads" * (between is tokens[verb] or between.text in ("takes", "took"))
    is_passive = verb and tokens[verb - 1].text in _BEING and tokens[verb].text.endswith("ed")
    return "led" * bool(is_passive)


def _is_person(token: Token) -> bool:
    return "who" in token.senses or "viewer" in token.senses or is_a_subject(token)


def _english(tokens: list[Token], verb: int) -> Iterator[Role]:
    if near(tokens, verb + 1).text == "from" and _is_person(near(tokens, verb + 2)):
        yield verb + 2, True
    getter = verb - 2 - (near(tokens, verb - 1).text in ("a", "an"))
    if near(tokens, getter + 1).text in _GETTING and _is_person(near(tokens, getter)):
        yield getter, False
        return
    subject = verb - 1
    while subject >= 0 and tokens[subject].text.strip().lower() in _BEING | _HELPING | _SAYING:
        subject -= 1
    if subject < 0 or not _is_person(tokens[subject]):
        return
    after = [one for one in tokens[verb + 1 : verb + 3] if one.text != "to"][:1]
    if _BEING.isdisjoint(one.text.lower() for one in tokens[subject + 1 : verb]):
        has_object = after and (_is_person(after[0]) or after[0].text in ("him", "her", "them"))
        is_active = tokens[verb - 1].text in _SAYING or (not after and tokens[verb].text in _INTRANSITIVE)
        is_active |= (
            tokens[verb].text.endswith(("s", "ed")) and near(tokens, verb + 1).text in _BEFORE_AN_OBJECT
        )
        if has_object or is_active:
            yield subject, True
    elif tokens[verb].text.endswith("ed"):
        yield subject, False


def _japanese(tokens: list[Token], verb: int) -> Iterator[Role]:
    marked = [(at, _particle(tokens, at)) for at in range(verb) if _is_person(tokens[at])]
    subject = next((at for at, particle in reversed(marked) if particle in ("が", "は", "も", "")), None)
    rest = takewhile(lambda one: one.senses.keys() & {ENDING, "say"}, tokens[verb + 1 :])
    is_passive = any(one.text.startswith(_RECEIVING) for one in tokens[verb + 1 :][: len([*rest]) + 1])
    for at, particle in marked[-1:]:
        is_beside = all(ENDING in one.senses for one in tokens[at + 1 : verb])
        if is_beside and particle == "から" == tokens[verb - 1].text:
            yield at, True
        elif (
            is_beside and particle == "に" == tokens[verb - 1].text and near(tokens, verb + 1).text == "する"
        ):
            yield at, False
    if subject is None:
        return
    after_particle = subject + 2 + (tokens[subject + 1].text in HONORIFICS)
    if any("and" in one.senses for one in tokens[after_particle:verb]):
        return
    if is_passive:
        yield subject, False
        return
    has_object = any(at > subject and particle in ("に", "を", "へ") for at, particle in marked)
    has_object |= (
        near(tokens, verb - 1).text == "に"
        and any_has([near(tokens, verb - 2)], "question", "comment", "tip")
        and dict(marked)[subject] == "が"
    )
    is_topic = dict(marked)[subject] != "が"  # みかは返事がある
    is_done = tokens[verb + 1 : verb + 2] and tokens[verb + 1].text in ("を", "する", "し")
    if (has_object or (is_done and not is_topic)) and all(
        one.senses.keys() & {ENDING, "say", "not"} for one in tokens[verb + 1 :]
    ):
        yield subject, True


def _particle(tokens: list[Token], person: int) -> str:
    """It is "" after a word that has its own, as どちらも has."""
    for token in tokens[person + 1 :]:
        if token.text in ("が", "は", "も", "に", "を", "へ", "の", "から", "と"):
            return token.text
        if FILLER not in token.senses:
            break
    return "" if tokens[person].text.endswith("も") else "none"
