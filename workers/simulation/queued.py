"""A worker's part in the queued simulations: lease a chunk, play it, count it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import RedisError

from schemas.problems import Problem
from service.clock import now
from service.simulation.run import LEASE_MS, Chunk, Run
from service.store import Store
from workers import kernels
from workers.simulation.chunks import play
from workers.simulation.counting import tally_of


def runs_with_work(store: Store) -> Iterator[Run]:
    for simulation_id in store.simulations.active():
        with suppress(Problem):  # deleted meanwhile, or of a newer format
            run = store.simulations.load(simulation_id).run
            if run.has_work(now()):
                yield run


def call_a_worker(store: Store) -> None:
    """One job waits while there is work: whoever takes it leaves another."""
    if store.jobs.queues["simulations"].is_empty() and next(runs_with_work(store), None):
        store.jobs.play_chunk()


def play_chunk(store: Store) -> None:
    """Play the next chunk of whichever simulation's turn it is."""
    workers = max(1, store.vitals.workers()["simulations"])
    for run in runs_with_work(store):
        if chunk := store.simulations.change(run.id, lambda run: run.lease(now(), workers)):
            call_a_worker(store)
            _play(store, run, chunk)
            return


def _play(store: Store, run: Run, chunk: Chunk) -> None:
    game, first_deal = run.request["game"], chunk.first_deal
    try:
        with _renewing(store, run, chunk):
            kernels.load(game)  # so that a first compilation is not taken for the games' pace
            began = time.perf_counter()
            tally = tally_of(game, play(run.request, first_deal, chunk.games))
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
