"""What once passed although it showed nothing, and what a failure says."""

import sys

import pytest

UNJUDGED = 'Given the LLM is down\nWhen Mika tips ¥500 saying "for the rent"\n'


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("When Kenji tips ¥500\nThen Ken is thanked by name", "*expected: a tip from Ken"),
        ("When Mika tips ¥500\nThen kotatsu is thanked by name", "*only a viewer is thanked by name"),
        ("Given Ken tips ¥500\nWhen Kenji tips ¥500\nThen Ken is thanked by name", "*thanks that name Ken"),
        ("Given みか tips ¥500\nWhen Bo tips ¥400\nThen みか is thanked by name", "*thanks that name みか"),
        ('When Mika comments "Hello?"\nThen Mika gets no reply', "*expected: no reply"),
        ('When Mika comments "Hello?"\nThen nobody answers her', "*expected: not a reply from John"),
        ("When a day passes\nThen today's spending is at most $1", "*the mock LLM is free*"),
        ("When a cycle passes\nThen love is at least 0", "*no value can break this*"),
        ("When a cycle passes\nThen John's mood is between 0 and 100", "*no value can break this*"),
        ("When a cycle passes\nThen at least 0 banners are shown", "*no value can break this*"),
        ("When a cycle passes\nThen love never went below 0", "*no value can break this*"),
        ("When a cycle passes\nThen Sara's stress does not exceed 100", "*no value can break this*"),
        ("Then nobody is thanked\nAnd there has been no argument", "*:2: this scenario has no When*"),
        ("Given the seed is 3\nThen they do not argue\nAnd 0 banners are shown", "*has no When*"),
        ("Then the house has no piano", "*has no When*"),
        ("* the seed is 3\n* a cycle passes", "*none of this scenario's steps is a check"),
        ("When John tips ¥500\nThen John is still thanked", "*as the character, or as the viewer*"),
        ("When a cycle passes\nThen nobody replies", "*no viewer has commented*"),
        ("Given a vote is open\nWhen the vote closes\nThen curry wins", "*so chance decided*"),
        (
            'Given the model replies "Pay up"\nWhen 1 second passes\nThen "Pay up" does not air',
            "*never asked*",
        ),
        ("Given John's hunger is 0\nWhen 1 second passes\nThen John eats", "*as no time has passed*"),
        (f"{UNJUDGED}Then her message is displayed", "*it did not air*"),
        (f'{UNJUDGED}Then the banner shows "for the rent"', "*a banner with for the rent*"),
        ("When Mika tips ¥500\nThen Mika is thanked first", "*nothing else was sent*"),
        ("Given it is 3 o'clock\nThen John is asleep", "*2 ways: 3am or 3pm*"),
        (
            "Given John has stress 70 and mood 20\nWhen a cycle passes\nThen the couple have argued",
            "*stress of 80 or more and mood of 30 or less; John had stress 70 and mood 20*",
        ),
    ],
    ids=lambda value: value[-30:] if "\n" in value else "",
)
def test_it_fails_and_says_why(project, steps, said):
    result = project.play(steps)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([said])


def test_a_logged_error_fails_a_scenario_unless_it_is_tagged(project):
    project.write(
        "conftest.py",
        """
        import logging
        from pytest_bdd import when

        @when("something goes wrong")
        def _():
            logging.getLogger("mine").error("no %s", "luck")
        """,
    )
    steps = "When something goes wrong\nThen love is 70\n"
    result = project.play(f"{steps}@logged_errors\nScenario: Allowed\n{steps}")
    result.assert_outcomes(failed=1, passed=1)
    result.stdout.fnmatch_lines(["*an error was logged during the scenario: mine: no luck*"])


