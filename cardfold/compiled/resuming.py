"""For taking up a game of the plain rules in a kernel, which a search does for each playout.

So all is passed in plain arrays: setting a record's field from Python costs as much as a game.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from threading import get_ident

import numpy as np

from cardfold.compiled.chance import Array, key
from cardfold.compiled.hands import pack
from cardfold.compiled.kernel import mask
from cardfold.compiled.records import boxed

ONLY_ROW = np.zeros(1, np.int64)

# A search meets the same hands again for each move that it tries.
packed, masked = lru_cache(maxsize=4096)(pack), lru_cache(maxsize=4096)(mask)


def numbers(values: Iterable[int]) -> Array:
    return np.array(values, np.int64)


def own_simulator(make: Callable[[int], object], seats: int) -> Array:
    """It is large, so it is kept; and the bots think in it, so each thread has its own."""
    return _simulator(make, seats, get_ident())


@lru_cache(maxsize=64)
def _simulator(make: Callable[[int], object], seats: int, thread: int) -> Array:
    return boxed(make(seats))


@lru_cache(maxsize=64)
def keys(seed: str, seats: int, *labels: str) -> Array:
    """A row for each seat's bot, and then one for each label."""
    return np.array([key(seed, label) for label in (*(f"bot {s}" for s in range(seats)), *labels)])
