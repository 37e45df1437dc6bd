"""What the household's mechanics tell one another, and any other that listens."""

from msgspec import Struct

from livehouse.core.events import Quote, Source
from livehouse.core.records import Receipt
from livehouse.core.show import Text
from livehouse.core.signals import Signal
from livehouse.core.world import Pending, Waiting
from livehouse.household.replies import Decision, NoteKind


class Deciding(Signal):
    """Everyone who is awake is about to be asked what they do next."""

    asks: list[Pending]


class Decided(Signal):
    """A human's decision has been carried out."""

    pending: Pending
    decision: Decision
    source: Source


class TipsThanked(Signal):
    """A screen has shown their thanks."""

    tips: list[Receipt]


class LatePurchase(Signal):
    """An item has come after its tips were settled."""

    item_id: str
    givers: list[tuple[str, str]]  # keys and names, the most generous first
    needs_thanks: bool = True  # or else a tip's own, which are still to come, tell of it


class Visited(Signal):
    """Someone is there: they have commented, tipped or joined, or the platform has counted them."""


class Briefing(Signal):
    """A prompt for talk is being written. Append to `lines`, and change nothing: it may be written twice."""

    kind: str  # "talk" or "banter"
    comments: list[Waiting]  # each viewer's last; the first is c1. They have had no verdict yet.
    lines: list[str]


class Note(Struct, frozen=True, gc=False):
    kind: NoteKind
    text: str  # through the gate
    character: str  # who answered
    viewer_key: str
    comment: Quote


class Noted(Signal):
    """What the model thought worth keeping, of comments that it has passed."""

    notes: list[Note]


class ProjectMoved(Signal):
    """Someone's project has come to a new stage, or they have begun the next."""

    who: str
    title: Text
    is_setback: bool


class Answered(Signal):
    """A round of answers is queued, or has come to nothing."""
