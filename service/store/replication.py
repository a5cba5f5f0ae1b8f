"""Acknowledging a write only once the replicas have it."""

import time
from collections.abc import Callable
from typing import Any

from cardfold.engine.errors import Problem
from service.store import keys
from service.store.batcher import Batcher, Command
from service.store.pool import Pool

REPLICA_PATIENCE_MS = 2_000
# A worker serves all shards in turn, so it must not wait that long for each write to a failed one.
SHORT_PATIENCE_MS, SHORT_FOR_SECONDS = 100, 10
# WAIT covers its connection's last write, and a repeated request makes none. So a batch ends with
# one that leaves nothing behind, and that a full Redis takes too, as it begins by deleting.
BARRIER = "redis.call('DEL', KEYS[1]) redis.call('SET', KEYS[1], '') redis.call('DEL', KEYS[1])"


class ConfirmingBatcher(Batcher):
    """Ends each batch with WAIT. Another connection might lead to another server."""

    def __init__(self, pool: Pool, replicas: int, home_of: Callable[[Command], str]) -> None:
        self._replicas, self._home_of, self._impatient_until = replicas, home_of, 0.0
        super().__init__(pool)

    def _exchange(self, commands: list[Command]) -> list[Any]:
        homes = list(map(self._home_of, commands))
        barriers = {tag: ("EVAL", BARRIER, 1, keys.key(tag, "barrier")) for tag in homes}
        is_patient = time.monotonic() > self._impatient_until
        wait = ("WAIT", self._replicas, REPLICA_PATIENCE_MS if is_patient else SHORT_PATIENCE_MS)
        *replies, count = super()._exchange([*commands, *barriers.values(), wait])
        refusals = dict(zip(barriers, replies[len(commands) :], strict=True))
        if is_confirmed := isinstance(count, int) and count >= self._replicas:
            self._impatient_until = 0
        elif is_patient and isinstance(count, int):
            self._impatient_until = time.monotonic() + SHORT_FOR_SECONDS
        return [
            refusals[tag] or (reply if is_confirmed else unconfirmed())
            for tag, reply in zip(homes, replies, strict=False)
        ]


def unconfirmed() -> Problem:
    return Problem(
        "storage_unavailable",
        "Too few replicas confirmed this request, so what it wrote may or may not last. "
        "Send it again, and a POST with the same Idempotency-Key.",
    )
