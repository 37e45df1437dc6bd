import re

import pytest
from typer.testing import CliRunner

from livehouse import BadInput
from livehouse.cli.steps import app
from livehouse.scenarios import vocabulary
from livehouse.show import load_show
from pytest_livehouse.gherkin.reference import SUBJECTS, sections
from pytest_livehouse.grammar.parsing import Talk, parse


@pytest.fixture
def steps(monkeypatch):
    text = "\n\n".join("\n  ".join([title, *lines]) for title, lines in sections())
    monkeypatch.setattr(vocabulary, "list_steps", lambda _: (True, text))
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False).output


def test_by_itself_it_fits_a_screen_and_its_examples_are_understood(steps):
    lines = steps().splitlines()
    assert len(lines) <= 24
    assert [line.split()[0] for line in lines[8:-2]] == [*SUBJECTS, "slots", "words"]
    talk = Talk((("viewer", "Mika"), ("viewer", "みか")))
    for keyword, line in zip(("given", "when", "then"), lines[2:5], strict=True):
        for step in re.split(r"  +", line.strip()):
            assert parse(step.partition(" ")[2], keyword, load_show(), talk), step


def test_a_subject_or_a_word_shows_its_part(steps):
    assert "curry wins the vote" in steps("play") and "kotatsu" not in steps("play")
    found = steps("fund")
    assert found.count("money: ") == 1 and "the TV fund holds 3,000 LC" in found and "vote" not in found
    with pytest.raises(BadInput, match="The subjects are setup"):
        steps("giraffe")
