"""Random numbers that depend on a name alone, so adding one tile never changes another."""

import zlib
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """A linear congruential generator; `random` does not promise a stable `choice`."""

    def __init__(self, name: str) -> None:
        self._state = zlib.crc32(name.encode())
        self.unit()

    def unit(self) -> float:
        """A number in 0..1, never 1."""
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self._state >> 32) / 2**32

    def between(self, low: int, high: int) -> int:
        """A whole number, both ends included."""
        return low + int(self.unit() * (high - low + 1))

    def chance(self, probability: float) -> bool:
        return self.unit() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]
