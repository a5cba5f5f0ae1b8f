"""The feed: a stream for each tag, with an entry for each stream that has ended."""

import heapq
import secrets
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cardfold.engine.errors import Problem
from service import keys
from service.store.cursor import Cursor, Place
from service.store.script import Invocation, Script, Scripts

CHANNELS = [keys.key(tag, "feed") for tag in keys.TAGS]
IDENTIFY, READ_FEED = Script(__package__, "identify"), Script(__package__, "read_feed")


class Entry(NamedTuple):
    position: int
    epoch: str
    id: str
    ended_at: int

    @property
    def place(self) -> Place:
        return Place(self.epoch, self.position)


class Feed:
    def __init__(self, scripts: Scripts) -> None:
        self.scripts = scripts

    def start(self) -> Cursor:
        name = keys.key(keys.SERVICE, "name")
        return Cursor(self.scripts.run(IDENTIFY, [name], [secrets.token_hex(6)], True).decode())

    def after(self, cursor: Cursor, limit: int) -> list[Entry]:
        """Only what the replicas have too, so that a clean failover spoils no cursor."""
        if cursor.is_at_start and cursor != self.start():
            raise _stale()
        count = limit // 8 + 2  # twice a tag's share; one that has more is asked again
        calls = [_reading(*pair, count) for pair in zip(keys.TAGS, cursor.places, strict=True)]
        firsts = self.scripts.run_all(READ_FEED, calls, confirmed=True)
        return list(islice(heapq.merge(*(self._going_on(one, count) for one in firsts)), limit))

    def _going_on(self, lines: list[bytes] | None, count: int) -> Iterator[Entry]:
        while lines is not None:
            yield from map(_entry, lines)  # lazily, as half of them stay off the page
            if len(lines) < count:
                return
            last = _entry(lines[-1])
            lines = self.scripts.run(READ_FEED, *_reading(last.id[0], last.place, count), True)
        raise _stale()


def _reading(tag: str, place: Place, count: int) -> Invocation:
    return keys.of_feed(tag), [*place, count]


def _entry(line: bytes) -> Entry:
    position, epoch, its_id, ended_at = line.decode().split()
    return Entry(int(position), epoch, its_id, int(ended_at))


def _stale() -> Problem:
    return Problem(
        "stale_cursor",
        "This cursor is from another store, or points into history that a failover or a restore "
        "has lost. Read the feed again from its start, without `after`.",
    )
