"""The words of a round of thanks: what the model is asked, and what the rules say in its place."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct, defstruct

from livehouse.core.dice import Dice
from livehouse.core.events import Duplicate, Size
from livehouse.core.said import Said
from livehouse.core.show import Item, Show
from livehouse.engine import Step
from livehouse.household import prompting
from livehouse.household.replies import Sound, Verdict
from livehouse.household.speech import NAMES_IN_A_LINE
from livehouse.rules.compiled import CompiledShow
from livehouse.rules.lines import authored_line
from livehouse.rules.text import quoted

_GIFTS = 5
_PAID_FOR = {"performance": "asked_you_to_perform", "story": "chose_the_next_episode_do_not_spoil_it"}
_WARMTH = {
    "small": "It is a small kindness, so keep it light and quick.",
    "medium": "They are really pleased.",
    "large": "It is a very large gift, and they are overwhelmed. It has got any sleeper out of bed.",
}
_CHEERS = ("woof", "woof_woof", "pant")


class Gift(Struct, frozen=True, kw_only=True, gc=False):
    """One viewer's part in a round of thanks: their tips, told by the best of them."""

    viewer_key: str
    tip_key: str  # of the best, whose message it has
    name: str
    lc: int
    message: str
    gift_name: str
    item_id: str | None
    duplicate: Duplicate | None
    instead_of: str | None
    fund_item_id: str | None
    regular: bool
    grieving: bool


class ThanksContext(prompting.RequestContext, frozen=True, kw_only=True):
    size: Size
    gifts: tuple[Gift, ...]  # the largest first
    contributors: tuple[str, ...]  # to a fund that these tips filled
    asleep: tuple[str, ...]
    recent_lines: tuple[str, ...]

    @property
    def solemn(self) -> bool:
        return any(gift.grieving for gift in self.gifts)


@lru_cache(maxsize=16)
def reply_type(show: Show) -> Any:
    """A verdict on each gift, a line from each human and a sound from each pet, under their ids."""
    fields: list[Any] = [*((who, Said) for who in show.humans), *((who, Sound, "") for who in show.pets)]
    judged = ("verdicts", tuple[Verdict, ...], ())  # first, so that the model judges before it writes
    return defstruct("ThanksReply", [judged, *fields], frozen=True, kw_only=True)


def prompt(step: Step, context: ThanksContext) -> str:
    gifts = context.gifts[:_GIFTS]
    words = [text for gift in gifts for text in (gift.item_id, gift.instead_of, gift.message) if text]
    return (
        step.compiled.prompt("thanks")(
            situation=prompting.situation(step),
            household=prompting.household(step),
            memories=prompting.memories(step, context.house_ms, words),
            recent_lines=quoted(context.recent_lines),
            warmth="" if context.solemn else _WARMTH[context.size],
            gifts="\n".join(_gift(step.compiled, gift) for gift in gifts),
        ).rstrip()
        + f"\n{step.compiled.prompt('verdicts')()}"
    )


def _gift(compiled: CompiledShow, gift: Gift) -> str:
    def named(item_id: str) -> str:
        name = compiled.item_name(item_id)
        return f"{name.en} ({name.ja})"

    facts = {
        "name": compiled.called(gift.name),
        "is": "a regular" if gift.regular else "",
        "message": gift.message,
        "sent": gift.gift_name,
        _PAID_FOR.get(_kind_of(compiled.show, gift), "bought"): gift.item_id and named(gift.item_id),
        "filled_the_fund_for" if gift.item_id else "saving_towards_not_bought_yet": gift.fund_item_id
        and named(gift.fund_item_id),
        "already_had" if gift.item_id else "already_experienced": gift.instead_of and named(gift.instead_of),
    }
    return quoted({fact: value for fact, value in facts.items() if value})


def fallback(context: ThanksContext) -> Any:
    """One of them thanks the largest tip; the others thank the rest, or the same viewer again."""
    compiled, show, dice = (
        context.compiled,
        context.compiled.show,
        Dice(context.seed, "thanks", context.number),
    )
    first = dice.below(len(show.humans))
    in_turn = show.humans[first:] + show.humans[:first]
    lead = next((who for who in in_turn if who not in context.asleep), in_turn[-1])
    best, rest = context.gifts[0], context.gifts[1 : 1 + NAMES_IN_A_LINE] or context.gifts[:1]

    def line(who: str) -> Said:
        if context.solemn:
            pool = solemn_pool([best], best.item_id) if who == lead else solemn_pool(rest)
        elif who in context.asleep:
            pool = (
                item_pool(show, best.item_id, drowsy=True)
                if who == lead and best.item_id
                else "thanks.drowsy"
            )
        else:
            pool = _pool(context, best) if who == lead else f"thanks.plain.{_warmth(context, rest[0].lc)}"
        return authored_line(
            show,
            who,
            pool,
            context.seed + context.number + (context.solemn and who != lead),  # the two may share a pool
            context.recent_lines,
            viewer=compiled.address(*(gift.name for gift in ((best,) if who == lead else rest))),
            item=compiled.item_name(best.item_id or best.fund_item_id or best.instead_of or ""),
            wish=compiled.item_name(best.instead_of or ""),
        )

    cheer = "howl" if context.size == "large" else _CHEERS[context.number % len(_CHEERS)]
    cheer = "whine" if context.solemn else cheer
    sounds = ("stir" if pet in context.asleep else cheer for pet in show.pets)
    parts = dict(zip((*show.humans, *show.pets), (*map(line, show.humans), *sounds), strict=True))
    return reply_type(show)(verdicts=("ok",) * len(context.gifts), **parts)  # which count only from a mock


def _pool(context: ThanksContext, gift: Gift) -> str:
    if gift.duplicate == "story_already_unlocked":
        return "thanks.lived"
    if gift.duplicate == "alternative_selected":
        return "thanks.alternative"
    if gift.fund_item_id:
        return "thanks.fund_full" if gift.item_id else "thanks.fund"
    warmth = _warmth(context, gift.lc)
    return (
        item_pool(context.compiled.show, gift.item_id, warmth) if gift.item_id else f"thanks.plain.{warmth}"
    )


def solemn_pool(gifts: Sequence[Gift], item_id: str | None = None) -> str:
    """Whoever shares a round with someone who grieves is thanked plainly."""
    if not all(gift.grieving for gift in gifts):
        return "thanks.quiet_item" if item_id else "thanks.quiet"
    return "thanks.grief_item" if item_id else "thanks.grief"


def is_staged(item: Item) -> bool:
    return item.is_occasion or item.kind == "story"


def item_pool(show: Show, item_id: str, warmth: str = "", drowsy: bool = False) -> str:
    """A dance is not unwrapped or kept for the morning, and a story has yet to happen."""
    if (item := show.items.get(item_id)) and is_staged(item):
        return f"thanks_{item.kind}"
    return "thanks.drowsy_item" if drowsy else f"thanks.item.{warmth}".rstrip(".")


def _kind_of(show: Show, gift: Gift) -> str:
    return show.items[gift.item_id].kind if gift.item_id in show.items else ""


def _warmth(context: ThanksContext, lc: int) -> str:
    return "warm" if context.size == "medium" and lc >= context.compiled.show.rules.warm_lc else context.size
