"""Everything that can happen to the house. A mechanic may add inputs of its own."""

from typing import Any, Literal

from msgspec import Struct

from livehouse.core.calls import Reply
from livehouse.core.clock import WallMs

TipKind = Literal["super_chat", "sticker", "gift"]
GestureKind = Literal["follow", "share", "like", "join"]

TIKTOK_COINS = "TIKTOK_COINS"
YOUTUBE_JEWELS = "YOUTUBE_JEWELS"
MICROS = 1_000_000
IN_DOUBT = "perhaps credited: "  # begins the `amount_text` of a tip that only the operator may price


class Input(Struct, frozen=True, tag=True, kw_only=True):
    """The base of all inputs."""


class FromViewer(Input, frozen=True, kw_only=True):
    platform: str  # a name that a feed declares
    id: str  # the platform's id for this message; a repeat of it changes nothing
    user_id: str  # the platform's id for the viewer; names are not unique
    username: str
    sent_wall_ms: WallMs | None = None  # the platform's own time, if it gave one
    mock: bool = False

    @property
    def key(self) -> str:
        return f"{self.platform}:{self.id}"

    @property
    def viewer_key(self) -> str:
        return f"{self.platform}:{self.user_id}"


class Tip(FromViewer, frozen=True, kw_only=True):
    """A tip, or one update of a streak. All updates of a streak share an id."""

    amount_micros: int | None  # millionths of the currency for one gift; None if it could not be read
    currency: str  # an ISO code, TIKTOK_COINS or YOUTUBE_JEWELS; "" if it could not be read
    kind: TipKind = "super_chat"
    message: str = ""
    gift_name: str = ""
    count: int = 1  # gifts in the streak so far
    final: bool = True  # False while more of the streak may come
    amount_text: str = ""  # the amount as the platform wrote it, for the operator if the tip is held


class Comment(FromViewer, frozen=True, kw_only=True):
    text: str


class Membership(FromViewer, frozen=True, kw_only=True):
    """A new member, or a viewer who gave `gifted` memberships. It has no price."""

    gifted: int = 0


class Gesture(FromViewer, frozen=True, kw_only=True):
    """Something free and wordless that a viewer did."""

    kind: GestureKind
    count: int = 1  # of likes, which come in bursts


class ViewerCount(Input, frozen=True):
    """How many are watching on one platform now."""

    platform: str
    viewers: int


class Removal(Input, frozen=True):
    """Moderators removed a comment, or a tip's words. It may come before what it removes."""

    platform: str
    id: str


class Mute(Input, frozen=True):
    """The operator's mute purges a viewer and keeps them out. A platform's ban only purges, since the
    platform keeps them out and never says when it stops. A time-out takes only their latest words.
    """

    platform: str
    user_id: str
    kind: Literal["mute", "unmute", "ban", "time_out"] = "mute"


class Named(Input, frozen=True):
    """What the platform calls a supporter now, or "" if their account is gone."""

    platform: str
    user_id: str
    username: str


class Cursor(Input, frozen=True):
    """A connection's own notes (page token, quota used), committed with the inputs that they cover."""

    name: str
    value: dict[str, Any]
    lasting: bool = False  # it counts what is used up outside, so a restore must not take it back


class Answer(Input, frozen=True):
    """What came of an LLM request."""

    request_id: int
    reply: Reply


class ResolveHeld(Input, frozen=True):
    """The operator says what a held tip was worth."""

    tip_key: str
    lc: int


class DismissHeld(Input, frozen=True):
    """The operator says that a held tip brought no money, being a copy of one that was credited."""

    tip_key: str


class CorrectTip(Input, frozen=True):
    """The operator says what a credited tip was really worth. 0 is a refund."""

    tip_key: str
    lc: int


class CatchUp(Input, frozen=True):
    """Apply what the journal has and the save lacks. The engine gives itself this."""


class Pause(Input, frozen=True):
    paused: bool


class RunCycle(Input, frozen=True):
    """Start the next cycle now."""


class SetTimeScale(Input, frozen=True):
    time_scale: int


class ClearScreen(Input, frozen=True):
    pass


class ScreenChanged(Input, frozen=True):
    """The first screen has come, or the last has gone. A "page" answers with `Shown`."""

    screen: Literal["none", "page", "assumed"]
    expected_back: bool = True  # or else the previews do not wait for it


class Shown(Input, frozen=True):
    """A screen has put up this line or banner, and its voice needs `hold_ms` from now."""

    seq: int
    hold_ms: int = 0


class HoldCycle(Input, frozen=True):
    """The next cycle comes no sooner than this. A simulation lets the air finish with it."""

    until_wall_ms: WallMs


class ShowTestBanner(Input, frozen=True):
    """A labelled banner that credits nothing."""

    lc: int = 500


class SetStats(Input, frozen=True):
    """Forces a character's stats, and marks the save as forced."""

    character: str
    stats: dict[str, int]


class SetLove(Input, frozen=True):
    """Forces the couple's love, and marks the save as forced."""

    love: int


class Grant(Input, frozen=True):
    """Puts an item or money in the house without a tip, and marks the save as forced."""

    item_id: str | None = None
    count: int = 1
    lc: int = 0
