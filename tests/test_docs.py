"""The manual's examples run, its links lead somewhere, and what it names exists."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from livehouse.cli import app
from livehouse.runtime.settings import VARIABLES

REPO = Path(__file__).parents[1]
PAGES = sorted([*REPO.glob("*.md"), *REPO.glob("docs/*.md")])


def read(page):
    return page.read_text(encoding="utf-8")


def code_of(page):
    """Its shell blocks and its inline code, a line to each."""
    blocks = re.findall(r"```sh\n(.*?)```", read(page), re.DOTALL)
    return "\n".join([*blocks, *re.findall(r"`([^`\n]+)`", read(page))])


def examples(language):
    return {
        f"{page.stem.replace('.', '_')}_{number}": code
        for page in PAGES
        for number, code in enumerate(re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL))
    }


PROGRAMS = {name: code for name, code in examples("python").items() if "def test_" not in code}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_example_programs_run(name):
    exec(PROGRAMS[name], {"__name__": "example"})


def test_the_example_tests_and_features_pass(pytester):
    files = {f"test_{name}.py": code for name, code in examples("python").items() if name not in PROGRAMS}
    files |= {f"{name}.feature": code for name, code in examples("gherkin").items()}
    pytester.makeini("[pytest]\nlivehouse_features = .\nasyncio_mode = auto\n")
    for name, text in files.items():
        (pytester.path / name).write_text(text, encoding="utf-8")
    result = pytester.runpytest_subprocess("-v")
    assert result.ret == pytest.ExitCode.OK
    assert set(re.findall(r"(?m)^(\S+?)::.* PASSED", result.stdout.str())) == set(files)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`.*?`", "", read(page), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_excerpts_are_the_examples_own():
    excerpts = re.findall(r'```\w+ title="(.*?)"\n(.*?)```', read(REPO / "docs/extending.md"), re.DOTALL)
    assert excerpts
    for path, code in excerpts:
        assert code in read(REPO / "livehouse/starter/examples" / path), path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_and_their_options_exist(page):
    for words in re.findall(r"(?:^| )livehouse ([a-z][^#>&\n]*)", code_of(page), re.MULTILINE):
        command, rest = get_command(app), words.split()
        while hasattr(command, "commands") and rest:
            command = command.commands[rest.pop(0)]
        known = {"--help", *(name for one in command.params for name in (*one.opts, *one.secondary_opts))}
        assert {word for word in rest if word.startswith("--")} <= known, words


def test_the_settings_that_it_names_exist():
    pages = "".join(read(page) for page in PAGES if page.name != "performance.md")
    named = set(re.findall(r"\b(?:LIVEHOUSE|YOUTUBE|TIKTOK|ANTHROPIC|VOICEVOX|MOCK)_[A-Z_]+", pages))
    assert named and named <= set(VARIABLES)
