"""beside the last release, acf84ea, which is taken from git and run with our packages"""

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
from benchmarks.measure import median_round, show, show_ratio
from benchmarks.service import Service, service

FIRST, LAST = "da72aaa", "acf84ea"
ROOT = Path(__file__).parents[1]
WAR = {"game": "war", "players": 2, "seed": 42}
# For a child of either release: the CPU seconds of each line of Python that it is sent.
TIMER = """
import sys, time, cardfold
from cardfold import envs
def simulate(game, bot, seats, games):
    cardfold.simulate(game, players=[bot] * seats, games=games, seed="bench", jobs=1)
def play_out(game, times):
    position = cardfold.deal(game, players=4, seed="bench")
    for seed in range(times):
        cardfold.imagine(position.view(0), seed).play_out(["greedy"] * 4)
def steps(game, times):
    step = (batch := envs.Batch(game, 4, 4096, "bench")).reset()
    for _ in range(times):
        step = batch.step(step.masks.argmax(axis=1))
for line in sys.stdin:
    began = time.process_time()
    exec(line)
    print(time.process_time() - began, flush=True)
"""
DAYS, CHRISTMAS = "twelve_days", "twelve_days_of_christmas"
WORK = (
    "simulate('war', 'random', 2, 300_000)",
    "simulate('war', 'random', 4, 100_000)",
    *(
        f"simulate({game!r}, {bot!r}, 4, {games})"
        for game in (DAYS, CHRISTMAS)
        for bot, games in (("random", 60_000), ("greedy", 60_000), ("search", 1), ("expert", 20))
    ),
    *(
        f"{work}({game!r}, {n})"
        for work, n in (("play_out", 600), ("steps", 96))
        for game in (DAYS, CHRISTMAS)
    ),
    "simulate('examples/high_bids.py', 'random', 4, 100)",
)


def unpack(commit: str, folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


@cache
def checkout(commit: str = LAST) -> Path:
    """Kept in .cache, with its kernels."""
    if not (folder := (ROOT / ".cache" / commit).resolve()).exists():
        unpack(commit, folder)
    subprocess.run(_command(commit, folder, "compile"), check=True)
    return folder


def released(*arguments: object, commit: str = LAST) -> list[str]:
    """A command line of its `cardfold`."""
    return _command(commit, checkout(commit), *arguments)


def _command(commit: str, folder: Path, *arguments: object) -> list[str]:
    module = "workers.cli" if commit == FIRST else "cardfold"
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-m", module, *map(str, arguments)]


@contextmanager
def timer_of(folder: Path) -> Iterator["subprocess.Popen[str]"]:
    command, pipe = [sys.executable, "-P", "-c", TIMER], subprocess.PIPE
    settings = os.environ | {"PYTHONPATH": str(folder)}
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, env=settings, cwd=folder
    ) as child:
        yield child


def seconds(child: "subprocess.Popen[str]", work: str) -> float:
    assert child.stdin and child.stdout
    print(work, file=child.stdin, flush=True)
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
            now, then = median_round(41, partial(work, ours), partial(work, theirs))
            show_ratio(what, now, then, "a second")
    with timer_of(ROOT) as new, timer_of(checkout()) as old:
        for line in WORK:
            now, then = median_round(21, *(partial(seconds, child, line) for child in (new, old)))
            show(line.replace(CHRISTMAS, "christmas"), f"{then / now:.2f}×")
