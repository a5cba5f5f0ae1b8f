"""What each client has had of the service."""

from typing import NamedTuple

from service import keys
from service.store.script import Script, Scripts

CHARGE = Script(__package__, "charge")
COUNT_REQUEST = Script(__package__, "count_request")


class Share(NamedTuple):
    """How much of something a client may have. 0 is no limit."""

    client: str = ""
    allowed: int = 0


NO_LIMIT = Share()


class Usage:
    """A client's use of a queue's workers beyond its share is a debt, which time pays off."""

    def __init__(self, scripts: Scripts) -> None:
        self.scripts = scripts

    def charge(self, queue: str, client: str, seconds: float) -> None:
        """Add the time that the client's share takes to cover some work."""
        self.scripts.run(CHARGE, [_debt(queue, client)], [round(seconds * 1000)])

    def debt(self, queue: str, client: str) -> float:
        return max(0, int(self.scripts.shards.send(("PTTL", _debt(queue, client))))) / 1000

    def count_request(self, client: str, window_ms: int) -> tuple[int, int]:
        """How many the client has made in its window, and the milliseconds left of it."""
        used = [keys.key(keys.SERVICE, f"rate:{client}")]
        count, left = self.scripts.run(COUNT_REQUEST, used, [window_ms])
        return count, left


def _debt(queue: str, client: str) -> str:
    return keys.key(keys.SERVICE, f"debt:{queue}:{client}")
