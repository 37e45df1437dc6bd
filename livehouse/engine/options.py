"""How one run of the engine is set up."""

from collections.abc import Callable

from msgspec import Struct

from livehouse.core.air import ScreenKind
from livehouse.core.calls import Request
from livehouse.core.clock import FIRST_NOON, HouseMs
from livehouse.core.numbers import DAILY_CAP_MICROUSD


class Options(Struct, frozen=True):
    seed: int = 0  # of a new house; a save keeps its own
    first_house_ms: HouseMs = FIRST_NOON  # of a new house that does not follow the clock
    time_scale: int = 1
    follow_clock: bool = False  # whether house time keeps to Tokyo's present
    llm_mock: bool = False
    daily_cap_microusd: int = DAILY_CAP_MICROUSD
    most_cost_microusd: Callable[[Request], int] | None = None  # of one call, if calls cost anything
    brief: bool = False  # whether prompts with comments end with a short brief of the situation
    screen: ScreenKind = "assumed"  # at the start. The web app says "none", and then tells of its pages.
    lasting_names: tuple[str, ...] = ()  # platforms whose supporters' names need no refreshing
