"""The house as anyone may see it: the body of `GET /api/state`, and what the screen draws."""

from collections.abc import Sequence

from msgspec import Struct

from livehouse.core.air import Scene
from livehouse.core.clock import HouseMs
from livehouse.core.show import Text
from livehouse.core.world import Figure


class CharacterView(Struct, frozen=True):
    hunger: int
    energy: int
    mood: int
    stress: int
    room: str
    action: str
    target: str
    item_id: str  # the item in use, or ""
    emotion: str
    emotion_intensity: float
    asleep: bool
    tail_wagging: bool
    stats: dict[str, int]  # those that mechanics add
    doing: Text | None = None  # what has interrupted `action`, such as thanks or a scene
    wakes_house_ms: HouseMs | None = None  # when a sleeper means to get up


class FundView(Struct, frozen=True):
    item_id: str
    lc: int
    price: int


class SupporterView(Struct, frozen=True):
    name: str
    platform: str
    lc: int
    item_id: str | None


class PanelRow(Struct, frozen=True):
    label: Text
    value: str | int = ""
    share: float | None = None  # from 0 to 1, for a meter
    picture: str = ""  # a name in the show's art


class Panel(Struct, frozen=True):
    """What a mechanic puts on the screen's board, where panels take turns if they do not all fit."""

    title: Text
    rows: Sequence[PanelRow] = ()
    urgent: bool = False  # it is up at once, and for at least four turns in five


class StateView(Struct, frozen=True, kw_only=True):
    seq: int  # of the last event
    cycle: int
    day: int  # 1 on the first day
    house_ms: HouseMs
    time_scale: int
    paused: bool
    balance: int
    reserved_lc: int
    tipped_lc: int
    inventory: dict[str, int]
    funds: list[FundView]  # the leading one first
    supporters: list[SupporterView]  # the latest first
    characters: dict[str, CharacterView]
    love: int | None  # None for a cast of one
    relationships: dict[str, int]  # by "one-other"; love is the first
    arguing: bool
    quarrel: tuple[str, ...]  # who is
    mocks: list[str]  # of "llm" and "platform", those that have written to this save
    forced: bool
    weather: str
    figures: dict[str, Figure]
    panels: dict[str, Panel]  # by mechanic
    scene: Scene | None = None  # the one that is on air
    heard: int = 0  # comments that wait for an answer
