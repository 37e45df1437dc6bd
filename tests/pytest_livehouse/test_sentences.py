"""Plays sentences.*.txt: steps in many voices, with every check both holding and failing."""

import dis
from pathlib import Path

import pytest

from livehouse.show import load_show
from pytest_livehouse.grammar.meaning import REST, meanings
from pytest_livehouse.grammar.parsing import Talk, parse

HEADINGS = {"en": ("Feature: All", "Scenario"), "ja": ("# language: ja\n機能: 全部", "シナリオ")}
NAMED = Talk(tuple(("viewer", name) for name in ("Mika", "Bob", "Troll", "みか", "たなか", "荒らし")))
SPY = """
from pathlib import Path
from pytest_bdd import when

@when("a coin appears from nowhere")
def _(house):
    house.world.balance += 1

def pytest_bdd_step_error(exception):
    if clause := getattr(exception, "clause", None):
        with Path("failed.txt").open("a") as file:
            print(clause.meaning.run.__name__, file=file)
"""


def scenarios(lang):
    """Each scenario's steps, and the mark on its last."""
    files = sorted(Path(__file__).parent.glob(f"sentences.{lang}*.txt"))
    texts = [file.read_text(encoding="utf-8").partition("\n")[2].strip() for file in files]
    for block in "\n\n".join(texts).split("\n\n"):
        steps = []
        for line in block.split("\n"):
            if line[0] in "!?":
                yield [*steps, line[2:]], line[0]
            else:
                steps.append(line)
        yield steps, ""


@pytest.mark.parametrize("lang", HEADINGS)
def test_sentences_hold_and_fail_where_they_should(project, lang):
    (feature, scenario), cases = HEADINGS[lang], list(scenarios(lang))
    blocks = [f"{scenario}: {number}\n" + "\n".join(steps) for number, (steps, _) in enumerate(cases)]
    project.write("features/all.feature", "\n".join([feature, *blocks]))
    project.write("conftest.py", SPY)

    reports = project.inline_run().getreports("pytest_runtest_logreport")

    calls = [report for report in reports if report.when == "call"]
    assert len(calls) == len(cases)
    for report, (steps, mark) in zip(calls, cases, strict=True):
        first, _, rest = report.longreprtext.partition("\n")
        assert first.endswith(steps[-1]) if mark else report.passed, report.longreprtext or steps[-1]
        assert rest.startswith("  expected: ") == (mark == "!"), report.longreprtext
    if lang == "en":
        failed = (project.path / "failed.txt").read_text().split()
        assert {one.run.__name__ for one in meanings() if one.checks} - set(failed) == set()


@pytest.mark.parametrize(
    "ending", ["ない", "なかった", "ません", "てこない", "ていない", "てくれない", "ないこと"]
)
@pytest.mark.parametrize(
    "verb", ["みかに返事が返っ", "お礼が届か", "こたつは買わ", "雑談は続か", "称号は付か"]
)
def test_no_small_word_swallows_a_denial(verb, ending):
    assert all("not" in one.senses for one in parse(verb + ending, "then", load_show(), NAMED))
    assert parse(verb + "ない", "then", load_show(), NAMED)


def test_each_check_reads_all_that_it_takes():
    def unread(meaning):
        loaded = str([one.argval for one in dis.get_instructions(meaning.run) if "LOAD" in one.opname])
        return [name for name in meaning.parameters if name != REST and repr(name) not in loaded]

    assert {(one.run.__name__, name) for one in meanings() if one.checks for name in unread(one)} == set()


def test_each_example_in_the_reference_means_what_it_stands_for():
    def meant(meaning, example):
        table = "datatable" in meaning.parameters
        return [one.meaning.run for one in parse(example, meaning.keywords[-1], load_show(), NAMED, table)]

    assert [text for one in meanings() for text in one.examples if one.run not in meant(one, text)] == []
