"""What a game's kernel offers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cardfold.engine import Generator, Json, Move, Setup
from cardfold.engine.table import Table

Figures = dict[str, NDArray[Any]]
"""Results as integer columns, a row for each game: of shape (games,) or (games, seats).

They are `outcome` (a position in the game's `outcomes`), `winners` (a bit for each seat),
`rounds`, and each of the game's `figures`.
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


class Kernel(Protocol):
    """It may also have `skipping(setup)`, which gives a `Skipping` for games with users' bots."""

    def play(self, deals: Deals) -> Figures:
        """Play them to the end, without holding the GIL."""

    def choose(self, bot: str, view: Json, generator: Generator) -> Move:
        """A bot's move, from its seat's view in the API."""

    def play_out(self, table: Table, bots: Sequence[int]) -> Mapping[str, Any]:
        """The result of an unfinished table, if these of the game's `bots` play on."""

    def warm_up(self) -> None:
        """Call all that those can call, so that it is compiled or read in."""
