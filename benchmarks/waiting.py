"""a human against three `greedy` in 12 Days: what a move costs, and how long they wait"""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import psutil
from redis import Redis

import cardfold
from benchmarks.measure import in_turns, percentile, show
from benchmarks.release import released
from benchmarks.service import Service, service
from benchmarks.sizing import AT_ONCE, GAMES, cpu_ms, play, redis_cpu_ms
from cardfold.engine import Json

EXPERT_GAMES = 50


def total_cpu_ms(server: Service) -> float:
    family = [
        one for parent in (server.web, *server.workers) for one in (parent, *parent.children())
    ]
    with Redis.from_url(server.redis_url) as redis:
        return sum(map(cpu_ms, family)) + redis_cpu_ms(redis)


def cpu_for_a_move(server: Service) -> float:
    client, before = cardfold.Client(f"127.0.0.1:{server.port}"), total_cpu_ms(server)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        moves = sum(pool.map(partial(play, client, "greedy"), range(GAMES)))
    return (total_cpu_ms(server) - before) / moves


def waits_ms(client: cardfold.Client, seed: int) -> list[float]:
    """From each of a game's moves to the next turn."""
    times = []

    def choose(view: Json, rng: object) -> Json:
        times.append(1000 * time.perf_counter())
        return dict(view["legal_moves"][0])

    client.create("twelve_days", players=["human", *["greedy"] * 3], seed=seed).seat(0).play(choose)
    return [later - earlier for earlier, later in pairwise(times)]


def p95_ms(server: Service, busy: bool) -> float:
    """Before each of the human's games, the others are made up to their number again."""
    client, waits = cardfold.Client(f"127.0.0.1:{server.port}"), []
    running = client.simulate("war", players=2, games=10**9) if busy else None
    others: list[cardfold.client.RemoteGame] = []
    for seed in range(12):
        others = [game for game in others if not game.view()["result"]]
        while busy and len(others) < EXPERT_GAMES:
            others.append(client.create("twelve_days_of_christmas", players=["expert"] * 4))
        waits += waits_ms(client, seed)
    if running:
        running.cancel()
    for game in others:
        game.view(wait=60)
    return percentile(waits, 95)


def run() -> None:
    with service(bots=1) as ours, service(bots=1, cardfold=released) as theirs:
        now, then = in_turns(7, partial(cpu_for_a_move, ours), partial(cpu_for_a_move, theirs))
        show(
            "CPU of web, workers and Redis, beside acf84ea",
            f"{now / then:.2f}×",
            f"{now:.2f} against {then:.2f} ms",
        )
    with service(bots=1, simulations=psutil.cpu_count() or 1) as ours:
        busy, idle = in_turns(3, partial(p95_ms, ours, True), partial(p95_ms, ours, False))
        what = f"p95 wait beside {EXPERT_GAMES} `expert` games and a simulation"
        show(what, f"{busy / idle:.2f}×", f"{busy:.1f} against {idle:.1f} ms when idle")
