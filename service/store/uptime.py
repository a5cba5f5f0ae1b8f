"""When the service last came back from an outage, so that no player pays for one."""

import threading
from contextlib import suppress

from redis import RedisError

from cardfold.engine.table import Table
from service.clock import now
from service.store import keys
from service.store.script import Scripts

HEARTBEATS = keys.key(keys.SERVICE, "heartbeats")
BEAT_SECONDS = 0.5
DOUBT_MS = 1_000  # after this silence, clocks hold until it is clear whether it is an outage
OUTAGE_MS = 2_000
MOST_GRACE_SECONDS = 60


def deadline_after(resumed_at: int, table: Table) -> int | None:
    """The table's deadline, for players who get their time again after an outage."""
    if (deadline := table.deadline) is None:
        return None
    return max(
        deadline, resumed_at + 1000 * min(table.created.move_seconds or 0, MOST_GRACE_SECONDS)
    )


class Uptime:
    """The roles `web` and `bots` each have a heartbeat. One that never had any counts as up."""

    def __init__(self, scripts: Scripts) -> None:
        self.scripts = scripts
        self._resumed_at = self._heard_at = 0

    def keep_beating(self, role: str, stop: threading.Event) -> None:
        while not stop.is_set():
            self._beat(role)
            stop.wait(BEAT_SECONDS)

    def resumed_at(self) -> int:
        """For a web process, which knows from its own heartbeat, without a trip to Redis."""
        if now() - self._heard_at > OUTAGE_MS:
            self._beat("web")
        return self._resumed_at

    def up_since(self) -> int | None:
        """None while a role is silent, or has yet to note that it was."""
        silence, resumed_at = self.scripts.run("silence", [HEARTBEATS], [])
        return None if silence > DOUBT_MS else int(resumed_at)

    def _beat(self, role: str) -> None:
        with suppress(RedisError):  # a Redis that takes no heartbeat takes no move either
            resumed_at = self.scripts.run("heartbeat", [HEARTBEATS], [role, OUTAGE_MS, now()])
            self._resumed_at, self._heard_at = int(resumed_at), now()
