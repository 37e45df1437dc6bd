"""What comes before what"""

from math import inf
from typing import Any

from livehouse.core.clock import MINUTE_MS, clock_time
from livehouse.core.errors import BadInput
from livehouse.core.events import Acted, BannerShown, Event, ItemGained, Line, SceneStarted
from livehouse.core.inputs import MICROS, Comment, Tip
from livehouse.engine.streaks import whole_tip
from pytest_livehouse.context import Message, ScenarioContext, expect, listed, words_of
from pytest_livehouse.grammar.lexicon import FILLER, Several
from pytest_livehouse.grammar.meaning import checks
from pytest_livehouse.grammar.moments import SOON_MS
from pytest_livehouse.grammar.quantities import Senses
from pytest_livehouse.grammar.rewording import Rival
from pytest_livehouse.meanings.history import wakings

Moment = tuple[float, int]  # an event's number, and a place in its words

_NEVER = (inf, 0)
_WHOSE = "viewer amount size item dearest cheapest regular newcomer tip comment"
_WHAT = "thank reply greet banner chatter scene perform"
_PLAIN = "air say who someone else rest all name send worth buy llm called ask crowd many"


@checks(
    "dearest singly thank|tip [air thank tip];"
    f"first|last|side {_WHAT.replace(' ', '|')}|viewer|tip|amount [first last side than {_WHOSE} "
    f"{_WHAT} "
    "air say who someone name send]; worth|buy|trend than first|side [first side tip item thing worth buy "
    "trend "
    "balance]",
    "Mika is thanked before Bob",
    "みかへのお礼が最初に流れる",
)
def comes_first(context: ScenarioContext, than: Rival | None = None, **one: Any) -> None:
    """In such a scenario, the tips and comments of a run of steps are sent in one instant."""
    is_later = "last" in one or one.get("side") == "after"
    other = _senses_of(context, than) if than else {}
    if "item" in one and "arrive" in one:
        return _arrives_first(context, one["item"], other.get("item"), is_later)
    if one.keys() & {"worth", "buy", "trend"}:
        return _before_the_model(context, one, other, is_later)
    context.await_thanks()
    context.await_replies()
    mine = _messages(context, one)
    if than and other.keys() & {"chatter", "scene"}:
        rivals = [_first_line(context, other)]
    else:
        theirs = [message for message in _messages(context, other) if message not in mine]
        if not theirs:
            raise BadInput("nothing else was sent for it to come before or after")
        kind = other if other.keys() & set(_WHAT.split()) else {"banner": True} if "banner" in one else {}
        rivals = [_moment(context, message, kind) for message in theirs]
    if one.keys() & {"chatter", "scene"}:
        moments = [_first_line(context, one)]
    else:
        moments = [_moment(context, message, one) for message in mine]
    if "closely" in one and min(moments, default=_NEVER) < _NEVER:
        times = {event.seq: event.house_ms for event in context.events(Event)}
        gaps = [abs(times[int(min(moments)[0])] - times[int(seq)]) for seq, _ in rivals if seq < inf]
        expect(
            min(gaps, default=0) <= SOON_MS,
            "the two close together",
            f"{min(gaps, default=0) // MINUTE_MS} minutes apart",
        )
    early, late = (rivals, moments) if is_later else (moments, rivals)
    expect(
        early
        and late
        and min(moments) < _NEVER
        and max(m for m in early if m < _NEVER or is_later) < min(late),
        f"it comes {'after' if is_later else 'before'} {than or 'the others'}",
        listed((words_of(line) for line in context.events(Line) if line.comment or line.tip_key), "no line"),
    )


@checks("who action|wake first|last", "Sara is the first to fall asleep", "ジョンが最後に起きる")
def acts_first(context: ScenarioContext, who: str, action: str = "", last: bool = False) -> None:
    """Whoever was at it as the latest When began was earlier. To be last, all the others must have been."""
    show, began = context.factory.show, dict[str, int]()
    starts = [deed for deed in context.events(Acted) if deed.action == action and deed.started]
    for deed in starts if action else [deed for one in show.characters for deed in wakings(context, one)]:
        began.setdefault(deed.character, deed.house_ms)
    actual = listed((f"{context.name_of(one)} at {clock_time(ms)}" for one, ms in began.items()), "nobody")

    already = [
        one for one, at in context.before.actions.items() if (at == action if action else at != "sleep")
    ]

    def leads(others: set[str]) -> bool:
        times = [began.get(one, -inf if one in already else inf) for one in others - {who}]
        return who in began and all(ms < began[who] if last else ms > began[who] for ms in times)

    able = set(show.actions[action].who if action else show.characters)
    if who in show.humans and leads(able) != leads(able - set(show.pets)):
        raise BadInput(f"that depends on whether pets count: {actual}. Say whom they are before or after.")
    expect(leads(able), f"{context.name_of(who)} {'last' if last else 'first'}", actual)


