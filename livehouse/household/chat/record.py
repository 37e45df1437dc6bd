"""Who has been answered lately, and with what."""

from msgspec import Struct
from msgspec.structs import replace

from livehouse.core.air import Rank
from livehouse.core.clock import MINUTE_MS, WallMs
from livehouse.core.world import Waiting
from livehouse.engine import Step, air
from livehouse.engine.step import REMEMBERED_CHARS
from livehouse.household.chat.selection import Exchange, turn_id

EXCHANGES = 12
_GRIEF_CYCLES = 1  # after the one in which they told of it
_MOST_GRIEVING = 8
_SOLEMN_MS = 2 * MINUTE_MS


class ChatState(Struct):
    waiting: list[Waiting] = []
    exchanges: list[Exchange] = []
    turns: list[int] = []  # who has had one, the latest first
    grieving: dict[int, int] = {}  # until which cycle, by their `turn_id`
    for_decisions: list[Waiting] = []  # answered in this cycle
    calls: int = 0
    called_wall_ms: WallMs | None = None
    paced_wall_ms: WallMs | None = None  # by when the answers so far are within `answers_per_hour`
    stirred_wall_ms: WallMs | None = None
    solemn_wall_ms: WallMs | None = None  # until when the cast makes no jokes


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


def note_grief(step: Step, viewer_key: str) -> None:
    state, cycle = step.state(_Chat), step.world.cycle
    others = [one for one in state.grieving.items() if one[1] >= cycle and one[0] != turn_id(viewer_key)]
    state.grieving = dict([*others, (turn_id(viewer_key), cycle + _GRIEF_CYCLES)][-_MOST_GRIEVING:])
    state.solemn_wall_ms = WallMs(step.now + _SOLEMN_MS)
    air.drop(step, lambda one: one.rank <= Rank.TALK, "dropped")  # it was written with no thought of this
    step.world.asides = [one for one in step.world.asides if one.wall_ms >= state.solemn_wall_ms]


def is_solemn(step: Step) -> bool:
    """Other mechanics ask, and must work in an app that has no chat."""
    state = step.world.mechanics.get(_Chat.name)
    return type(state) is ChatState and step.now < (state.solemn_wall_ms or 0)


def is_grieving(step: Step, viewer_key: str) -> bool:
    grieving = step.state(_Chat).grieving
    return bool(grieving) and grieving.get(turn_id(viewer_key), -1) >= step.world.cycle


def note_answer(step: Step, comment: Waiting, who: str, reply: str) -> None:
    state, quote = step.state(_Chat), comment.quote
    note_exchange(step, comment.viewer_key, quote.key, quote.name, quote.text, who, reply)
    if quote.text:
        excerpt = replace(quote, text=quote.text[:REMEMBERED_CHARS])
        state.for_decisions.append(replace(comment, quote=excerpt, folded=""))
        del state.for_decisions[: -step.rules.comments_per_cycle or None]
