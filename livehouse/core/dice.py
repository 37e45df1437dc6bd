"""Randomness that is a function of the seed, a purpose and an id, and so needs no saving."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Equal arguments give equal draws, in any process and on any Python."""

    __slots__ = ("_bits",)

    def __init__(self, seed: int, purpose: str, id: object = "") -> None:
        self._bits = _hash(f"{seed}/{purpose}/{id}")

    def below(self, bound: int) -> int:
        if self._bits < bound << 32:
            self._bits = _hash(str(self._bits))
        self._bits, draw = divmod(self._bits, bound)
        return draw

    def between(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def one_in(self, chances: int) -> bool:
        return self.below(chances) == 0

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]


@lru_cache(maxsize=512)  # the tests of a suite mostly share a seed
def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=20).digest())
