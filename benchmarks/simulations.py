"""War through HTTP, the queue and N workers, beside the bare kernel × N"""

import time
from functools import partial

from benchmarks.measure import in_turns, rate, show, show_ratio, simulation
from benchmarks.service import Service, service
from cardfold.machine import CORES
from cardfold.simulation.chunks import play

GAMES = 5_000_000
WAR = {"game": "war", "players": 2, "seed": "bench"}


def queued(ours: Service, games: int) -> int:
    shown = ours.call("/v1/simulations", WAR | {"games": games})
    while shown["status"] in ("queued", "running"):
        shown = ours.call(f"/v1/simulations/{shown['id']}?wait=25")
    return int(shown["games_done"])


def bare() -> int:
    firsts = range(0, GAMES, 500_000)
    return sum(len(play(simulation("war", 2), n, 500_000).figures["rounds"]) for n in firsts)


def small_one(ours: Service) -> float:
    time.sleep(1)  # the workers go back to the huge one
    return 1_000 / rate(partial(queued, ours, 1_000))


def run() -> None:
    for workers in sorted({1, CORES}):
        with service(simulations=workers) as ours:
            queued(ours, 100_000), play(simulation("war", 2), 0, 1)
            whole = partial(rate, partial(queued, ours, GAMES))
            through, kernel = in_turns(5, whole, partial(rate, bare))
            show_ratio(f"five million games, N = {workers}", through, kernel * workers, "games/s")
            ours.call("/v1/simulations", WAR | {"games": 10**9})
            slowest = max(small_one(ours) for _ in range(5))
            show("  1,000 games beside a billion, slowest of 5", f"{slowest:.2f} s")
            memory = max(worker.memory_info().rss for worker in ours.workers)
            show("  a worker's memory", f"{memory / 1e6:.0f} MB")
