"""The fixtures. Each imports what it needs when a test asks for it. PYTEST_DONT_REWRITE"""

from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from livehouse.core.calls import LLM
    from livehouse.mock import MockPlatform, RuleBasedLLM, ScriptedLLM, TemplateLLM
    from livehouse.runtime.simulation import Simulation
    from pytest_livehouse.factory import HouseFactory


@pytest.fixture
def livehouse_seed(request: pytest.FixtureRequest) -> int | None:
    """The seed that --livehouse-seed or --livehouse-seeds gives this test, or None."""
    seed: int | None = getattr(request.node, "swept_seed", request.config.option.livehouse_seed)
    return seed


@pytest.fixture
def _livehouse_factory(
    request: pytest.FixtureRequest, livehouse_seed: int | None
) -> Iterator["HouseFactory"]:
    from pytest_livehouse.factory import HouseFactory, failing_plainly
    from pytest_livehouse.plan import plan_for

    with failing_plainly():
        plan = plan_for(request.node, livehouse_seed)
    with HouseFactory(plan, request.config.rootpath, request) as factory:
        yield factory


@pytest.fixture
def house(_livehouse_factory: "HouseFactory") -> "Simulation":
    """A `livehouse.Simulation`: in memory, from noon, on mocks. `@pytest.mark.livehouse` sets it up."""
    return _livehouse_factory.simulation(_livehouse_factory.plan.snapshot)


@pytest.fixture
def load_snapshot(_livehouse_factory: "HouseFactory") -> Callable[[str], "Simulation"]:
    """`load_snapshot("kotatsu-owned")` gives a further house, on a copy of that save."""
    return _livehouse_factory.simulation


@pytest.fixture
def mock_platform(house: "Simulation") -> "MockPlatform":
    """Makes tips and comments without sending them, for `house.submit(...)`."""
    return house.platform


@pytest.fixture
def rule_based_llm() -> "RuleBasedLLM":
    """The mock that keeps a daily routine. It is this test's LLM."""
    from livehouse.mock import RuleBasedLLM

    return RuleBasedLLM()


@pytest.fixture
def template_llm() -> "TemplateLLM":
    """The mock that picks by the seed, heedless of needs. It is this test's LLM."""
    from livehouse.mock import TemplateLLM

    return TemplateLLM()


@pytest.fixture
def scripted_llm(_livehouse_factory: "HouseFactory") -> "ScriptedLLM":
    """The mock that does as the test says. It is this test's LLM, and an unused direction fails the test."""
    return _livehouse_factory.script


@pytest.fixture
def recorded_llm(_livehouse_factory: "HouseFactory") -> "LLM":
    """Replays this test's recording, which --livehouse-record makes. It is this test's LLM."""
    return _livehouse_factory.recording()


def _on_demand(module: str, name: str, doc: str) -> Any:
    """Stands for the fixture of this name in a module that is too dear to import for every suite."""
    alias = f"_livehouse_{name}"

    def fixture(request: pytest.FixtureRequest, livehouse_seed: int | None) -> Any:
        plugins = request.config.pluginmanager
        if not plugins.has_plugin(alias):
            holder = ModuleType(alias)
            setattr(holder, alias, getattr(import_module(f"pytest_livehouse.{module}"), name))
            plugins.register(holder, alias)
        return request.getfixturevalue(alias)

    fixture.__doc__ = doc
    return pytest.fixture(fixture, name=name)


anthropic_fake = _on_demand("fakes.anthropic", "anthropic_fake", "A fake Messages API for the real client.")
youtube_fake = _on_demand("fakes.youtube", "youtube_fake", "A fake YouTube on loopback for the real feed.")
tiktok_fake = _on_demand("fakes.tiktok", "tiktok_fake", "A fake TikTok on loopback for the real feed.")
voicevox_fake = _on_demand("fakes.voicevox", "voicevox_fake", "A fake VOICEVOX engine on loopback.")
house_clock = _on_demand("clock", "house_clock", "Reads and moves the time of `house`.")
frozen_time = _on_demand("clock", "frozen_time", "Makes `datetime.now()` follow the time of `house`.")
live_app = _on_demand("live", "live_app", "The ASGI app of `live_house`, with its lifespan running.")
live_house = _on_demand("live", "live_house", "A house running on asyncio, on mocks, for async tests.")
live_client = _on_demand("live", "live_client", "An httpx client for the web app of `live_house`.")
explore = _on_demand("explore.fixture", "explore", "`explore(*invariants)` plays many seeds and audiences.")
fault_simulation = _on_demand("faults", "fault_simulation", "Puts your show through seeded faults: `.run()`.")
