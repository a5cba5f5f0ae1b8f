"""The event store: a stream for each aggregate, with entry ids 0-<seq>. Append, fold and wait."""

import secrets
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Generic, NamedTuple, Protocol, TypeVar

from redis.exceptions import ResponseError

from cardfold.engine.errors import require_known
from service import keys
from service.store.batcher import Command
from service.store.damage import MISSHAPEN
from service.store.database import Database
from service.store.entries import ANY, GONE, PACKED, Entries, is_wrong_type
from service.store.packed import Packed
from service.store.receipts import NO_RECEIPT, Receipt, Repeated
from service.store.replication import unconfirmed
from service.store.script import Script

S = TypeVar("S")

APPEND, LOAD, WRITE_IF = (Script(__package__, name) for name in ("append", "load", "write_if"))
SNAPSHOT_EVERY = 32  # events: a snapshot is several times the size of one
SHORT_STREAM = 200  # events: once it is packed, a snapshot would double it, and save a millisecond
REMEMBERED = 2_000  # aggregates of each kind, in each process


class Aggregate(Protocol[S]):
    """A kind of thing whose state is a fold over its events."""

    noun: str
    format: int  # of the events that it writes. It reads all earlier ones
    notes: Sequence[str]  # strings that are kept beside a stream, and are read with it

    def fold(self, its_id: str, state: S | None, events: Iterator[bytes]) -> S:
        """From the first event, without a state. Raises one of MISSHAPEN if they do not fit."""

    def to_snapshot(self, state: S) -> bytes: ...

    def from_snapshot(self, snapshot: bytes) -> S:
        """Raises one of MISSHAPEN for one that other code has made."""


class Version(NamedTuple):
    seq: int = 0
    append_id: bytes = GONE  # random, and of the latest


NEW = Version()


class Stored(NamedTuple, Generic[S]):
    state: S
    version: Version
    notes: Sequence[bytes | None] = ()
    receipt: bytes | None = None  # of the request that it was loaded for, if that was made before


class Append(NamedTuple, Generic[S]):
    """All that is stored in one step."""

    events: Sequence[bytes]
    state: S  # that they lead to
    writes: Sequence[Command] = ()  # to keys of the same tag, such as indexes
    receipt: Receipt = NO_RECEIPT
    is_last: bool = False
    format: int = 0  # if it is not today's


class Head(NamedTuple):
    """What load.lua says of a stream."""

    version: Version
    format: bytes
    receipt: bytes | None
    notes: list[bytes | None]
    snapshot: bytes | None
    tail: list[bytes] | None  # the events since the snapshot, or else since the caller's version
    packed: Packed | None = None


class StreamMoved(Exception):
    pass


