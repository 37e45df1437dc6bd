"""Who does it to whom. The cast thank, answer and greet viewers, and viewers pat the cast."""

from collections.abc import Iterator

from livehouse.core.errors import BadInput
from pytest_livehouse.grammar.lexicon import ENDING, FILLER, Token

_DOER = {"thank": "who", "reply": "who", "greet": "who", "pat": "viewer"}
_OTHER = {"who": "viewer", "viewer": "who"}
_TITLES = {"who": "one of the cast", "viewer": "a viewer"}
_BEING = {"is", "are", "was", "were", "be", "been", "being", "get", "gets", "got"}
_HELPING = {"should", "will", "must", "does", "do", "did", "has", "have", "not", "never", "also", "then"}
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
            senses = {name: value for name, value in token.senses.items() if name != barred}
            if not senses and token.is_group:  # `anyone` and `everyone` can be viewers too
                senses = {"someone" if token.senses["who"].any else "all": True}
            if not senses:
                raise BadInput(
                    f"{token.text} is {_TITLES[barred]}, so this is the wrong way round: the cast thank, "
                    "answer and greet viewers, and viewers pat the pet."
                )
            tokens[place] = Token(token.text, senses)
    return tokens


def _is_person(token: Token) -> bool:
    return "who" in token.senses or "viewer" in token.senses


def _english(tokens: list[Token], verb: int) -> Iterator[Role]:
    subject = verb - 1
    while subject >= 0 and tokens[subject].text.strip().lower() in _BEING | _HELPING:
        subject -= 1
    if subject < 0 or not _is_person(tokens[subject]):
        return
    after = [one for one in tokens[verb + 1 : verb + 3] if one.text != "to"][:1]
    if _BEING.isdisjoint(one.text.lower() for one in tokens[subject + 1 : verb]):
        if after and (_is_person(after[0]) or after[0].senses.get("pronoun") == "them"):
            yield subject, True
    elif tokens[verb].text.endswith("ed"):
        yield subject, False


def _japanese(tokens: list[Token], verb: int) -> Iterator[Role]:
    marked = [(at, _particle(tokens, at)) for at in range(verb) if _is_person(tokens[at])]
    subject = next((at for at, particle in reversed(marked) if particle in ("が", "は", "も", "")), None)
    if subject is None or any("and" in one.senses for one in tokens[subject + 2 : verb]):
        return
    for token in tokens[verb + 1 :]:
        if token.text.startswith(_RECEIVING):
            yield subject, False
            return
        if not token.senses.keys() & {ENDING, "say"}:
            break
    has_object = any(at > subject and particle in ("に", "を", "へ") for at, particle in marked)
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
