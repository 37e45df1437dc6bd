"""`livehouse doctor`, as a streamer runs it."""

import socket
import sys

import httpx
import pytest
from typer.testing import CliRunner

from livehouse.cli import app

WITH_OBS = {"LIVEHOUSE_STREAM_URL": "", "LIVEHOUSE_PORTRAIT_STREAM_URL": ""}


def doctor(stage, *arguments, **variables):
    """Each problem's subject, with its text and fix; and the whole output."""
    result = CliRunner().invoke(
        app, ["doctor", *arguments], env=stage.environ | WITH_OBS | variables, catch_exceptions=False
    )
    findings = [line.split(None, 2) for line in result.stdout.replace("\n   ", " ").splitlines() if line]
    problems = [
        (subject, " ".join(text.split())) for verdict, subject, text in findings if verdict == "PROBLEM"
    ]
    assert result.exit_code == bool(problems)
    assert "hush" not in result.output
    return problems, result.stdout


def assert_problems(problems, *expected):
    assert [subject for subject, _ in problems] == [subject for subject, _ in expected]
    for (_, text), (_, words) in zip(problems, expected, strict=True):
        assert words in text


def test_all_is_well_and_nothing_is_posted_or_saved(stage):
    problems, output = doctor(stage)
    assert not problems and "warning" not in output
    for words in ("the Data API reads the chat", "the web chat reads the chat", "the sign server answers"):
        assert words in output
    assert not stage.discord.told and not stage.db.exists()


def test_hosts_who_are_not_live_yet_are_no_problem(stage):
    stage.youtube.end_broadcast()
    stage.tiktok.end_broadcast()
    problems, output = doctor(stage)
    assert not problems and output.count("will be waited for") == 3


def test_each_wrong_key_names_its_setting(stage):
    stage.anthropic.fail("bad_key")
    stage.tiktok.fail("sign", 401)
    wrong = {
        "LIVEHOUSE_CONTROL_TOKEN": "hush",
        "LIVEHOUSE_ALLOWED_HOSTS": "localhost",
        "YOUTUBE_API_KEY": "hushWrong",
        "LIVEHOUSE_WEBHOOK_URL": stage.discord.url[:-1],
    }
    assert_problems(
        doctor(stage, **wrong)[0],
        ("settings", "LIVEHOUSE_CONTROL_TOKEN"),
        ("llm", "into ANTHROPIC_API_KEY"),
        ("youtube", "Copy YOUTUBE_API_KEY again"),
        ("tiktok", "SIGN_API_KEY"),
        ("alerts", "into LIVEHOUSE_WEBHOOK_URL"),
    )


def test_each_wrong_name_is_told_once(stage):
    stage.anthropic.model_info["lifecycle"] = "retired"
    problems, output = doctor(stage, YOUTUBE_CHANNEL="@nobody", TIKTOK_USERNAME="nobody")
    assert_problems(
        problems,
        ("llm", "Set LIVEHOUSE_MODEL"),
        ("youtube", "into YOUTUBE_CHANNEL"),
        ("tiktok", "TIKTOK_USERNAME"),
    )
    assert "retired" in output and "ok       llm" not in output


def test_a_model_that_will_retire_and_a_cap_of_nothing_are_warnings(stage):
    stage.anthropic.model_info |= {"lifecycle": "deprecated", "retires_at": "2027-06-01T00:00:00Z"}
    problems, output = doctor(stage, LIVEHOUSE_DAILY_CAP_USD="0")
    assert not problems and "retires on 2027-06-01" in output and "Raise LIVEHOUSE_DAILY_CAP_USD" in output


def test_each_missing_extra_names_its_command(stage, monkeypatch):
    monkeypatch.delitem(sys.modules, "livehouse.llm.sdk", raising=False)
    for package in ("anthropic", "pytchat", "TikTokLive"):
        monkeypatch.setitem(sys.modules, package, None)
    assert_problems(
        doctor(stage)[0],
        ("llm", 'pip install ".[claude]"'),
        ("youtube", 'pip install ".[youtube]"'),
        ("tiktok", 'pip install ".[tiktok]"'),
    )


def test_with_no_network_no_key_is_blamed(stage):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and never listening
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        services = [name for name, value in stage.environ.items() if value.startswith(("http:", "ws:"))]
        urls = dict.fromkeys([*services, "VOICEVOX_URL"], url)
        problems, output = doctor(stage, LIVEHOUSE_VOICE="voicevox", **urls)
    network = [(subject, "this machine's connection") for subject in ("llm", "youtube", "youtube", "tiktok")]
    assert_problems(
        problems, *network, ("voice", "Start the voice engine"), ("alerts", "machine's connection")
    )
    assert "API_KEY" not in output


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (httpx.Response(200, html="<title>Discord</title>"), "a channel's link"),
        (httpx.Response(302), "into LIVEHOUSE_WEBHOOK_URL"),
        (httpx.Response(503), "try again later"),
    ],
)
def test_an_answer_that_is_not_a_webhooks(stage, answer, words):
    stage.discord.answer = answer
    assert_problems(doctor(stage, "--mode", "development")[0], ("alerts", words))


def test_a_mangled_webhook_address_is_not_quoted(stage):
    problems, _ = doctor(stage, "--mode", "development", LIVEHOUSE_WEBHOOK_URL="http://127.0.0.1:hush/")
    assert_problems(problems, ("alerts", "LIVEHOUSE_WEBHOOK_URL is not a valid address"))


@pytest.mark.parametrize("url", ["http://127.0.0.1:hush/", "http://127.0.0.1:99999/hush", "http://:1/hush"])
def test_a_mangled_heartbeat_address_is_named_and_not_quoted(stage, url):
    problems, output = doctor(stage, "--mode", "development", LIVEHOUSE_HEARTBEAT_URL=url)
    assert_problems(problems, ("alerts", "LIVEHOUSE_HEARTBEAT_URL is not a valid address"))
    assert "the webhook answers" in output and "hush" not in output


def test_a_test_alert_is_sent_when_asked_for(stage):
    problems, output = doctor(stage, "--mode", "development", "--send-alert")
    [alert] = stage.discord.told
    assert not problems and "a test alert was sent" in output and "A test of the alerts" in alert
