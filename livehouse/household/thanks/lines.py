"""The lines of a round of thanks, at its pace. What the model left out, authored lines name."""

from typing import Any

from livehouse.core.events import Source
from livehouse.core.records import Receipt
from livehouse.core.said import Said
from livehouse.core.show import Text
from livehouse.engine import Step
from livehouse.household import speech
from livehouse.household.thanks import writing
from livehouse.household.thanks.pace import Pace
from livehouse.household.thanks.writing import ThanksContext
from livehouse.rules.lines import names_item

CONTRIBUTORS = 18  # of a full fund, the most generous, who are named again
_ROLL_CALL_NAMES = 6
_SUMMED_NAMES = 3

Spoken = list[tuple[str, Said, Source]]


def of_round(
    step: Step, facts: ThanksContext, tips: list[Receipt], pace: Pace, reply: Any, source: Source
) -> tuple[Spoken, list[str]]:
    """Its lines, and the names that they say."""
    names = list(dict.fromkeys(gift.name for gift in facts.gifts))
    speakers = [who for who in step.show.humans if who not in facts.asleep] or list(step.show.humans)
    who = speakers[facts.number % len(speakers)]
    roll_call = _naming_pool(facts, who, "thanks.roll_call")
    first, others = names[:_SUMMED_NAMES], len(names) - _SUMMED_NAMES
    if pace is Pace.SUMMED and others > 1 and (summed := _and_others(step, who, roll_call, first, others)):
        return summed, first
    if pace >= Pace.ROLL_CALL:
        return _by(who, speech.naming(step, who, roll_call, names, at_once=_ROLL_CALL_NAMES)), names
    spoken = _written(step, facts, reply, source) if pace is Pace.FULL else _one_line(step, facts, who)
    names = list(dict.fromkeys([*names, *facts.contributors[:CONTRIBUTORS]]))
    spoken += _what_was_left_out(step, facts, tips if pace is Pace.FULL else [], names, spoken, speakers[0])
    if (others := len(facts.contributors) - CONTRIBUTORS - 1) > 0:
        spoken += _and_others(step, who, roll_call, [facts.contributors[CONTRIBUTORS]], others)
    elif not others:
        spoken += _by(who, speech.naming(step, who, roll_call, facts.contributors[CONTRIBUTORS:]))
    return spoken, names


def spokesperson(step: Step) -> str:
    return (speech.awake(step) or step.show.humans)[0]


def _by(who: str, lines: list[Said]) -> Spoken:
    return [(who, said, "rules") for said in lines]


def _written(step: Step, facts: ThanksContext, reply: Any, source: Source) -> Spoken:
    lines = _airable(step, reply, source)
    if len(lines) < len(step.show.humans):
        lines = _airable(step, writing.fallback(facts), "rules") | lines
    # The one who names the largest tip speaks first.
    return sorted(
        lines.values(), key=lambda line: step.compiled.called(facts.gifts[0].name) not in line[1].ja
    )


def _airable(step: Step, reply: Any, source: Source) -> dict[str, tuple[str, Said, Source]]:
    lines = {who: step.airable(getattr(reply, who), source) for who in step.show.humans}
    return {who: (who, said, source) for who, said in lines.items() if said}


def _one_line(step: Step, facts: ThanksContext, who: str) -> Spoken:
    best, drowsy = facts.gifts[0], who in facts.asleep
    if best.item_id and len(facts.gifts) == 1:
        pool = _item_pool(step, facts, best.viewer_key, best.item_id, drowsy)
        return _by(
            who, speech.naming(step, who, pool, [best.name], item=step.compiled.item_name(best.item_id))
        )
    usual = "thanks.drowsy" if drowsy else f"thanks.plain.{facts.size}"
    pool = writing.solemn_pool(facts.gifts) if facts.solemn else usual
    return _by(who, speech.naming(step, who, pool, list(dict.fromkeys(gift.name for gift in facts.gifts))))


def _naming_pool(facts: ThanksContext, who: str, usual: str) -> str:
    return "thanks.quiet" if facts.solemn else "thanks.drowsy" if who in facts.asleep else usual


def _item_pool(step: Step, facts: ThanksContext, viewer_key: str, item_id: str, drowsy: bool) -> str:
    if facts.solemn:
        return writing.solemn_pool([one for one in facts.gifts if one.viewer_key == viewer_key], item_id)
    return writing.item_pool(step.show, item_id, facts.size, drowsy)


def _and_others(step: Step, who: str, pool: str, names: list[str], others: int) -> Spoken:
    label, some, count = step.show.labels["and_others"], step.compiled.address(*names), f"{others:,}"
    viewer = Text(label.ja.format(viewer=some.ja, count=count), label.en.format(viewer=some.en, count=count))
    said = speech.authored(step, who, pool, viewer=viewer)
    return _by(who, [said] if said else [])


def _what_was_left_out(
    step: Step, facts: ThanksContext, tips: list[Receipt], names: list[str], spoken: Spoken, who: str
) -> Spoken:
    compiled, said = step.compiled, [line for _, line, _ in spoken]
    drowsy, more = who in facts.asleep, list[Said]()
    for tip in {(tip.viewer_key, tip.item_id): tip for tip in tips if tip.item_id}.values():
        item = compiled.item_name(tip.item_id or "")
        if not names_item([*said, *more], item):
            pool = _item_pool(step, facts, tip.viewer_key, tip.item_id or "", drowsy)
            more += speech.naming(step, who, pool, [tip.name], item=item)
    pool = _naming_pool(facts, who, "thanks.roll_call" if said or more else "thanks.plain")
    missing = speech.left_unnamed(step, [*said, *more], names)
    return _by(who, more + speech.naming(step, who, pool, missing, at_once=_ROLL_CALL_NAMES))
