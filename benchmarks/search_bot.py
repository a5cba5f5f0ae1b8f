"""examples/search_bot.py against three greedy, on deals that it was not tuned on"""

import runpy
import sys
import time
from pathlib import Path
from random import Random

import cardfold
from benchmarks.measure import percentile, show
from cardfold.engine import Json
from cardfold.positions.position import PlayerLike
from cardfold.simulation.statistics import wilson

SEATS = 4
BOT = Path(__file__).parents[1] / "examples/search_bot.py"


def match(game: str, games: int, first_deal: int = 0) -> None:
    choose, seconds = runpy.run_path(str(BOT))["choose"], list[float]()

    def timed(view: Json, rng: Random) -> Json:
        began = time.process_time()
        move: Json = choose(view, rng)
        if len(view["legal_moves"]) > 1:
            seconds.append(time.process_time() - began)
        return move

    wins = 0.0
    for deal in range(first_deal, first_deal + games):
        seat, position = deal % SEATS, cardfold.deal(game, players=SEATS, seed="bench", deal=deal)
        players: list[PlayerLike] = [timed if other == seat else "greedy" for other in range(SEATS)]
        winners = position.play_out(players)["winners"]
        wins += (seat in winners) / len(winners)
    interval = "{:.1%} to {:.1%}".format(*wilson(wins / games, games))
    show(f"{game}: its share of the wins", f"{wins / games:.1%}", f"{interval}, of {games} games")
    mean, p99 = sum(seconds) / len(seconds), percentile(seconds, 99)
    show("  a move that has a choice, in CPU time", f"{mean:.3f} s", f"99% within {p99:.3f} s")


def run() -> None:
    for game in ("twelve_days", "twelve_days_of_christmas"):
        match(game, 12)


if __name__ == "__main__":  # python -m benchmarks.search_bot GAME GAMES [FIRST_DEAL]
    match(sys.argv[1], *map(int, sys.argv[2:]))
