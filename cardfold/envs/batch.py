"""Many games at once, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardfold.engine import Json
from cardfold.engine.errors import InvalidInput
from cardfold.envs.tables import Tables

Players = int | Sequence[str | Json]


@dataclass(frozen=True, slots=True)
class Step:
    """A row for each table. `done`, `rewards` and `points` are of a game that has just ended."""

    observations: NDArray[np.int8]
    masks: NDArray[np.bool_]
    seats: NDArray[np.int64]
    deals: NDArray[np.int64]
    done: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    points: NDArray[np.int32]


class Batch:
    """Each table asks for one human's move at a time, and takes a new deal when its game ends."""

    def __init__(
        self,
        game: str,
        players: Players,
        size: int = 1,
        seed: str | int | None = None,
        options: Json | None = None,
        layout: Json | None = None,
        first_deal: int = 0,
    ) -> None:
        setup = {"game": game, "players": players, "options": options, "layout": layout}
        self._tables = tables = Tables(**setup, size=size, seed=seed, first_deal=first_deal)
        self._is_dealt = False
        self.size, self.seed, self.players = tables.size, tables.seed, tables.players
        self.moves, self.version = tables.moves, tables.version
        self.fields: np.dtype[np.void] = tables.layout

    def __repr__(self) -> str:
        game = self._tables.spec.game
        return f"<Batch of {self.size:,} tables of {game}: {', '.join(self.players)}>"

    def reset(self) -> Step:
        """Start again from the first deals."""
        self._tables.deal_first()
        self._is_dealt = True
        return Step(*self._tables.observe(), *self._tables.no_endings())

    def step(self, actions: ArrayLike) -> Step:
        """Make a move at each table. If any is illegal, none is made."""
        if not self._is_dealt:
            raise InvalidInput("Call reset() before step().")
        done, rewards, points = self._tables.move(actions)
        self._tables.deal_next(done.nonzero()[0])
        return Step(*self._tables.observe(), done, rewards, points)
