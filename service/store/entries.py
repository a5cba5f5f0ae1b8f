"""A game's events as the bytes that were stored, which can be read without knowing the game.

They are in a stream, or packed into a string under the same key. That can happen between any two
reads, so each read takes either.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
from redis.exceptions import ResponseError

from cardfold.engine.errors import Problem, require_known
from cardfold.engine.limits import NEWEST_FORMAT
from service.store import keys, packed
from service.store.batcher import Command
from service.store.damage import MISSHAPEN, damaged
from service.store.shards import Shards

BATCH = 250  # events read at once: few enough that other requests hardly notice
LOGS_AT_ONCE = 25  # likewise


class Entries:
    def __init__(self, shards: Shards) -> None:
        self.shards = shards

    def read(self, game_id: str, after: int, limit: int = BATCH) -> list[bytes]:
        """Those that follow number `after`, without a gap. Raises Damaged."""
        return list(islice(self._some(game_id, after, limit), limit))

    def between(self, game_id: str, after: int, until: int) -> Iterator[bytes]:
        while after < until:
            before, wanted = after, until - after
            for event in islice(self._some(game_id, after, min(BATCH, wanted)), wanted):
                yield event
                after += 1
            if after == before:
                raise self._lacking(game_id, after + 1)

    def whole_logs(self, game_ids: Sequence[str]) -> Iterator[list[bytes] | Problem]:
        """Each game's events, or why they cannot be read, in few trips."""
        for start in range(0, len(game_ids), LOGS_AT_ONCE):
            some = game_ids[start : start + LOGS_AT_ONCE]
            values = self.shards.attempt([("GET", keys.game(i, "events")) for i in some])
            found = dict(zip(some, values, strict=True))
            streams = [game_id for game_id in some if is_wrong_type(found[game_id])]
            firsts = self.shards.attempt([_range(game_id, 0, BATCH) for game_id in streams])
            found.update(zip(streams, firsts, strict=True))
            for game_id in some:
                try:
                    yield self._whole(game_id, found[game_id])
                except Problem as problem:
                    yield problem

    def _whole(self, game_id: str, found: Any) -> list[bytes]:
        if isinstance(found, bytes):
            return list(packed.decode(game_id, found).events())
        events = _events(game_id, 0, found) if isinstance(found, list) else []
        while len(events) % BATCH == 0 and (more := list(self._some(game_id, len(events), BATCH))):
            events += more
        if not events:
            raise self._lacking(game_id, 1)
        return events

    def _some(self, game_id: str, after: int, count: int) -> Iterator[bytes]:
        """At most `count` from a stream. A packed game is read whole anyway, so all its rest."""
        try:
            return iter(_events(game_id, after, self._send(game_id, _range(game_id, after, count))))
        except ResponseError as error:
            if not is_wrong_type(error):
                raise
        value = self.packed_value(game_id)
        return iter(()) if value is None else packed.decode(game_id, value).events(after)

    def packed_value(self, game_id: str) -> bytes | None:
        try:
            value: bytes | None = self._send(game_id, ("GET", keys.game(game_id, "events")))
        except ResponseError as error:
            raise (unknown_form() if is_wrong_type(error) else error) from None
        return value

    def require_whole(self, game_id: str) -> None:
        """Entries lost from the end leave no gap, but the stream remembers its highest id."""
        with suppress(ResponseError):  # deleted meanwhile, or packed
            redis = self.shards.of(game_id[0]).redis
            stream: Any = redis.xinfo_stream(keys.game(game_id, "events"))
            if stream["last-generated-id"] != b"0-%d" % stream["length"]:
                raise damaged("Game", game_id, f"event {stream['length'] + 1} is missing")

    def exists(self, game_id: str) -> bool:
        return bool(self._send(game_id, ("EXISTS", keys.game(game_id, "events"))))

    def _lacking(self, game_id: str, seq: int) -> Problem:
        if self.exists(game_id):
            return damaged("Game", game_id, f"event {seq} is missing")
        return no_such_game()

    def _send(self, game_id: str, command: Command) -> Any:
        return self.shards.of(game_id[0]).send(command)


def _range(game_id: str, after: int, count: int) -> Command:
    return "XRANGE", keys.game(game_id, "events"), f"0-{after + 1}", "+", "COUNT", count


def _events(game_id: str, after: int, entries: list[Any]) -> list[bytes]:
    events, known = [], None
    for seq, (entry, fields) in enumerate(entries, after + 1):
        if entry != b"0-%d" % seq:
            raise damaged("Game", game_id, f"event {seq} is missing")
        if fields[:2] != known:
            if not (fields[0] == b"format" and fields[1].isdigit()):
                raise damaged("Game", game_id, f"event {seq} cannot be read")
            require_known(int(fields[1]), NEWEST_FORMAT, "format")
            known = fields[:2]
        if fields[-2] != b"event":
            raise damaged("Game", game_id, f"event {seq} cannot be read")
        events.append(fields[-1])
    return events


def is_end(event: bytes) -> bool:
    with suppress(*MISSHAPEN):
        return bool(msgspec.json.decode(event)["type"] == "game_finished")
    return False


def is_wrong_type(reply: object) -> bool:
    return isinstance(reply, ResponseError) and "WRONGTYPE" in str(reply)


def no_such_game() -> Problem:
    return Problem("not_found", "There is no game with this id. It may have been deleted.")


def unknown_form() -> Problem:
    detail = "This game is stored in a form that this release of cardfold does not know."
    return Problem("storage_unavailable", detail, retry_after=60)
