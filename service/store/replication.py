"""Acknowledging a write only once the replicas have it."""

from typing import Any

from cardfold.engine.errors import Problem
from service.store.batcher import Batcher, Command
from service.store.pool import Pool

REPLICA_PATIENCE_MS = 2_000
# WAIT covers its connection's last write, and a repeated request makes none. So a batch ends with
# one that leaves nothing behind, and that a full Redis takes too, as it begins by deleting.
BARRIER = "redis.call('DEL', KEYS[1]) redis.call('SET', KEYS[1], '') redis.call('DEL', KEYS[1])"


class ConfirmingBatcher(Batcher):
    """Ends each batch with WAIT. Another connection might lead to another server."""

    def __init__(self, pool: Pool, replicas: int, barrier_key: str) -> None:
        self._replicas, self._barrier = replicas, ("EVAL", BARRIER, 1, barrier_key)
        super().__init__(pool)

    def _exchange(self, commands: list[Command]) -> list[Any]:
        wait = ("WAIT", self._replicas, REPLICA_PATIENCE_MS)
        *replies, refusal, confirmed = super()._exchange([*commands, self._barrier, wait])
        if refusal or not isinstance(confirmed, int) or confirmed < self._replicas:
            raise unconfirmed()
        return replies


def unconfirmed() -> Problem:
    return Problem(
        "storage_unavailable",
        "Too few replicas confirmed this request, so it may or may not last. "
        "Send it again with the same Idempotency-Key.",
    )
