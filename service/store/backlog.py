"""The jobs that a worker keeps for itself while the queue's Redis is lost."""

import threading
from collections import deque
from time import monotonic
from typing import NamedTuple

OVERTAKEN_SECONDS = 0.5  # as in the queue: urgent jobs could otherwise go first for ever


class OwnJob(NamedTuple):
    function: str
    args: tuple[str, ...]


class Backlog:
    """Any thread may put jobs, and one takes them."""

    def __init__(self) -> None:
        self._urgent: deque[OwnJob] = deque()
        self._others: deque[OwnJob] = deque()
        self._waiting = threading.Semaphore(0)
        self._others_due = monotonic() + OVERTAKEN_SECONDS

    def put(self, job: OwnJob, urgent: bool) -> None:
        (self._urgent if urgent else self._others).append(job)
        self._waiting.release()

    def take(self) -> OwnJob:
        """Waits for one."""
        self._waiting.acquire()
        if self._urgent and not (self._others and monotonic() >= self._others_due):
            return self._urgent.popleft()
        self._others_due = monotonic() + OVERTAKEN_SECONDS
        return self._others.popleft()

    def jobs(self) -> list[OwnJob]:
        return [*self._urgent, *self._others]
