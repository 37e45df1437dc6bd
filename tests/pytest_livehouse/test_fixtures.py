import asyncio
import time
from datetime import UTC, datetime

import pytest

from livehouse.core.clock import TOKYO
from livehouse.mock import TemplateLLM
from pytest_livehouse.fakes.anthropic import API_KEY

REAL = """
import pytest
from livehouse import Simulation
from livehouse.core.calls import Reply
from livehouse.llm.claude import Claude
from livehouse.mock import RuleBasedLLM, ScriptedLLM
from pytest_livehouse.fakes.anthropic import AnthropicFake

class Real(RuleBasedLLM):
    name, mock = "big-model", False

@pytest.fixture
def claude():
    with AnthropicFake() as fake:
        yield fake.claude()
        assert not fake.requests
"""


@pytest.mark.livehouse(seed=7, llm="template", time_scale=60)
class TestMarker:
    def test_sets_the_house_up(self, house):
        assert (house.world.seed, house.llm.name, house.world.time_scale) == (7, "template", 60)

    @pytest.mark.livehouse(seed=8, snapshot="kotatsu-owned")
    def test_the_nearer_one_adds_to_it(self, house):
        assert (house.world.seed, house.world.time_scale, house.world.inventory["kotatsu"]) == (8, 60, 1)
        assert not house.world.forced


@pytest.mark.parametrize(
    "_", [pytest.param(0, marks=pytest.mark.livehouse(llm=llm)) for llm in (TemplateLLM, TemplateLLM())]
)
def test_the_marker_takes_an_llm_or_its_class(house, _):
    assert type(house.llm) is TemplateLLM


def test_each_snapshot_loaded_is_a_copy_of_its_own(load_snapshot):
    one, other = load_snapshot("starving"), load_snapshot("starving")
    one.run_cycles()
    assert one.world.characters["john"].hunger > other.world.characters["john"].hunger == 0


def test_an_llm_fixture_is_the_houses_llm(house, template_llm, scripted_llm):
    assert (house.llm, scripted_llm.otherwise) == (scripted_llm, template_llm)


def test_the_mock_platform_makes_inputs_for_one_batch(house, mock_platform):
    house.submit(mock_platform.tip("youtube", 30), mock_platform.tip("tiktok", 10))
    assert house.world.balance == 45


def test_the_clock(house, house_clock):
    house_clock.time_scale = 60
    house_clock.advance(seconds=15)
    assert house_clock.now == datetime(2027, 1, 4, 12, 15, tzinfo=TOKYO)
    assert house_clock.wall == datetime(2027, 1, 4, 12, 0, 15, tzinfo=TOKYO)
    house_clock.run_until("03:00")
    assert house_clock.now == datetime(2027, 1, 5, 3, tzinfo=TOKYO)


async def test_frozen_time_follows_the_house(house, frozen_time):
    start, seen = time.time(), []
    house.subscribe(lambda events: seen.append(round(time.time() * 1000) - events[-1].house_ms))
    house.run_cycles(2)
    house.wait(1)
    await asyncio.sleep(0.001)
    assert time.time() - start == 1201
    assert datetime.now(UTC) == datetime(2027, 1, 4, 3, 20, 1, tzinfo=UTC)
    assert set(seen) == {0}


@pytest.mark.livehouse(snapshot="kotatsu-owned")
async def test_a_live_house_answers_over_asgi(live_house, live_client):
    reply = await live_client.post(
        "/api/mock/tip", json={"platform": "youtube", "amount": 500, "message": "こたつ"}
    )
    assert reply.json()["event"]["duplicate"] == "alternative_selected"
    assert (await live_client.get("/api/state")).json()["tipped_lc"] == live_house.state.tipped_lc == 1000
    assert (await live_client.get("/api/control/status")).status_code == 200


