"""how well the evaluator's chances foretell games among four experts, in each fifth of the range"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchmarks.measure import dealt, show, simulation
from cardfold import compiled
from cardfold.compiled.kernel import Evaluator
from cardfold.engine import Move
from cardfold.engine.play import play
from cardfold.engine.table import Table
from cardfold.engine.views import local_view
from cardfold.games import GAMES
from cardfold.players import bots_at

GAMES_WITH_CHOICES = ("twelve_days", "twelve_days_of_christmas")
DEALS, SEATS = 1_000, 4
FIFTHS, RESAMPLES = 5, 2_000

Array = NDArray[np.float64]


def moves_of(game: str, deal: int, seats: int = SEATS) -> Iterator[tuple[Table, int, Move, Table]]:
    """Each move of a game among experts: the table before it, the mover, and the table after."""
    draft = dealt(simulation(game, ["expert"] * seats), deal)
    for before, seat, move in play(draft, bots_at(draft.table)):
        yield before, seat, move, draft.table


def evaluator_of(game: str) -> Evaluator:
    evaluator = compiled.load(str(GAMES[game].kernel)).evaluator
    assert evaluator
    return evaluator


def errors_of(game: str, deal: int) -> Array:
    """For the open chances and for the move's: by fifth, the forecasts and their total error."""
    evaluator, of_seats, of_moves = evaluator_of(game), [], []
    for before, seat, move, after in moves_of(game, deal):
        appraised = evaluator.appraise(local_view(before, seat))
        of_moves.append((seat, appraised[before.legal_moves(seat).index(move)]))
        if not after.finished:
            of_seats += list(enumerate(evaluator.chances(after)))
    assert after.result
    winners, sums = after.result["winners"], np.zeros((2, FIFTHS, 2))
    for kind, forecasts in enumerate((of_seats, of_moves)):
        for seat, chance in forecasts:
            error = chance - (seat in winners) / len(winners)
            sums[kind, min(int(chance * FIFTHS), FIFTHS - 1)] += 1, error
    return sums


def calibrate(game: str) -> None:
    resamples = np.random.default_rng(1).multinomial(DEALS, [1 / DEALS] * DEALS, RESAMPLES)
    by_game = np.array([errors_of(game, deal) for deal in range(DEALS)])
    for kind, what in enumerate(("chances", "the move's chance")):
        show(f"{game}: {what}, less the share won", "")
        for fifth in range(FIFTHS):
            counts, errors = by_game[:, kind, fifth].T
            low, high = np.percentile(resamples @ errors / (resamples @ counts), [2.5, 97.5])
            detail = f"{low:+.1%} to {high:+.1%}, of {counts.sum():,.0f}"
            span = f"  {fifth / FIFTHS:.0%} to {(fifth + 1) / FIFTHS:.0%}"
            show(span, f"{errors.sum() / counts.sum():+.1%}", detail)


def run() -> None:
    for game in GAMES_WITH_CHOICES:
        calibrate(game)
