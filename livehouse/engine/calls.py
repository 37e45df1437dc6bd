"""The life of an LLM request. However it ends, what was asked for gets done, by the rules if need be."""

from collections.abc import Callable
from functools import lru_cache, partial

import msgspec

from livehouse.core.calls import Fault, Reply, Request
from livehouse.core.clock import WallMs
from livehouse.core.events import Called, Source
from livehouse.core.inputs import Answer
from livehouse.core.numbers import MAX_REPLY_CHARS
from livehouse.core.world import Pending
from livehouse.engine import budget
from livehouse.engine.blame import MechanicFailed, run_as
from livehouse.engine.requests import RequestKind
from livehouse.engine.schemas import schema_of
from livehouse.engine.step import MAX_REACTIONS, Step

_DETAIL_CHARS = 300


def send_asks(step: Step, hold: bool = False) -> None:
    """What is held is asked on resuming or restarting, or else done by the rules once it is overdue."""
    if step.unheard:
        step.dispatch()
    sent = 0
    while step.asks:
        pending = step.asks.pop(0)
        if pending.kind not in step.hooks.kinds:
            continue  # its mechanic is set aside
        mechanic, kind = step.hooks.kinds[pending.kind]
        run_as(mechanic, _ask, step, kind, pending, hold)
        step.dispatch()
        if (sent := sent + 1) > MAX_REACTIONS:
            raise MechanicFailed(mechanic) from RecursionError("it asks again for ever")


def _ask(step: Step, kind: RequestKind, pending: Pending, hold: bool) -> None:
    if kind.is_moot(pending):
        return
    pending.asked_wall_ms = step.now
    world, timeout_ms = step.world, max(1, kind.timeout_ms(step.rules))
    if not hold and world.paused_wall_ms is None:
        if not (request := _booked(step, kind, pending, timeout_ms)):
            return _fall_back(step, kind, pending)
        step.requests.append(request)
    world.llm.calls = pending.id = world.llm.calls + 1
    pending.due_wall_ms = WallMs(step.now + timeout_ms)
    world.pending[pending.id] = pending


def _booked(step: Step, kind: RequestKind, pending: Pending, timeout_ms: int) -> Request | None:
    """The call to make, if it is worth making and the cap has room for it."""
    if not (budget.may_ask(step, share := kind.budget(pending)) and kind.is_worth_a_call(step, pending)):
        return None
    context = kind.context(step, pending)
    request = Request(
        id=step.world.llm.calls + 1,
        key=pending.key,
        kind=pending.kind,
        system=kind.system(step, pending),
        prompt=kind.prompt(step, context),
        schema=schema_of(kind.reply_type(step.show), step.show),
        max_tokens=kind.max_tokens,
        timeout_ms=timeout_ms,
        asked_wall_ms=step.now,
        character=pending.subject if pending.subject in step.world.characters else "",
        context=context,
        fallback=partial(kind.fallback, context),
    )
    return request if budget.book(step, share, request) else None


def _fall_back(step: Step, kind: RequestKind, pending: Pending) -> None:
    _apply(step, kind, pending, kind.fallback(kind.context(step, pending)), "rules")


def _apply(step: Step, kind: RequestKind, pending: Pending, reply: object, source: Source) -> None:
    step.applying = pending
    kind.apply(step, pending, reply, source)
    step.applying = None


def answer(step: Step, answer: Answer) -> None:
    world, reply = step.world, answer.reply
    budget.account(step, answer.request_id, reply)  # a late or failed call is billed too
    if world.paused_wall_ms is not None or answer.request_id not in world.pending:
        return
    pending = world.pending.pop(answer.request_id)
    if reply.fault:
        return _fail(step, pending, reply, reply.fault, reply.detail)
    if len(reply.text) > MAX_REPLY_CHARS:
        return _fail(step, pending, reply, "garbage", f"the reply is over {MAX_REPLY_CHARS} characters")
    mechanic, kind = step.hooks.kinds[pending.kind]
    try:
        decoded = _decoder(kind.reply_type(step.show))(reply.text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return _fail(step, pending, reply, "garbage", str(error))
    _log(step, pending, reply, None, "")
    budget.note_success(step)
    if step.options.llm_mock:
        step.mark_mock("llm")
    by_mock = step.options.llm_mock and not reply.replays_model
    run_as(mechanic, _apply, step, kind, pending, decoded, "mock" if by_mock else "model")


@lru_cache(maxsize=64)
def _decoder(reply_type: type) -> Callable[[str], object]:
    return msgspec.json.Decoder(reply_type).decode


def drop_orphans(step: Step) -> None:
    """Of a mechanic that is set aside or absent, and of a character who has left the cast."""
    world = step.world
    left = world.former.characters if world.former else ()
    for pending in list(world.pending.values()):
        if pending.kind not in step.hooks.kinds or pending.subject in left:
            del world.pending[pending.id]


def give_up_overdue(step: Step) -> None:
    _give_up(
        step, [one for one in step.world.pending.values() if one.due_wall_ms <= step.now], "no answer in time"
    )


def give_up_lapsed(step: Step) -> None:
    """A cycle does not wait for the last one's decisions: each agent has one request at a time."""
    lapsed = [one for one in step.world.pending.values() if step.hooks.kinds[one.kind][1].lapses]
    _give_up(step, lapsed, "the next cycle came first")


def _give_up(step: Step, requests: list[Pending], why: str) -> None:
    for pending in requests:
        del step.world.pending[pending.id]
        _fail(step, pending, Reply(), "timeout", why)
    if requests:
        send_asks(step)


def _fail(step: Step, pending: Pending, reply: Reply, fault: Fault, detail: str) -> None:
    detail = detail[:_DETAIL_CHARS]
    _log(step, pending, reply, fault, detail)
    budget.note_failure(step, fault, detail, reply.retry_after_ms)
    mechanic, kind = step.hooks.kinds[pending.kind]
    run_as(mechanic, _fall_back, step, kind, pending)


def _log(step: Step, pending: Pending, reply: Reply, fault: Fault | None, detail: str) -> None:
    timeout_ms, took_ms = pending.due_wall_ms - pending.asked_wall_ms, step.now - pending.asked_wall_ms
    step.emit(Called(pending.kind, fault or "ok", reply.model, timeout_ms, took_ms, reply.usage, detail))
