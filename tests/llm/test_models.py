"""The real client and SDK against the fake, for each kind of model and key."""

import json
from typing import get_args

import pytest
from anthropic.types import Model

from livehouse import BadInput, Price, Simulation
from livehouse.core.events import Degraded, Thought
from livehouse.llm.models import THINKING_TOKENS
from livehouse.llm.prices import UNKNOWN_PRICE, price_of
from livehouse.runtime.settings import load_settings
from pytest_livehouse.fakes.anthropic_models import THOUGHT_TOKENS, message

HAIKU = "claude-haiku-5-5"
QUICK, SLOW = 15_000, 30_000


@pytest.mark.parametrize(
    ("effort", "timeout_ms", "thinks", "sent"),
    [
        (None, QUICK, False, None),
        (None, SLOW, False, None),
        ("low", SLOW, False, "low"),
        ("high", QUICK, False, "high"),
        ("max", QUICK, False, "high"),
        ("medium", SLOW, True, "medium"),
        ("max", SLOW, True, "max"),
    ],
)
def test_haiku_thinks_only_when_asked_and_there_is_time(
    anthropic_fake, ask, effort, timeout_ms, thinks, sent
):
    reply = ask(anthropic_fake.claude(model=HAIKU, effort=effort), timeout_ms=timeout_ms)
    (request,) = anthropic_fake.requests
    assert (reply.fault, request["output_config"].get("effort")) == (None, sent)
    assert request.get("thinking") == (None if thinks else {"type": "disabled"})
    assert (reply.usage.cost_microusd > THOUGHT_TOKENS / 2) == thinks


@pytest.mark.parametrize("model", ["claude-haiku-4-5", "claude-opus-5-5"])
def test_no_other_model_is_told_to_stop_thinking(anthropic_fake, ask, model):
    assert ask(anthropic_fake.claude(model=model), timeout_ms=QUICK).fault is None
    assert "thinking" not in anthropic_fake.requests[0]


def test_a_lost_answer_counts_all_the_thinking_that_it_may_have_done(anthropic_fake, ask):
    anthropic_fake.fail("hang_up")
    reply = ask(anthropic_fake.claude(model="claude-sonnet-5-6"))
    assert reply.usage.cost_microusd > (300 + THINKING_TOKENS) * 10


def test_the_fake_refuses_a_field_that_asks_for_reasoning():
    config = {"format": {"schema": {"properties": {"thought": {"type": "string"}}}}}
    request = {"model": HAIKU, "messages": [], "max_tokens": 100, "output_config": config}
    assert message(1, request, "{}")["stop_reason"] == "refusal"


def test_a_reply_keeps_its_thought(anthropic_fake, ask):
    schema = {"type": "object", "properties": {"thought": {"type": "string"}}, "required": ["thought"]}
    anthropic_fake.say({"inner_line": "眠い"})
    assert json.loads(ask(anthropic_fake.claude(model=HAIKU), schema=schema).text) == {"thought": "眠い"}


def test_a_house_on_haiku_5_5_is_never_refused_and_costs_about_an_eighth(anthropic_fake):
    def microusd_a_call(model):
        with Simulation(anthropic_fake.claude(model=model), seed=3) as house:
            house.tip("youtube", 500)
            house.run_cycles(4)
            assert house.events_of(Thought) and not house.events_of(Degraded)
            status = house.world.llm  # real delays may leave calls in flight, booked at their dearest
            return (status.spent_microusd - sum(status.booked_microusd.values())) / status.calls

    assert 6.5 < microusd_a_call("claude-haiku-4-5") / microusd_a_call(HAIKU) < 9


def test_every_model_that_the_sdk_lists_is_priced():
    assert [model for model in get_args(get_args(Model)[0]) if price_of(model) is UNKNOWN_PRICE] == []
    assert [price_of(f"claude-{name}") for name in ("sonnet-5-6", "opus-5-6")] == [Price(2, 10), Price(4, 20)]


@pytest.mark.parametrize("text", ["0.5/2", "$0.50 / $2", ".5,2"])
def test_a_setting_overrides_the_price(text):
    assert load_settings(environ={"LIVEHOUSE_MODEL_PRICE": text}).model_price == Price(0.5, 2)


@pytest.mark.parametrize("text", ["2", "-1/2", "nan/1", "2/10/3", "cheap"])
def test_a_price_that_cannot_be_read_is_refused(text):
    with pytest.raises(BadInput, match=r"LIVEHOUSE_MODEL_PRICE .* such as 2/10"):
        load_settings(environ={"LIVEHOUSE_MODEL_PRICE": text})


@pytest.mark.parametrize("loopback", [False, True])
def test_a_key_that_needs_a_workspace(anthropic_fake, ask, loopback):
    anthropic_fake.workspace_id = "wrkspc_01"
    for wrong in ("", "wrkspc_02"):
        reply = ask(anthropic_fake.claude(loopback=loopback, workspace_id=wrong))
        assert reply.fault == "rejected" and "set ANTHROPIC_WORKSPACE_ID" in reply.detail
    assert ask(anthropic_fake.claude(loopback=loopback, workspace_id="wrkspc_01")).fault is None
    with pytest.raises(BadInput, match="not its name"):
        anthropic_fake.claude(workspace_id="Default")
