"""How the hands of rivals in 12 Days of Christmas differ from random ones of the same size.

It fits the terms of the kernel's inference.py, in its units, and changes no weights.
"""

from pathlib import Path

import numba
import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import log_softmax

from cardfold.compiled.hands import lay_out, one, size
from cardfold.compiled.network import ONE
from cardfold.envs.parts import Array
from cardfold.games.twelve_days_of_christmas import GAME
from cardfold.games.twelve_days_of_christmas.kernel.inference import TELLS, count_tells
from training.policy import trained
from training.tables import LEARNER, Tables, against, matches

SEATS, TURNS = 4, 40
HANDS = 16  # the true one, and then random ones


def train(game: str, folder: Path) -> None:
    if game != GAME.id:
        return
    lineups = [against(rival, SEATS, seat) for rival in (LEARNER, "greedy") for seat in (0, 2)]
    tables = Tables(game, lineups, "tells")
    policy, tells = trained(game, folder, tables).policy, []
    for turn in range(TURNS):
        seen = tables.joined("observations")
        for batch, rows in zip(tables.batches, np.split(seen, len(lineups)), strict=True):
            tells.append(np.zeros((batch.size, HANDS, len(TELLS)), np.int64))
            _count_all(matches(batch), np.frombuffer(rows, batch.fields), turn, tells[-1])
        with torch.no_grad():
            tables.step(policy(tables.of_moves(seen)).argmax(1).numpy())
    print(f"TELLS = {tuple(np.rint(ONE * _fit(np.concatenate(tells))).astype(int).tolist())}")


def _fit(tells: Array) -> Array:
    """The costs that best pick out the true hand."""

    def loss(costs: Array) -> tuple[float, Array]:
        logs = log_softmax(-tells @ costs, axis=1)
        expected = (np.exp(logs)[..., None] * tells).sum(axis=1)
        return -logs[:, 0].mean(), (tells[:, 0] - expected).mean(axis=0)

    costs: Array = minimize(loss, np.zeros(len(TELLS)), jac=True).x
    return costs


def _count_for_a_rival(matches: Array, seen: Array, seed: int, tells: Array) -> None:
    np.random.seed(seed)
    unseen = np.empty(96, np.uint8)
    for row, match in enumerate(matches):
        state, place = match.state, 1 + row % (SEATS - 1)
        hand = state.hands[(state.seat + place) % SEATS]
        cards = unseen[: lay_out(match.in_play - state.hands[state.seat], unseen)]
        for number in range(HANDS):
            count_tells(seen[row], place, hand, tells[row, number])
            np.random.shuffle(cards)
            hand = sum([one(card) for card in cards[: size(hand)]])


_count_all = numba.njit(_count_for_a_rival)
