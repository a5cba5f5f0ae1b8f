"""When the service last came back from an outage, so that no player pays for one."""

import threading

from cardfold.engine.table import Table
from service.clock import now
from service.store import keys
from service.store.script import Call, Scripts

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
    """The roles `web` and `bots` each have a heartbeat. One that never had any counts as up.

    In a cluster each tag has its own, as an outage may be of one shard alone.
    """

    def __init__(self, scripts: Scripts) -> None:
        self.scripts, self._home = scripts, scripts.shards.home
        self._resumed_at = dict.fromkeys(map(self._home, keys.TAGS), 0)
        self._heard_at = self._resumed_at.copy()

    def keep_beating(self, role: str, stop: threading.Event) -> None:
        while not stop.is_set():
            self._beat(role, *self._heard_at)
            stop.wait(BEAT_SECONDS)

    def resumed_at(self, game_id: str) -> int:
        """For a web process, which knows from its own heartbeat, without a trip to Redis."""
        home = self._home(game_id[0])
        if now() - self._heard_at[home] > OUTAGE_MS:
            self._beat("web", home)
        return self._resumed_at[home]

    def up_since(self, game_id: str) -> int | None:
        """None while a role is silent, or has yet to note that it was."""
        silence, resumed_at = self.scripts.run("silence", _keys(self._home(game_id[0])), [])
        return None if silence > DOUBT_MS else int(resumed_at)

    def await_service(self, game_id: str) -> None:
        """For a game that comes from another store: here, a role that never beat is down."""
        home = self._home(game_id[0])
        self.scripts.shards.gather(("HSETNX", _keys(home)[0], role, 0) for role in ("web", "bots"))

    def _beat(self, role: str, *homes: str) -> None:
        calls: list[Call] = [(_keys(home), [role, OUTAGE_MS, now()]) for home in homes]
        for home, reply in zip(homes, self.scripts.attempt_all("heartbeat", calls), strict=True):
            if not isinstance(reply, Exception):  # a Redis that takes no heartbeat takes no move
                self._resumed_at[home], self._heard_at[home] = int(reply), now()


def _keys(home: str) -> list[str]:
    """With one that does not exist, a slot that is moving refuses this as it refuses moves."""
    return [keys.key(home, "heartbeats"), keys.probe(home)]
