"""A stream's events as the bytes that were stored.

They are in a stream, or packed into a string under the same key. That can happen between any two
reads, so each read takes either.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from redis.exceptions import ResponseError

from cardfold.engine.errors import Problem, require_known
from service import keys
from service.store import packed
from service.store.batcher import Command, Reply, paired
from service.store.damage import MISSHAPEN, damaged
from service.store.shards import Awaited, Shards

BATCH = 250  # events read at once: few enough that other requests hardly notice
LOGS_AHEAD = 25  # likewise
GONE, PACKED, ANY, NOT_GONE = b"", b"packed", b"*", b"+"  # in place of a latest append


class Entries:
    def __init__(self, shards: Shards, noun: str, newest_format: int) -> None:
        self.shards, self.noun, self._newest = shards, noun, newest_format
        self._formats = tuple(b"%d" % number for number in range(1, newest_format + 1))

    def read(self, its_id: str, after: int, limit: int = BATCH) -> list[bytes]:
        """Those that follow number `after`, without a gap. Raises Damaged."""
        return list(islice(self._some(its_id, after, limit), limit))

    def between(self, its_id: str, after: int, until: int) -> Iterator[bytes]:
        while after < until:
            before, wanted = after, until - after
            for event in islice(self._some(its_id, after, min(BATCH, wanted)), wanted):
                yield event
                after += 1
            if after == before:
                raise self._lacking(its_id, after + 1)

    def whole_logs(self, its_ids: Sequence[str]) -> Iterator[list[bytes] | Problem]:
        """Each stream's events, or why they cannot be read. Redis reads on while they are used."""
        asking = map(self._ask_in_both_forms, its_ids)
        asked = deque(islice(asking, LOGS_AHEAD))
        for its_id in its_ids:
            asked.extend(islice(asking, 1))
            try:
                yield self._whole(its_id, *(reply() for reply in asked.popleft()))
            except Problem as problem:
                yield problem

    def _ask_in_both_forms(self, its_id: str) -> tuple[Awaited, Awaited]:
        as_packed = self.shards.post(("GET", self._key(its_id)))
        return as_packed, self.shards.post(self._range(its_id, 0, BATCH))

    def _whole(self, its_id: str, value: Reply, entries: Reply) -> list[bytes]:
        if isinstance(value, bytes):
            return list(self.unpack(its_id, value).events())
        events = self._events(its_id, 0, entries) if isinstance(entries, list) else []
        while len(events) % BATCH == 0 and (more := list(self._some(its_id, len(events), BATCH))):
            events += more
        if not events:
            raise self._lacking(its_id, 1)
        return events

    def _some(self, its_id: str, after: int, count: int) -> Iterator[bytes]:
        """At most `count` from a stream. A packed one is read whole anyway, so all its rest."""
        try:
            return iter(
                self._events(its_id, after, self.shards.send(self._range(its_id, after, count)))
            )
        except ResponseError as error:
            if not is_wrong_type(error):
                raise
        value = self.packed_value(its_id)
        return iter(()) if value is None else self.unpack(its_id, value).events(after)

    def packed_value(self, its_id: str) -> bytes | None:
        try:
            value: bytes | None = self.shards.send(("GET", self._key(its_id)))
        except ResponseError as error:
            raise (self.unknown_form() if is_wrong_type(error) else error) from None
        return value

    def require_whole(self, its_id: str) -> None:
        """Entries lost from the end leave no gap, but the stream remembers its highest id."""
        with suppress(ResponseError):  # deleted meanwhile, or packed
            stream = paired(self.shards.send(("XINFO", "STREAM", self._key(its_id))))
            if stream[b"last-generated-id"] != b"0-%d" % stream[b"length"]:
                raise self.damaged(its_id, f"event {stream[b'length'] + 1} is missing")

    def exists(self, its_id: str) -> bool:
        return bool(self.shards.send(("EXISTS", self._key(its_id))))

    def latest_append(self, its_id: str) -> bytes:
        """Whatever else is wrong with it, as scripts/write_if.lua sees it."""
        try:
            newest = self.shards.send(("XREVRANGE", self._key(its_id), "+", "-", "COUNT", 1))
        except ResponseError as error:
            if is_wrong_type(error):
                return PACKED
            raise
        return b"".join(newest[0][1][3:4]) if newest else GONE

    def unpack(self, its_id: str, value: bytes) -> packed.Packed:
        try:
            return packed.decode(value)
        except MISSHAPEN:
            raise self.damaged(its_id, "its packed events cannot be read") from None

    def damaged(self, its_id: str, fault: str) -> Problem:
        return damaged(self.noun, its_id, fault)

    def not_found(self) -> Problem:
        detail = f"There is no {self.noun} with this id. It may have been deleted."
        return Problem("not_found", detail)

    def unknown_form(self) -> Problem:
        detail = (
            f"This {self.noun} is stored in a form that this release of cardfold does not know."
        )
        return Problem("storage_unavailable", detail, retry_after=60)

    def _lacking(self, its_id: str, seq: int) -> Problem:
        if self.exists(its_id):
            return self.damaged(its_id, f"event {seq} is missing")
        return self.not_found()

    def _key(self, its_id: str) -> str:
        return keys.part(self.noun, its_id, "events")

    def _range(self, its_id: str, after: int, count: int) -> Command:
        return "XRANGE", self._key(its_id), f"0-{after + 1}", "+", "COUNT", count

    def _events(self, its_id: str, after: int, entries: list[Reply]) -> list[bytes]:
        events = [fields[-1] for _, fields in entries if self._is_event(fields)]
        if entries and entries[-1][0] != b"0-%d" % (after + len(events)):  # as ids only ever rise
            self._raise_first_fault(its_id, after, entries)
        return events

    def _is_event(self, fields: list[bytes]) -> bool:
        return fields[0] == b"format" and fields[1] in self._formats and fields[-2] == b"event"

    def _raise_first_fault(self, its_id: str, after: int, entries: list[Reply]) -> None:
        for seq, (entry, fields) in enumerate(entries, after + 1):
            if entry != b"0-%d" % seq:
                raise self.damaged(its_id, f"event {seq} is missing")
            if fields[0] == b"format" and fields[1].isdigit():
                require_known(int(fields[1]), self._newest, "format")
            if not self._is_event(fields):
                raise self.damaged(its_id, f"event {seq} cannot be read")


def is_wrong_type(reply: object) -> bool:
    return isinstance(reply, ResponseError) and "WRONGTYPE" in str(reply)
