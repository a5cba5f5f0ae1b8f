"""A worker's part in the queued simulations: lease a chunk, play it, count it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf

from redis import RedisError

from cardfold.engine.errors import Problem
from cardfold.games import GAMES
from cardfold.simulation.chunks import play, warm_up
from cardfold.simulation.counting import tally_of
from service.clock import now
from service.runs import LEASE_MS, Chunk, Run
from service.store import Store

SLOW_GAME = 10_000  # roughly, the cost of one on the plain rules or with a bot that searches
QUICK_BOTS = ("random", "greedy")


def runs_with_work(store: Store) -> Iterator[Run]:
    for simulation_id in store.simulations.active():
        with suppress(Problem):  # deleted meanwhile, or of a newer format
            run = store.simulations.load(simulation_id).run
            if run.has_work(now()) and run.request["game"] in GAMES:
                yield run


def call_a_worker(store: Store) -> None:
    """One job waits while there is work: whoever takes it leaves another."""
    if store.jobs.queues["simulations"].is_empty() and next(runs_with_work(store), None):
        store.jobs.play_chunk()


def play_chunk(store: Store) -> None:
    """Play the next chunk for the client that is least ahead of an equal share of the workers."""
    workers, clients = max(1, store.vitals.workers()["simulations"]), store.simulations.clients()
    runs = [(clients.get(run.id, ""), run) for run in runs_with_work(store)]
    debts = store.simulation_shares.debts({client for client, _ in runs})
    for client, run in sorted(runs, key=lambda pair: (debts[pair[0]], _rank(pair[1]))):
        if chunk := _lease(store, run, workers):
            call_a_worker(store)
            began = time.monotonic()
            _play(store, run, chunk)
            seconds = time.monotonic() - began
            store.simulation_shares.charge(client, seconds * len(debts) / workers)
            return


def _rank(run: Run) -> tuple[float, int]:
    """The young go first, the smallest of them before all. The rest keep the order of turns."""
    if not run.is_young:
        return inf, 0
    game, bots = GAMES[run.request["game"]], {player["kind"] for player in run.request["players"]}
    is_quick = game.kernel and (not game.choices or bots.issubset(QUICK_BOTS))
    left = run.request["games"] - run.handed_out
    return left * (1 if is_quick else SLOW_GAME), -run.created_at


def _lease(store: Store, run: Run, workers: int) -> Chunk | None:
    with suppress(Problem):  # deleted meanwhile
        return store.simulations.change(run.id, lambda run: run.lease(now(), workers))
    return None


def _play(store: Store, run: Run, chunk: Chunk) -> None:
    game, first_deal = GAMES[run.request["game"]], chunk.first_deal
    try:
        with _renewing(store, run, chunk):
            warm_up(game)
            began = time.perf_counter()
            tally = tally_of(play(run.request, first_deal, chunk.games))
            seconds = time.perf_counter() - began
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        store.simulations.change(run.id, lambda run: run.give_back(first_deal, reason))
        call_a_worker(store)
        error.add_note(f"In a chunk of simulation {run.id}")
        raise
    store.simulations.change(run.id, lambda run: run.count(first_deal, seconds), tally)


@contextmanager
def _renewing(store: Store, run: Run, chunk: Chunk) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE_MS / 3000):
            with suppress(RedisError, Problem):  # at worst, another worker plays it too
                store.simulations.change(run.id, lambda run: run.renew(chunk.first_deal, now()))

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
