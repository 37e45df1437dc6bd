"""Who has been answered lately, and with what."""

from msgspec import Struct
from msgspec.structs import replace

from livehouse.core.clock import WallMs
from livehouse.core.world import Waiting
from livehouse.engine import Step
from livehouse.engine.step import REMEMBERED_CHARS
from livehouse.household.chat.selection import Exchange

EXCHANGES = 12


class ChatState(Struct):
    waiting: list[Waiting] = []
    exchanges: list[Exchange] = []
    turns: list[int] = []  # who has had one, the latest first
    for_decisions: list[Waiting] = []  # answered in this cycle
    calls: int = 0
    called_wall_ms: WallMs | None = None
    paced_wall_ms: WallMs | None = None  # by when the answers so far are within `answers_per_hour`
    stirred_wall_ms: WallMs | None = None


class _Chat:
    """Stands for the mechanic, which imports this."""

    name = "chat"
    State = ChatState


def exchanges(step: Step) -> list[Exchange]:
    return step.state(_Chat).exchanges


def note_exchange(step: Step, viewer_key: str, key: str, name: str, text: str, who: str, reply: str) -> None:
    """`text` has had its verdict, or is empty. Only a viewer's last exchange is kept."""
    state = step.state(_Chat)
    latest = Exchange(viewer_key, key, name, text[:REMEMBERED_CHARS], who, reply[:REMEMBERED_CHARS])
    state.exchanges = [*[one for one in state.exchanges if one.viewer_key != viewer_key], latest][-EXCHANGES:]


def note_answer(step: Step, comment: Waiting, who: str, reply: str) -> None:
    state, quote = step.state(_Chat), comment.quote
    note_exchange(step, comment.viewer_key, quote.key, quote.name, quote.text, who, reply)
    if quote.text:
        excerpt = replace(quote, text=quote.text[:REMEMBERED_CHARS])
        state.for_decisions.append(replace(comment, quote=excerpt, folded=""))
        del state.for_decisions[: -step.rules.comments_per_cycle or None]
