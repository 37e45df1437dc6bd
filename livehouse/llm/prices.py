"""What a call costs. A dollar for a million tokens is a micro-dollar for one."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import ceil

from livehouse.core.errors import BadInput


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    input_usd: Decimal
    output_usd: Decimal

    def __post_init__(self) -> None:
        for name in ("input_usd", "output_usd"):  # a float is taken as it was typed
            object.__setattr__(self, name, Decimal(str(getattr(self, name))))
        if not all(usd.is_finite() and usd >= 0 for usd in (self.input_usd, self.output_usd)):
            raise BadInput("a model's price is a number of dollars, 0 or more, for a million tokens")

    @cached_property
    def in_parts(self) -> tuple[int, int, int]:
        """Both prices as whole numbers, and how many of those make a dollar."""
        (a, b), (c, d) = self.input_usd.as_integer_ratio(), self.output_usd.as_integer_ratio()
        return a * d, c * b, b * d


# As of January 2027, from Anthropic's pricing pages and, for 5.2 and 5.6, others' reports of them.
PRICES = {
    model: Price(Decimal(input_usd), Decimal(output_usd))
    for input_usd, output_usd, models in (
        ("0.10", "0.50", "claude-haiku-5-5"),
        ("1", "5", "claude-haiku-4-5"),
        ("2", "10", "claude-sonnet-5 claude-sonnet-5-5 claude-sonnet-5-6"),
        ("3", "15", "claude-sonnet-4-5 claude-sonnet-4-6"),
        ("4", "20", "claude-opus-5-5 claude-opus-5-6"),
        ("5", "25", "claude-opus-4-5 claude-opus-4-6 claude-opus-4-7 claude-opus-4-8 claude-opus-5"),
        ("8", "40", "claude-fable-5-2 claude-mythos-5-2"),
        ("10", "50", "claude-fable-5 claude-fable-5-1 claude-mythos-5 claude-mythos-5-1"),
    )
    for model in models.split()
}
FREE = Price(Decimal(0), Decimal(0))
# Dearer than every model above, so that the daily cap errs on the safe side.
UNKNOWN_PRICE = Price(Decimal(15), Decimal(75))

_CACHE_WRITE_FACTOR = 2  # the one-hour cache's, which is the dearer
_CACHE_READS_TO_A_TOKEN = 10


def read_price(text: str, setting: str = "LIVEHOUSE_MODEL_PRICE") -> Price:
    """Such as `2/10`: the dollars for a million tokens in, and for a million out."""
    if not (match := re.fullmatch(r"\$?([0-9]*\.?[0-9]+) *[/,] *\$?([0-9]*\.?[0-9]+)", text.strip())):
        raise BadInput(f"{setting} must be the dollars for a million tokens in and out, such as 2/10")
    return Price(Decimal(match[1]), Decimal(match[2]))


def price_of(model: str) -> Price:
    return PRICES.get(re.sub(r"-\d{8}$", "", model), UNKNOWN_PRICE)


def cost_microusd(
    model: str,
    input_tokens: int,
    output_tokens: int,
    *,
    cache_write_tokens: int = 0,
    cache_read_tokens: int = 0,
    price: Price | None = None,
) -> int:
    """Rounded up. `input_tokens` leaves out the cached ones, as the API's own count does."""
    each_in, each_out, parts = (price or price_of(model)).in_parts
    read = (
        input_tokens + cache_write_tokens * _CACHE_WRITE_FACTOR
    ) * _CACHE_READS_TO_A_TOKEN + cache_read_tokens
    total = read * each_in + output_tokens * _CACHE_READS_TO_A_TOKEN * each_out
    return -(-total // (parts * _CACHE_READS_TO_A_TOKEN))


def estimate_tokens(text: str) -> int:
    """One token for 3.5 ASCII characters, and one for each other character, such as kana and kanji.

    A rule of thumb for Haiku 4.5, not a count. Models from 4.7 on make about 30% more of the same text.
    """
    ascii_chars = len(text.encode("ascii", "ignore"))
    return ceil(ascii_chars / 3.5) + len(text) - ascii_chars
