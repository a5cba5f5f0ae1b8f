"""What each client has had of the service."""

from collections.abc import Iterable
from typing import NamedTuple

from service import keys
from service.store.script import Script, Scripts
from service.store.shards import Shards

CHARGE = Script(__package__, "charge")
COUNT_REQUEST = Script(__package__, "count_request")


class Share(NamedTuple):
    """How much of something a client may have. 0 is no limit."""

    client: str = ""
    allowed: int = 0


NO_LIMIT = Share()


class Shares:
    """Its use of the workers beyond its share, as a debt that time pays off."""

    def __init__(self, shards: Shards, scripts: Scripts, queue: str) -> None:
        self.shard, self.scripts, self.queue = shards.of(keys.SERVICE), scripts, queue

    def charge(self, client: str, seconds: float) -> float:
        """Add the time that the client's share takes to cover some work. Gives its debt."""
        return int(self.scripts.run(CHARGE, [self._key(client)], [round(seconds * 1000)])) / 1000

    def debts(self, clients: Iterable[str]) -> dict[str, float]:
        return {c: max(0, self.shard.send(("PTTL", self._key(c)))) / 1000 for c in clients}

    def _key(self, client: str) -> str:
        return keys.key(keys.SERVICE, f"debt:{self.queue}:{client}")


class Rates:
    def __init__(self, scripts: Scripts) -> None:
        self.scripts = scripts

    def count(self, client: str, window_ms: int) -> tuple[int, int]:
        """How many requests the client has made in its window, and the milliseconds left of it."""
        used = [keys.key(keys.SERVICE, f"rate:{client}")]
        count, left = self.scripts.run(COUNT_REQUEST, used, [window_ms])
        return count, left
