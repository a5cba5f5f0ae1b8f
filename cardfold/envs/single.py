"""One table, game after game: what the PettingZoo and Gymnasium environments have in common."""

import operator
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardfold.compiled.kernel import TO_MOVE, Array
from cardfold.engine.errors import InvalidInput
from cardfold.envs.tables import Tables, seed_from

HIGHEST = 80  # of any number in an observation: no deck has more cards
RENDER_MODES = ["ansi", "human"]
ILLEGAL_MOVE_REWARD = -1.0

_ONLY_ROW = np.zeros(1, np.int64)


class Single:
    seat: int  # to move
    deal: int
    observation: Array
    mask: NDArray[np.bool_]

    def __init__(self, render_mode: str | None = None, **fields: object) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise InvalidInput(f"render_mode must be one of {', '.join(RENDER_MODES)}, or None.")
        self.tables, self.render_mode = Tables(**fields, size=1), render_mode
        self.is_playing = False

    def observation_space(self) -> spaces.Box:
        return spaces.Box(0, HIGHEST, (self.tables.layout.itemsize,), np.int8)

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(self.tables.actions)

    def reset(self, seed: int | str | None) -> None:
        """With a seed, its first deal. Without, the next deal of the seed so far."""
        if seed is not None:
            self.tables.start_over(seed_from(seed))
        self.tables.deal_next(_ONLY_ROW)
        self.is_playing = True
        self._look()

    def step(self, action: SupportsIndex) -> Array | None:
        """Each seat's reward once the game is over. An illegal move ends it, with a penalty."""
        if not self.is_playing:
            raise InvalidInput("No game is in play. Call reset() first.")
        number = self._number_of(action)
        if not self.mask[number]:
            self.is_playing, self.mask = False, np.zeros_like(self.mask)
            return np.where(
                np.arange(len(self.tables.players)) == self.seat, ILLEGAL_MOVE_REWARD, 0
            )
        done, rewards, _ = self.tables.move([number])
        self.is_playing = not done[0]
        self._look()
        return None if self.is_playing else rewards[0]

    def observe(self, seat: int) -> tuple[Array, Array]:
        """Its observation and its mask, which is empty unless it is to move."""
        if seat == self.seat:
            return self.observation.copy(), self.mask.astype(np.int8)
        return self.tables.observe(seat)[0][0], np.zeros(self.tables.actions, np.int8)

    def render(self, seat: int) -> str | None:
        if self.render_mode is None:
            return None
        seen: Any = np.frombuffer(self.observe(seat)[0], self.tables.layout)[0]
        lines = (f"{name}: {seen[name].tolist()}" for name in seen.dtype.names)
        text = "\n".join((f"Seat {seat}, deal {self.deal}", *lines))
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def _look(self) -> None:
        rows, masks, seats, deals = self.tables.observe(TO_MOVE)
        self.observation, self.mask = rows[0], masks[0]
        self.seat, self.deal = int(seats[0]), int(deals[0])

    def _number_of(self, action: SupportsIndex) -> int:
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self.tables.actions:
            most = self.tables.actions - 1
            raise InvalidInput(f"An action is an integer from 0 to {most}, not {action!r}.")
        return number
