"""Holds a check to the words that can qualify any: `only`, `both`, `again`, `never`, `at 5pm`, `after`."""

from contextlib import ExitStack, suppress
from functools import partial

from livehouse.core.clock import DAY_MINUTES, SECOND_MS, minute_of_day
from livehouse.core.errors import BadInput
from livehouse.core.events import Paused
from livehouse.core.inputs import Comment, Tip
from pytest_livehouse.context import Message, Mismatch, ScenarioContext, expect
from pytest_livehouse.grammar.calling import check_as_said
from pytest_livehouse.grammar.clauses import Clause
from pytest_livehouse.grammar.fitting import each
from pytest_livehouse.grammar.focus import AMONG, EXCEPT, SOLE, Among
from pytest_livehouse.grammar.lexicon import Period, Several
from pytest_livehouse.grammar.meaning import REST, meanings
from pytest_livehouse.grammar.moments import SOON_MS, is_a_state, moment_of, require_earlier, side_of
from pytest_livehouse.grammar.quantities import Senses

COUNTS = frozenset({"bound", "times", "crowd"})

_ANSWERS = frozenset({"reply", "thank", "greet"})
_ALL_TOGETHER = COUNTS | {"total", "together", "singly", "part", "than", "first", "last", "rest", "else"}
_SOON_S = 15
_ON_TIME_MINUTES = 20


def check(context: ScenarioContext, clause: Clause) -> None:
    if clause.order or "time_side" in clause.senses:
        clause = clause.along_with("timed", True)
    senses, affirmed = clause.senses, clause.without("not")._replace(order=None)
    with ExitStack() as narrowing:
        if clause.order:
            if "not" not in senses:
                _check_each(context, affirmed)  # which waits for what is due
            side, other = clause.order
            own, rival = (
                partial(_check_each, context, one) for one in (affirmed, other.along_with("timed", True))
            )
            narrowing.enter_context(context.looking_between(*side_of(context, own, side, rival)))
        elif "ever" in senses and "not" in senses:
            narrowing.enter_context(context.looking_between(0, None))
        if "resumed" in senses:
            expect(not context.world.paused, "that the pause is over", "the house is paused")
            ends = [at for at, one in enumerate(context.factory.events) if isinstance(one, Paused)]
            narrowing.enter_context(context.looking_between(max([context.first_event, *ends]), None))
        if "time" in senses and senses.keys().isdisjoint({"by_then", "awaited", "now"}):
            narrowing.enter_context(context.looking_at(partial(_is_at, senses["time"])))
        if "meal" in senses and senses.keys() >= {"who", "action"} and "option" not in senses:
            narrowing.enter_context(context.looking_at(partial(_is_at, senses["meal"])))
        _refuse_what_lingers(context, clause)
        try:
            _check_each(context, clause)
        except Mismatch:
            _refuse_again_of_the_first(context, clause)
            raise
    if "not" not in senses and senses.keys().isdisjoint(COUNTS):
        _check_its_history(context, affirmed.without("soon") if _is_soon_after(context, clause) else affirmed)


def _is_soon_after(context: ScenarioContext, clause: Clause) -> bool:
    """Whether `immediately` counts from another event. An answer's always counts from its message."""
    if not clause.order or "soon" not in clause.senses or clause.senses.keys() & _ANSWERS:
        return False
    return not is_a_state(context, partial(_check_each, context, clause.order[1]))


def _refuse_what_lingers(context: ScenarioContext, clause: Clause) -> None:
    """That a line has aired does not tell whether it is `still` or `no longer` on the screen."""
    senses = clause.senses
    if "now" in clause.meaning.heeds or senses.keys().isdisjoint({"air", "showing"}):
        return
    is_still = "as_yet" in senses and ("showing" in senses or context.step_lang == "ja")  # and not `anyway`
    is_over = "now" in senses and "as_yet" not in senses
    if is_over if "not" in senses else is_still:
        with suppress(Mismatch):
            _check_each(context, clause.without("not"))
            raise BadInput("this has aired, and only of a banner can it be told whether it is still there")


