"""Tables and doc strings under freely worded steps."""

import pytest

STATS = "| name | hunger | mood |\n| John | 70 | 20 |\n| Sara | 40 | {} |"
HOLDING = [
    f"Given the characters have these stats:\n{STATS.format(90)}\nThen their stats are:\n{STATS.format(90)}",
    "Given Sara has the following stats:\n| stress | 95 |\n| mood | 10 |\nThen Sara's mood is 10",
    "When these gifts arrive:\n| viewer | coins |\n| Ken | 20 |\n| Mika | 10 |\nThen the balance is 45",
    'When Ken tips ¥500 with the message:\n"""\nbuy a "kotatsu"\n"""\nThen they own a kotatsu',
    "Given they own these:\n| kotatsu |\n| piano |\nThen they own a kotatsu and a piano",
]


def test_each_row_is_said_as_a_step(project):
    scenarios = [f"Scenario: {number}\n{steps}" for number, steps in enumerate(HOLDING)]
    project.write("features/all.feature", "\n".join(["Feature: F", *scenarios]))
    project.runpytest().assert_outcomes(passed=len(HOLDING))


@pytest.mark.parametrize(
    ("check", "said"),
    [
        (STATS.format(91), "*expected: Sara's mood 91"),
        ("| name | hunger | luck |\n| John | 70 | 20 |", "*cannot be read together*"),
    ],
    ids=["last cell", "unknown column"],
)
def test_no_cell_goes_unchecked(project, check, said):
    result = project.play(f"Given they have these stats:\n{STATS.format(90)}\nThen their stats are:\n{check}")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([said])
