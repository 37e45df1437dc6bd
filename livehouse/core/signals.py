"""What the engine tells mechanics alone. Unlike an event, a signal is heard at once and is never saved."""

from typing import Literal

from msgspec import Struct

from livehouse.core.air import Segment
from livehouse.core.events import Quote
from livehouse.core.inputs import Tip
from livehouse.core.records import OwedScene, Receipt, Viewer
from livehouse.core.show import Text

Ending = Literal["aired", "unseen", "withdrawn", "dropped"]


class Signal(Struct, gc=False):
    """The base of all signals. A mechanic may send its own, with `step.notify`."""


class Resumed(Signal):
    """The save has been opened, perhaps under an edited show; or the house is new."""


class DayStarted(Signal):
    """The first cycle after midnight is about to begin."""


class CommentHeard(Signal):
    """`viewer` is saved afterwards, with any change."""

    quote: Quote
    viewer: Viewer
    newcomer: bool
    first_today: bool


class MemberJoined(Signal):
    viewer: Viewer
    gifted: int


class TipArrived(Signal):
    """A tip is seen for the first time. The words of `tip` have not been through the gate."""

    tip: Tip
    receipt: Receipt
    viewer: Viewer


class Settling(Signal):
    """A tip is whole, and its banner is next. Write what it buys on the receipt."""

    receipt: Receipt
    was_streak: bool
    notice: Text | None = None


class Settled(Signal):
    receipt: Receipt
    paid_lc: int | None = None  # in a restore, what its item cost the first time


class Correcting(Signal):
    """A settled tip's worth has changed, and the balance is next. Release what it had reserved."""

    receipt: Receipt
    change_lc: int


class PurchaseRestored(Signal):
    """In a restore: the item on the receipt was bought after the tip had been settled."""

    receipt: Receipt
    paid_lc: int


class OwnPurchaseRestored(Signal):
    """In a restore: the household bought this with no tip to put it on."""

    item_id: str
    paid_lc: int


class ScenesRestored(Signal):
    """At the end of a restore: the paid scenes that were owed and are not in hand. Put on your own again."""

    lost: list[OwedScene]


class ThanksOwed(Signal):
    receipt: Receipt


class Queued(Signal):
    """A segment has joined the running order."""

    segment: Segment


class SegmentEnded(Signal):
    """A segment with a `tag` has left the running order.

    It "aired" to its end; or it was paid for and told "unseen", and is still owed; or it was "withdrawn" with
    a viewer's words; or it was "dropped", being stale or in the way.
    """

    segment: Segment
    ending: Ending


class ScreenJoined(Signal):
    """There was no screen, and now there is one. Thanks that aired unseen are due again."""


class Withdrawn(Signal):
    """Words that must be neither shown nor prompted again: one message, or all of a viewer's."""

    viewer_key: str = ""
    message_key: str = ""
    erased: bool = False  # a mute or a ban: forget the viewer too
    name: str = ""

    def covers(self, viewer_key: str, message_key: str = "") -> bool:
        return message_key == self.message_key if self.message_key else viewer_key == self.viewer_key
