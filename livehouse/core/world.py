"""The state of the house. It is saved whole with every commit, so everything in it is bounded."""

from operator import attrgetter
from typing import Any

from msgspec import Struct, field

from livehouse.core.air import NOBODY, About, Air
from livehouse.core.calls import Fault
from livehouse.core.clock import HouseMs, WallMs
from livehouse.core.events import LineKind, Quote, SceneKind, Source
from livehouse.core.show import STATS
from livehouse.core.tally import Tally

_lc = attrgetter("lc")


class Resident(Struct, gc=False):
    """One of the cast. `resident["mood"]` reads or sets any stat, a mechanic's too, within 0 to 100."""

    hunger: int = 55  # 100 is full
    energy: int = 75
    mood: int = 65
    stress: int = 30
    room: str = "living_room"
    action: str = "rest"
    target: str = ""
    item_id: str = ""
    emotion: str = "neutral"
    emotion_intensity: float = 0.5
    tail_wagging: bool = False
    started_cycle: int = 0
    until_cycle: int = 0  # the action is meant to last up to this cycle, not included
    held_until_cycle: int = 0  # until then an emergency or an invitation outranks their own decision
    led_by: str = ""  # whose invitation they are following
    acted_cycle: int = 0  # the last cycle in which an action had its effects
    woke_cycle: int = -1
    napped_cycle: int | None = None
    recent_actions: list[str] = []
    episodes: list[str] = []
    recent_lines: list[str] = []
    pet: bool = False
    stats: dict[str, int] = {}  # those that mechanics add

    def __getitem__(self, stat: str) -> int:
        value: int = getattr(self, stat) if stat in STATS else self.stats[stat]
        return value

    def __setitem__(self, stat: str, value: float) -> None:
        if stat in STATS:
            setattr(self, stat, max(0, min(100, round(value))))
        elif stat in self.stats:
            self.stats[stat] = max(0, min(100, round(value)))
        else:
            raise KeyError(stat)

    @property
    def asleep(self) -> bool:
        return self.action == "sleep"


class Fund(Struct, gc=False):
    id: int  # tips carry it, which is how contributors are found
    lc: int = 0


class Streak(Struct, gc=False):
    lc: int
    quiet_wall_ms: WallMs


class Supporter(Struct, frozen=True, gc=False):
    viewer_key: str
    name: str
    lc: int = 0
    item_id: str | None = None


class Waiting(Struct, gc=False):
    """A comment that may yet be answered, with what the house knows of its author."""

    quote: Quote
    viewer_key: str
    cycle: int
    folded: str  # its text, for telling repeats
    score: int
    mentions: str = ""  # the human whom it names
    newcomer: bool = False
    regular: bool = False
    first_today: bool = False
    gave: str = ""  # the best item that they ever gave
    topic: str = ""  # if its words alone do not tell


class Aside(Struct, frozen=True, gc=False):
    wall_ms: WallMs
    character: str
    ja: str
    en: str
    kind: LineKind
    source: Source
    about: About = NOBODY


class Pending(Struct, gc=False, omit_defaults=True):
    """What an LLM has been asked. The prompt is not kept: a restart renders it again."""

    kind: str
    subject: str  # what it is about, such as a character
    number: int  # with the kind and subject, names the request in every run
    id: int = 0
    asked_wall_ms: WallMs = WallMs(0)
    due_wall_ms: WallMs = WallMs(0)
    comments: tuple[Waiting, ...] = ()
    tip_keys: tuple[str, ...] = ()
    scene: SceneKind | None = None
    topic: str = ""
    viewer: Supporter | None = None
    details: dict[str, Any] = {}  # whatever else its kind needs, as JSON values

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.subject}/{self.number}"


class LLMStatus(Struct, gc=False):
    """How the LLM is doing, and what it has cost."""

    day_wall_ms: WallMs  # when today's spending began
    spent_microusd: int = 0  # with what is booked
    for_tips_microusd: int = 0  # of that, on what may use the reserve
    input_tokens: int = 0
    output_tokens: int = 0
    last_cost_microusd: int = 0
    calls: int = 0  # ever; the last request's id
    fault: Fault | None = None  # set while degraded
    detail: str = ""
    failures: int = 0  # in a row
    retry_wall_ms: WallMs | None = None
    booked_microusd: dict[int, int] = {}  # the most that each unanswered call can cost, by its id
    tally: Tally = field(default_factory=Tally)


class Leap(Struct, frozen=True, gc=False):
    """The clock has jumped, and has not held long enough to be trusted."""

    by_ms: int
    trusted_wall_ms: WallMs


class Figure(Struct, frozen=True, gc=False):
    """Where a picture stands, by its bottom centre."""

    x: int
    y: int


class FormerCast(Struct, gc=False):
    """Those whom the show no longer has, kept in case they come back."""

    characters: dict[str, Resident] = {}
    relationships: dict[str, int] = {}


class World(Struct, kw_only=True, gc=False):
    """What the engine keeps, and what every mechanic shares. What only one needs is in `mechanics`."""

    seed: int
    wall_ms: WallMs  # of the last commit
    next_cycle_wall_ms: WallMs
    first_house_ms: HouseMs
    cycle_house_ms: HouseMs  # when this cycle began
    day: int = 0  # the number of the last day that began
    leap: Leap | None = None
    time_scale: int = 1
    paused_wall_ms: WallMs | None = None
    held_wall_ms: WallMs | None = None  # no cycle begins before this
    cycle: int = 0
    seq: int = 0
    memories_made: int = 0
    timers_wall_ms: dict[str, WallMs] = {}

    llm: LLMStatus
    pending: dict[int, Pending] = {}
    air: Air = field(default_factory=Air)
    asides: list[Aside] = []

    characters: dict[str, Resident] = {}
    relationships: dict[str, int] = {}  # by "one-other"; love is the first
    quarrel: tuple[str, ...] = ()  # the two who are not speaking; the first began it
    former: FormerCast | None = None
    weather: str = ""
    figures: dict[str, Figure] = {}  # pictures that mechanics have put in the scenery, by their names

    balance: int = 0
    tipped_lc: int = 0
    streaks: dict[str, Streak] = {}
    funds: dict[str, Fund] = {}
    inventory: dict[str, int] = {}
    givers: dict[str, Supporter] = {}  # of permanents and stories
    supporters: list[Supporter] = []
    english_lean: int = 0  # of the room's recent comments, as a viewer's
    grieving: dict[int, int] = {}  # until which cycle, by the viewer's `short_id`
    solemn_wall_ms: WallMs | None = None  # until when the cast makes no jokes

    # Each one's `State`, by its name. That of a mechanic which the app lacks stays as it was saved.
    mechanics: dict[str, Any] = {}

    production: bool = False
    forced: bool = False
    mocks: list[str] = []

    @property
    def love(self) -> int:
        return next(iter(self.relationships.values()), 0)

    @property
    def arguing(self) -> bool:
        return bool(self.quarrel)

    @property
    def paused(self) -> bool:
        return self.paused_wall_ms is not None

    @property
    def cycle_due_wall_ms(self) -> WallMs:
        due, held = self.next_cycle_wall_ms, self.held_wall_ms
        return held if held and held > due else due

    @property
    def reserved_lc(self) -> int:
        return sum(map(_lc, self.funds.values())) + sum(map(_lc, self.streaks.values()))

    @property
    def spare_lc(self) -> int:
        """The money that no fund or open streak has a claim on."""
        return self.balance - self.reserved_lc

    @property
    def humans_asleep(self) -> bool:
        for one in self.characters.values():
            if one.action != "sleep" and not one.pet:
                return False
        return True
