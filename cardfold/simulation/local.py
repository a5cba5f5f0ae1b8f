"""A simulation on this machine's cores, with no server. The chunks are those of the queue."""

import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from threading import Event
from typing import IO, Any

from cardfold import own_games
from cardfold.arena.own_bot import is_own
from cardfold.engine import Json
from cardfold.engine.errors import Unusable
from cardfold.games import GAMES
from cardfold.simulation import chunks, plain
from cardfold.simulation.counting import tally_of
from cardfold.simulation.pace import Pace
from cardfold.simulation.spreadsheet import csv_rows
from cardfold.simulation.tally import Tally

Player = Callable[[int, int], Any]  # plays so many games, from a first deal on


def simulate(
    request: Json,
    jobs: int,
    files: Mapping[str, IO[bytes]],
    stop: Event,
    progress: Callable[[int], None],
) -> Tally:
    """`files` may have `csv`, `records` and `decisions`. All cover the same unbroken deals."""
    game, tally, done = GAMES[request["game"]], Tally(), 0
    chunks.warm_up(game)
    has_own = any(is_own(player["kind"]) for player in request["players"])
    is_plain = has_own or not game.kernel or bool(files.keys() - {"csv"})
    play: Player = partial(chunks.play, request)
    if is_plain:
        play = partial(plain.play, request, with_decisions="decisions" in files)
    with _processes(jobs) if is_plain else _threads(jobs) as pool:
        for played in _in_order(request, pool, play, jobs, stop):
            if is_plain:
                played = _write_down(request, request["first_deal"] + done, played, files)
            if "csv" in files:
                files["csv"].write(csv_rows(request, played, with_header=not done))
            tally.add(tally_of(played))
            done += len(played.figures["rounds"])
            progress(done)
    return tally


@contextmanager
def _threads(jobs: int) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    """Kernels let go of the GIL and can share a process. Python cannot."""
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, spawn, _prepare, tuple(own_games.SOURCES))
    try:
        yield pool
    except BrokenProcessPool:
        raise Unusable(
            "A process died while it played. Does a bot crash the interpreter?"
        ) from None
    finally:
        for child in multiprocessing.active_children():
            child.kill()  # a user's bot may never return
        pool.shutdown(cancel_futures=True)


def _prepare(*sources: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for source in sources:
        own_games.load(source)


def _timed(play: Player, first_deal: int, games: int) -> tuple[Any, int, float]:
    began = time.perf_counter()
    return play(first_deal, games), games, time.perf_counter() - began


def _in_order(request: Json, pool: Executor, play: Player, jobs: int, stop: Event) -> Iterator[Any]:
    pace, deal, end = Pace(), request["first_deal"], request["first_deal"] + request["games"]
    playing: deque[Future[tuple[Any, int, float]]] = deque()
    while (playing or deal < end) and not stop.is_set():
        if deal < end and len(playing) < 2 * jobs:
            games = pace.next_size(end - deal, jobs)
            playing.append(pool.submit(_timed, play, deal, games))
            deal += games
        elif wait([playing[0]], timeout=0.1).done and not stop.is_set():
            played, games, seconds = playing.popleft().result()
            pace.learn(games, seconds)
            yield played


def _write_down(
    request: Json, first_deal: int, games: list[plain.PlainGame], files: Mapping[str, IO[bytes]]
) -> chunks.Played:
    """Write the games' lines, and give their results as a kernel would."""
    if "records" in files:
        files["records"].writelines(game.record for game in games)
    if "decisions" in files:
        files["decisions"].writelines(game.decisions for game in games)
    return chunks.from_results(request, first_deal, [game.result for game in games])
