"""Playing many set-ups at once with one network, and keeping what there is to learn from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cardfold.compiled.network import ON
from cardfold.compiled.records import MAX_SEATS
from cardfold.engine import Json
from cardfold.engine.events import HUMAN
from cardfold.envs import Batch
from cardfold.envs.parts import Array
from training.encoding import encoders
from training.model import ABSENT, Model, Sets

TABLES = 128  # in a batch
STAGGER = 120  # steps by which batches are set apart, so that all stages of a game are in each step

Behaviour = Callable[[Tensor], Tensor]
"""From the policy's scores to the chance of each move."""


class Lineup(NamedTuple):
    players: Sequence[str]
    options: Json | None = None


class Turn(NamedTuple):
    """One move at each table."""

    moves: Sets
    scores: Tensor  # the policy's
    chosen: Tensor  # a place among the moves
    seats: Tensor
    fresh: Tensor  # where the cards have changed, which they do not between sealed moves
    open_cards: Sets  # of the fresh tables
    values: Tensor  # each seat's, by the critic, before the move
    done: Tensor
    rewards: Tensor
    points: Tensor


class SelfPlay:
    def __init__(self, game: str, lineups: Sequence[Lineup], seed: str, sealed: bool) -> None:
        self.batches = [
            Batch(game, lineup.players, TABLES, f"{seed} {number}", lineup.options)
            for number, lineup in enumerate(lineups)
        ]
        self.steps = [batch.reset() for batch in self.batches]
        self._stagger()
        self.sealed, self.games = sealed, 0
        kinds = [[*lineup.players, *[""] * MAX_SEATS][:MAX_SEATS] for lineup in lineups]
        kinds_at = np.repeat(np.array(kinds), TABLES, axis=0)
        self.learns, self.is_empty = kinds_at == HUMAN, kinds_at == ""
        self.values = torch.zeros(self.learns.shape)
        self.of_moves, self.of_seats = encoders(game, self._observations()[0], self._states()[0])

    def turn(self, policy: Model, critic: Model, behaviour: Behaviour) -> Turn:
        seats = np.concatenate([step.seats for step in self.steps])
        fresh = (seats == self.learns.argmax(axis=1)) | (not self.sealed)
        moves = self.of_moves(self._observations())
        open_cards = self._open_cards(fresh)
        with torch.no_grad():
            scores = policy(moves)
            self.values = self.values.clone()
            self.values[fresh] = by_seat(critic(open_cards)).softmax(1)
            chosen = _draw(behaviour(scores))
        self._step(chosen.numpy())
        done = np.concatenate([step.done for step in self.steps])
        self.games += int(done.sum())
        arrays = (seats, fresh, done, *map(self._by_seat, ("rewards", "points")))
        at, is_fresh, is_done, rewards, points = map(torch.from_numpy, arrays)
        points = points.masked_fill(torch.from_numpy(self.is_empty), ABSENT)
        played = (moves, scores, chosen, at, is_fresh, open_cards, self.values)
        return Turn(*played, is_done, rewards, points)

    def _stagger(self) -> None:
        for number, batch in enumerate(self.batches):
            for _ in range(number * 37 % STAGGER):
                self.steps[number] = batch.step(self.steps[number].masks.argmax(axis=1))

    def _step(self, chosen: Array) -> None:
        for number, places in enumerate(chosen.reshape(-1, TABLES)):
            actions = actions_of(self.steps[number].masks, places)
            self.steps[number] = self.batches[number].step(actions)

    def _observations(self) -> Array:
        rows = np.concatenate([step.observations for step in self.steps])
        return np.frombuffer(rows, self.batches[0].fields)

    def _states(self, tables: Array | slice = slice(None)) -> Array:
        """With all the cards, which no environment gives away: only the critic sees these."""
        records = [batch._tables.matches for batch in self.batches]
        rows = np.concatenate([own.view(np.uint8).reshape(TABLES, -1) for own in records])
        return np.frombuffer(rows[tables], records[0].dtype)["state"]

    def _open_cards(self, tables: Array) -> Sets:
        """The critic is told which seats are bots, by a last feature that it is saved without."""
        sets = self.of_seats(self._states(tables))
        is_bot = ~self.learns[tables][~self.is_empty[tables]]
        sets.items[: len(is_bot), -1] = torch.from_numpy(ON * is_bot)
        return sets

    def _by_seat(self, name: str) -> Array:
        columns = np.zeros((len(self.steps), TABLES, MAX_SEATS), np.float32)
        for number, step in enumerate(self.steps):
            own = getattr(step, name)
            columns[number, :, : own.shape[1]] = own
        return columns.reshape(-1, MAX_SEATS)


def actions_of(masks: Array, places: Array) -> Array:
    """The items of a set are the legal moves, in the order of their actions."""
    tables, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
    chosen: Array = actions[np.searchsorted(tables, np.arange(len(masks))) + places]
    return chosen


def _draw(chances: Tensor) -> Tensor:
    below = chances.cumsum(1)
    return (below < (1 - torch.rand(len(below), 1)) * below[:, -1:]).sum(1)


def by_seat(scores: Tensor) -> Tensor:
    return torch.nn.functional.pad(scores, (0, MAX_SEATS - scores.shape[1]), value=ABSENT)


def returns(turns: Sequence[Turn], trace: float, softness: float) -> list[Tensor]:
    """Each seat's λ-return after each turn but the last, which is only there for its values.

    With some softness the win is shared out by points, which tells more while play is poor.
    """
    after, found = turns[-1].values, []
    for turn in reversed(turns[:-1]):
        shares = (turn.points / softness).softmax(1) if softness else turn.rewards
        after = torch.where(turn.done[:, None], shares, after)
        found.append(after)
        after = torch.where(turn.fresh[:, None], turn.values.lerp(after, trace), after)
    return found[::-1]
