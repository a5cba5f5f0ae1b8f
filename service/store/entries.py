"""A game's events as the bytes that were stored, which can be read without knowing the game."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from redis import Redis
from redis.exceptions import ResponseError

from cardfold.engine.errors import Problem, require_known
from cardfold.engine.limits import NEWEST_FORMAT
from service.store import keys
from service.store.damage import damaged
from service.store.shards import Shards

BATCH = 250  # events read at once: few enough that other requests hardly notice


class Entries:
    def __init__(self, shards: Shards) -> None:
        self.shards = shards

    def read(self, game_id: str, after: int, limit: int = BATCH) -> list[bytes]:
        """Those that follow number `after`, without a gap. Raises Damaged."""
        stream = keys.game(game_id, "events")
        entries: Any = self._redis(game_id).xrange(stream, f"0-{after + 1}", "+", limit)
        return [_event(game_id, seq, *entry) for seq, entry in enumerate(entries, after + 1)]

    def between(self, game_id: str, after: int, until: int) -> Iterator[bytes]:
        while after < until:
            if not (batch := self.read(game_id, after, min(BATCH, until - after))):
                if self.exists(game_id):
                    raise damaged("Game", game_id, f"event {after + 1} is missing")
                raise no_such_game()
            yield from batch
            after += len(batch)

    def require_whole(self, game_id: str) -> None:
        """Entries lost from the end leave no gap, but the stream remembers its highest id."""
        with suppress(ResponseError):  # deleted meanwhile
            stream: Any = self._redis(game_id).xinfo_stream(keys.game(game_id, "events"))
            if stream["last-generated-id"] != b"0-%d" % stream["length"]:
                raise damaged("Game", game_id, f"event {stream['length'] + 1} is missing")

    def exists(self, game_id: str) -> bool:
        return bool(self._redis(game_id).exists(keys.game(game_id, "events")))

    def _redis(self, game_id: str) -> Redis:
        return self.shards.of(game_id[0]).redis


def _event(game_id: str, seq: int, entry: bytes, fields: dict[bytes, bytes]) -> bytes:
    if entry != b"0-%d" % seq:
        raise damaged("Game", game_id, f"event {seq} is missing")
    if not (fields.get(b"format", b"").isdigit() and b"event" in fields):
        raise damaged("Game", game_id, f"event {seq} cannot be read")
    require_known(int(fields[b"format"]), NEWEST_FORMAT, "format")
    return fields[b"event"]


def no_such_game() -> Problem:
    return Problem("not_found", "There is no game with this id. It may have been deleted.")
