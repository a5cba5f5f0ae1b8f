"""A game's events as the bytes that were stored, which can be read without knowing the game.

They are in a stream, or packed into a string under the same key. That can happen between any two
reads, so each read takes either.
"""

from collections import deque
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
from service.store.shards import Awaited, Shards

BATCH = 250  # events read at once: few enough that other requests hardly notice
LOGS_AHEAD = 25  # likewise
_FORMATS = tuple(b"%d" % number for number in range(1, NEWEST_FORMAT + 1))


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
        """Each game's events, or why they cannot be read. Redis reads on while they are used."""
        asking = map(self._ask_in_both_forms, game_ids)
        asked = deque(islice(asking, LOGS_AHEAD))
        for game_id in game_ids:
            asked.extend(islice(asking, 1))
            try:
                yield self._whole(game_id, *(reply() for reply in asked.popleft()))
            except Problem as problem:
                yield problem

    def _ask_in_both_forms(self, game_id: str) -> tuple[Awaited, Awaited]:
        as_packed = self.shards.post(("GET", keys.game(game_id, "events")))
        return as_packed, self.shards.post(_range(game_id, 0, BATCH))

    def _whole(self, game_id: str, value: Any, entries: Any) -> list[bytes]:
        if isinstance(value, bytes):
            return list(packed.decode(game_id, value).events())
        events = _events(game_id, 0, entries) if isinstance(entries, list) else []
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
    events = [
        fields[-1]
        for _, fields in entries
        if fields[0] == b"format" and fields[1] in _FORMATS and fields[-2] == b"event"
    ]
    if entries and entries[-1][0] != b"0-%d" % (after + len(events)):  # as ids only ever rise
        _raise_first_fault(game_id, after, entries)
    return events


def _raise_first_fault(game_id: str, after: int, entries: list[Any]) -> None:
    for seq, (entry, fields) in enumerate(entries, after + 1):
        if entry != b"0-%d" % seq:
            raise damaged("Game", game_id, f"event {seq} is missing")
        if fields[0] == b"format" and fields[1].isdigit():
            require_known(int(fields[1]), NEWEST_FORMAT, "format")
        if fields[0] != b"format" or fields[1] not in _FORMATS or fields[-2] != b"event":
            raise damaged("Game", game_id, f"event {seq} cannot be read")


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