def test_a_reply_in_the_wrong_language_is_found_though_the_engine_mistakes_it(project):
    project.write(
        "conftest.py",
        """
        from msgspec.structs import replace
        from livehouse import Line
        from pytest_bdd import when

        @when("the replies turn out English")
        def _(_livehouse_factory):
            events = _livehouse_factory.events
            events[:] = [
                replace(one, ja="", en="Hello to you", comment=replace(one.comment, lang="en"))
                if isinstance(one, Line) and one.comment else one
                for one in events
            ]
        """,
    )
    result = project.play(
        'When Mika comments "こんにちは"\nAnd a cycle passes\nAnd the replies turn out English\n'
        "Then every reply is in its comment's language"
    )
    result.stdout.fnmatch_lines(["*expected: a reply to 'こんにちは' in its language"])


def test_a_name_that_is_two_things_is_not_guessed(project):
    project.write(
        "show/mine.toml",
        """
        [happenings.picnic]
        kind = "family"
        title = { ja = "ピクニック", en = "Sparkle" }
        premise = "They eat outside."
        one_in = 9
        """,
    )
    result = project.play("When Mika tips ¥500\nThen a sparkle is shown", "-o", "livehouse_show=show")
    result.stdout.fnmatch_lines_random(["*can be read in 2 ways*", "    happens (*", "    has effects (*"])


UNKNOWN = """
Feature: F
  Scenario: One
    When Mika serenades the moon
    Then John eats ravenously
    And Mika is thanked
  Scenario: Two
    When a cycle passes
    Then John's hungr has risen
"""
REPORT = [
    "*a.feature:3: When Mika serenades the moon",
    "*a.feature:4: Then John eats ravenously",
    "*'ravenously' is not known*",
    "    John eats or cooks*",
    "*a.feature:8: Then John's hungr has risen",
    "*Did you mean hung*",
]


@pytest.mark.parametrize("options", [(), ("--livehouse-check",)], ids=["run", "check"])
def test_every_unknown_step_is_reported_at_once(project, options):
    project.write("features/a.feature", UNKNOWN)
    result = project.runpytest(*options)
    assert result.ret == 1
    result.stdout.fnmatch_lines(REPORT)
    result.stdout.no_fnmatch_line("*a.feature:5*")


def test_livehouse_check_reads_the_features_with_the_projects_own_steps(project):
    project.write("show/show.toml", "[rules]\nlove_start = 60")
    project.write(
        "conftest.py", 'from pytest_bdd import when\n@when("Mika serenades the moon")\ndef _(): pass'
    )
    project.write("features/a.feature", UNKNOWN.replace("Mika is thanked", "love is 60"))
    result = project.run(sys.executable, "-m", "livehouse", "check")
    assert result.ret == 2
    result.stderr.fnmatch_lines(REPORT[1:])
    result.stderr.no_fnmatch_line("*serenades*")


def test_valid_gherkin_runs(project):
    project.write(
        "features/a.feature",
        """
        Feature: F
          Background:
            * the seed is 3
          Scenario: A list
            * love is 45
            * Mika tips ¥500
            * the tip is worth 500 LC
            * love is 45
          Scenario: A list that is wrong
            * Mika tips ¥500
            * love is 46
          Scenario Outline: A face
            When Mika tips ¥500 saying "<3 (>_<) <word> <3"
            Then the banner shows "(>_<) hello"
            Examples:
              | word  |
              | hello |
        """,
    )
    result = project.runpytest()
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*expected: 46"])


def test_a_flourish_of_no_picture_fails(project):
    project.write(
        "test_hearts.py",
        """
        import pytest
        from livehouse import HOUSEHOLD, App, Banner, Mechanic, on
        from livehouse.core.events import Flourish

        class Hearts(Mechanic):
            @on(Banner)
            def float_one(self, step, state, banner):
                step.emit(Flourish(banner.name, "sara"))

        @pytest.mark.livehouse(app=App(mechanics=[*HOUSEHOLD, Hearts()]))
        @pytest.mark.parametrize("picture", ["fx.heart", "fx.haert"])
        def test_it(house, picture):
            house.tip(username=picture)
        """,
    )
    result = project.runpytest("-o", "livehouse_features=")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*unknown picture 'fx.haert'. Did you mean fx.heart*"])