def _arrives_first(context: ScenarioContext, item: str, rival: str | None, is_later: bool) -> None:
    gained = [one.item_id for one in context.events(ItemGained)]
    both = [id for id in gained if not rival or id in (item, rival)]
    expect(len(set(both)) > 1 and both[-is_later] == item, "that order", listed(gained, "nothing came"))


def _senses_of(context: ScenarioContext, rival: Rival) -> Senses:
    usable = {*_WHOSE.split(), *_WHAT.split(), *_PLAIN.split(), FILLER}
    if not all(word.keys() & usable for word in rival.words):
        raise BadInput(f"cannot tell what {rival} stands for. Name a viewer, a tip, thanks or a reply.")
    return {name: value for word in rival.words if FILLER not in word for name, value in word.items()}


def _messages(context: ScenarioContext, about: Senses) -> list[Message]:
    """Of those sent since the latest When, the ones that it tells of."""
    found: list[Message] = [m for m in context.sent[context.first_sent :] if isinstance(m, Tip | Comment)]
    if (viewer := about.get("viewer", "\0"))[0] != "\0":
        names = viewer.values if isinstance(viewer, Several) else (context.latest_from(viewer).username,)
        found = [one for one in found if one.username in names]
    for role in ("regular", "newcomer"):
        if role in about or viewer == f"\0{role}":
            found = [one for one in found if one.username in context.marks.get(role, ())]
    if about.keys() & {"thank", "tip", "banner", "perform", "amount", "size", "item", "dearest", "cheapest"}:
        paid = [(one, receipt) for one in found if (receipt := whole_tip(context.house.store, one.key))]
        worths = [receipt.lc for _, receipt in paid] or [0]
        amount = about.get("amount")
        return [
            one
            for one, receipt in paid
            if (not amount or receipt.amount_micros == amount.value * MICROS)
            and about.get("item", receipt.item_id) == receipt.item_id
            and ("dearest" not in about or receipt.lc == max(worths))
            and ("cheapest" not in about or receipt.lc == min(worths))
            and (
                "size" not in about or about.keys() & {"dearest", "cheapest"} or about["size"] == receipt.size
            )
        ]
    if about.keys() & {"reply", "greet", "comment"} or viewer == "\0commenter":
        return [one for one in found if isinstance(one, Comment)]
    return found


def _moment(context: ScenarioContext, message: Message, about: Senses) -> Moment:
    if isinstance(message, Comment):
        lines = (one for one in context.events(Line) if one.comment and one.comment.key == message.key)
        return next(((line.seq, 0) for line in lines), _NEVER)
    if "banner" in about:
        shown = (one for one in context.events(BannerShown) if message.key in one.tip_keys)
        return next(((one.seq, one.tip_keys.index(message.key)) for one in shown), _NEVER)
    name = context.house.driver.engine.compiled.called(message.username)
    kinds = ("performance", "outing") if "perform" in about else ("thanks",)
    lines = (one for one in context.events(Line) if one.kind in kinds and name in one.ja)
    return next(((line.seq, line.ja.index(name)) for line in lines), _NEVER)


def _first_line(context: ScenarioContext, about: Senses) -> Moment:
    if "scene" in about:
        scenes = (one for one in context.events(SceneStarted) if one.kind == about["scene"])
        return next(((one.seq, 0) for one in scenes), _NEVER)
    return next(((one.seq, 0) for one in context.events(Line) if one.kind == "banter"), _NEVER)


def _before_the_model(context: ScenarioContext, one: Senses, other: Senses, is_later: bool) -> None:
    """By what the request for thanks was told."""
    if not other.keys() & {"llm", "thank"}:
        raise BadInput("money and purchases can be put in order only with the thanks")
    context.await_thanks()
    asked = [request for request in context.requests() if request.kind == "thanks"]
    gift = next((g for request in asked for g in request.context.gifts if g.tip_key == context.tip.key), None)
    expect(gift, "a request for thanks", "the model was not asked")
    assert gift is not None
    is_done = gift.item_id and one.get("item", gift.item_id) == gift.item_id if "buy" in one else gift.lc
    expect(
        bool(is_done) != is_later, "that order", f"it was asked to thank for {gift.lc} LC, and {gift.item_id}"
    )