def _refuse_again_of_the_first(context: ScenarioContext, clause: Clause) -> None:
    if clause.senses.keys() >= {"not", "again"} and clause.meaning.heeds.isdisjoint({"again", REST}):
        try:
            require_earlier(context, partial(_check_each, context, clause.without("not")))
        except Mismatch:
            raise BadInput("it has happened since the When, for the first time. Write `only once`.") from None


def _is_at(time: int, house_ms: int) -> bool:
    start, end = time.hours if isinstance(time, Period) else (time, time + _ON_TIME_MINUTES)
    return (minute_of_day(house_ms) - start) % DAY_MINUTES < (end - start) % DAY_MINUTES


def _check_its_history(context: ScenarioContext, clause: Clause) -> None:
    senses, meaning = clause.senses, clause.meaning
    if "again" in senses and meaning.heeds.isdisjoint({"again", REST}):
        require_earlier(context, partial(_check_each, context, clause))
    for past in ("always", "beforehand"):
        is_unheeded = past in senses and meaning.heeds.isdisjoint({past, REST}) and not context.setting_up
        if is_unheeded and ("till" in senses or is_a_state(context, partial(_check_each, context, clause))):
            raise BadInput("this can be checked only as it is now. Check it in an earlier step too.")
    if senses.keys() & {"soon", "later"}:
        _check_its_promptness(context, clause)
    if "at_once" in senses and "at_once" not in meaning.heeds and not context.setting_up:
        _check_they_coincide(context, clause)


def _check_its_promptness(context: ScenarioContext, clause: Clause) -> None:
    senses, holds = clause.senses, partial(_check_each, context, clause)
    limit_ms, limit = max(context.since_house_ms, context.sent_house_ms) + SOON_MS, "by the next cycle"
    if context.sent and (senses.keys() & _ANSWERS or "later" in senses):
        limit_ms = context.sent_house_ms + _SOON_S * SECOND_MS * context.world.time_scale
        limit = f"within {_SOON_S} seconds"
    if "later" in senses:
        at_ms = moment_of(context, holds)
        is_prompt = context.sent and at_ms is not None and at_ms <= limit_ms
        return expect(not is_prompt, "that later", f"it came {limit}")
    try:
        with context.looking_until(limit_ms):
            holds()
    except Mismatch:
        raise Mismatch(f"that {limit}", "it came later") from None


def _check_they_coincide(context: ScenarioContext, clause: Clause) -> None:
    for concept in ("who", "viewer", "item"):
        if isinstance(some := clause.senses.get(concept), Several) and not (some.any or some.group):
            singly = (partial(_check_each, context, clause.along_with(concept, one)) for one in some.values)
            times = [at_ms for one in singly if (at_ms := moment_of(context, one)) is not None] or [0]
            apart_s = (max(times) - min(times)) / SECOND_MS / context.world.time_scale
            expect(apart_s <= _SOON_S, "that at the same time", f"they were {apart_s:,.0f} seconds apart")


def _check_each(context: ScenarioContext, clause: Clause) -> None:
    senses = clause.senses
    if "heads" in senses and senses.keys() & _ANSWERS and senses.keys().isdisjoint({"who", "viewer", "not"}):
        senders = len({one.viewer_key for one in context.sent}) if AMONG not in senses else senses["heads"]
        expect(senders >= senses["heads"], f"{senses['heads']} viewers", f"{senders} in the scenario")
    if senses.keys() & {SOLE, EXCEPT}:
        _check_its_kind(context, clause)
    elif AMONG in senses and not _is_of_all_together(senses):
        _check_each_message(context, clause)
    elif _is_of_each_sender(context, clause):
        _check_each_message(context, clause.without("all").along_with(AMONG, Among("sender", 1, None, True)))
    elif they := _all_of_them(context, clause):
        check_as_said(context, clause.along_with("viewer", Several(they)))
    else:
        check_as_said(context, clause)


def _is_of_all_together(senses: Senses) -> bool:
    """`each is thanked twice` counts for each."""
    is_for_each = not senses.keys().isdisjoint({"each", "all", "every_one", "heads"})
    return not senses.keys().isdisjoint(_ALL_TOGETHER - {"times"} if is_for_each else _ALL_TOGETHER)


