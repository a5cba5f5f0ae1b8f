"""What a kernel can do. The module that a game names as its `kernel` declares it, as `KERNEL`.

It also has `warm_up()`, which calls all of the kernel, so that it is compiled or read in.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cardfold.engine import Generator, Json, Move, Setup
from cardfold.engine.table import Table

Array = NDArray[Any]  # of numbers of any size, or of records

HUMAN = 255  # in a lineup of bots: a seat whose moves the kernel is given
TO_MOVE = -1  # in place of a seat

Figures = dict[str, Array]
"""Results as integer columns, a row for each game: of shape (games,) or (games, seats).

They are `outcome` (a position in the game's `outcomes`), `winners` (a bit for each seat),
`rounds`, and each of the game's `figures`. A kernel may add others.
"""


def mask(bits: Iterable[int]) -> int:
    return sum(1 << bit for bit in bits)


class Deals(NamedTuple):
    """Consecutive deals, from `setup.deal` on."""

    setup: Setup
    bots: NDArray[np.uint8]  # for each game and seat, a position in the game's `bots`

    def lineups(self, known: int) -> NDArray[np.uint8]:
        """The bots, for a kernel that has the first so many. It must not play one as another."""
        if self.bots.max(initial=0) >= known:
            raise ValueError(f"This kernel has no bot number {self.bots.max()}.")
        return np.ascontiguousarray(self.bots)


class Transcripts(NamedTuple):
    """Games in full. Where there are choices, `figures["moves"]` counts each game's."""

    figures: Figures
    results: Iterable[Mapping[str, object]]
    moves: dict[str, Array]  # of all games in a row: `seat`, `action`, any `observation` and `mask`


class FastForward(Protocol):
    """Like a draft, but without events, and it makes the moves of the built-in bots by itself."""

    table: Table  # once the game is over, only its `result` counts

    def deal(self, table: Table) -> None:
        """From the table after its first event."""

    def move(self, seat: int, move: Move) -> None:
        """A legal one, by the first seat in `to_move`."""


class Evaluator(Protocol):
    """The same question always gets the same answer."""

    def appraise(self, view: Json) -> list[float]:
        """The seat's chance to win after each of its legal moves, from its view alone."""

    def chances(self, table: Table) -> list[float]:
        """Each seat's chance to win an unfinished game, with the cards open."""


class PlayOn(Protocol):
    def __call__(self, matches: Array, bots: Array, rows: Array, deal: int, tries: int, /) -> int:
        """Let the bots move in these rows of `matches`, until a human is to or the game is over.

        With any `tries`, each first takes the next deal from `deal` on, and again if no human gets
        to move in it. Return the next deal's number. `bots` has a lineup for each row, or just one.
        """


@dataclass(frozen=True)
class Environment:
    """Many deals in play at once, each a row of `matches`, and each waiting for a human's move."""

    version: int  # of the observation's layout, and of the actions' numbers
    observation: np.dtype[np.void]  # of int8
    match: np.dtype[np.void]  # with `is_over`
    moves: Sequence[Json]  # by action
    player_for: Callable[[Setup], PlayOn]

    move: Callable[[Array, Array], int]
    """An action in each match. Returns −1, or the first illegal one's row, with nothing changed."""

    settle: Callable[[Array, Array, Array, Array], None]
    """For the matches that are over, fills in: done, shares of the win, points."""

    observe_all: Callable[[Array, int, Array, Array, Array, Array], None]
    """For the matches and a seat or TO_MOVE: observations, masks (zeros at first), seats, deals."""

    observe: Callable[[Json], bytes]
    """The observation of the seat whose view it is."""


@dataclass(frozen=True)
class Kernel:
    play: Callable[[Deals], Figures]
    """Play them to the end, without holding the GIL."""

    transcribe: Callable[[Deals, bool], Transcripts]
    """The same in full, and if asked, with what each mover observed."""

    play_out: Callable[[Table, Sequence[int]], Mapping[str, object]]
    """The result of an unfinished table, if these of the game's `bots` play on."""

    choose: Callable[[str, Json, Generator], Move]
    """The move of a bot that thinks, from its seat's view. The rules play the quick ones."""

    fast_forward: Callable[[Setup], FastForward] | None = None
    evaluator: Evaluator | None = None
    environment: Environment | None = None
