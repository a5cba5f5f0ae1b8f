"""One table, game after game: what the PettingZoo and Gymnasium environments have in common."""

import operator
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardfold.compiled.kernel import TO_MOVE, Array
from cardfold.engine import IllegalMove, InvalidInput
from cardfold.envs.tables import Tables
from cardfold.input.fields import Choice, Seed, read_field

HIGHEST = 80  # of any number in an observation: no deck has more cards
RENDER_MODES = ["ansi", "human"]
ILLEGAL_MOVE_REWARD = -1.0

_ONLY_ROW = np.zeros(1, np.int64)


class Actions(spaces.Discrete):
    """It samples among the legal ones, as the ecosystems' checks step with what it gives."""

    legal: Array | None = None
    unmasked: np.int64 | None = None  # the last sample for which the caller gave no mask

    def sample(self, mask: Array | None = None, probability: Array | None = None) -> np.int64:
        if mask is not None or probability is not None:
            return super().sample(None if mask is None else np.asarray(mask, np.int8), probability)
        self.unmasked = super().sample(None if self.legal is None else self.legal.view(np.int8))
        return self.unmasked


class Single:
    seat: int  # to move
    deal: int
    observation: Array
    mask: NDArray[np.bool_]

    def __init__(
        self, render_mode: object = None, on_illegal: object = "raise", **fields: object
    ) -> None:
        modes = Choice(RENDER_MODES, allow_none=True)
        self.render_mode: str | None = read_field("render_mode", modes, render_mode)
        self._raises = read_field("on_illegal", Choice(["raise", "end"]), on_illegal) == "raise"
        self.tables = Tables(**fields, size=1)
        self.actions = {seat: Actions(self.tables.actions) for seat in self.tables.humans}
        self.is_playing, self._has_seed = False, self.tables.spec.seed is not None

    def observation_space(self) -> spaces.Box:
        return spaces.Box(0, HIGHEST, (self.tables.layout.itemsize,), np.int8)

    def reset(self, seed: int | str | None) -> None:
        """With a seed, its first deal. Without, the next deal of the seed so far.

        If there is none so far, it is drawn only now, so that copies draw their own.
        """
        if seed is not None or not self._has_seed:
            self.tables.start_over(read_field("seed", Seed(), seed))
        self.tables.deal_next(_ONLY_ROW)
        self.is_playing = self._has_seed = True
        self._look()

    def step(self, action: SupportsIndex) -> Array | None:
        """Each seat's reward once the game is over."""
        if not self.is_playing:
            raise InvalidInput("No game is in play. Call reset() first.")
        number = self._number_of(action)
        if not self.mask[number] and action is self.actions[self.seat].unmasked:
            number = int(self.mask.argmax())  # any action was wanted, but it is from before a reset
        if not (self.mask[number] or self._raises):
            self.is_playing, self.mask = False, np.zeros_like(self.mask)
            seats = np.arange(len(self.tables.players))
            return np.where(seats == self.seat, ILLEGAL_MOVE_REWARD, 0)
        try:
            done, rewards, _ = self.tables.move([number])
        except IllegalMove as why:
            raise IllegalMove(f'{why} Use the mask, or on_illegal="end".') from None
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
        if self.is_playing:
            self.actions[self.seat].legal = self.mask
        if self.render_mode == "human":
            self.render(self.seat if self.is_playing else self.tables.humans[0])

    def _number_of(self, action: SupportsIndex) -> int:
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self.tables.actions:
            most = self.tables.actions - 1
            raise InvalidInput(f"An action is an integer from 0 to {most}, not {action!r}.")
        return number
