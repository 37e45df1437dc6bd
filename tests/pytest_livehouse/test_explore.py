import json
import re
import sys

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from livehouse import HOUSEHOLD, App, Banner, Heard, Mechanic, Struct, Withdrawn, on
from livehouse.cli import app
from livehouse.show import load_show

PLANTED = """
[actions.work]
wage_lc = 5000

[items.incense]
name = { ja = "お香", en = "incense" }
price = 400
kind = "consumable"

[happenings.midnight_feast]
kind = "family"
title = { ja = "夜食", en = "A midnight feast" }
premise = "Everyone raids the fridge."
one_in = 2
hours = ["03:00", "04:00"]

[happenings.summer_snow]
kind = "family"
title = { ja = "夏の雪", en = "Summer snow" }
premise = "It snows in August."
one_in = 2
season = ["08-01", "08-10"]
weather = ["snow"]

[happenings.comet]
kind = "family"
title = { ja = "彗星", en = "A comet" }
premise = "Rare, but it can happen."
one_in = 9000
needs = "telescope"
"""
APP = """
from livehouse import HOUSEHOLD, App, Banner, DayStarted, Mechanic, Struct, on, then

class Stars(Mechanic):
    class State(Struct):
        stars: int = 0

    @on(Banner)
    def earn(self, step, state, banner):
        state.stars += 1 if banner.lc < 5000 else -2 * (state.stars > 0)

    @then("the stars are not negative")
    def is_sound(self, house):
        assert house.state_of(self).stars >= 0, "they owe stars"

app = App(mechanics=[*HOUSEHOLD, Stars()])
"""
INVARIANTS = """
from app import Stars

def never_in_debt(house):
    return house.state_of(Stars).stars >= 0
"""
GHERKIN = "Feature: F\n  @invariant\n  Scenario: No debt\n    Then the stars are not negative\n"
BRIEF = {"seeds": 1, "days": 2, "stories": 0, "workers": 1}
# Giving each shipped happening its chance takes longer than all the rest, and the first test does that.
UNEVENTFUL = replace(load_show(), happenings={})
NO_HAPPENINGS = "".join(f"[happenings.{id}]\nremoved = true\n" for id in load_show().happenings)


def test_the_shipped_show_has_nothing_wrong(explore):
    report = explore(**BRIEF | {"stories": 20})
    assert report.days >= 3
    assert 0 < len(report.unreached["lines"]) < report.totals["lines"]
    assert report.spreads["john.hunger"] == tuple(sorted(report.spreads["john.hunger"]))


def test_planted_faults_are_found_and_a_rare_happening_is_none(project):
    project.write("show/show.toml", PLANTED + NO_HAPPENINGS)
    options = [f"--{name}={value}" for name, value in BRIEF.items()]
    result = CliRunner().invoke(app, ["explore", "--json", *options], catch_exceptions=False)
    report = json.loads(result.stdout)
    assert result.exit_code == 1
    assert "comet" in report["unreached"]["happenings"]
    assert len(report["suspicions"]) == 4
    assert "summer_snow never fires: its season never has snow" in str(report["suspicions"])
    for fault in ("midnight_feast never fires", "consumable incense", "actions.work.wage_lc is 5,000"):
        assert fault in str(report["suspicions"])


def test_a_broken_invariant_becomes_a_short_feature_that_fails_until_it_is_mended(project):
    project.write("app.py", APP)
    project.write("show/show.toml", NO_HAPPENINGS)
    project.write("invariants.py", INVARIANTS)
    project.write("features/always.feature", GHERKIN)
    command = ["explore", "--app=app:app", "--seeds=1", "--days=1", "--stories=40", "--workers=2"]
    assert project.run(sys.executable, "-m", "livehouse", *command).ret == 1
    found = [path.read_text("utf-8") for path in project.path.glob("features/found/*.feature")]
    assert [len(re.findall(r"(?m)^    \w", text)) for text in found] == [3, 3]
    project.runpytest("-o", "livehouse_app=app:app").assert_outcomes(failed=3)
    project.write("app.py", APP.replace("-2 *", "-1 *"))
    project.runpytest_subprocess("-o", "livehouse_app=app:app", "features/found").assert_outcomes(passed=2)


class Brittle(Mechanic):
    @on(Banner)
    def divide(self, step, state, banner):
        return 1 // (banner.platform != "tiktok")

    @on(Banner)
    def also(self, step, state, banner):
        pass


@pytest.mark.livehouse(app=App(show=UNEVENTFUL, mechanics=[*HOUSEHOLD, Brittle()]))
def test_a_mechanic_that_raises_is_a_breach(explore):
    [breach] = explore(check=False, **BRIEF | {"stories": 40}).breaches
    assert "brittle raised ZeroDivisionError" in breach.why
    assert len(breach.steps) == 2 and "TikTok" in breach.steps[0]


@pytest.mark.livehouse(app=App(show=UNEVENTFUL))
def test_the_fixture_fails_with_the_steps_for_each_invariant(explore):
    with pytest.raises(pytest.fail.Exception, match=r"(?s)Broken: lambda.*When .*Broken: love is"):
        explore(lambda house: house.world.balance < 9000, "love is at most 70", **BRIEF | {"stories": 20})


def test_an_invariant_that_no_step_reads_is_an_error_and_no_breach(explore):
    with pytest.raises(pytest.fail.Exception, match="cannot be checked"):
        explore("the moon is made of cheese", **BRIEF)


ORDERS = re.compile(r"\b(?:matcha|ほうじ茶)\b")


def is_an_order(text):
    return ORDERS.search(text)


class Teapot(Mechanic):
    class State(Struct):
        cups: int = 0
        spilt: int = 0

    @on(Heard)
    def order(self, step, state, heard):
        state.cups += bool(is_an_order(heard.comment.text))

    @on(Withdrawn)
    def spill(self, step, state, words):
        state.spilt += state.cups


@pytest.mark.livehouse(app=App(show=UNEVENTFUL, mechanics=[*HOUSEHOLD, Teapot()]))
def test_viewers_say_a_mechanics_own_words_and_are_muted(explore):
    [breach] = explore(
        lambda house: not house.state_of(Teapot).spilt, check=False, **BRIEF | {"stories": 80}
    ).breaches
    assert len(breach.steps) == 3 and is_an_order(breach.steps[0]) and "mutes" in breach.steps[1]


def test_invariants_of_an_app_that_was_not_named_say_so(project):
    project.write("app.py", APP)
    project.write("invariants.py", INVARIANTS)
    result = project.run(sys.executable, "-P", "-m", "livehouse", "explore", "--workers=1")
    assert result.ret == 2 and "--app app:app" in result.stderr.str()
