"""`expert` against the other bots, seats shuffled, on a seed that it was not tuned on"""

import time

from benchmarks.bots import match
from benchmarks.calibration import moves_of
from benchmarks.measure import show

MATCHES = (("greedy", 4), ("search", 4), ("search", 3), ("search", 5), ("search", 6))
GAMES = {  # in each match. A wide lead shows sooner
    "twelve_days": (10_000, 1_000, 100, 100, 100),
    "twelve_days_of_christmas": (4_000, 1_000, 200, 400, 400),
}


def milliseconds_a_move(game: str) -> float:
    """By the way of a live game: the view, the choice, and the move on the plain rules."""
    next(moves_of(game, 0))
    began = time.process_time()
    moves = sum(1 for deal in range(10) for _ in moves_of(game, deal))
    return 1000 * (time.process_time() - began) / moves


def run() -> None:
    for game, counts in GAMES.items():
        show(game, "")
        show("  a move of expert, on one core", f"{milliseconds_a_move(game):.2f} ms")
        for (rival, seats), games in zip(MATCHES, counts, strict=True):
            match(game, "expert", rival, games, seats)
