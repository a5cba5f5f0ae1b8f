"""`expert` against the other bots, seats shuffled, on a seed that it was not tuned on"""

import time

import cardfold
from benchmarks.bots import match
from benchmarks.calibration import moves_of
from benchmarks.measure import show
from cardfold.engine.values import as_json

MATCHES = (("greedy", 4), ("search", 4), ("search", 3), ("search", 5), ("search", 6))
GAMES = {  # in each match. A wide lead shows sooner
    "twelve_days": (10_000, 1_000, 100, 100, 100),
    "twelve_days_of_christmas": (20_000, 2_000, 400, 1_000, 1_000),
}


def milliseconds_a_move(game: str) -> float:
    """By the way of a live game: the view, the choice, and the move on the plain rules."""
    next(moves_of(game, 0))
    began = time.process_time()
    moves = sum(1 for deal in range(10) for _ in moves_of(game, deal))
    return 1000 * (time.process_time() - began) / moves


def seconds_an_analysis(game: str) -> float:
    """The slowest of five games among four."""
    seconds = []
    for deal in range(5):
        position = cardfold.deal(game, players=4, seed="bench", deal=deal)
        for _, seat, move, _ in moves_of(game, deal):
            position = position.play(seat, as_json(move))
        began = time.process_time()
        cardfold.analyse(position.record())
        seconds.append(time.process_time() - began)
    return max(seconds)


def run() -> None:
    for game, counts in GAMES.items():
        show(game, "")
        show("  a move of expert, on one core", f"{milliseconds_a_move(game):.2f} ms")
        show("  an analysis of a game of four, on one core", f"{seconds_an_analysis(game):.2f} s")
        for (rival, seats), games in zip(MATCHES, counts, strict=True):
            match(game, "expert", rival, games, seats)
