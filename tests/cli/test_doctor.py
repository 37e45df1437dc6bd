from pathlib import Path

import pytest
from typer.testing import CliRunner

from livehouse import Simulation
from livehouse.cli import app
from pytest_livehouse.fakes.anthropic import API_KEY


@pytest.fixture
def keys(anthropic_fake):
    return {"ANTHROPIC_API_KEY": API_KEY, "ANTHROPIC_BASE_URL": anthropic_fake.serve()}


def doctor(env, *arguments):
    result = CliRunner().invoke(app, ["doctor", *arguments], env=env, catch_exceptions=False)
    return result.exit_code, result.stdout


def problems(output):
    return [line.split()[1] for line in output.splitlines() if line.startswith("PROBLEM")]


def test_a_missing_key_is_a_problem_and_missing_platforms_a_warning():
    code, output = doctor({})
    assert (code, problems(output)) == (1, ["llm"])
    assert "Put it in .env.production" in output and "no viewer will be heard" in output
    assert "`livehouse setup` asks for each key" in output


def test_all_is_well_and_nothing_is_made(keys, voicevox_fake):
    code, output = doctor(keys | {"LIVEHOUSE_VOICE": "voicevox", "VOICEVOX_URL": voicevox_fake.url})
    assert code == 0 and "the key is accepted" in output and "VOICEVOX:Low" in output
    assert API_KEY not in output and not list(Path().iterdir())


def test_a_wrong_key(keys, anthropic_fake):
    anthropic_fake.fail("bad_key")
    code, output = doctor(keys | {"ANTHROPIC_API_KEY": "sk-hush"})
    assert (code, problems(output)) == (1, ["llm"]) and "hush" not in output


def test_a_save_that_production_would_refuse(keys):
    with Simulation(db="practice.db") as house:
        house.tip()
        assert doctor({}, "--db", "practice.db", "--mode", "development")[0] == 0
        assert "production refuses it" in doctor(keys, "--db", "practice.db")[1]


def test_every_problem_is_listed_at_once(keys):
    Path("broken.db").write_bytes(b"not a database" * 100)
    code, output = doctor(keys | {"YOUTUBE_API_KEY": "hush"}, "--db", "broken.db", "--show", "nowhere")
    assert (code, problems(output)) == (1, ["show", "save", "youtube"])
    assert "livehouse restore" in output
