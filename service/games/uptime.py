"""When the service was down, so that no player pays for that."""

import threading
from collections.abc import Sequence

from cardfold.engine.table import Table
from service import keys
from service.clock import now
from service.store.script import Invocation, Script, Scripts

BEAT_SECONDS = 0.5
DOUBT_MS = 1_000  # after this silence, clocks hold until it is clear whether it is an outage
OUTAGE_MS = 2_000
MOST_GRACE_SECONDS = 60

Outages = Sequence[tuple[int, int]]  # when each began and ended, in order. They can overlap

HEARTBEAT = Script(__package__, "heartbeat")
SILENCE = Script(__package__, "silence")


def deadline_after(outages: Outages, table: Table) -> int | None:
    """The table's deadline, with the time of each outage given back, and a while to return."""
    if (deadline := table.deadline) is None:
        return None
    grace = 1000 * min(table.created.move_seconds or 0, MOST_GRACE_SECONDS)
    counted_until = table.turn_began_at
    for began, ended in outages:
        if ended > counted_until:
            deadline = max(deadline + ended - max(began, counted_until), ended + grace)
            counted_until = ended
    return deadline


class Uptime:
    """The roles `web` and `bots` each have a heartbeat. One that never had any counts as up.

    In a cluster each tag has its own, as an outage may be of one shard alone.
    """

    def __init__(self, scripts: Scripts) -> None:
        self.scripts, self._home = scripts, scripts.shards.home
        self._heard_at = dict.fromkeys(map(self._home, keys.TAGS), 0)
        self._outages: dict[str, Outages] = dict.fromkeys(self._heard_at, ())

    def keep_beating(self, role: str, stop: threading.Event) -> None:
        while not stop.is_set():
            self._beat(role, *self._heard_at)
            stop.wait(BEAT_SECONDS)

    def outages(self, game_id: str) -> Outages:
        """As this web process's last heartbeat told them, with any that was still going on."""
        home = self._home(game_id[0])
        if now() - self._heard_at[home] > OUTAGE_MS:
            self._beat("web", home)
        return self._outages[home]

    def resumed_at(self, game_id: str) -> int:
        return max((ended for _, ended in self.outages(game_id)), default=0)

    def past_outages(self, game_id: str) -> Outages | None:
        """None while a role is silent, or has yet to note that it was."""
        silence, outages = self.scripts.run(SILENCE, _keys(self._home(game_id[0])), [])
        return None if silence > DOUBT_MS else _read(outages)

    def await_service(self, game_id: str) -> None:
        """For a game that comes from another store: here, a role that never beat is down."""
        home = self._home(game_id[0])
        self.scripts.shards.gather(("HSETNX", _keys(home)[0], role, 0) for role in ("web", "bots"))

    def _beat(self, role: str, *homes: str) -> None:
        calls: list[Invocation] = [(_keys(home), [role, OUTAGE_MS, now()]) for home in homes]
        for home, reply in zip(homes, self.scripts.attempt_all(HEARTBEAT, calls), strict=True):
            if not isinstance(reply, Exception):  # a Redis that takes no heartbeat takes no move
                self._outages[home], self._heard_at[home] = _read(reply), now()


def _read(outages: bytes) -> Outages:
    times = [int(time) for time in outages.split()]
    return sorted(zip(times[::2], times[1::2], strict=True))


def _keys(home: str) -> list[str]:
    """With one that does not exist, a slot that is moving refuses this as it refuses moves."""
    return [keys.key(home, "heartbeats"), keys.probe(home)]
