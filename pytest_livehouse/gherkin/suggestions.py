"""Says why a step could not be read, and what might have been meant."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches

from pytest_bdd.steps import StepFunctionContext

from livehouse import Mechanic
from livehouse.core.errors import BadInput
from livehouse.core.show import Show
from livehouse.runtime.app import tables_of_others
from pytest_livehouse.gherkin.phrases import Sentence
from pytest_livehouse.gherkin.vocabulary import readings, steps_for
from pytest_livehouse.grammar.joining import UNKNOWN
from pytest_livehouse.grammar.lexicon import FILLER, lexicon_for, plain_name
from pytest_livehouse.grammar.meaning import meanings
from pytest_livehouse.grammar.parsing import Talk, cuts_of, parse

_SUGGESTIONS = 3
_ALIKE = 0.75
_QUALIFIERS = (
    "order",
    "only",
    "all",
    "among",
    "sole",
)  # a deed passes over these, so it is no better a reading
_KEYWORDS = ("given", "when", "then")


def why_unknown(
    text: str,
    keyword: str,
    own: list[StepFunctionContext],
    show: Show,
    mechanics: tuple[Mechanic, ...],
    talk: Talk,
) -> str:
    found = readings(text, show, mechanics)
    places = {place for one in found if not one.problem for place in one.step.keywords}
    places = set() if keyword in places else places  # it fits a wording only by taking a phrase for a name
    places |= {one.type for one in own if one.type and one.parser.is_matching(text)}
    places = places or {place for place in _KEYWORDS if _parses(text, place, show, talk)}
    is_qualified = keyword == "then" and not _concepts(text, show, talk).isdisjoint(_QUALIFIERS)
    if places and not is_qualified:
        where = " or ".join(word.title() for word in _KEYWORDS if word in places)
        return f"this step belongs under {where}, and here it is under {keyword.title()}"
    tokens, lexicon = cuts_of(text, keyword, show, talk)[0], lexicon_for(show)
    concepts = {concept for token in tokens if FILLER not in token.senses for concept in token.senses}
    problems = []
    for at, word in ((at, token.text) for at, token in enumerate(tokens) if UNKNOWN in token.senses):
        close = get_close_matches(word.lower(), [*lexicon.written, *talk.viewers], 2, 0.8)
        near = [one for one in close if one != word and (len(one) > 2 or not one.isascii())]
        concepts |= set(lexicon.senses(near[0])) if near else set()
        is_name = keyword == "then" and (word.istitle() or plain_name(word) != word)
        hint = f" Did you mean {near[0]}?" if near else " No viewer of that name has come yet." * is_name
        is_beside_a_name = any("viewer" in one.senses for one in tokens[max(at - 1, 0) : at + 2])
        if is_beside_a_name and not (hint or word.isascii()):  # Japanese has no spaces to end a name
            hint = " If it is part of a name, put the name in quotes."
        problems.append(f"the word {word!r} is not known.{hint}")
    # What is wrong in a slot is the better clue only if the rest of the wording is more than `is` or は.
    slips = [
        one.problem
        for one in found
        if keyword in one.step.keywords and re.search("Did you mean|amount|platform|empty", one.problem)
    ]
    lines = [" ".join(slips[:1] or problems) or "each word is known, but together they match no step."]
    nearest = [*_wordings_like(text, keyword, own, mechanics), *_examples_with(concepts, keyword, text)]
    if nearest:
        lines += [
            "The nearest steps are:",
            *(f"  {one}" for one in list(dict.fromkeys(nearest))[:_SUGGESTIONS]),
        ]
    for name in tables_of_others(show, mechanics)[:1]:
        lines.append(f"If it is a step of the mechanic {name}, put `livehouse_app = app:app` in pytest.ini.")
    return "\n  ".join([*lines, "`livehouse steps` lists what steps can say."])


def _concepts(text: str, show: Show, talk: Talk) -> set[str]:
    return {concept for token in cuts_of(text, "then", show, talk)[0] for concept in token.senses}


def _parses(text: str, keyword: str, show: Show, talk: Talk) -> bool:
    try:
        clauses = parse(text, keyword, show, talk)
    except BadInput:
        return False
    return bool(clauses) and all(keyword in clause.meaning.keywords for clause in clauses)


def _examples_with(concepts: set[str], keyword: str, text: str) -> list[str]:
    """Of the meanings that need something that the step speaks of. A character alone says too little."""
    japanese = not Sentence.of(text).text.isascii() and bool(re.search("[ぁ-ん]", Sentence.of(text).text))
    scored = [
        (2 * len(met) - len(meaning.needs) + len(concepts & meaning.allows) / 2, meaning.examples[japanese])
        for meaning in meanings()
        if keyword in meaning.keywords
        and any(group & concepts - {"who", "viewer", "bound", "not"} for group in meaning.needs)
        and (met := [group for group in meaning.needs if group & concepts])
    ]
    return [example for _, example in sorted(scored, key=lambda pair: -pair[0])]


def _wordings_like(
    text: str, keyword: str, own: list[StepFunctionContext], mechanics: tuple[Mechanic, ...]
) -> list[str]:
    return [
        wording
        for likeness, wording in sorted(_likenesses(text, keyword, own, mechanics), reverse=True)
        if likeness >= _ALIKE
    ][:2]


def _likenesses(
    text: str, keyword: str, own: list[StepFunctionContext], mechanics: tuple[Mechanic, ...]
) -> Iterator[tuple[float, str]]:
    text = re.sub(r'"\d+"|\d[\d,]*', "*", Sentence.of(text).text.lower())
    wordings = [
        phrase.wording for one in steps_for(mechanics) if keyword in one.keywords for phrase in one.phrases
    ]
    for wording in (*wordings, *(one.parser.name for one in own if one.type in (None, keyword))):
        whole = re.sub(r"\{.*?\}", "*", wording.lower())
        forms = (re.sub(r"\[.*?\]|\|[^)]*\)|\(", "", whole), re.sub(r"[][]", "", whole))
        yield max(SequenceMatcher(None, text, form).ratio() for form in forms), wording
