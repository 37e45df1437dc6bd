"""What is kept beside the world, a row each, because it grows: tips, the ledger, viewers, memories."""

from typing import Literal
from zlib import crc32

from msgspec import Struct

from livehouse.core.clock import HouseMs, WallMs
from livehouse.core.events import Duplicate, Size

EFFECTS: dict[Size, tuple[str, ...]] = {
    "small": ("banner",),
    "medium": ("banner", "sparkle"),
    "large": ("banner", "sparkle", "character_celebration"),
}


class Receipt(Struct, gc=False):
    """A tip and what came of it."""

    key: str
    platform: str
    viewer_key: str
    name: str
    kind: str
    amount_micros: int | None  # for one gift
    currency: str
    amount_text: str
    message: str
    gift_name: str
    mock: bool
    sent_wall_ms: WallMs | None
    received_wall_ms: WallMs
    count: int = 0
    lc: int = 0
    state: Literal["open", "settled", "held"] = "open"
    size: Size = "small"
    wish_item_id: str | None = None
    wish_asked: bool = False
    item_id: str | None = None
    duplicate: Duplicate | None = None
    fund_item_id: str | None = None
    fund_id: int | None = None
    thanks: Literal["none", "due", "unseen", "given"] = "none"
    corrected_lc: int = 0  # what the operator has added to `lc` or taken from it
    priced_seq: int = 0  # the house's last event when the operator last said what it is worth
    solemn: bool = False  # its sender had told of a grief, in its message or just before

    @property
    def worth_lc(self) -> int:
        return self.lc + self.corrected_lc

    @property
    def streak_key(self) -> str:
        """The key of its streak's first part."""
        platform, colon, own_id = self.key.partition(":")
        return platform.partition("+")[0] + colon + own_id

    @property
    def late(self) -> bool:
        """Whether it is what a streak added after it was settled."""
        return self.key != self.streak_key

    @property
    def unannounced(self) -> bool:
        """Whether it is a late rise that was too small for a banner."""
        return self.state == "settled" and self.thanks == "none" and self.late

    @property
    def held(self) -> bool:
        return self.state == "held"

    @property
    def effects(self) -> tuple[str, ...]:
        return EFFECTS["small" if self.solemn else self.size]


def short_id(viewer_key: str) -> int:
    """For lists that are saved with every commit. It is too short to tell who they are."""
    return crc32(viewer_key.encode(errors="replace")) >> 8


def part_key(key: str, number: int) -> str:
    """`tiktok+2:ID` for the second part of `tiktok:ID`. No platform has a + in its name."""
    return key if number == 1 else key.replace(":", f"+{number}:", 1)


LedgerKind = Literal[
    "tip", "purchase", "wage", "shop", "grant", "income", "expense", "correction", "refund", "write_off",
    "dismissal",
]  # fmt: skip


class LedgerEntry(Struct, frozen=True, gc=False):
    id: int
    wall_ms: WallMs
    house_ms: HouseMs
    kind: LedgerKind
    lc: int  # negative when money is spent
    balance: int  # afterwards
    tip_key: str | None
    subject: str | None  # the item bought, who earned the wage, or what an income or expense was for


class Viewer(Struct, gc=False):
    key: str
    name: str = ""
    last_day: int = 0
    days: int = 0  # on how many days they came
    comments: int = 0
    tipped_lc: int = 0
    gave: str = ""  # the best item that they ever gave
    muted: bool = False
    wish_item_id: str | None = None
    wish_asked: bool = False
    wish_wall_ms: WallMs | None = None
    seen_seq: int = 0  # the house's last event before their last visit
    english_lean: int = 0  # above 0 if they usually write English, below if Japanese
    named_day: int | None = None  # when the platform last gave their name; None once it has been erased
    banned: bool = False  # and not seen since
    put_out_wall_ms: WallMs | None = None  # of their last ban or time-out


class OwedScene(Struct, frozen=True, gc=False):
    """A scene that was paid for, and that no screen has shown to its end. It holds no viewer's words."""

    kind: str
    id: str
    worth_lc: int
    viewer_keys: tuple[str, ...] = ()
    picture: str = ""


class Memory(Struct, frozen=True, gc=False):
    id: int
    house_ms: HouseMs
    importance: int  # 1 to 10
    text: str  # viewers' names and words are in it as JSON strings
    about: str  # the words, in both languages, that bring it to mind
    viewer_key: str | None
    message_key: str | None = None  # the comment that it quotes
