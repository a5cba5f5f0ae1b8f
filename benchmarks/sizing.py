"""what a human's move costs, with the answers of three bots, in 12 Days"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from redis import Redis

import cardfold
from benchmarks.measure import show
from benchmarks.service import service
from cardfold.engine import Json
from service import keys
from service.launch.private_redis import private_redis

AT_ONCE, GAMES, ROUNDS = 16, 32, 5

Meters = dict[str, Callable[[], float]]


def play(server: cardfold.Client, bot: str, seed: int) -> int:
    """The human's moves. Each has an idempotency key, and waits for the bots."""
    moves = []

    def choose(view: Json, rng: object) -> Any:
        moves.append(view["legal_moves"][0])
        return moves[-1]

    server.create("twelve_days", players=["human", *[bot] * 3], seed=seed).seat(0).play(choose)
    return len(moves)


def costs_of_a_move(server: cardfold.Client, bot: str, meters: Meters) -> list[float]:
    before = [meter() for meter in meters.values()]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        moves = sum(pool.map(partial(play, server, bot), range(GAMES)))
    return [(meter() - was) / moves for meter, was in zip(meters.values(), before, strict=True)]


def show_costs(server: cardfold.Client, bot: str, meters: Meters) -> None:
    rounds = [costs_of_a_move(server, bot, meters) for _ in range(ROUNDS)]
    for name, costs in zip(meters, zip(*rounds, strict=True), strict=True):
        show(f"{bot}: {name}", f"{median(costs):.2f}", f"{min(costs):.2f} to {max(costs):.2f}")


def cpu_ms(process: psutil.Process) -> float:
    return 1000 * float(sum(process.cpu_times()[:2]))


def redis_cpu_ms(redis: Redis) -> float:
    return cpu_ms(psutil.Process(redis.info()["process_id"]))


def idempotency_key_bytes(redis: Redis) -> float:
    receipts = redis.scan_iter(keys.receipt("*", "*"), count=1000)
    sizes: list[Any] = [redis.memory_usage(receipt) for receipt in receipts]
    return float(mean(sizes))


def run() -> None:
    with (
        TemporaryDirectory() as folder,
        private_redis(Path(folder), memory=0) as apart,
        service(bots=1, settings={"CARDFOLD_QUEUE_URL": apart.url}) as ours,
    ):
        store, queues = Redis.from_url(ours.redis_url), Redis.from_url(apart.url)
        queues.config_set("appendonly", "no")
        store.config_set("auto-aof-rewrite-percentage", 0)  # which would shrink the log
        server = cardfold.Client(f"127.0.0.1:{ours.port}")
        worker: Meters = {"the worker's CPU, ms": partial(cpu_ms, ours.workers[0])}
        others: Meters = {
            "the web process's CPU, ms": partial(cpu_ms, ours.web.children()[0]),
            "the store's CPU, ms": partial(redis_cpu_ms, store),
            "the queues' CPU, ms": partial(redis_cpu_ms, queues),
            "the store's append-only file, KB": lambda: store.info()["aof_current_size"] / 1000,
        }
        show_costs(server, "greedy", worker | others)
        show_costs(server, "search", worker)
        show("the memory of an idempotency key, bytes", f"{idempotency_key_bytes(store):.0f}")
