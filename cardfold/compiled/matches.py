"""Whole games between bots, on a kernel that keeps each deal in play as a match."""

from collections.abc import Callable, Iterator

import numpy as np

from cardfold.compiled.chance import Array
from cardfold.compiled.jit import inner
from cardfold.compiled.records import blanks

AT_ONCE = 512  # matches, which then stay in the CPU's cache

PlayOn = Callable[[Array, Array, Array, int, int], int]
"""A kernel's `play_on` for one setup: from the matches, bots, rows, a deal's number and tries."""


def finished(
    play_on: PlayOn, match: type, bots: Array, first: int
) -> Iterator[tuple[slice, Array]]:
    """A stretch of rows of `bots`, and their matches, which last until the next are asked for."""
    matches = blanks(match, min(len(bots), AT_ONCE))
    for start in range(0, len(bots), AT_ONCE):
        lineups = bots[start : start + AT_ONCE]
        play_on(matches, lineups, np.arange(len(lineups)), first + start, 1)
        yield slice(start, start + len(lineups)), matches[: len(lineups)]


@inner
def share_out(matches: Array, done: Array, rewards: Array, points: Array) -> None:
    """Fill in the rows of the matches that are over."""
    for row in range(len(matches)):
        if matches[row].is_over:
            scored, seats = matches[row].points, points.shape[1]
            best, winners = scored[0], 0
            for seat in range(seats):
                best = max(best, scored[seat])
            for seat in range(seats):
                winners += scored[seat] == best
            for seat in range(seats):
                points[row, seat], rewards[row, seat] = (
                    scored[seat],
                    (scored[seat] == best) / winners,
                )
            done[row] = True
