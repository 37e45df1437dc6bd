"""Sums that may be of what tips brought in, and not of the balance, since a tip is spent as it comes"""

from collections import Counter
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import Credited
from pytest_livehouse.context import ScenarioContext, expect, expect_within
from pytest_livehouse.gherkin.values import Bound


def _by_tip(context: ScenarioContext, *, ever: bool = False) -> Counter[str]:
    sums = Counter[str]()
    for one in context.events(Credited, ever=ever):
        sums[one.tip_key] += one.lc
    return sums


def is_settled_by_tips(context: ScenarioContext, by: Bound, how: dict[str, Any]) -> bool:
    """`1,500 LC is credited` holds whatever the tip then bought. False leaves it to the balance."""
    is_credit = "credited" in how or how.keys().isdisjoint({"balance", "rest"})
    sums = _by_tip(context)
    if not sums and "credited" in how and "by_then" in how and "not" not in how:
        sums = _by_tip(context, ever=True)
    risen = context.world.balance - context.before.balance
    if not sums or ("balance" in how and by.allows(risen)):
        return False
    if not is_credit:
        if how.keys() & {"going", "gained", "added"} and "rest" not in how and by.allows(sums.total()):
            raise BadInput(
                f"{sums.total():,} LC came in, and the balance moved by {risen:,}. "
                "Write `is credited` for the one, or `the balance rises by` for the other."
            )
        return False
    if "total" not in how and not by.allows(sums.total()) and any(map(by.allows, sums.values())):
        raise BadInput(
            f"that is so of one tip, and {sums.total():,} LC came in all. "
            "Give the total, or write `Mika's tip is worth`."
        )
    expect_within(by, sums.total())
    return True


def is_what_is_left(context: ScenarioContext, by: Bound, how: dict[str, Any]) -> bool:
    """What `stays in the balance` may be the tips' change or all that is there, so the two must agree."""
    keys, balance = _by_tip(context), context.world.balance
    change = sum(one.lc for one in context.house.store.ledger() if one.tip_key in keys)
    is_all = "balance" in how and how.keys().isdisjoint({"tip", "surplus"})
    wanted, actual = f"{by} left", f"{balance:,} LC, of which {change:,} is change"
    if is_all and "only" in str(by):
        expect(by.allows(balance), wanted, actual)
    elif is_all and keys and by.low == by.high and by.allows(change) != by.allows(balance):
        raise BadInput(
            f"this may be of the change, which is {change:,} LC, or of the whole balance, {balance:,} LC. "
            f"Write `the change of {change:,} LC stays in the balance`, or `the balance is {balance:,} LC`."
        )
    if holds := by.low == by.high and ((bool(keys) and by.allows(change)) or (is_all and by.allows(balance))):
        expect(True, wanted, actual)
    return holds