def _all_of_them(context: ScenarioContext, clause: Clause) -> tuple[str, ...]:
    """`they are thanked` is of each who tipped, and not just of the last to be named."""
    senses = clause.senses
    is_of_viewers = "plural" in senses and "viewer" in clause.meaning.heeds
    if not is_of_viewers or isinstance(senses.get("viewer"), Several) or senses.keys() & _ALL_TOGETHER:
        return ()
    kind = "tip" if "thank" in senses else "comment" if "reply" in senses else ""
    lately = context.sent[context.first_sent :]
    return tuple(dict.fromkeys(one.username for one in lately if kind and _is_of(one, kind)))


def _is_of_each_sender(context: ScenarioContext, clause: Clause) -> bool:
    """`each of them` is the viewers, where it cannot be the cast and the meaning looks at only one."""
    senses, meaning = clause.senses, clause.meaning
    is_of_both = "heads" in senses and not any(isinstance(one, Several) for one in senses.values())
    is_of_each = "every_one" in senses or (is_of_both and "viewer" not in senses)
    if not is_of_each or "viewer" not in meaning.heeds or ("all" in meaning.heeds and "times" not in senses):
        return False
    is_of_the_cast = isinstance(senses.get("who"), Several) and (
        "who" in meaning.parameters or "viewer" in senses
    )
    senders = {one.viewer_key for one in context.sent[context.first_sent :]}
    return len(senders) > 1 and not is_of_the_cast and AMONG not in senses and not _is_of_all_together(senses)


def _check_each_message(context: ScenarioContext, clause: Clause) -> None:
    messages, meaning = _messages(context, clause, clause.senses[AMONG]), clause.meaning
    shapes = (one for one in meanings() if one.run is meaning.run)
    if not messages or any({"all", "each"} <= group for one in shapes for group in one.needs):  # it takes all
        return check_as_said(context, clause)
    for message in messages:
        with context.speaking_of(message):
            is_personal = "viewer" in meaning.heeds
            check_as_said(context, clause.along_with("viewer", message.username) if is_personal else clause)


def _is_of(message: Message, kind: str) -> bool:
    if isinstance(message, Tip):
        return kind in ("tip", "sender") or (kind == "words" and bool(message.message))
    return kind == "sender" or (isinstance(message, Comment) and kind != "tip")


def _messages(context: ScenarioContext, clause: Clause, among: Among) -> list[Message]:
    """Those of the latest run of When steps, unless it speaks of more than that has."""
    senses, least = clause.senses, max(among.least, (among.place or 0) + 1)
    least = max(least, senses.get("heads", 1) * among.anyones)
    viewers = each(senses["viewer"]) if "viewer" in senses and not among.anyones else ()
    keys = {context.latest_from(one).viewer_key for one in viewers}
    for sent in (context.sent[context.first_sent :], context.sent)[among.place is not None :]:
        found = {
            one.key: one for one in sent if _is_of(one, among.kind) and (not keys or one.viewer_key in keys)
        }
        if len(found) >= least and {one.viewer_key for one in found.values()}.issuperset(keys):
            return [*found.values()] if among.place is None else [[*found.values()][among.place]]
    if "not" in senses and least == 1:
        return []
    raise BadInput(f"this speaks of more than the {len(found)} that the scenario has sent")


def _check_its_kind(context: ScenarioContext, clause: Clause) -> None:
    """What holds of those named must not of the others, and the other way round."""
    concept, said = clause.senses.get(SOLE) or clause.senses[EXCEPT], clause.without(SOLE, EXCEPT)
    denied = said.without("not") if "not" in said.senses else said.along_with("not", True)
    of_named, of_others = (said, denied) if SOLE in clause.senses else (denied, said)
    check_as_said(context, of_named)
    named, show = each(said.senses[concept]), context.factory.show
    if concept == "viewer":
        named = tuple(context.latest_from(one).username for one in named)
    kinds = {"viewer": [one.username for one in context.sent], "who": show.characters, "item": show.items}
    for other in dict.fromkeys(one for one in kinds[concept] if one not in named):
        try:
            check_as_said(context, of_others.along_with(concept, other))
        except Mismatch as mismatch:
            raise Mismatch(f"{mismatch.expected} ({other})", mismatch.actual) from None
        except BadInput:  # it cannot even be said of them, as a pet has no words
            if "not" not in of_others.senses:
                raise
