"""`pytest --livehouse-check`: reads every step, and plays none."""

import pytest

from livehouse.core.errors import BadInput
from pytest_livehouse.commands import shown_path
from pytest_livehouse.gherkin.collection import FeatureFile, ScenarioItem, unknown_steps
from pytest_livehouse.gherkin.matching import definitions
from pytest_livehouse.gherkin.vocabulary import steps_for
from pytest_livehouse.plan import plan_for


def check_steps(session: pytest.Session) -> None:
    problems: dict[str, None] = {}  # a background's, or an outline's, comes with each scenario
    items = [item for item in session.items if isinstance(item, ScenarioItem)]
    for item in items:
        app, file = plan_for(item, None).chosen_app, item.getparent(FeatureFile)
        assert file is not None
        try:
            steps_for(tuple(app.mechanics))
        except BadInput as error:  # a mechanic's own wording is at fault, and not each step
            problems[str(error)] = None
            continue
        steps = definitions(item.scenario.steps, file.own_steps, app.load_show(), tuple(app.mechanics))
        problems |= dict.fromkeys(unknown_steps(shown_path(session.config, item.path), steps))
    write = session.config.get_terminal_writer().line
    for problem in problems:
        write(f"error: {problem}")
    if (name := session.config.getini("livehouse_app")) and not _is_named_to_check(session.config):
        write(f"not checked: the mechanics of {name}, which the tests use. Run: livehouse check --app {name}")
    session.testsfailed += len(problems)
    if items and not session.testsfailed:
        write(f"ok  {len(items)} scenario{'s' * (len(items) > 1)}: every step is understood")


def _is_named_to_check(config: pytest.Config) -> bool:
    """`livehouse check` hands on the app that it has rehearsed."""
    return any(one.startswith("livehouse_app=") for one in config.option.override_ini or ())
