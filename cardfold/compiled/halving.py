"""Sequential halving, by which a search spends its budget: each stage drops the worse half."""

from typing import Annotated

import numpy as np

from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array

MAX_MOVES = 145  # to lead from a whole deck: 12 single cards, 66 sets and 66 runs


class Halving:
    candidates: int  # the first so many of `moves` are still in
    moves: Annotated[Array, np.int64, MAX_MOVES]
    points: Annotated[Array, np.int64, MAX_MOVES]


@inner
def start(halving: Halving, candidates: int) -> int:
    """Enter the first so many of `halving.moves`, and return the number of stages."""
    halving.candidates = candidates
    for candidate in range(candidates):
        halving.points[candidate] = 0
    stages = 0
    while 1 << stages < candidates:
        stages += 1
    return stages


@inner
def drop_worse_half(halving: Halving) -> None:
    """Sort by points. Of equals the earlier stays ahead."""
    moves, points = halving.moves, halving.points
    for candidate in range(1, halving.candidates):
        place = candidate
        while place and points[place] > points[place - 1]:
            moves[place], moves[place - 1] = moves[place - 1], moves[place]
            points[place], points[place - 1] = points[place - 1], points[place]
            place -= 1
    halving.candidates -= halving.candidates // 2
