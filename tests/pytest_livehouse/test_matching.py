"""One definition for each step, and a plain reason when there is not."""

import pytest


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        (
            "Then the balanse is 0",
            ["*:3: Then the balanse is 0", "*nearest steps are:", "    the balance is {bound}"],
        ),
        ("Then 残高ハ0", ["*nearest steps are:", "    残高は{bound}"]),
        ("Then the house has a kotatu", ["*unknown item 'kotatu'. Did you mean kotatsu*"]),
        ("Then Jon is asleep", ["*unknown character 'Jon'. Did you mean john*"]),
        ("When Mika tips 500\nThen love is 70", ["*cannot read '500' as an amount*"]),
        ("When Mika tips ¥5 on Twitch\nThen love is 70", ["*unknown platform 'Twitch'*"]),
        (
            "When a cycle passes\nAnd love is 45\nThen love is 45",
            ["*:4: And*", "*belongs under Given or Then*"],
        ),
        ("Then Mika tips ¥500", ["*belongs under Given or When, and here it is under Then"]),
        ('Then someone says ""', ["*the quotation marks are empty"]),
        ("Then love is 70\n| a |", ["*this step takes no table*"]),
        ('When Mika comments "hi"\nThen Mila gets no reply', ["*unknown viewer 'Mila'*"]),
        (
            "Given 荒らし太郎はBANされている\nThen love is 70",
            ["*'太郎' is not known*name in quotes*"],
        ),
        ("Then the tip buys nothing", ["*there has been no tip*"]),
        ('Then no prompt mentions "x"', ["*the LLM has not been asked"]),
        ('Given love is 50\nAnd the save "starving"\nThen love is 50', ["*:4: *", "*must come before*"]),
        ('Given the save "starvin"\nThen love is 50', ["*:3: *", "*starving*"]),
        ("Given John's hunger is 101\nThen love is 50", ["*hunger must be a whole number from 0 to 100*"]),
        ("Given the LLM has John choose work\nThen love is 70", ["*no request met: decision john*"]),
        ("Given the LLM has John choose work\nAnd the LLM comes back\nThen love is 70", ["*would drop*"]),
        (
            "Given the daily cap is $0\nWhen a cycle passes\nThen love is above 0",
            ["*fell into degraded mode*"],
        ),
    ],
    ids=lambda value: "" if isinstance(value, list) else value[:30],
)
def test_a_step_that_cannot_be_meant_fails_and_says_why(project, steps, said):
    result = project.play(steps)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(said)


@pytest.mark.parametrize(
    ("definitions", "said"),
    [
        ('@then("it is so")\nasync def _(): assert False', "*conftest.py:2 is async*"),
        ('async def no(): assert False\n@then("it is so")\ndef _(): return no()', "*is async*"),
        ('@then("it is so")\ndef _(): return 1 == 2', "*returned False. Use assert*"),
        (
            '@then("it is so")\ndef _(): pass\n@then(parsers.parse("it is {how}"))\ndef _(how): pass',
            "*more than one definition: *conftest.py:2 and *conftest.py:4*",
        ),
        ('@then("it is so")\ndef _(): pass\n@then("it is so")\ndef _(): pass', "*more than one definition*"),
        ('@then("it is sow")\ndef _(): pass', "    it is sow"),
        ('@then("it is so")\ndef _(): assert 1 == 2', "*assert 1 == 2"),
    ],
    ids=["async", "coroutine", "returned", "two patterns", "twice", "suggested", "assertion"],
)
def test_own_steps_cannot_pass_in_silence(project, definitions, said):
    project.write("conftest.py", f"from pytest_bdd import parsers, then\n{definitions}")
    result = project.play("Then it is so")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([said])
    result.stdout.fnmatch_lines(["*features/a.feature:3: Then it is so"])


def test_an_own_step_may_resemble_a_stock_one_but_not_take_its_words(project):
    project.write(
        "conftest.py",
        """
        from pytest_bdd import then

        @then("the fridge is empty")
        @then("love is 70")
        def _(house):
            assert not house.world.inventory
        """,
    )
    project.play("Then the fridge is empty").assert_outcomes(passed=1)
    project.play("Then love is 70").stdout.fnmatch_lines(["*and the stock step 'love is {bound}'*"])


def test_a_nearer_conftest_overrides_a_step(project):
    step = 'from pytest_bdd import then\n@then("it is so")\ndef _(): assert {}'
    project.write("conftest.py", step.format(False))
    project.write("features/conftest.py", step.format(True))
    project.play("Then it is so").assert_outcomes(passed=1)


def test_own_steps_direct_the_same_house_and_llm(project):
    project.write(
        "conftest.py",
        """
        from pytest_bdd import given

        @given("John is keen")
        def _(house, scripted_llm):
            scripted_llm.decide("john", "clean")
            house.tip("youtube", 50)
        """,
    )
    result = project.play(
        "Given John is keen\nWhen a cycle passes\nThen John is cleaning\nAnd viewers have tipped 50 LC in all"
    )
    result.assert_outcomes(passed=1)


def test_an_unknown_step_hints_at_an_app_that_the_show_expects(project):
    project.write("show/garden.toml", "[mechanics.garden]\nplants = 3")
    result = project.play("Then the garden has been watered", "-o", "livehouse_show=show")
    result.stdout.fnmatch_lines(
        ["*a step of the mechanic garden, put `livehouse_app = app:app` in pytest.ini*"]
    )
