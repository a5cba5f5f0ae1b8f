"""A network that plays 12 Days much as `search` does, and a thousand times as fast.

Against itself alone, a policy only learns to beat its own habits. So it spars with this too.
"""

import numba
import numpy as np
import torch
from torch import Tensor

from cardfold.compiled.chance import key, stir
from cardfold.compiled.hands import VALUES, distinct, how_many, nth_value
from cardfold.compiled.kernel import Array
from cardfold.compiled.records import blank
from cardfold.games.twelve_days.kernel.search import Scratch, imagine, points_after
from cardfold.games.twelve_days.kernel.styles import Styles, styles_for
from training.model import ABSENT, Model
from training.optimiser import Optimiser
from training.selfplay import draw
from training.tables import BATCH, Tables, among_itself, matches

TURNS = 700
WORLDS = 8  # `search` takes hundreds, but the noise of these averages out
WIDTH = 48
RATE, MINIBATCH, STEPS_A_TURN = 8e-3, 1024, 2
SHARPNESS = 5  # its scores are points, until it plays


def train() -> Model:
    """It plays itself, and learns what `search`'s playouts make of each move."""
    tables = Tables("twelve_days", [*map(among_itself, (3, 4, 4, 4, 4, 4, 5, 6))], "mimic")
    student, size = Optimiser(Model(*tables.of_moves.widths, WIDTH)), len(tables.players)
    seen = np.empty((TURNS * size, tables.batches[0].fields.itemsize), np.int8)
    points = np.zeros((TURNS * size, VALUES), np.float32)
    for turn in range(TURNS):
        rows = slice(turn * size, (turn + 1) * size)
        seen[rows], points[rows] = tables.joined("observations"), _playouts(tables)
        with torch.no_grad():
            tables.step(draw((3 * student.model(tables.of_moves(seen[rows]))).softmax(1)).numpy())
        for some in torch.randint(rows.stop // 4, rows.stop, (STEPS_A_TURN, MINIBATCH)).numpy():
            scores = student.model(tables.of_moves(seen[some]))
            loss = _loss(scores, torch.from_numpy(points[some, : scores.shape[1]]))
            student.descend(loss, RATE * min(1, 1.5 * (1 - turn / TURNS)))
    with torch.no_grad():
        student.model.score.weight *= SHARPNESS
    return student.model


def _loss(scores: Tensor, points: Tensor) -> Tensor:
    """Only the differences between moves count, and most of all between the good ones."""
    weights = (scores > ABSENT) * (0.1 + (scores.detach() / 2).softmax(1))
    errors = scores - points
    errors = errors - (weights * errors).sum(1, keepdim=True) / weights.sum(1, keepdim=True)
    return (weights * errors**2).sum(1).mean()


def _playouts(tables: Tables) -> Array:
    points = np.zeros((len(tables.batches), BATCH, VALUES), np.float32)
    for batch, own in zip(tables.batches, points, strict=True):
        keys = np.array([key(batch.seed, f"bot {seat}") for seat in range(len(batch.players))])
        _add_playouts(matches(batch), keys, blank(Scratch), styles_for(len(keys)), own)
    return points.reshape(-1, VALUES) / WORLDS


def _try_each_card(
    matches: Array, keys: Array, scratch: Scratch, styles: Styles, points: Array
) -> None:
    for row, match in enumerate(matches):
        seat, hand = int(np.int64(match.seat)), match.state.hands[match.seat]
        generator = stir(stir(keys[seat], match.deal), match.turn)
        for _ in range(WORLDS):
            generator = imagine(match.state, seat, scratch, generator)
            for place in range(how_many(distinct(hand))):
                card = nth_value(hand, place)
                points[row, place] += points_after(scratch, styles, seat, card)


_add_playouts = numba.njit(_try_each_card)
