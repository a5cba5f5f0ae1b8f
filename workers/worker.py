"""A worker process: RQ on one queue, and threads that sweep the store."""

import logging
import os
import secrets
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType

from redis import Redis, RedisError
from rq import SimpleWorker
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.timeouts import BaseDeathPenalty

from cardfold import compiled
from cardfold.engine.errors import Problem
from cardfold.games import GAMES
from service.games.own_rules import Watchdog
from service.settings import Settings
from service.store.backlog import Backlog
from service.store.connection import connect
from workers import jobs, sweeps, turns
from workers.chunks import call_a_worker

SWEEP_SECONDS = 0.25
COMPLAINT_SECONDS = 5
WORKER_TTL = 20  # RQ waits for a job 15 s less than this, then checks in
WARM_UP_SECONDS = 25  # if the kernels take longer, their cache is spoilt, and they are compiling
log = logging.getLogger(__name__)
stopping = threading.Event()


class NoDeathPenalty(BaseDeathPenalty):
    """RQ's would take the signal of the watchdog, which sees to all that can hang."""

    def setup_death_penalty(self) -> None: ...

    def cancel_death_penalty(self) -> None: ...


class Worker(SimpleWorker):
    """Does not fork, so kernels stay loaded and a job starts at once."""

    max_connection_wait_time = 1.0
    death_penalty_class = NoDeathPenalty

    def subscribe(self) -> None:
        """Take no remote commands: with redis-py 8.2, their thread holds up the exit for 60 s."""

    def handle_exception(self, job: Job, *exc_info: object) -> None:
        if not isinstance(exc_info[1], jobs.JobFailed):  # which the job has logged
            super().handle_exception(job, *exc_info)

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        stopping.set()
        super().request_stop(signum, frame)  # type: ignore[no-untyped-call]


def _unless_redis_failed(record: logging.LogRecord) -> bool:
    """RQ then says that it quits, with a traceback, though it is only started again."""
    if "quitting" in str(record.msg) and isinstance(error := sys.exception(), RedisError):
        log.warning("Cannot take jobs: %s", error)
        return False
    return True


def work(queue: str, settings: Settings) -> None:
    store = jobs.store()
    store.prepare()
    Watchdog().start()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopping.set())
    _warm_up(queue)
    _start_sweeps(queue, settings)
    heartbeat = threading.Thread(target=_stay_known, args=(queue,), daemon=True)
    heartbeat.start()
    if queue == "bots":
        with suppress(RedisError):
            sweeps.queue_overdue_turns(store)
        beat = partial(store.uptime.keep_beating, "bots", stopping)
        threading.Thread(target=beat, daemon=True).start()
    else:
        os.nice(10)  # live games come first, yet a busy machine does not stop the work altogether
    store.jobs.backlog = Backlog()
    threading.Thread(target=_work_off, args=(store.jobs.backlog,), daemon=True).start()
    logging.getLogger("rq.worker").addFilter(_unless_redis_failed)
    redis = connect(store.queue_url, 2, patience=WORKER_TTL)  # RQ blocks on a client of its own
    with suppress(StopRequested):  # RQ's signal handler raises it, also between its runs
        _repeat("take jobs", partial(_take_jobs, queue, redis), 0.5)
    heartbeat.join(timeout=1)


def _take_jobs(queue: str, redis: Redis) -> None:
    """Until Redis fails, and RQ gives up."""
    redis.ping()
    worker = Worker(
        queue,
        connection=redis,
        serializer=JSONSerializer,
        job_class=jobs.OurJob,
        worker_ttl=WORKER_TTL,
    )
    worker.work(logging_level="WARNING")


def _work_off(backlog: Backlog) -> None:
    while not stopping.is_set():
        job = backlog.take()
        with suppress(jobs.JobFailed):
            jobs.BY_NAME[job.function](*job.args)


def _warm_up(queue: str) -> None:
    """Read the kernels in first, as work would starve that. A compilation is not waited for."""
    games = (game for game in GAMES.values() if game.choices or queue == "simulations")
    kernels = [game.kernel for game in games if game.kernel]
    loader = threading.Thread(target=_load_kernels, args=(kernels,), daemon=True)
    turns.warming_up.update(kernels)
    loader.start()
    if all(map(compiled.is_compiled, kernels)):
        loader.join(WARM_UP_SECONDS)


def _load_kernels(kernels: list[str]) -> None:
    try:
        for kernel in kernels:
            compiled.load(kernel)
            turns.warming_up.discard(kernel)
    finally:
        turns.warming_up.clear()  # if that failed, each job is to fail by itself


def _start_sweeps(queue: str, settings: Settings) -> None:
    """Each has a thread, so that one which fails or takes long holds up no other."""
    store = jobs.store()
    of_bots = [
        ("queue due turns", partial(sweeps.queue_due_turns, store), SWEEP_SECONDS),
        ("queue background play", partial(sweeps.queue_background_play, store), SWEEP_SECONDS),
        ("hasten the oldest job", store.jobs.hasten_the_oldest, SWEEP_SECONDS),
        ("pack finished games", partial(sweeps.pack_finished, store, settings), 1),
        ("delete what has expired", partial(sweeps.delete_expired, store, settings), 1),
    ]
    of_simulations = [("look for simulations", partial(call_a_worker, store), 1)]
    for sweep in of_bots if queue == "bots" else of_simulations:
        threading.Thread(target=_repeat, args=sweep, daemon=True).start()


def _stay_known(queue: str) -> None:
    vitals, name = jobs.store().vitals, secrets.token_hex(8)
    _repeat("report this worker", partial(vitals.worker_is_here, queue, name), 1)
    with suppress(RedisError):
        vitals.worker_has_left(queue, name)


def _repeat(what: str, step: Callable[[], None], seconds: float) -> None:
    quiet_until = 0.0
    while not stopping.is_set():
        try:
            step()
        except StopRequested:
            raise
        except (RedisError, Problem) as error:
            if time.monotonic() > quiet_until:
                quiet_until = time.monotonic() + COMPLAINT_SECONDS
                log.warning("Cannot %s: %s", what, error)
        except Exception:
            log.exception("Cannot %s", what)
        stopping.wait(seconds)
