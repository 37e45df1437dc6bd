"""Makes the tips and comments that a platform would, for the same queue as the real ones."""

from decimal import Decimal, InvalidOperation
from itertools import count as counter
from typing import get_args

from livehouse.core.errors import BadField, BadInput, unknown
from livehouse.core.inputs import (
    MICROS,
    TIKTOK_COINS,
    YOUTUBE_JEWELS,
    Comment,
    Gesture,
    GestureKind,
    Tip,
    TipKind,
    ViewerCount,
)
from livehouse.core.numbers import (
    MAX_ID_CHARS,
    MAX_MESSAGE_CHARS,
    MAX_NAME_CHARS,
    MAX_STREAK_COUNT,
    MAX_TIP_LC,
)
from livehouse.core.platform import Platform
from livehouse.core.show import Show
from livehouse.rules.money import Unpriceable, lc_per_unit, to_lc

Amount = int | str | Decimal | float

_NICKNAMES = (
    "もちもち",
    "Maple",
    "ゆずぽん",
    "Pebble",
    "こむぎ",
    "Otter",
    "あずき",
    "Comet",
    "ほうじ茶",
    "Clover",
)
_WHOLE_CURRENCIES = ("JPY", TIKTOK_COINS, YOUTUBE_JEWELS)


def made_up_name(number: int) -> str:
    lap, at = divmod(number, len(_NICKNAMES))
    return f"{_NICKNAMES[at]}{lap + 1 if lap else ''}"


class MockPlatform:
    """`first_number` must differ between runs on one save, or new ids would be taken for repeats."""

    def __init__(self, show: Show, first_number: int = 0) -> None:
        self.show, self._run = show, first_number
        self._ids, self._strangers = counter(1), counter(first_number)

    def tip(
        self,
        platform: str = "youtube",
        amount: Amount | None = 100,
        *,
        message: str = "",
        username: str | None = None,
        id: str | None = None,
        currency: str | None = None,
        gift_name: str = "",
        count: int = 1,
        final: bool = True,
        kind: TipKind | None = None,
        user_id: str | None = None,
    ) -> Tip:
        """`amount` is for one gift, in the platform's currency. None is one that cannot be read."""
        where = self._platform(platform)
        currency = _text("currency", currency or where.currency, 20).upper()
        if isinstance(count, bool) or not isinstance(count, int) or not 1 <= count <= MAX_STREAK_COUNT:
            raise BadInput(f"count must be a whole number from 1 to {MAX_STREAK_COUNT:,}, not {count!r}")
        if kind is not None and kind not in get_args(TipKind):
            raise unknown("kind of tip", kind, get_args(TipKind))
        amount_micros = None if amount is None else self._micros(amount, currency, count)
        message, gift_name = (
            _text("message", message, MAX_MESSAGE_CHARS),
            _text("gift_name", gift_name, MAX_NAME_CHARS),
        )
        id, user_id, username = self._identity(id, user_id, username)
        return Tip(
            platform=where.name,
            id=id,
            user_id=user_id,
            username=username,
            mock=True,
            amount_micros=amount_micros,
            currency=currency,
            kind=kind or ("gift" if currency in (TIKTOK_COINS, YOUTUBE_JEWELS) else "super_chat"),
            message=message,
            gift_name=gift_name,
            count=count,
            final=final,
        )

    def comment(
        self,
        platform: str,
        message: str,
        *,
        username: str | None = None,
        id: str | None = None,
        user_id: str | None = None,
    ) -> Comment:
        where = self._platform(platform)
        if not _text("message", message, MAX_MESSAGE_CHARS).strip():
            raise BadField("message", "is empty: a comment needs some text", "何か入力してください")
        id, user_id, username = self._identity(id, user_id, username)
        return Comment(
            platform=where.name, id=id, user_id=user_id, username=username, mock=True, text=message
        )

    def gesture(
        self, platform: str, kind: GestureKind, *, username: str | None = None, count: int = 1
    ) -> Gesture:
        """A follow, a share, a burst of likes or a join."""
        where = self._platform(platform)
        if kind not in get_args(GestureKind):
            raise unknown("kind of gesture", kind, get_args(GestureKind))
        id, user_id, username = self._identity(None, None, username)
        return Gesture(
            platform=where.name, id=id, user_id=user_id, username=username, mock=True, kind=kind, count=count
        )

    def viewer_count(self, platform: str, viewers: int) -> ViewerCount:
        return ViewerCount(self._platform(platform).name, viewers)

    def _platform(self, name: str) -> Platform:
        if not isinstance(name, str) or name not in self.show.platforms:
            raise unknown("platform", name, self.show.platforms)
        return self.show.platforms[name]

    def _identity(self, id: str | None, user_id: str | None, username: str | None) -> tuple[str, str, str]:
        """With no `user_id`, one name is one viewer."""
        id = _text("id", id, MAX_ID_CHARS) if id else f"mock-{self._run}-{next(self._ids)}"
        username = (
            _text("username", username, MAX_NAME_CHARS) if username else made_up_name(next(self._strangers))
        )
        return id, _text("user_id", user_id, MAX_ID_CHARS) if user_id else username, username

    def _micros(self, amount: Amount, currency: str, count: int) -> int:
        try:
            value = Decimal(str(amount))
        except (InvalidOperation, ValueError):
            raise BadInput(f"amount must be a number, not {amount!r:.40}") from None
        if not value.is_finite() or value <= 0:
            raise BadField("amount", f"must be more than 0, not {value}", "0より大きい数にしてください")
        if value > 10**12:
            raise _too_much()
        if value != round(value, 0 if currency in _WHOLE_CURRENCIES else 6):
            raise BadField("amount", f"{value} is too fine for {currency}", "この通貨には細かすぎます")
        if lc_per_unit(self.show, currency) is not None:  # or else it is held, as a real one would be
            try:
                to_lc(self.show, int(value * MICROS), currency, count)
            except Unpriceable:
                raise _too_much() from None
        return int(value * MICROS)


def _too_much() -> BadField:
    limit = f"{MAX_TIP_LC:,} LC"
    return BadField(
        "amount", f"is over the limit of {limit} for one tip", f"1回の上限 {limit} を超えています"
    )


def _text(field: str, value: str, limit: int) -> str:
    if not isinstance(value, str):
        raise BadInput(f"{field} must be text, not {value!r:.40}")
    if len(value) > limit:
        raise BadInput(f"{field} is {len(value):,} characters long, and the limit is {limit:,}")
    # Half of a surrogate pair cannot be saved.
    return value if value.isprintable() else value.encode(errors="replace").decode()
