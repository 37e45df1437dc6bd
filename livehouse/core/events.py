"""What the house did. Events are returned only after they are committed.

As JSON, an event is its fields plus `type`. Only those with `on_air` reach the game screen.
"""

from collections.abc import Iterable
from typing import ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from livehouse.core.calls import Fault, Usage
from livehouse.core.clock import HouseMs, WallMs
from livehouse.core.inputs import GestureKind
from livehouse.core.show import Text

Lang = Literal["ja", "en"]
Size = Literal["small", "medium", "large"]
SIZES: tuple[Size, ...] = ("large", "medium", "small")
Duplicate = Literal["story_already_unlocked", "alternative_selected", "stacked"]
Source = Literal["model", "mock", "rules"]  # who wrote it; "rules" means the show's authored lines
SceneKind = Literal[
    "argument", "makeup", "family", "mishap", "story", "look_back", "breakfast",
    "performance", "outing", "sharing", "saving",
]  # fmt: skip
LineKind = Literal[
    "dialogue", "aside", "sound", "emergency", "sleep_talk", "exchange", "reply", "greeting", "welcome",
    "thanks", "argument", "makeup", "family", "mishap", "story", "look_back", "breakfast", "banter",
    "performance", "outing", "sharing", "saving",
]  # fmt: skip


class Event(Struct, frozen=True, kw_only=True, tag_field="type", gc=False):
    on_air: ClassVar[bool] = True

    seq: int = 0  # counts up through the life of a save
    house_ms: HouseMs = HouseMs(0)


class CycleStarted(Event, frozen=True, tag="cycle"):
    cycle: int


class Acted(Event, frozen=True, tag="action"):
    character: str
    action: str
    room: str
    emotion: str
    started: bool  # False when a long action goes on
    target: str = ""
    item_id: str = ""  # the item being used
    source: Source = "rules"


class Quote(Struct, frozen=True):
    """A comment that passed the gate."""

    key: str
    platform: str
    name: str
    text: str
    lang: Lang
    sent_wall_ms: WallMs | None = None
    received_wall_ms: WallMs | None = None


class Line(Event, frozen=True, tag="line"):
    """A line or a pet's sound, as it goes on air. A reply to a comment has only the comment's language."""

    character: str
    ja: str
    en: str
    kind: LineKind
    emotion: str = "neutral"
    source: Source = "rules"
    comment: Quote | None = None
    tip_key: str = ""  # the largest tip that it thanks
    asked_wall_ms: WallMs | None = None  # when the house began on it: the time of its LLM request
    duration_ms: int = 0  # how long it takes to read. Its voice may keep it on air for longer.
    unseen: bool = False  # no screen was there


class Banner(Event, frozen=True, kw_only=True, tag="banner"):
    """A tip, once it has been credited and has bought what it buys. `BannerShown` puts it on screen."""

    tip_key: str
    platform: str
    name: str
    amount: str  # a decimal number in `currency`; "" if held
    currency: str
    lc: int
    size: Size
    effects: tuple[str, ...]
    message: str = ""
    gift_name: str = ""
    count: int = 1
    item_id: str | None = None
    duplicate: Duplicate | None = None
    fund_item_id: str | None = None
    notice: Text | None = None
    held: bool = False
    solemn: bool = False  # its tip is, or another on the same banner
    mock: bool = False
    test: bool = False
    sent_wall_ms: WallMs | None = None
    received_wall_ms: WallMs | None = None


class BannerShown(Event, frozen=True, tag="banner_shown"):
    """A banner goes on screen, in place of any other. In a crowd it names several tippers."""

    banners: tuple[Banner, ...]  # one for each tipper
    tips: tuple[int, ...]  # for how many tips each stands
    tip_keys: tuple[str, ...]  # all of those
    duration_ms: int
    unseen: bool = False  # no screen was there, so it will be shown again


class BannerWords(Event, frozen=True, tag="banner_words"):
    """The model has passed the words of the tip that is on the banner, which now shows them."""

    tip_key: str
    message: str
    duration_ms: int  # for which the banner stays, from now


class Credited(Event, frozen=True, tag="credit"):
    """Money came in: a whole tip, or one rise of a streak."""

    tip_key: str
    name: str
    lc: int
    count: int = 1
    gift_name: str = ""
    streak_open: bool = False


class ItemGained(Event, frozen=True, tag="item"):
    item_id: str
    name: Text
    count: int  # now in the house
    via: Literal["tip", "fund", "shop", "grant", "saving"]
    giver: str = ""


