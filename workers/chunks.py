"""A worker's part in the queued runs: lease a chunk, play it, count it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import NamedTuple

from redis import RedisError

from cardfold.engine.errors import Problem
from cardfold.games import GAMES
from cardfold.simulation.chunks import warm_up
from service.clock import now
from service.runs.repository import Runs
from service.runs.run import LEASE_MS, Lease, Run
from service.storage import Store


class Work(NamedTuple):
    run: Run
    runs: Runs
    client: str


def _waiting(store: Store) -> Iterator[Work]:
    for runs in store.runs.values():
        # On a cluster each kind may have another shard, whose outage is its own.
        with suppress(RedisError) if store.shards.is_cluster else nullcontext():
            yield from _ready(runs)


def _ready(runs: Runs) -> Iterator[Work]:
    active = runs.active()
    clients = runs.clients() if active else {}
    for run_id in active:
        with suppress(Problem):  # deleted meanwhile, or of a newer format
            run = runs.load(run_id).run
            if run.has_work(now()) and run.request.game in GAMES:
                yield Work(run, runs, clients.get(run_id, ""))


def call_a_worker(store: Store) -> bool:
    """Keep one job waiting while there is work. False only if there is, and the queue is lost."""
    return not next(_waiting(store), None) or store.jobs.call("simulations")


def play_chunk(store: Store) -> Run | None:
    """Play the next chunk for the client that is least ahead of an equal share of the workers."""
    workers = max(1, store.vitals.workers()["simulations"])
    waiting = list(_waiting(store))
    debts = {one: store.usage.debt("simulations", one) for one in {work.client for work in waiting}}
    for work in sorted(waiting, key=lambda work: (debts[work.client], work.run.rank())):
        if chunk := _lease(work, workers):
            call_a_worker(store)
            seconds = _play(store, work, chunk)
            store.usage.charge("simulations", work.client, seconds * len(debts) / workers)
            return work.run
    return None


def _lease(work: Work, workers: int) -> Lease | None:
    with suppress(Problem):  # deleted meanwhile
        return work.runs.change(work.run.id, lambda run: run.lease(now(), workers))
    return None


def _play(store: Store, work: Work, chunk: Lease) -> float:
    """Gives the seconds that it took. A wait for the compiler is nobody's to pay."""
    run, runs = work.run, work.runs
    try:
        with _renewing(work, chunk):
            warm_up(GAMES[run.request.game])
            began = time.perf_counter()
            tally = run.play(chunk)
            seconds = time.perf_counter() - began
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}"
        runs.change(run.id, lambda run: run.give_back(chunk.first, reason))
        call_a_worker(store)
        error.add_note(f"In a chunk of {run.noun} {run.id}")
        raise
    runs.change(run.id, lambda run: run.count(chunk.first, seconds), tally)
    return seconds


@contextmanager
def _renewing(work: Work, chunk: Lease) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE_MS / 3000):
            with suppress(RedisError, Problem):  # at worst, another worker plays it too
                work.runs.change(work.run.id, lambda run: run.renew(chunk.first, now()))

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
