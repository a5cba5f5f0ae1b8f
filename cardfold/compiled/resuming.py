"""For taking up a game of the plain rules in a kernel, which a search does for each playout.

So all is passed in plain arrays: setting a record's field from Python costs as much as a game.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from cardfold.compiled.chance import Array, key
from cardfold.compiled.hands import pack
from cardfold.compiled.kernel import mask

ONLY_ROW = np.zeros(1, np.int64)

# A search meets the same hands again for each move that it tries.
packed, masked = lru_cache(maxsize=4096)(pack), lru_cache(maxsize=4096)(mask)


def numbers(values: Iterable[int]) -> Array:
    return np.array(values, np.int64)


@lru_cache(maxsize=64)
def keys(seed: str, seats: int, *labels: str) -> Array:
    """A row for each seat's bot, and then one for each label."""
    return np.array([key(seed, label) for label in (*(f"bot {s}" for s in range(seats)), *labels)])
