"""Short vectors for compiled code, which numba lacks, and a few functions on their bit masks."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from cardfold.compiled import vectors
from cardfold.compiled.kernel import Array

Number = int | np.uint32 | np.uint64


class Lanes(Protocol):
    """Operators work lane by lane, and a number stands for itself in each.

    A comparison gives an integer with a bit for each lane. It takes them as unsigned, as do `>>`,
    `lesser` and `least`.
    """

    def __add__(self, other: "Lanes | Number", /) -> "Lanes": ...
    def __sub__(self, other: "Lanes | Number", /) -> "Lanes": ...
    def __mul__(self, other: "Lanes | Number", /) -> "Lanes": ...
    def __and__(self, other: "Lanes | Number", /) -> "Lanes": ...
    def __or__(self, other: "Lanes | Number", /) -> "Lanes": ...
    def __xor__(self, other: "Lanes | Number", /) -> "Lanes": ...
    def __lshift__(self, other: Number, /) -> "Lanes": ...
    def __rshift__(self, other: Number, /) -> "Lanes": ...
    def __lt__(self, other: "Lanes | Number", /) -> int: ...
    def __gt__(self, other: "Lanes | Number", /) -> int: ...
    def __eq__(self, other: object, /) -> int: ...  # type: ignore[override]
    def __ne__(self, other: object, /) -> int: ...  # type: ignore[override]


load: Callable[[Array, int, int], Lanes] = vectors.load
store: Callable[[Array, int, Lanes], None] = vectors.store
widen: Callable[[Lanes], Lanes] = vectors.widen
nibbles: Callable[[int], Lanes] = vectors.nibbles
gather: Callable[[Array, Lanes], Lanes] = vectors.gather
permute: Callable[[Lanes, Lanes], Lanes] = vectors.permute
roll: Callable[[Lanes, int], Lanes] = vectors.roll
interleave: Callable[[Lanes, Lanes], tuple[Lanes, Lanes]] = vectors.interleave
separate: Callable[[Lanes, Lanes], tuple[Lanes, Lanes]] = vectors.separate
where: Callable[[int, Lanes, Lanes | int], Lanes] = vectors.where
lesser: Callable[[Lanes, Lanes], Lanes] = vectors.lesser
least: Callable[[Lanes], int] = vectors.least
signed: Callable[[Number], int] = vectors.signed
count_bits: Callable[[int], int] = vectors.count_bits
lowest_bit: Callable[[int], int] = vectors.lowest_bit
