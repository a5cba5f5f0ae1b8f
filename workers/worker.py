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
from rq.serializers import JSONSerializer
from rq.timeouts import BaseDeathPenalty

from cardfold.engine.errors import Problem
from cardfold.games import GAMES
from service import logs
from service.games.own_rules import Watchdog
from service.games.schedule import BACKGROUND, EXPERTS, QUICK
from service.settings import Settings
from service.store.connection import connect
from service.store.vitals import WORKERS
from workers import jobs, kernels, sweeps
from workers.jobs import stopping
from workers.lanes import OtherLanes

SWEEP_SECONDS = 0.25
COMPLAINT_SECONDS = 5
WORKER_TTL = 20  # RQ waits for a job 15 s less than this, then checks in
log = logging.getLogger(__name__)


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

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        stopping.set()
        super().request_stop(signum, frame)  # type: ignore[no-untyped-call]


def _unless_redis_failed(record: logging.LogRecord) -> bool:
    """RQ then says that it quits, with a traceback, though it is only started again."""
    if "quitting" in str(record.msg) and isinstance(error := sys.exception(), RedisError):
        log.warning("Cannot take jobs: %s", error)
        return False
    return True


def main(queue: str) -> None:
    settings, store = logs.start(), jobs.store()
    store.prepare()
    Watchdog().start()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopping.set())
    sys.setswitchinterval(0.001)  # or a thread that reads a kernel in would slow each turn
    closers = [_start(_let_go)] + ([_start(_stay_known, queue)] if queue in WORKERS else [])
    if queue == QUICK:
        closers.append(_start(_run_other_lanes))
        _start_upkeep(settings)
    if queue in (BACKGROUND, "simulations"):
        os.nice(10)  # people come first, yet a busy machine does not stop this work altogether
    if queue == "simulations":
        _start(_repeat, "look for simulations", partial(sweeps.call_for_chunks, store), 1)
    else:
        _start(_repeat, "look for work", partial(sweeps.call_for_work, store, queue))
    for game in GAMES.values():
        if queue == "simulations" or (queue == EXPERTS and game.choices):
            kernels.is_ready(game)
    logging.getLogger("rq.worker").addFilter(_unless_redis_failed)
    redis = connect(store.queue_url, 2, patience=WORKER_TTL)  # RQ blocks on a client of its own
    with suppress(StopRequested):  # RQ's signal handler raises it, also between its runs
        _repeat("take jobs", partial(_take_jobs, queue, redis), 0.5)
    for closer in closers:
        closer.join(timeout=3)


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


def _start(target: Callable[..., object], *args: object) -> threading.Thread:
    """Each sweep has a thread, so that one which fails or takes long holds up no other."""
    (thread := threading.Thread(target=target, args=args, daemon=True)).start()
    return thread


def _start_upkeep(settings: Settings) -> None:
    store = jobs.store()
    with suppress(RedisError):
        sweeps.take_up_failed_games(store)
    _start(store.uptime.keep_beating, "bots", stopping)
    _start(_repeat, "pack finished games", partial(sweeps.pack_finished, store, settings), 1)
    _start(_repeat, "delete what has expired", partial(sweeps.delete_expired, store, settings), 1)


def _run_other_lanes() -> None:
    lanes = OtherLanes(jobs.store())
    _repeat("start a worker for another lane", lanes.start_the_needed)
    lanes.stop()


def _let_go() -> None:
    """A job that only waits for turns must not hold up the stop."""
    stopping.wait()
    jobs.store().notifier.close()


def _stay_known(queue: str) -> None:
    vitals, name = jobs.store().vitals, secrets.token_hex(8)
    _repeat("report this worker", partial(vitals.worker_is_here, queue, name), 1)
    with suppress(RedisError):
        vitals.worker_has_left(queue, name)


def _repeat(what: str, step: Callable[[], None], seconds: float = SWEEP_SECONDS) -> None:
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
