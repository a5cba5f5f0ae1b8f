"""The RQ queues. A job only calls a worker, which then does all that the store says is due."""

import logging
from collections import defaultdict
from time import monotonic

from redis import Redis, RedisError
from rq import Queue
from rq.serializers import JSONSerializer

# Each queue's job. The first four are lanes of turns: see games/schedule.py.
JOBS = {
    "bots": "workers.jobs.play_due_turns",
    "experts": "workers.jobs.play_due_turns",
    "slow_bots": "workers.jobs.play_due_turns",
    "background": "workers.jobs.play_due_turns",
    "contests": "workers.jobs.run_contests",
    "simulations": "workers.jobs.play_chunk",
}
LOST_SECONDS = 3  # for which the queues are left alone, once their Redis has failed
log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, redis: Redis) -> None:
        self.redis = redis
        self.queues = {name: Queue(name, redis, serializer=JSONSerializer) for name in JOBS}
        self._called_at = defaultdict[str, float](float)
        self._lost_until = 0.0

    def call(self, queue: str, unless_within: float = 0) -> bool:
        """See that a job is pending, unless that was done in the last so many seconds.

        False if that fails. The workers' sweeps then do the work without a job.
        """
        if (now := monotonic()) < self._lost_until:
            return False
        if now >= self._called_at[queue] + unless_within:
            self._called_at[queue] = now
            try:
                if self.queues[queue].is_empty():
                    self.queues[queue].enqueue_call(
                        JOBS[queue], (queue,), timeout=600, result_ttl=0, failure_ttl=60
                    )
            except RedisError as error:
                log.warning("The queues' Redis has failed, so work is left to sweeps: %s", error)
                self._lost_until = monotonic() + LOST_SECONDS
                return False
        return True

    def depths(self) -> dict[str, int]:
        return {name: queue.count for name, queue in self.queues.items()}
