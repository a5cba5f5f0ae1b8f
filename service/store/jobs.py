"""The RQ queues. A job is only a hint: workers sweep the store for whatever one was lost for."""

import logging
import secrets
import time
from collections.abc import Callable
from typing import TypeVar

from redis import Redis, RedisError
from rq import Queue
from rq.serializers import JSONSerializer

from service.store.backlog import Backlog, OwnJob

T = TypeVar("T")

QUEUES = ("bots", "simulations")
LOST_SECONDS = 3  # for which a queue's own Redis is left alone, once it has failed
log = logging.getLogger(__name__)


class Jobs:
    """If the queues have a Redis apart from the store's, the service goes on without it."""

    def __init__(self, redis: Redis, is_apart: bool) -> None:
        self.redis, self.is_apart = redis, is_apart
        self.queues = {name: Queue(name, redis, serializer=JSONSerializer) for name in QUEUES}
        self.backlog: Backlog | None = None  # a worker has one
        self._lost_until = 0.0
        self._by_age: list[str] = []  # the bots' jobs at the last look, the oldest first

    def play_turns(self, *game_ids: str, urgent: bool) -> None:
        job_id = "-".join([secrets.token_hex(4), *game_ids])
        self._hint("bots", "workers.jobs.play_turns", game_ids, job_id, urgent)

    def play_chunk(self) -> None:
        self._hint("simulations", "workers.jobs.play_chunk", (), secrets.token_hex(8), False)

    def games_queued(self) -> set[str]:
        job_ids = self._ask(self.queues["bots"].get_job_ids) or ()
        queued = {game_id for job_id in job_ids for game_id in job_id.split("-")[1:]}
        return queued.union(*(job.args for job in self._own_jobs()))

    def hasten_the_oldest(self) -> None:
        """If it has been so since the last call. Urgent jobs could overtake it for ever."""
        queued = dict.fromkeys(self._ask(self.queues["bots"].get_job_ids) or ())
        if self._by_age and (oldest := self._by_age[0]) in queued:
            self._ask(lambda: self._move_to_front(oldest))
        self._by_age = [one for one in dict.fromkeys(self._by_age) | queued if one in queued]

    def _move_to_front(self, job_id: str) -> None:
        """In this order, a job that a worker has taken meanwhile does not come back."""
        key, transaction = self.queues["bots"].key, self.redis.pipeline()
        transaction.lpush(key, job_id)
        transaction.lrem(key, -1, job_id)
        transaction.execute()

    def depths(self) -> dict[str, int]:
        return self._ask(lambda: {name: queue.count for name, queue in self.queues.items()}) or {}

    def is_empty(self, queue: str) -> bool:
        depth = self._ask(lambda: self.queues[queue].count)
        return not (depth or self._own_jobs())

    def _own_jobs(self) -> list[OwnJob]:
        return self.backlog.jobs() if self.backlog else []

    def _hint(self, queue: str, job: str, args: tuple[str, ...], job_id: str, urgent: bool) -> None:
        def enqueue() -> object:
            return self.queues[queue].enqueue_call(
                job, args, job_id=job_id, at_front=urgent, timeout=600, result_ttl=0, failure_ttl=60
            )

        try:
            if self._ask(enqueue) is None and self.backlog:
                self.backlog.put(OwnJob(job, args), urgent)
        except RedisError as error:
            log.warning("A job was not queued, and is left to the sweep: %s", error)

    def _ask(self, question: Callable[[], T]) -> T | None:
        if time.monotonic() < self._lost_until:
            return None
        try:
            return question()
        except RedisError as error:
            if not self.is_apart:
                raise
            log.warning("The queue's Redis has failed, so work is left to the sweeps: %s", error)
            self._lost_until = time.monotonic() + LOST_SECONDS
            return None
