"""beside the first release, da72aaa, which is taken from git and run with our packages"""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from redis import Redis

from benchmarks.client import load, request, twelve_days
from benchmarks.measure import in_turns, show, show_ratio
from benchmarks.service import Service, service

COMMIT = "da72aaa"
ROOT = Path(__file__).parents[1]
WAR = {"game": "war", "players": 2, "seed": 42}

# For a child of either release: the games a second of a kernel, on one core.
KERNEL = """
import importlib.util, sys, time
if importlib.util.find_spec("workers.kernels"):
    from schemas.requests import SimulationRequest
    from workers.simulation.chunks import play
else:
    from cardfold.input.requests import SimulationRequest
    from cardfold.simulation.chunks import play
for line in sys.stdin:
    game, bot, seats, games = line.split()
    body = {"game": game, "players": [bot] * int(seats), "seed": "bench", "games": 1}
    request, began = SimulationRequest().load(body), time.process_time()
    play(request, 0, int(games))
    print(int(games) / (time.process_time() - began), flush=True)
"""
KERNELS = (
    ("war", "random", 2, 300_000),
    ("war", "random", 4, 100_000),
    ("twelve_days", "random", 4, 100_000),
    ("twelve_days", "greedy", 4, 100_000),
    ("twelve_days", "search", 4, 1),
    ("twelve_days_of_christmas", "random", 4, 50_000),
    ("twelve_days_of_christmas", "greedy", 4, 50_000),
    ("twelve_days_of_christmas", "search", 4, 2),
)


@cache
def checkout() -> Path:
    """Kept in .cache, with the kernels that it compiles."""
    folder = (ROOT / ".cache" / COMMIT).resolve()
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return folder


def released(*arguments: object) -> list[str]:
    """A command line of its `cardfold`."""
    command = [sys.executable, "-P", "-m", "workers.cli", *map(str, arguments)]
    return ["env", f"PYTHONPATH={checkout()}", *command]


@contextmanager
def kernels_of(folder: Path) -> Iterator["subprocess.Popen[str]"]:
    command, pipe = [sys.executable, "-P", "-c", KERNEL], subprocess.PIPE
    environment = os.environ | {"PYTHONPATH": str(folder)}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as child:
        yield child


def games_per_second(child: "subprocess.Popen[str]", *work: object) -> float:
    assert child.stdin and child.stdout
    print(*work, file=child.stdin, flush=True)
    return float(child.stdout.readline())


def replays(server: Service) -> float:
    return load(server.port, [[request("/v1/replays", WAR)] * 20]).per_second


def moves(server: Service) -> float:
    return load(server.port, [twelve_days(server, deal) for deal in range(16)]).per_second


def bytes_for_a_move(server: Service) -> float:
    """Of the append-only file, which is not rewritten meanwhile."""
    games = [twelve_days(server, deal) for deal in range(8)]
    with Redis.from_url(server.redis_url) as redis:
        redis.config_set("auto-aof-rewrite-percentage", 0)
        before = redis.info("persistence")["aof_current_size"]
        load(server.port, games)
        written: int = redis.info("persistence")["aof_current_size"] - before
    return written / sum(map(len, games))


def run() -> None:
    with service() as ours, service(cardfold=released) as theirs:
        now, then = bytes_for_a_move(ours), bytes_for_a_move(theirs)
        show_ratio("bytes that Redis writes for a move", now, then, "bytes")
        for what, work in (("a replay of War from its seed", replays), ("moves over HTTP", moves)):
            now, then = in_turns(9, partial(work, ours), partial(work, theirs))
            show_ratio(what, now, then, "a second")
    with kernels_of(ROOT) as new, kernels_of(checkout()) as old:
        for case in KERNELS:
            turns = (partial(games_per_second, child, *case) for child in (new, old))
            now, then = in_turns(9, *turns)
            show("{}, {} × {}".format(*case), f"{now / then:.2f}×")
