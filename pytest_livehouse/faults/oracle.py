"""What must be true, worked out from the inputs alone and read from the save in plain SQL.

It calls none of the house's own rules, so that a bug in them cannot agree with itself.
"""

import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Any

import msgspec

from livehouse.core.events import Banner, BannerShown, Event, Held, Line, SceneStarted, Thanked
from livehouse.core.inputs import MICROS, TIKTOK_COINS, CorrectTip, Input, ResolveHeld, Tip
from livehouse.core.numbers import MAX_STREAK_COUNT, MAX_TIP_LC
from livehouse.core.show import STATS, Show
from livehouse.rules.names import spoken_name

_GIFT_SCENES = {"story": "stories", "outing": "occasions"}  # and the mechanics that put them on


class Broken(AssertionError):
    """A promise was not kept."""


def require(holds: object, promise: str, *evidence: object) -> None:
    if not holds:
        raise Broken(f"{promise}: {', '.join(map(repr, evidence))}" if evidence else promise)


@lru_cache(maxsize=1024)
def _streak_of(key: str) -> str:
    """What a streak adds late has a key of its own, such as tiktok+2:ID."""
    return re.sub(r"^(\w+)\+\d+:", r"\1:", key)


class Oracle:
    def __init__(self, show: Show) -> None:
        self._show = show
        self._rates = show.rates.yen_per | {TIKTOK_COINS: show.rules.lc_per_coin}
        self._rates |= {one.currency: one.lc_per_unit for one in show.platforms.values() if one.lc_per_unit}
        self._unique = {
            item_id for item_id, item in show.items.items() if item.kind in ("permanent", "story")
        }
        self.worth_lc: dict[str, int] = {}  # of each acknowledged tip; 0 while it is held
        self.held: list[str] = []
        self._counts: Counter[str] = Counter()
        self._corrected_lc: dict[str, int] = {}
        self._parts_lc: Counter[str] = Counter()  # what the ledger credits under each key
        self._banners: Counter[tuple[str, bool]] = Counter()
        self._thanks: Counter[str] = Counter()
        self._said: dict[str, str] = {}  # the thanks that have aired, by their largest tip
        self._seen: set[str] = set()  # the tips whose banner a page has displayed
        self._owned: set[str] = set()
        self._scene = ""  # the last that began
        self._bought: set[str] = set()
        self._scenes_seen: set[str] = set()
        self._seq = 0

    def acknowledged(self, inputs: Sequence[Input], events: Sequence[Event]) -> None:
        for item in inputs:
            if isinstance(item, ResolveHeld):
                self.worth_lc[_streak_of(item.tip_key)] += item.lc
                self.held.remove(item.tip_key)
            elif isinstance(item, CorrectTip):
                self._corrected_lc[item.tip_key] = item.lc
            elif isinstance(item, Tip) and item.count > self._counts[item.key]:
                past_the_limit = self._counts[item.key] <= MAX_STREAK_COUNT < item.count
                was_held = any(type(one) is Held and _streak_of(one.tip_key) == item.key for one in events)
                require(was_held or not past_the_limit, "a rise past the limit was dropped", item.key)
                self._counts[item.key] = item.count
                self.worth_lc[item.key] = max(self._price(item), self.worth_lc.get(item.key, 0))
        for event in events:
            require(event.seq > self._seq, "events must count up", event)
            self._seq = event.seq
            if isinstance(event, Held):
                self.held.append(event.tip_key)
            if isinstance(event, Banner):
                self._banners[event.tip_key, event.held] += 1
                require(self._banners[event.tip_key, event.held] == 1, "a tip was shown twice", event.tip_key)
            elif isinstance(event, Thanked):
                self._check_thanks(event)

    def saw(self, event: Line | BannerShown | SceneStarted) -> None:
        """The page displayed this, whatever the house believes."""
        if isinstance(event, BannerShown):
            self._seen.update(event.tip_keys)
        elif isinstance(event, SceneStarted):
            self._scene = event.id
        elif event.kind in _GIFT_SCENES:
            self._scenes_seen.add(self._scene)
        elif event.tip_key:
            self._said[event.tip_key] = f"{self._said.get(event.tip_key, '')} {event.ja}"

    def _price(self, tip: Tip) -> int:
        if not tip.amount_micros or tip.currency not in self._rates:
            return 0
        exact = Fraction(tip.amount_micros * tip.count, MICROS) * Fraction(self._rates[tip.currency])
        lc = max(floor(exact + Fraction(1, 2)), 1)
        return lc if lc <= MAX_TIP_LC and tip.count <= MAX_STREAK_COUNT else 0

    def _check_thanks(self, thanked: Thanked) -> None:
        self._thanks.update(thanked.tip_keys)
        for key in thanked.tip_keys:
            require(self._thanks[key] == 1, "a tip was thanked twice", key)
        said = self._said.pop(thanked.tip_keys[0], "")
        for name in thanked.names:
            require(spoken_name(name).casefold() in said.casefold(), "the thanks left out a name", name, said)

    def went_back_to_a_backup(self) -> None:
        self._seen.update(
            self._thanks
        )  # the journal has no banners: a restore takes them as seen with the thanks
        self._seq = 0

    def check(self, db: sqlite3.Connection, state_json: bytes) -> None:
        world = msgspec.json.decode(state_json)
        self._check_ledger(
            db.execute("SELECT kind, lc, balance, tip_key, subject FROM ledger").fetchall(), world
        )
        for who, resident in world["characters"].items():
            for stat, value in ({stat: resident[stat] for stat in STATS} | resident["stats"]).items():
                require(0 <= value <= 100, "a stat is out of range", who, stat, value)
        love = next(iter(world["relationships"].values()), 100)
        require(self._show.rules.love_floor <= love <= 100, "love is out of range", love)
        for item_id, count in world["inventory"].items():
            require(
                count == 1 if item_id in self._unique else count > 0, "an item is doubled", item_id, count
            )
        require(self._owned <= world["inventory"].keys(), "an item was lost", self._owned, world["inventory"])
        self._owned = self._unique & world["inventory"].keys()

    def _check_ledger(self, rows: list[Any], world: dict[str, Any]) -> None:
        total, credited, bought, buyers = 0, dict.fromkeys(self.worth_lc, 0), set(), set()
        self._parts_lc, net_lc = Counter(), Counter[str]()
        for kind, lc, balance, tip_key, subject in rows:
            total += lc
            require(balance == total >= 0, "the ledger does not add up")
            if kind in ("tip", "correction", "refund"):
                net_lc[tip_key] += lc
            if kind == "tip":
                self._parts_lc[tip_key] += lc
                credited[_streak_of(tip_key)] = credited.get(_streak_of(tip_key), 0) + lc
            elif kind == "purchase":
                require(subject not in bought or subject not in self._unique, "an item is doubled", subject)
                require(tip_key is None or tip_key not in buyers, "a tip bought twice", tip_key)
                require(-lc == self._show.items[subject].price, "the wrong price was paid", subject, -lc)
                require(tip_key is None or self._parts_lc[tip_key], "a purchase has no tip", tip_key)
                bought.add(subject)
                buyers.add(tip_key)
        self._bought = bought
        require(total == world["balance"], "the ledger does not explain the balance", total, world["balance"])
        if credited != self.worth_lc:
            wrong = {
                key: (lc, self.worth_lc.get(key)) for key, lc in credited.items() - self.worth_lc.items()
            }
            raise Broken(f"each tip must be credited once (credited, worth): {wrong}")
        for key, lc in self._corrected_lc.items():
            require(net_lc[key] == lc, "a correction was lost or doubled", key, net_lc[key], lc)
        require(net_lc.total() == world["tipped_lc"], "the total of tips is wrong", world["tipped_lc"])
        reserved = sum(one["lc"] for pot in ("funds", "streaks") for one in world[pot].values())
        require(reserved <= total, "money that was reserved has been spent", reserved, total)

    def check_at_rest(self, mechanics: Collection[str]) -> None:
        staged = [kind for kind, mechanic in _GIFT_SCENES.items() if mechanic in mechanics]
        for item_id in self._bought - self._scenes_seen:
            require(self._show.items[item_id].kind not in staged, "a paid scene never aired", item_id)
        matter = {key: lc for key, lc in self._parts_lc.items() if lc >= self._show.rules.medium_lc}
        for key, lc in (dict.fromkeys(self.held, 0) | self.worth_lc | matter).items():
            require(self._thanks[key], "a tipper was never thanked", key)
            require(self._banners[key, not lc], "a tip was never shown", key)
            require(key in self._seen, "no screen showed a tip's banner", key)