def test_the_real_client_may_talk_to_the_fake(house, anthropic_fake):
    house.llm = anthropic_fake.claude()
    house.tip()
    assert len(anthropic_fake.requests) == 1


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("(house): house.llm = Real()", "*would call the real LLM 'big-model'*real_llm=True*"),
        ("(house): house.llm = ScriptedLLM(Real())", "*would call the real LLM*"),
        ("(house, claude): Simulation(claude).tip()", "*would call the real LLM 'claude*"),
        (
            "(house, scripted_llm, claude): scripted_llm.otherwise = claude; house.tip()",
            "*would call the real*",
        ),
        ("(house, scripted_llm): scripted_llm.then(text='{}'); house.tip()", "*degraded mode (garbage*"),
        ("(house, scripted_llm): scripted_llm.decide('sara', 'eat')", "*no request met: decision sara*"),
    ],
)
def test_a_surprise_fails_the_test(project, test, said):
    project.write("features/test_a.py", f"{REAL}\ndef test_a{test}")
    result = project.runpytest()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([said])


def test_what_was_asked_for_is_no_surprise(project):
    tests = """
@pytest.mark.livehouse(real_llm=True, llm=Real())
def test_real(house): house.tip()

@pytest.mark.livehouse(degraded=True, daily_cap_usd=0)
def test_capped(house): house.tip()

def test_scripted_fault(house, scripted_llm): scripted_llm.fail("timeout"); house.tip()
"""
    project.write("features/test_a.py", REAL + tests)
    project.runpytest().assert_outcomes(passed=3)


def test_a_live_house_is_watched_too(project):
    project.write(
        "features/test_a.py",
        """
        import pytest

        @pytest.mark.asyncio
        @pytest.mark.livehouse(daily_cap_usd=0)
        async def test_a(live_client):
            await live_client.post("/api/mock/tip", json={"platform": "youtube"})
        """,
    )
    result = project.runpytest()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*degraded mode (budget*"])


@pytest.mark.parametrize(
    ("marker", "said"),
    [
        ("sead=1", "*'sead'. Did you mean seed*"),
        ("'starving'", "*keywords only, such as snapshot='starving'"),
        ("llm='templat'", "*unknown LLM 'templat'. Did you mean template*"),
        ("llm=3", "*llm must be a mock's name or an LLM*"),
        ("seed='7'", "*seed must be a whole number*"),
        ("seed='7', snapshot='starving'", "*seed must be a whole number*"),
        ("snapshot='starvin'", "*starving*"),
        ("llm='recorded'", "*no recording at *recordings/test_a/test_a.json*--livehouse-record*"),
    ],
)
def test_a_wrong_marker_is_explained(project, marker, said):
    project.write(
        "features/test_a.py", f"import pytest\n@pytest.mark.livehouse({marker})\ndef test_a(house): pass"
    )
    result = project.runpytest()
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines([said])


def test_a_recording_is_made_on_request_and_then_replayed(project, anthropic_fake, monkeypatch):
    project.write(
        "features/test_a.py",
        """
        def test_a(house, recorded_llm):
            house.run_cycles(2)
            print("hash", house.state_hash)
        """,
    )
    with monkeypatch.context() as patch:
        patch.setenv("ANTHROPIC_BASE_URL", anthropic_fake.serve())
        patch.setenv("ANTHROPIC_API_KEY", API_KEY)
        recorded = project.runpytest("-s", "--livehouse-record")
    calls = len(anthropic_fake.requests)
    replayed = project.runpytest("-s")

    replayed.assert_outcomes(passed=1)
    assert len(anthropic_fake.requests) == calls > 0
    assert hash_in(replayed) == hash_in(recorded)


def hash_in(result):
    return next(line.split()[-1] for line in result.outlines if " hash " in line)


def test_the_stock_steps_act_on_the_house_as_a_conftest_has_wrapped_it(project):
    project.write(
        "features/conftest.py",
        """
        import pytest

        @pytest.fixture
        def house(house):
            house.grant(lc=700)
            return house
        """,
    )
    project.play("When Mika tips ¥1\nThen the balance is 701 LC\n").assert_outcomes(passed=1)
