"""Who is there: a player who waits for a turn, or has just made a request.

A caller may be there for one contest alone. It is then known by its id and that contest's, joined.
"""

import threading
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter

from service import keys
from service.clock import now
from service.store.batcher import Command
from service.store.shards import Shards

PRESENT_MS = 8_000
BEAT_SECONDS = 2.5


class Presence:
    """Each process vouches for its own callers, so those of one that dies soon count as gone."""

    def __init__(self, shards: Shards) -> None:
        self.shards = shards
        self._waiting, self._noted = Counter[str](), set[str]()  # at the last beat, or since
        self._beating: threading.Thread | None = None

    def note(self, caller: str) -> None:
        if caller not in self._noted and caller not in self._waiting:
            self._noted.add(caller)
            self._renew([caller])
        if not self._beating:
            self._beating = threading.Thread(target=self._keep_beating, daemon=True)
            self._beating.start()

    @contextmanager
    def waiting(self, caller: str) -> Iterator[None]:
        self._waiting[caller] += 1
        try:
            yield
        finally:
            self._waiting[caller] -= 1
            if not self._waiting[caller]:
                del self._waiting[caller]

    def among(self, players: Collection[str], contest_id: str) -> set[str]:
        there = self._there([*players, *(player + contest_id for player in players)])
        return {player for player in players if {player, player + contest_id} & there}

    def _there(self, callers: Collection[str]) -> set[str]:
        groups, moment = _by_tag(callers), now()
        commands = [("ZMSCORE", keys.key(group[0][0], "present"), *group) for group in groups]
        found = zip(groups, self.shards.attempt(commands), strict=True)
        pairs = (zip(ids, ends, strict=True) for ids, ends in found if isinstance(ends, list))
        return {caller for some in pairs for caller, until in some if float(until or 0) > moment}

    def _keep_beating(self) -> None:
        while True:
            time.sleep(BEAT_SECONDS)
            earlier, self._noted = self._noted, set(self._waiting)
            self._renew(self._noted)
            sets = {keys.key(caller[0], "present") for caller in list(earlier)}
            self.shards.attempt(("ZREMRANGEBYSCORE", one, 0, now()) for one in sets)

    def _renew(self, callers: Iterable[str]) -> None:
        """A failure costs nobody more than a place at the next tables."""
        until, commands = now() + PRESENT_MS, list[Command]()
        for group in _by_tag(callers):
            scored = (part for caller in group for part in (until, caller))
            commands.append(("ZADD", keys.key(group[0][0], "present"), *scored))
        self.shards.attempt(commands)


def _by_tag(callers: Iterable[str]) -> list[list[str]]:
    return [list(group) for _, group in groupby(sorted(callers), itemgetter(0))]
