"""The feed: a stream for each tag, with an entry for each finished game. See scripts/feed.lua."""

import heapq
import secrets
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cardfold.engine.errors import Problem
from service.store import keys
from service.store.cursor import Cursor, Place
from service.store.script import Call, Scripts
from service.store.shards import Shards

CHANNELS = [keys.key(tag, "feed") for tag in keys.TAGS]
ADOPTED_AT_ONCE = 50  # of each tag
SAMPLE = 8  # likewise


class Entry(NamedTuple):
    position: int
    epoch: str
    game_id: str
    finished_at: int

    @property
    def place(self) -> Place:
        return Place(self.epoch, self.position)


class Feed:
    def __init__(self, shards: Shards, scripts: Scripts) -> None:
        self.shards, self.scripts = shards, scripts

    def start(self) -> Cursor:
        name = keys.key(keys.SERVICE, "name")
        return Cursor(self.scripts.commit("identify", [name], [secrets.token_hex(6)]).decode())

    def after(self, cursor: Cursor, limit: int) -> list[Entry]:
        """Only what the replicas have too, so that a clean failover spoils no cursor."""
        if cursor.is_at_start and cursor != self.start():
            raise _stale()
        count = limit // 8 + 2  # twice a tag's share; one that has more is asked again
        calls = [_reading(*pair, count) for pair in zip(keys.TAGS, cursor.places, strict=True)]
        firsts = self.scripts.run_all("read_feed", calls, confirmed=True)
        return list(islice(heapq.merge(*(self._going_on(one, count) for one in firsts)), limit))

    def _going_on(self, lines: list[bytes] | None, count: int) -> Iterator[Entry]:
        while lines is not None:
            yield from map(_entry, lines)  # lazily, as half of them stay off the page
            if len(lines) < count:
                return
            last = _entry(lines[-1])
            lines = self.scripts.commit("read_feed", *_reading(last.game_id[0], last.place, count))
        raise _stale()

    def drop_if_gone(self, game_id: str) -> bool:
        tag = game_id[0]
        used = [*keys.of_game(game_id), keys.key(tag, "unfinished"), *keys.of_feed(tag)]
        return bool(self.scripts.run("drop_if_gone", used, [game_id]))

    def adopt(self, tag: str) -> None:
        """What the first release has finished. A reader does not wait for this, but does it too."""
        self.scripts.run("adopt", keys.of_feed(tag), [ADOPTED_AT_ONCE])

    def missing_in_a_sample(self) -> list[str]:
        """Games that the first release has deleted. It cannot delete one that is packed."""
        asked = [("ZRANDMEMBER", keys.key(tag, "unpacked"), SAMPLE) for tag in keys.TAGS]
        sample = [
            game_id.decode() for ids in self.shards.gather_available(asked) for game_id in ids or ()
        ]
        exist = self.shards.attempt([("EXISTS", keys.game(one, "events")) for one in sample])
        return [game_id for game_id, exists in zip(sample, exist, strict=True) if not exists]


def _reading(tag: str, place: Place, count: int) -> Call:
    return keys.of_feed(tag), [*place, count]


def _entry(line: bytes) -> Entry:
    position, epoch, game_id, finished_at = line.decode().split()
    return Entry(int(position), epoch, game_id, int(finished_at))


def _stale() -> Problem:
    return Problem(
        "stale_cursor",
        "This cursor is from another store, or points into history that a failover or a restore "
        "has lost. Read the feed again from its start, without `after`.",
    )