class Streams(Generic[S]):
    def __init__(self, database: Database, aggregate: Aggregate[S]) -> None:
        self.database, self.aggregate = database, aggregate
        self.entries = Entries(database.shards, aggregate.noun, aggregate.format)
        self.recent = OrderedDict[str, Stored[S]]()  # as this process last saw each

    def key(self, its_id: str, part: str = "events") -> str:
        """That of the events also names the stream's channel."""
        return keys.part(self.aggregate.noun, its_id, part)

    def append(self, its_id: str, after: Version, append: Append[S]) -> Version:
        """All or nothing. Raises StreamMoved unless `after` is still the latest, or Repeated."""
        version = Version(after.seq + len(append.events), secrets.token_hex(6).encode())
        stream, receipt = self.key(its_id), append.receipt
        fields = ("format", append.format or self.aggregate.format, "append", version.append_id)
        # The events go first: Redis refuses a script for want of memory only at its first write.
        writes: list[Command] = [
            ("XADD", stream, f"0-{seq}", *fields, "event", event)
            for seq, event in enumerate(append.events, after.seq + 1)
        ]
        crosses = after.seq // SNAPSHOT_EVERY < version.seq // SNAPSHOT_EVERY
        if crosses or append.is_last or not after.seq:
            writes.append(self._snapshot(its_id, append.state, version))
        writes += (*receipt.writes(), *append.writes, ("WAKE", stream))
        used = [stream, keys.key(its_id[0], "counters"), receipt.key or stream]
        reply = self.database.scripts.write(APPEND, used, [*after, version.append_id], writes)
        if isinstance(reply, bytes):
            raise Repeated(reply)
        if not (reply == 1 or (reply == -1 and self._was_packed_at(its_id, version))):
            raise StreamMoved
        self._remember(its_id, Stored(append.state, version))
        return version

    def load(self, its_id: str, receipt_key: str = "") -> Stored[S]:
        known = self.recent.get(its_id)
        head = self.head(its_id, receipt_key, known.version if known else NEW)
        if (state := self._catch_up(its_id, head, known)) is None:
            state = self._rebuild(its_id, head)
        self._remember(its_id, stored := Stored(state, head.version, head.notes, head.receipt))
        return stored

    def wait(self, its_id: str, ready: Callable[[Stored[S]], bool], seconds: float) -> Stored[S]:
        """As it is once it is ready, or when the time is up."""
        notifier = self.database.notifier
        return notifier.wait(self.key(its_id), lambda: self.load(its_id), ready, seconds)

    def has(self, its_id: str, earlier: Version, latest: Version) -> bool:
        """Whether an earlier version is still part of it, as a failover may have lost that."""
        entries = (
            () if earlier == latest else self.database.shards.send(self._entry(its_id, earlier.seq))
        )
        return earlier == latest or any(earlier.append_id in fields for _, fields in entries)

    def confirm(self, its_id: str, seq: int) -> None:
        """Before anything is built on an event that another wrote: the replicas must have it."""
        with suppress(ResponseError):  # packed, and so long since
            if not self.database.shards.send(self._entry(its_id, seq), confirmed=True):
                raise unconfirmed()

    def _entry(self, its_id: str, seq: int) -> Command:
        return "XRANGE", self.key(its_id), f"0-{seq}", f"0-{seq}"

    def write_if(self, its_id: str, latest: bytes, writes: Sequence[Command]) -> None:
        """Write beside a stream, unless it has moved on from that append."""
        self.database.scripts.write(WRITE_IF, [self.key(its_id)], [latest], writes, confirmed=False)

    def delete(self, its_id: str, writes: Sequence[Command], latest: bytes = ANY) -> None:
        parts = ("events", "snapshot", *self.aggregate.notes)
        unlinks = (("UNLINK", self.key(its_id, part)) for part in parts)
        writes = [*unlinks, *writes, ("WAKE", self.key(its_id))]
        self.database.scripts.write(WRITE_IF, [self.key(its_id)], [latest], writes)
        self.recent.pop(its_id, None)

    def head(self, its_id: str, receipt_key: str = "", known: Version = NEW) -> Head:
        if not keys.ID.fullmatch(its_id):
            raise self.entries.not_found()
        stream, *beside = (
            self.key(its_id, p) for p in ("events", "snapshot", *self.aggregate.notes)
        )
        used = [stream, receipt_key or stream, *beside]
        try:
            found = self.database.scripts.run(LOAD, used, [f"0-{known.seq}", known.append_id])
        except ResponseError as error:
            raise (self.entries.unknown_form() if is_wrong_type(error) else error) from None
        if not found:
            raise self.entries.not_found()
        last, receipt, notes, snapshot, tail = found
        if isinstance(last, bytes):
            return _packed_head(self.entries.unpack(its_id, last), known, receipt, notes, snapshot)
        entry, format, append = last
        if format.isdigit():  # a newer one may number its entries otherwise
            require_known(int(format), self.aggregate.format, "format")
        version = Version(int(entry.partition(b"-")[2]), append)
        return Head(version, format, receipt, notes, snapshot, tail)

    def from_snapshot(self, snapshot: bytes) -> S:
        return self.aggregate.from_snapshot(snapshot.split(b" ", 2)[2])

    def _catch_up(self, its_id: str, head: Head, known: Stored[S] | None) -> S | None:
        """The state by a shortcut, if there is one that works."""
        with suppress(*MISSHAPEN):
            state = self.from_snapshot(head.snapshot) if head.snapshot else known and known.state
            if state is not None and head.tail is not None and head.format.isdigit():
                return self.aggregate.fold(its_id, state, iter(head.tail)) if head.tail else state
        return None

    def _rebuild(self, its_id: str, head: Head) -> S:
        seq, packed = head.version.seq, head.packed
        try:
            events = packed.events() if packed else self.entries.between(its_id, 0, seq)
            state = self.aggregate.fold(its_id, None, events)
            snapshot = self._snapshot(its_id, state, head.version)  # refuses a number too large
        except MISSHAPEN:
            raise self.entries.damaged(its_id, "its events do not fit together") from None
        if not packed:
            self.entries.require_whole(its_id)
        if not packed or seq > SHORT_STREAM:
            with suppress(ResponseError):  # a full Redis can do without the shortcut
                self.write_if(its_id, PACKED if packed else head.version.append_id, [snapshot])
        return state

    def _snapshot(self, its_id: str, state: S, version: Version) -> Command:
        marked = b"0-%d %s " % version + self.aggregate.to_snapshot(state)
        return "SET", self.key(its_id, "snapshot"), marked

    def _remember(self, its_id: str, stored: Stored[S]) -> None:
        self.recent.pop(its_id, None)
        self.recent[its_id] = stored
        if len(self.recent) > REMEMBERED:
            self.recent.popitem(last=False)

    def _was_packed_at(self, its_id: str, version: Version) -> bool:
        """Then the append has been sent twice, and the stream packed in between."""
        value = self.entries.packed_value(its_id)
        if value is None or self.entries.unpack(its_id, value).append != version.append_id:
            return False
        self.database.receipts.confirm(self.key(its_id), value)
        return True


def _packed_head(
    packed: Packed,
    known: Version,
    receipt: bytes | None,
    notes: list[bytes | None],
    snapshot: bytes | None,
) -> Head:
    version = Version(packed.seq, packed.append)
    if known == version or not (snapshot or b"").startswith(b"0-%d %s " % version):
        snapshot = None
    tail: list[bytes] | None = [] if known == version or snapshot else None
    return Head(version, b"%d" % packed.format, receipt, notes, snapshot, tail, packed)
