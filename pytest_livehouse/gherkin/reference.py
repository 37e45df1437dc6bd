"""What steps can say, for `livehouse steps` and `pytest --livehouse-steps`."""

import sys
from collections.abc import Iterator, Sequence

import pytest

from livehouse import Mechanic
from pytest_livehouse.gherkin.slots import SLOTS
from pytest_livehouse.gherkin.vocabulary import steps_for
from pytest_livehouse.grammar.lexicon import data, split
from pytest_livehouse.grammar.meaning import meanings
from pytest_livehouse.plan import configured_app

_JAPANESE_KEYWORDS = {"given": "前提", "when": "もし", "then": "ならば"}
_SMALL_WORDS = ("filler", "aside", "framing", "ending")  # lists whose words do not mean the same


SUBJECTS = {  # what each is about, and its modules among the meanings and the set wordings
    "setup": ("Saves, seeds, time, pauses and restarts", "opening waiting passing"),
    "cast": ("Stats, actions, sleep and arguments", "cast staging levels household"),
    "life": ("The year, projects, diaries and memory", "year memory"),
    "viewers": ("Tips, comments, regulars, titles and who is watching", "sending viewers watching"),
    "money": ("What tips are worth and buy, funds and savings", "goods receipts funds occasions tips money"),
    "talk": ("Replies, thanks and what is said", "speech replies comments dialogue talk"),
    "play": ("Votes, pats, follows and the showrunner", "votes play"),
    "screen": ("Banners, the order of things and what is owed", "banners order screen"),
    "gate": ("What is blocked, and the model's verdicts", "moderation directing"),
    "model": ("The LLM's choices, faults, prompts and cost", "llm workings invariants"),
}
OWN = "yours"


def _subject(module: str) -> str:
    name = module.removeprefix("pytest_livehouse.").partition(".")[2]
    is_stock = module.startswith("pytest_livehouse.")
    return next((one for one, (_, names) in SUBJECTS.items() if is_stock and name in names.split()), OWN)


def _entry(keyword: str, wordings: Sequence[str], note: str | None) -> list[str]:
    english, *others = wordings
    lines = [f"{keyword.title()} {english}", *(f"  {_JAPANESE_KEYWORDS[keyword]} {ja}" for ja in others)]
    return [*lines, f"  # {' '.join(note.split())}"] if note else lines


def sections(mechanics: tuple[Mechanic, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """Each title and its lines. A subject has its free sentences by example, and then its set wordings."""
    entries: dict[str, list[str]] = {subject: [] for subject in (*SUBJECTS, OWN)}
    for one in {meaning.run: meaning for meaning in meanings()}.values():
        entries[_subject(one.run.__module__)] += _entry(one.keywords[-1], one.examples, one.run.__doc__)
    for step in steps_for(mechanics):
        wordings = [phrase.wording for phrase in step.phrases]
        entries[_subject(step.run.__module__)] += _entry(step.keywords[-1], wordings, step.run.__doc__)
    for subject, lines in entries.items():
        if lines:
            yield (
                f"{subject}: {SUBJECTS[subject][0] if subject in SUBJECTS else 'What your mechanics add'}",
                lines,
            )
    slots = [f"{f'{{{name}}}':12} {slot.examples}" for name, slot in SLOTS.items()]
    yield "slots: What goes in a {slot}. [This] may be left out, and (this|that) is a choice", slots
    words = data()["words"] | data()["compounds"]
    yield (
        "words: Words that mean the same",
        [", ".join(split(words[name])) for name in words if name not in _SMALL_WORDS],
    )


def print_steps(config: pytest.Config) -> None:
    app = configured_app(config)
    parts = ["\n  ".join([title, *lines]) for title, lines in sections(tuple(app.mechanics) if app else ())]
    sys.stdout.flush()
    sys.stdout.buffer.write("\n\n".join(parts).encode() + b"\n")  # a Windows pipe's code page has no Japanese
    sys.stdout.flush()
