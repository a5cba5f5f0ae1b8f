"""a one-line Python bot against three `greedy` beside da72aaa; the library beside the command"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.measure import in_turns, show_ratio
from benchmarks.release import released

BOT = 'def choose(view, rng): return rng.choice(view["legal_moves"])'
CARDFOLD = [sys.executable, "-m", "cardfold"]
LIBRARY = "import cardfold, json, sys; cardfold.simulate(**json.loads(sys.argv[1])).summary"
WARS = 2_000_000

Clock = Callable[[Sequence[object]], float]


def on_one_core(command: Sequence[object]) -> float:
    """The processor's seconds, for the command and all its children."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    by_the_wall(["taskset", "--cpu-list", max(os.sched_getaffinity(0)), *command])
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def by_the_wall(command: Sequence[object]) -> float:
    began = time.perf_counter()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def simulate(game: str, players: object, games: int) -> list[object]:
    return ["simulate", game, "--players", players, "--games", games, "--seed", "bench", "--json"]


def pace(
    clock: Clock, cardfold: list[str], game: str, bot: Path, games: int
) -> Callable[[], float]:
    """Measures games a second, less the time that ten take with start-up."""

    def seconds(count: int) -> float:
        return clock([*cardfold, *simulate(game, f"{bot},greedy,greedy,greedy", count)])

    start_up = min(seconds(10), seconds(10))  # the first may have to compile
    return lambda: games / (seconds(games + 10) - start_up)


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (bot := Path(folder, "bot.py")).write_text(BOT)
        for what, game, clock in (
            ("12 Days, on one core", "twelve_days", on_one_core),
            ("12 Days, on all cores", "twelve_days", by_the_wall),
            ("12 Days of Christmas, on one core", "twelve_days_of_christmas", on_one_core),
        ):
            now, then = (
                pace(clock, CARDFOLD, game, bot, 3_000),
                pace(clock, released(), game, bot, 600),
            )
            ours, theirs = in_turns(3, now, then)
            show_ratio(what, ours, theirs, "games/s")
    body = {"game": "war", "players": 2, "games": WARS, "seed": "bench"}
    library, command = in_turns(
        3,
        partial(on_one_core, [sys.executable, "-c", LIBRARY, json.dumps(body)]),
        partial(on_one_core, [*CARDFOLD, *simulate("war", 2, WARS)]),
    )
    show_ratio("cardfold.simulate of War, with start-up", WARS / library, WARS / command, "games/s")
