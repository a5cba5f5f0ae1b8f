"""The one source of chance. A seed gives the same game for good, so nothing here may change."""

import hashlib
import struct
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

GAMMA = 0x9E3779B97F4A7C15
MASK = 2**64 - 1


def key(seed: str, label: str) -> tuple[int, ...]:
    return struct.unpack("<4Q", hashlib.sha256(f"{label}:{seed}".encode()).digest())


def _stir(words: Iterable[int], number: int) -> list[int]:
    """SplitMix64's finaliser on each word. Written out, as a call costs as much as the sums."""
    offset, stirred = number * GAMMA, []
    for word in words:
        z = word + offset & MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        stirred.append(z ^ z >> 31)
    return stirred


@lru_cache(maxsize=1024)
def _key_of_deal(seed: str, deal: int, label: str) -> list[int]:
    return _stir(key(seed, label), deal)


class Generator:
    """xoshiro256**, made anew for each use, so that no generator's state is ever stored."""

    __slots__ = ("state",)

    def __init__(self, seed: str, deal: int, label: str, step: int) -> None:
        self.state = _stir(_key_of_deal(seed, deal, label), step)

    def word(self) -> int:
        """64 random bits."""
        a, b, c, d = self.state
        d ^= b
        self.state = [a ^ d, a ^ b ^ c, a ^ c ^ (b << 17 & MASK), (d << 45 | d >> 19) & MASK]
        b = b * 5 & MASK
        return (b << 7 | b >> 57) * 9 & MASK

    def below(self, bound: int) -> int:
        return (self.word() >> 32) * bound >> 32

    def shuffled(self, items: Iterable[T]) -> list[T]:
        cards = list(items)
        for i in range(len(cards) - 1, 0, -1):
            j = self.below(i + 1)
            cards[i], cards[j] = cards[j], cards[i]
        return cards


def first_word(seed: str, deal: int, label: str, step: int) -> int:
    """That of a new generator, for a third of the work."""
    z = _key_of_deal(seed, deal, label)[1] + step * GAMMA & MASK
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    word = (z ^ z >> 31) * 5 & MASK
    return (word << 7 | word >> 57) * 9 & MASK


def swaps_a_pair(seed: str, deal: int, label: str, step: int) -> bool:
    """What a new generator does to two cards."""
    return not first_word(seed, deal, label, step) >> 63
