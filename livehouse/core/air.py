"""The running order: what waits to go on air, and what is on air now. It is saved with the world."""

from enum import IntEnum
from typing import Any, Literal

from msgspec import Struct

from livehouse.core.clock import WallMs
from livehouse.core.events import Banner, LineKind, Quote, SceneKind, Size, Source
from livehouse.core.show import Text

# A "page" says what it has shown. An "assumed" screen, as a simulation has, shows all that it is told.
ScreenKind = Literal["none", "page", "assumed"]


class Rank(IntEnum):
    """A higher one airs first."""

    CHATTER = 0
    TALK = 1
    SCENE = 2
    ANSWER = 3
    PAID = 4


CHATTER, TALK, SCENE, ANSWER, PAID = Rank  # for what runs at every line: an enum's attribute is slow to get


class About(Struct, frozen=True, gc=False, omit_defaults=True):
    """Whose names and words something may hold. Muting or removing any of them takes it off the air."""

    viewer_keys: tuple[str, ...] = ()
    message_keys: tuple[str, ...] = ()


NOBODY = About()


class Cue(Struct, frozen=True, gc=False, omit_defaults=True):
    """A line that waits its turn. Its text has passed the gate."""

    character: str
    ja: str
    en: str
    kind: LineKind
    emotion: str = ""
    source: Source = "rules"
    comment: Quote | None = None
    tip_key: str = ""
    asked_wall_ms: WallMs | None = None
    pause_ms: int = 0  # of silence after it


class Scene(Struct, frozen=True, gc=False):
    kind: SceneKind
    id: str
    title: Text
    room: str
    lead_in_ms: int = 2000  # for the title to be read and the cast to take their places
    pictures: tuple[str, ...] = ()  # of the art, which stand beside the cast


class Segment(Struct, gc=False, omit_defaults=True):
    """Lines that air in their order. Give one to `step.queue`."""

    cues: list[Cue]
    rank: Rank = Rank.TALK
    about: About = NOBODY
    scene: Scene | None = None
    worth_lc: int = 0  # what was paid for it. Such a segment ranks as PAID, and is owed until it is seen.
    tip_keys: tuple[str, ...] = ()  # the tips that it thanks, from whose rows it can be written again
    within_ms: int = 0  # it is dropped if it has not begun by then; 0 for its rank's usual patience
    doing: Text | None = None  # what the status cards of `cast` say meanwhile
    cast: tuple[str, ...] = ()
    wakes: bool = False  # whether sleepers among `cast` get up for it
    tag: str = ""  # with one, mechanics hear `SegmentEnded`
    details: dict[str, Any] = {}  # for them, as JSON values
    passed: int = 0  # how many later paid ones have gone first. One that replaces another may keep its count.

    # The engine's own
    id: int = 0
    stale_wall_ms: WallMs | None = None
    begun: bool = False
    parked: bool = False  # it has been told with no screen, and waits for one
    unseen: bool = False  # this is that telling

    @property
    def owed(self) -> bool:
        return self.worth_lc > 0 and not self.unseen


class Slot(Struct, gc=False):
    """A line, or a scene's title, that is on air."""

    seq: int
    since_wall_ms: WallMs
    until_wall_ms: WallMs
    shown: bool
    segment_id: int
    is_title: bool = False


class BannerSlot(Struct, gc=False):
    seq: int
    since_wall_ms: WallMs
    until_wall_ms: WallMs
    shown: bool
    size: Size
    tip_keys: tuple[str, ...]
    shared: bool


class Air(Struct, gc=False):
    queue: list[Segment] = []  # in the order of airing; one that is on air is still in it
    slot: Slot | None = None
    staged_id: int = 0  # the segment whose scene is on
    segments: int = 0  # ever; the last one's id
    heard: int = 0  # comments whose answers are still to be written
    paid_ms: int = 0  # of airtime that answers have not yet had their share of

    banner: BannerSlot | None = None
    banners_due: bool = False  # the save's rows say which
    last_banner: Size = "small"
    test_banners: list[Banner] = []
    passed_tip_keys: list[str] = []  # the last tips whose words have had a verdict, and so may be shown

    screen: ScreenKind = "none"
    awaited_wall_ms: WallMs | None = None  # until then, a screen that has gone is expected back

    def segment(self, segment_id: int) -> Segment:
        for one in self.queue:
            if one.id == segment_id:
                return one
        raise KeyError(segment_id)

    @property
    def on_air(self) -> Segment | None:
        return self.segment(self.slot.segment_id) if self.slot else None

    @property
    def staged(self) -> Segment | None:
        return self.segment(self.staged_id) if self.staged_id else None
