"""Playing at many tables with one policy, and keeping what there is to learn from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cardfold.compiled.kernel import Array
from cardfold.compiled.records import MAX_SEATS
from training.model import ABSENT, Model, widened
from training.tables import Tables

HORIZON = 24  # turns that are played between updates
AT_ONCE = 512  # tables, whose activations then stay in the CPU's cache

Behaviour = Callable[[Tensor], Tensor]
"""From the policy's scores to the chance of each move."""


class Turn(NamedTuple):
    """One move at each table."""

    observations: Array
    states: Array
    seats: Tensor
    chooses: Tensor  # where the seat is a learner's, and has more than one move
    scores: Tensor
    chosen: Tensor  # a place among the moves
    fresh: Tensor  # where the cards have changed, which they do not between sealed moves
    values: Tensor  # each seat's, by the critic, before the move
    done: Tensor
    rewards: Tensor
    points: Tensor


@dataclass
class SelfPlay:
    tables: Tables
    sealed: bool
    policy: Model
    critic: Model
    mimic: Model | None = None

    def rollouts(self, behaviour: Behaviour, rounds: int) -> Iterator[tuple[float, list[Turn]]]:
        """How far training has come, from 0 to 1, and the next turns."""
        with torch.no_grad():
            turns = [self._turn(behaviour, torch.zeros(self.tables.players.shape))]
        for number in range(rounds):
            turns = turns[-1:]
            with torch.no_grad():
                for _ in range(HORIZON):
                    turns.append(self._turn(behaviour, turns[-1].values))
            yield number / rounds, turns

    def _turn(self, behaviour: Behaviour, values: Tensor) -> Turn:
        tables = self.tables
        seen, states, seats = tables.joined("observations"), tables.states, tables.joined("seats")
        mimics = tables.mimics[np.arange(len(seats)), seats]
        moves = tables.joined("masks").sum(axis=1)
        chooses = (moves > 1) & ~mimics
        scores = widened(torch.zeros(len(seats), 1), moves.max())
        for model, rows in ((self.policy, chooses), (self.mimic, mimics)):
            for part in _parts(rows):
                assert model
                scores[part] = widened(model(tables.of_moves(seen[part])), scores.shape[1])
        fresh, values = (seats == tables.learns.argmax(axis=1)) | (not self.sealed), values.clone()
        for part in _parts(fresh):
            values[part] = self.judge(states[part], part).softmax(1)
        tables.step((chosen := draw(behaviour(scores))).numpy())
        at, has_choice, is_fresh = map(torch.from_numpy, (seats, chooses, fresh))
        played = (seen, states, at, has_choice, scores, chosen, is_fresh, values)
        return Turn(*played, *self._endings())

    def judge(self, states: Array, tables: Array) -> Tensor:
        """The critic's score for each seat."""
        return widened(self.critic(self.tables.open_cards(states, tables)), MAX_SEATS)

    def _endings(self) -> Iterator[Tensor]:
        tables = self.tables
        points = np.where(tables.is_seated, tables.by_seat("points"), np.float32(ABSENT))
        return map(torch.from_numpy, (tables.joined("done"), tables.by_seat("rewards"), points))


def _parts(rows: Array) -> Iterator[Array]:
    [chosen] = rows.nonzero()
    return (chosen[start : start + AT_ONCE] for start in range(0, len(chosen), AT_ONCE))


def sharpened(sharpness: float) -> Behaviour:
    return lambda scores: (sharpness * scores).softmax(1)


def draw(chances: Tensor) -> Tensor:
    below = chances.cumsum(1)
    return (below < (1 - torch.rand(len(below), 1)) * below[:, -1:]).sum(1)


def pick(rows: Tensor, places: Tensor) -> Tensor:
    return rows.gather(1, places[:, None])[:, 0]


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


def advantage(turn: Turn, target: Tensor) -> Tensor:
    return pick(target - turn.values, turn.seats)
