"""Batches of many set-ups, stepped as one."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

import numpy as np
import torch

from cardfold.compiled.kernel import Array
from cardfold.compiled.network import ON
from cardfold.compiled.records import MAX_SEATS
from cardfold.engine import Json
from cardfold.engine.events import HUMAN
from cardfold.envs import Batch
from cardfold.games import GAMES
from training.encoding import Encoder, Sets

BATCH = 128  # tables of each lineup
STAGGER = 120  # steps by which batches are set apart, so that all stages of a game are in each step
LEARNER, MIMIC, NOBODY = HUMAN, "mimic", ""  # any other player is a built-in bot


class Lineup(NamedTuple):
    players: Sequence[str]
    options: Json | None = None

    def batch(self, game: str, size: int, seed: str) -> Batch:
        players = [HUMAN if player == MIMIC else player for player in self.players]
        return Batch(game, players, size, seed, self.options)


def among_itself(seats: int, **options: object) -> Lineup:
    return Lineup([LEARNER] * seats, options)


def against(rival: str, seats: int, seat: int = 0) -> Lineup:
    return Lineup([LEARNER if place == seat else rival for place in range(seats)])


class Tables:
    def __init__(self, game: str, lineups: Sequence[Lineup], seed: str) -> None:
        self.batches = [one.batch(game, BATCH, f"{seed} {n}") for n, one in enumerate(lineups)]
        self._steps, self.games = [batch.reset() for batch in self.batches], 0
        self._stagger()
        players = [[*lineup.players, *[NOBODY] * MAX_SEATS][:MAX_SEATS] for lineup in lineups]
        self.players = np.repeat(np.array(players), BATCH, axis=0)
        self.learns, self.mimics = self.players == LEARNER, self.players == MIMIC
        self.is_seated = self.players != NOBODY
        features, first = import_module(f"{GAMES[game].kernel}.features"), self.batches[0]
        self.of_moves = Encoder(features.describe_moves, first.fields, self.joined("observations"))
        self.of_seats = Encoder(features.describe_seats, matches(first).dtype["state"], self.states)

    def joined(self, field: str) -> Array:
        """Of the latest step."""
        return np.concatenate([getattr(step, field) for step in self._steps])

    def by_seat(self, field: str) -> Array:
        columns = np.zeros((len(self._steps), BATCH, MAX_SEATS), np.float32)
        for own, step in zip(columns, self._steps, strict=True):
            own[:, : step.rewards.shape[1]] = getattr(step, field)
        return columns.reshape(-1, MAX_SEATS)

    @property
    def states(self) -> Array:
        """As rows of bytes."""
        return np.concatenate([matches(b)["state"][:, None].view(np.uint8) for b in self.batches])

    def open_cards(self, states: Array, tables: Array) -> Sets:
        """The critic is told who is no learner, by features that it is saved without."""
        sets, seated = self.of_seats(states), self.is_seated[tables]
        for feature, seats in enumerate((~self.learns, self.mimics), 1):
            sets.items[:, -feature] = torch.from_numpy(ON * seats[tables][seated])
        return sets

    def step(self, places: Array) -> None:
        for number, own in enumerate(places.reshape(-1, BATCH)):
            self._steps[number] = step = self.batches[number].step(
                actions_of(self._steps[number].masks, own)
            )
            self.games += int(step.done.sum())

    def _stagger(self) -> None:
        for number, batch in enumerate(self.batches):
            for _ in range(number * 37 % STAGGER):
                self._steps[number] = batch.step(self._steps[number].masks.argmax(axis=1))


def matches(batch: Batch) -> Array:
    """With all the cards, which no environment gives away."""
    return batch._tables.matches


def actions_of(masks: Array, places: Array) -> Array:
    """The items of a set are the legal moves, in the order of their actions."""
    tables, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
    chosen: Array = actions[np.searchsorted(tables, np.arange(len(masks))) + places]
    return chosen
