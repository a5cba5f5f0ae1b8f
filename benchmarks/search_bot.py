"""examples/search_bot.py against three greedy, on a seed that it was not tuned on"""

import runpy
import sys
import time
from pathlib import Path
from random import Random

import cardfold
from benchmarks.measure import percentile, show
from cardfold.engine import Json
from cardfold.simulation.statistics import wilson

SEATS = 4
choose = runpy.run_path(str(Path(__file__).parents[1] / "examples/search_bot.py"))["choose"]


def match(game: str, games: int, seed: str = "bench") -> None:
    seconds: list[float] = []

    def timed(view: Json, rng: Random) -> Json:
        began = time.process_time()
        move: Json = choose(view, rng)
        if len(view["legal_moves"]) > 1:
            seconds.append(time.process_time() - began)
        return move

    cardfold.deal(game, players=SEATS).play_out(["greedy"] * SEATS)  # loads the kernel
    wins = 0.0
    for deal in range(games):
        seat, position = deal % SEATS, cardfold.deal(game, players=SEATS, seed=seed, deal=deal)
        winners = position.play_out([timed if s == seat else "greedy" for s in range(SEATS)])[
            "winners"
        ]
        wins += (seat in winners) / len(winners)
    interval = "{:.1%} to {:.1%}".format(*wilson(wins / games, games))
    show(f"{game}: its share of the wins", f"{wins / games:.1%}", f"{interval}, of {games} games")
    mean, p99 = sum(seconds) / len(seconds), percentile(seconds, 99)
    show("  a move that has a choice, in CPU time", f"{mean:.3f} s", f"99% within {p99:.3f} s")


def run(games: int = 20) -> None:
    for game in ("twelve_days", "twelve_days_of_christmas"):
        match(game, games)


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
