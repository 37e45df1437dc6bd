"""Feature files as people save them, and the ones that Gherkin would pass in silence."""

import re

import pytest

from livehouse import BadInput
from pytest_livehouse.gherkin.reading import read_feature

CLEAN = """Feature: Tips
  Scenario: A wish
    When Mika tips ¥500 saying "こたつ　買って"
    Then the tip is worth 500 LC
    And the tip buys a kotatsu
"""
GOOD = "  Scenario: Good\n    Then love is 70\n"


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t\n\n").encode(),
        CLEAN.replace("  ", "　").encode(),
        CLEAN.replace(" ", "　").encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace(" ", "  ").encode(),
        CLEAN.replace("500", "５００").replace("¥", "￥").encode(),
        CLEAN.replace('"こ', "“こ").replace('て"', "て”").encode(),
    ],
    ids=[
        "bom",
        "crlf",
        "cr",
        "trailing",
        "wide-indent",
        "wide-spaces",
        "nbsp",
        "doubled",
        "wide-digits",
        "curly-quotes",
    ],
)
def test_a_file_as_really_saved_reads_like_a_clean_one(project, data):
    project.write("features/a.feature", data)
    project.write(
        "conftest.py",
        """
        def pytest_bdd_after_scenario(request):
            tips = request.getfixturevalue("house").store.tips()
            assert [tip.message for tip in tips] == ["こたつ 買って"]
        """,
    )
    result = project.runpytest("-v")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["features/a.feature::A wish PASSED*"])


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"Feature: F\n{GOOD}{GOOD}", "4: the scenario on line 2 is also named 'Good'"),
        (f"Feature: F\n{GOOD} Rule: R\n{GOOD}", "5: the scenario on line 2 is also named"),
        ("Feature: F\n Scenario: S\n  Gven love is 45\n  Then love is 70", "3: .* begin it with `Given`"),
        ("Feature: F\n Scenario: S\n  then love is 0", "3: .* begin it with `Then`"),
        (f"Feature: F\n Background:\n  Gven love is 45\n{GOOD}", "3: 'Gven love is 45' is not a step"),
        (f"Feature: F\n{GOOD}  Adn love is 0", "4: 'Adn love is 0' is not a step"),
        (f"Feature: F\n Scenaro: S\n  Then love is 0\n{GOOD}", "2: .* Begin it with `Scenario:`"),
        (f"Feature: F\n Scenario S\n  Then love is 0\n{GOOD}", "3: 'Then love is 0' is outside any scenario"),
        (
            "# language: ja\n機能: F\n シナリオ： 一\n  ならば 愛情は0\n シナリオ: 二\n  ならば 愛情は70",
            "3: .*`シナリオ:`, with a half-width colon",
        ),
        ("機能: F\n シナリオ: S\n  ならば 愛情は70", "1: a Japanese feature file needs `# language: ja`"),
        ("# language: jp\n機能: F", "1: Language not supported: jp"),
        ("Feature: F\n Scenario: S", "2: 'S' has no `Then` step"),
        ("Feature: F\n Scenario: S\n  When a cycle passes\n  And love is 45", "2: 'S' has no `Then` step"),
        ("Feature: F\n Scenario: S\n  And love is 45", "3: the first step cannot begin with `And`"),
        ("Feature: F\n Scenario:\n  Then love is 70", "2: this scenario needs a name"),
        ("Feature: F\n Scenario Outline: S\n  Then love is <n>", "2: the outline 'S' has no `Examples:`"),
        ("Feature: F\n Scenario: S\n  Then love is <n>\n Examples:\n | n |", "4: these examples need"),
        (
            'Feature: F\n Scenario: S\n  Then nobody says "<m>"\n Examples:\n | n |\n | 1 |',
            "3: <m> is not among",
        ),
        ("Feature: F\n Scenario: S\n  Then love is <n>\n Examples:\n |n|n|\n |1|2|", "4: two columns"),
        (
            "Feature: F\n Scenario: S\n  Then love is <n>\n Examples:\n |n|\n |1|2|",
            "6: inconsistent cell count",
        ),
        ("Feature: F\n Only prose.", "1: there is no scenario"),
        ("", "1: there is no scenario"),
        (f"Feature: F\n{GOOD}  And {'x' * 2000}", "4: this line is longer than the limit"),
    ],
    ids=lambda value: value[:30] if value[:1].isdigit() else "",
)
def test_what_would_pass_in_silence_is_refused_by_file_and_line(tmp_path, text, problem):
    (tmp_path / "a.feature").write_text(text, encoding="utf-8")
    assert re.match(f"a.feature:{problem}", faults_in(tmp_path / "a.feature"))


def faults_in(path):
    """Of the whole file, or of the scenarios that were set aside."""
    try:
        steps = [step for one in read_feature(path, path.name).scenarios.values() for step in one.steps]
    except BadInput as error:
        return str(error)
    return "\n".join(f"{path.name}:{one.line_number}: {one.docstring[1:]}" for one in steps if one.docstring)


def test_a_feature_may_describe_itself(tmp_path):
    prose = "  When a viewer tips, the house is glad.\n  # a note\n  Note: that is all.\n"
    (tmp_path / "a.feature").write_text(f"Feature: F\n{prose}{GOOD}", encoding="utf-8")
    assert list(read_feature(tmp_path / "a.feature", "a.feature").scenarios) == ["Good"]


@pytest.mark.parametrize(
    ("name", "data", "problem"),
    [
        ("a.feature", CLEAN.encode("utf-16"), "*is not UTF-8 text*"),
        ("a.feature.txt", CLEAN.encode(), "features/a.feature.txt:1: *Take off the .txt."),
        ("a.feature", f"Featur: F\n{GOOD}".encode(), "features/a.feature:1: *`Feature:`*"),
    ],
    ids=["utf-16", "txt", "heading"],
)
def test_an_unreadable_file_fails_the_run(project, name, data, problem):
    project.write(f"features/{name}", data)
    result = project.runpytest()
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines([problem])


def test_a_japanese_name_runs_under_an_ascii_locale(project, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    project.write("features/a.feature", "Feature: F\nScenario: 愛\nThen 愛情は70")
    project.runpytest_subprocess().assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("faulty", "said"),
    [
        ("Scenario: B\nWhen a cycle passes\nThne love is 70", "*a.feature:7: *"),
        ("Scenario: B\nA note\nThen love is 70", "*'A note' is not a step*"),
        ("Senario: B\nThen love is 70", "*Begin it with `Scenario:`*"),
        ("Scenario: A\nThen love is 70", "*is also named 'A'*"),
        ("Scenario: B\nWhen a cycle passes", "*has no `Then` step*"),
        ("Scenario Outline: B\nThen love is <a>\nExamples:\n| b |\n| 1 |", "*<a> is not among the columns*"),
    ],
    ids=["keyword", "note", "heading", "name", "no check", "column"],
)
def test_a_faulty_scenario_fails_by_itself(project, faulty, said):
    first, last = (f"Scenario: {name}\nWhen Mika tips ¥50\nThen she is thanked" for name in "AC")
    project.write("features/a.feature", "\n".join(["Feature: F", first, faulty, "@last", last]))
    result = project.runpytest()
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines([said])
    project.runpytest("-m", "last").assert_outcomes(passed=1, deselected=2)
    assert project.runpytest("--livehouse-check").ret == 1
