"""`livehouse steps`."""

import re
from typing import Annotated

import typer

from livehouse.cli.options import AppName

app = typer.Typer()

_OPENING = """\
Write steps in your own words, in English or Japanese. Any When may also be a Given.

  Given it is 3am                                       前提 時刻は午前3時である
  When Mika tips ¥500 asking for a kotatsu              もし みかが「こたつ買って」と500円を投げる
  Then they buy a kotatsu, and she is thanked by name   ならば こたつが届き、みかにお礼を言う

`livehouse steps SUBJECT` shows a subject's steps:
"""
_CLOSING = "\n`livehouse steps WORD` searches them all, and `--all` prints them all."


@app.command()
def steps(
    word: Annotated[str, typer.Argument(help="A subject, or a word to search for.")] = "",
    all_: Annotated[bool, typer.Option("--all", help="Print every subject.")] = False,
    app_name: AppName = None,
) -> None:
    """Show what a scenario's steps can say, in English and Japanese."""
    from livehouse.core.errors import BadInput
    from livehouse.scenarios.vocabulary import list_steps

    listed, text = list_steps(app_name or "")
    if not listed:
        raise BadInput(text)
    subjects = {part.partition(":")[0]: part for part in text.split("\n\n")}
    if not word:
        print(text if all_ else _summary(subjects))
    elif found := subjects.get(word.lower()) or _search(subjects, word.lower()):
        print(found)
    else:
        raise BadInput(f"no step has the word {word!r}. The subjects are {', '.join(subjects)}.")


def _summary(subjects: dict[str, str]) -> str:
    titles = (part.partition("\n")[0].split(": ", 1) for part in subjects.values())
    return "\n".join([_OPENING, *(f"  {name:8} {about}" for name, about in titles), _CLOSING])


def _search(subjects: dict[str, str], word: str) -> str:
    """An English word is found at the start of a word, so that `pat` does not find `sympathy`."""
    pattern, found = re.compile(r"(?<![a-z])" * word.isascii() + re.escape(word), re.IGNORECASE), []
    for part in subjects.values():
        title, *entries = re.split(r"\n(?!    )", part)
        if matching := list(filter(pattern.search, entries)):
            found.append("\n".join([title, *matching]))
    return "\n\n".join(found)