class FundChanged(Event, frozen=True, tag="fund"):
    item_id: str
    lc: int
    price: int
    status: Literal["open", "full", "released"]


class Thanked(Event, frozen=True, tag="thanks"):
    """A screen has shown the thanks for these tips, to the last line."""

    tip_keys: tuple[str, ...]
    names: tuple[str, ...]
    size: Size
    source: Source


class SceneStarted(Event, frozen=True, tag="scene"):
    """Its title goes on air. Its lines follow, with the scene's kind as theirs."""

    kind: SceneKind
    id: str  # of the happening or story item, if any
    title: Text
    room: str
    pictures: tuple[str, ...] = ()


class SceneEnded(Event, frozen=True, tag="scene_end"):
    pass


class Flourish(Event, frozen=True, tag="flourish"):
    """A picture of the show's art, for a moment: it rises from someone, or stays by them or on their head."""

    picture: str
    character: str
    motion: Literal["rise", "beside", "on_head"] = "rise"
    count: int = 1  # of those that rise
    duration_ms: int = 2000


class Cut(Event, frozen=True, tag="cut"):
    """Take these off the screen before their time."""

    seqs: tuple[int, ...] = ()  # of a line or a shown banner
    tip_keys: tuple[str, ...] = ()  # of a streak's counter


class Cleared(Event, frozen=True, tag="clear"):
    """The operator cleared the screen, or a viewer or comment was withdrawn. `Cut` says what goes."""

    name: str = ""
    comment_key: str = ""
    viewer_key: str = ""
    erased: bool = False  # the viewer was muted or banned


class Paused(Event, frozen=True, tag="pause"):
    paused: bool


class OffAir(Event, frozen=True):
    on_air: ClassVar[bool] = False


class Heard(OffAir, frozen=True, tag="comment"):
    """A comment has passed the gate. The model has not judged it yet."""

    comment: Quote
    newcomer: bool
    viewer_key: str = ""


class Gestured(OffAir, frozen=True, kw_only=True, tag="gesture"):
    """A viewer followed, shared, liked or joined."""

    kind: GestureKind
    platform: str
    viewer_key: str
    name: str  # "" if the gate blocks it
    count: int = 1
    days: int = 0  # on how many days they have commented or tipped


class ViewersCounted(OffAir, frozen=True, tag="viewers"):
    platform: str
    viewers: int


class Thought(OffAir, frozen=True, tag="thought"):
    character: str
    text: str


class Corrected(OffAir, frozen=True, tag="correction"):
    character: str
    wanted: str
    instead: str
    reason: str


class Blocked(OffAir, frozen=True, tag="blocked"):
    """The gate stopped some text. The text itself is kept nowhere."""

    what: Literal["name", "comment", "tip_message", "line"]
    reason: str


class CommentBlocked(OffAir, frozen=True, tag="comment_blocked"):
    """Whose comment the gate stopped, so that the operator can mute them."""

    viewer_key: str
    name: str  # "" if the gate blocks that too
    reason: str


class Held(OffAir, frozen=True, tag="held"):
    tip_key: str
    reason: str


class TipCorrected(OffAir, frozen=True, tag="tip_corrected"):
    tip_key: str
    lc: int  # what it is worth now; 0 after a refund
    change_lc: int


class Called(OffAir, frozen=True, tag="llm"):
    """One LLM request is over."""

    kind: str
    outcome: Literal[Fault, "ok"]
    model: str
    timeout_ms: int
    took_ms: int
    usage: Usage
    detail: str = ""


class Degraded(OffAir, frozen=True, tag="degraded"):
    """The rules have taken over from the model."""

    fault: Fault
    detail: str


class Recovered(OffAir, frozen=True, tag="recovered"):
    pass


class SetAside(OffAir, frozen=True, tag="set_aside"):
    """A mechanic raised. What it did in that step was undone, and the house goes on without it."""

    mechanic: str
    error: str


EVENT_TYPES: dict[str, type[Event]] = {
    str(kind.__struct_config__.tag): kind
    for kind in (*Event.__subclasses__(), *OffAir.__subclasses__())
    if kind is not OffAir
}


def for_screen(events: Iterable[Event]) -> list[Event]:
    """As a page is sent them. A tip's words follow in `BannerShown` or `BannerWords`, after their verdict."""
    return [replace(one, message="") if type(one) is Banner else one for one in events if one.on_air]
