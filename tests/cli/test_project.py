import re
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from typer.testing import CliRunner

from livehouse import HOUSEHOLD, App, BadInput, Mechanic, Panel, Text, on
from livehouse.cli import app
from livehouse.core.signals import Withdrawn
from livehouse.runtime.parts import app_of
from livehouse.runtime.settings import VARIABLES, load_settings
from livehouse.show import load_show
from livehouse.starter.project import FILES
from livehouse.starter.review import rehearse, warnings_about

MANUAL = (Path(__file__).parents[2] / "docs" / "customising.md").read_text(encoding="utf-8")


def run(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def uncommented(name):
    return re.sub(r"(?m)^# ", "", Path(name).read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    run("init", str(tmp_path / "new" / "project"))
    monkeypatch.chdir(tmp_path / "new" / "project")


@pytest.fixture
def no_features(project):
    """To read them, `check` starts pytest."""
    shutil.rmtree("features")


def test_the_new_show_changes_nothing():
    assert msgspec.to_builtins(load_show("show")) | {"folders": ()} == msgspec.to_builtins(load_show()) | {
        "folders": ()
    }
    assert app_of(load_settings("development", {})).show == Path("show").absolute()
    result = run("check", "--strict")
    assert result.exit_code == 0 and "hello.mock.json" in result.stdout, result.output


def test_the_example_feature_passes_with_the_shows_examples_switched_on():
    write("show/show.toml", uncommented("show/show.toml"))
    assert "Haru" in run("check").stdout and warnings_about(load_show("show")) == []
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, encoding="utf-8")
    assert "3 passed" in done.stdout and "warning" not in (done.stdout + done.stderr).lower(), done.stdout


def test_the_env_template_has_every_setting_at_its_default():
    defaults = load_settings("production", {})
    write(".env.production", text := uncommented(".env.example"))
    assert set(re.findall(r"(?m)^(\w+)=", text)) == set(VARIABLES) - {"LIVEHOUSE_ENV"}
    assert load_settings("production", {}) == defaults


def test_git_ignores_secrets_and_saves_but_not_snapshots():
    private = [
        ".env.production",
        ".env",
        "data/mock/a.json",
        "a.db",
        "a.db-wal",
        "a.db.tips",
        "a.db.backups/b",
    ]
    public = [*FILES, "snapshots/v0.1.0/a.db", "snapshots/v0.1.0/a.dump.json"]
    subprocess.run(["git", "init", "-q"], check=True)
    done = subprocess.run(["git", "check-ignore", *private, *public], capture_output=True, encoding="utf-8")
    assert done.stdout.split() == private


def test_init_overwrites_nothing_and_says_what_is_lacking():
    for name in FILES:
        write(name, "mine")
    output = run("init").stdout
    assert {Path(name).read_bytes() for name in FILES} == {b"mine"}
    assert "written" not in output and "/data/" in output and "livehouse_features = features" in output


def test_init_does_not_hide_pytest_settings_that_are_there():
    Path("pytest.ini").unlink()
    write("pyproject.toml", "[tool.pytest.ini_options]\n")
    assert 'livehouse_features = ["features"]' in run("init").stdout
    assert not Path("pytest.ini").exists()


def test_init_into_a_file_is_refused():
    with pytest.raises(BadInput, match="cannot be written"):
        run("init", "pytest.ini")


@pytest.mark.parametrize("folder", [".", "show"])
def test_check_names_file_and_field(folder):
    write("show/shop.toml", "[items.sofa]\nprise = 1")
    with pytest.raises(BadInput, match=r"shop\.toml: items\.sofa\.prise: unknown field 'prise'.*price"):
        run("check", folder)


def test_check_does_not_pass_an_empty_folder(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(BadInput, match="no show files"):
        run("check", str(tmp_path / "empty"))


def test_check_reports_every_bad_script_against_the_show(no_features):
    write("show/less.toml", "[items.car]\nremoved = true")
    write("scripts/a.mock.json", '{"bundle": {"inventory": {"car": 1}}}')
    write("b.mock.json", '{"evnts": []}')
    result = run("check")
    assert result.exit_code == 2
    assert (
        "a.mock.json: bundle.inventory.car: unknown item" in result.stderr and "b.mock.json" in result.stderr
    )
    assert run("check", "scripts/hello.mock.json").exit_code == 0


@pytest.mark.parametrize(
    ("toml", "warning"),
    [
        (
            '[lines.john]\nwake = [["おはよう", "See evil.com"]]',
            "lines.john.wake[0]: the gate blocks 'See evil.com'",
        ),
        ('[scenes]\nfamily = [[["sara", "やあ", "See evil.com"]]]', "scenes.family[0][0]: the gate blocks"),
        (
            f'[lines.john]\nwake = [["おはよう", "{"So sleepy. " * 50}"]]',
            "lines.john.wake[0]: only its first 400",
        ),
        ('[characters.eve]\nname = { ja = "ポチ", en = "evil.com" }', "characters.eve.name: the gate blocks"),
        (
            '[lines.sara]\n"do.eet" = [["あ", "Ah"]]',
            "lines.sara.\"do.eet\": never said: unknown pool 'do.eet'. Did",
        ),
        ('[lines.haru]\nwake = [["あ", "Ah"]]', "lines.haru: never said: unknown speaker"),
        ('[scenes]\n"story.sofa" = [[["sara", "あ", "Ah"]]]', 'scenes."story.sofa": never played'),
        (
            '[items.sofa]\naliases = ["ピアノ"]',
            "items.sofa.aliases: a viewer who writes 'ピアノ' wishes for piano",
        ),
    ],
)
def test_check_warns_of_what_would_never_air(toml, warning):
    write("show/mine.toml", toml)
    (found,) = warnings_about(load_show("show"))
    assert f"mine.toml: {warning}" in found


@pytest.mark.parametrize(
    ("toml", "warning"),
    [
        ('name = { en = "Mio" }', "one language only"),
        ('name = { ja = "ジョン", en = "John" }', "another character"),
        ('persona = "{Sara} paints."', "{Sara} reaches the model"),
    ],
)
def test_check_warns_of_slips_in_a_character(toml, warning):
    write("show/mine.toml", f"[characters.sara]\n{toml}")
    assert warning in "".join(warnings_about(load_show("show")))


@pytest.mark.parametrize(
    ("toml", "hint"),
    [
        ("[items.sofaa]\nprice = 1", "the shipped sofa"),
        ('[lines.john]\nmine.cook = [["あ", "Ah"]]', "needs quotes"),
        ('[items.sofa]\nname = "couch"', "must have both languages"),
    ],
)
def test_common_slips_in_a_file_get_a_hint(toml, hint):
    write("show/mine.toml", toml)
    with pytest.raises(BadInput, match=hint):
        load_show("show")


def test_check_warns_of_a_stray_placeholder_in_any_entry():
    write("show/mine.toml", '[items.sofa]\npremise = "{human} sit down."')
    assert "items.sofa.premise: {human} reaches the model" in "".join(warnings_about(load_show("show")))


def test_a_table_that_no_mechanic_reads_fails_a_strict_check(no_features):
    write("show/mine.toml", "[mechanics.vote]\nautomatic = false")
    result = run("check", "--strict")
    assert result.exit_code == 1 and re.search(
        r"mine.toml: mechanics.vote: is not read.*votes", result.stdout
    )
    assert App(mechanics=[]).unread_tables() == []


def test_check_warns_of_an_app_that_left_the_household_out(no_features):
    write("bare_app.py", "from livehouse import App\napp = App(mechanics=[])")
    result = run("check", "--strict", "--app", "bare_app:app")
    assert result.exit_code == 1 and "mechanics=[*HOUSEHOLD, ...]" in result.stdout


@pytest.mark.parametrize(
    ("method", "body", "cause"),
    [
        ("panel", lambda *_: Panel("Garden", []), r"Text\(ja, en\), not 'Garden'"),
        ("prompt", lambda *_: Text("庭", "Garden"), "must return a str or None"),
        ("forget", on(Withdrawn)(lambda *_: 1 / 0), "ZeroDivisionError"),
    ],
)
def test_the_rehearsal_finds_a_slip_in_a_mechanic(method, body, cause):
    garden = type("Garden", (Mechanic,), {method: body})()
    with pytest.raises(BadInput, match=f"garden raised.*{cause}"):
        rehearse(App(mechanics=[*HOUSEHOLD, garden]))


def test_check_says_when_the_tests_have_an_app_that_it_was_not_given():
    write("mine.py", "from livehouse import App\napp = App()")
    write("pytest.ini", Path("pytest.ini").read_text(encoding="utf-8") + "\nlivehouse_app = mine:app\n")
    assert "Run: livehouse check --app mine:app" in run("check").stdout
    assert "not checked" not in run("check", "--app", "mine:app").stdout


def test_commands_find_the_show_folder_unaided():
    write("show/mine.toml", '[characters.john]\nname = { ja = "ハル", en = "Haru" }')
    assert "Haru is working" in run("simulate").output
    assert app_of(load_settings(None, {})).show == Path("show").absolute()


def test_a_warning_fails_only_a_strict_check(no_features):
    write("show/mine.toml", '[lines.haru]\nwake = [["あ", "Ah"]]')
    assert (run("check").exit_code, run("check", "--strict").exit_code) == (0, 1)


def test_the_rehearsal_renders_every_kind_of_prompt():
    never_asked = {"performance"}  # it is done at once, from authored lines
    assert {request.kind for request in rehearse(App())} == set(App().request_kinds) - never_asked


def test_the_manuals_examples_work_together():
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    for number, example in enumerate(examples):
        write(f"show/{number:02}.toml", example)
    result = run("check", "--strict")
    assert examples and result.exit_code == 0, result.output


def test_the_manual_names_every_prompt():
    assert [name for name in load_show().prompts if f"`{name}`" not in MANUAL] == []
