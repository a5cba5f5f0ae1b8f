"""Acknowledging a write only once the replicas have it."""

import re
import time
from collections.abc import Callable

from cardfold.engine.errors import Problem
from service import keys
from service.store.batcher import Batcher, Command, Reply
from service.store.pool import Pool

REPLICA_PATIENCE_MS = 2_000
# A worker serves all shards in turn, so it must not wait that long for each write to a failed one.
SHORT_PATIENCE_MS, SHORT_FOR_SECONDS = 100, 10
# WAIT covers its connection's last write, and a repeated request makes none. So a batch ends with
# one that leaves nothing behind, and that a full Redis takes too, as it begins by deleting.
BARRIER = "redis.call('DEL', KEYS[1]) redis.call('SET', KEYS[1], '') redis.call('DEL', KEYS[1])"
COUNT_SECONDS = 0.25
# How long a replica must stay down. Without a witness, one that is being promoted looks the same.
DOWN_SECONDS, UNWITNESSED_DOWN_SECONDS = 3, 10
MOST_LAG_SECONDS = 2
LINK = re.compile(rb"state=(\w+),offset=(\d+),lag=(\d+)")

Witness = Callable[[], tuple[int, bool]]
"""How many replicas Sentinel or the cluster calls up, and whether no failover is under way."""


class Replicas:
    """How many must have a write: a fixed number, or else as many as the primary has.

    A primary that is being replaced loses its replicas, so that number is slow to fall.
    """

    def __init__(self, fixed: int | None, witness: Witness | None = None) -> None:
        self.wanted, self._is_fixed, self._witness = fixed, fixed is not None, witness
        self._counted_at = self._complete_at = 0.0

    @property
    def is_due(self) -> bool:
        return not self._is_fixed and time.monotonic() > self._counted_at + COUNT_SECONDS

    def count(self, info: bytes) -> None:
        """From the primary's `INFO replication`."""
        links = LINK.findall(info)
        lags = [int(lag) for state, offset, lag in links if state == b"online" and int(offset)]
        joining = len(links) - len(lags)  # a first copy can take minutes, and must not stop writes
        called_up, is_safe = self._witness() if self._witness else (0, True)
        found = max(called_up - joining, sum(lag <= MOST_LAG_SECONDS for lag in lags))
        patience = DOWN_SECONDS if self._witness else UNWITNESSED_DOWN_SECONDS
        self._counted_at = now = time.monotonic()
        if self.wanted is None:  # a process that starts in a failover must not go on without any
            self.wanted = max(found, int(not is_safe))
        if found >= self.wanted or (is_safe and now > self._complete_at + patience):
            self.wanted, self._complete_at = found, now
        elif not is_safe:
            self._complete_at = now


class CountingBatcher(Batcher):
    """Counts the replicas beside its other commands, which the heartbeats keep coming."""

    def __init__(self, pool: Pool, replicas: Replicas) -> None:
        self._replicas = replicas
        super().__init__(pool)

    def _exchange(self, commands: list[Command]) -> list[Reply]:
        if not self._replicas.is_due:
            return super()._exchange(commands)
        *replies, info = super()._exchange([*commands, ("INFO", "replication")])
        self._replicas.count(info if isinstance(info, bytes) else b"")  # a host may forbid INFO
        return replies


class ConfirmingBatcher(CountingBatcher):
    """Ends each batch with WAIT. Another connection might lead to another server."""

    def __init__(self, pool: Pool, replicas: Replicas, home_of: Callable[[Command], str]) -> None:
        self._home_of, self._impatient_until = home_of, 0.0
        super().__init__(pool, replicas)

    def _exchange(self, commands: list[Command]) -> list[Reply]:
        if self._replicas.wanted is None:
            super()._exchange([("PING",)])  # for the count that goes with it
        if not (wanted := self._replicas.wanted):
            return super()._exchange(commands)
        homes = list(map(self._home_of, commands))
        barriers = {tag: ("EVAL", BARRIER, 1, keys.key(tag, "barrier")) for tag in homes}
        is_patient = time.monotonic() > self._impatient_until
        wait = ("WAIT", wanted, REPLICA_PATIENCE_MS if is_patient else SHORT_PATIENCE_MS)
        *replies, count = super()._exchange([*commands, *barriers.values(), wait])
        refusals = dict(zip(barriers, replies[len(commands) :], strict=True))
        if is_confirmed := isinstance(count, int) and count >= wanted:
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
