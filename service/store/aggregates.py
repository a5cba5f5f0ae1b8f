"""Aggregates whose state and events are plain values, and the one way to change one."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from cardfold.engine import Event, replace
from cardfold.engine.values import encode
from cardfold.sources import digest
from service.clock import now
from service.store.batcher import Command
from service.store.damage import MISSHAPEN
from service.store.database import Database
from service.store.receipts import NO_RECEIPT, Receipt, Repeated
from service.store.streams import NEW, Append, Stored, StreamMoved, Streams, Version

S = TypeVar("S")
E = TypeVar("E", bound=Event)


class Log(ABC, Generic[S, E]):
    noun: str
    format = 1
    notes: Sequence[str] = ()
    state_type: type[S]
    any_event: ClassVar[Any]

    def __init__(self, database: Database) -> None:
        self.database, self.shards = database, database.shards
        self.streams = Streams(database, self)
        self.decode: Callable[[bytes], E] = msgspec.json.Decoder(self.any_event).decode
        self._code = digest([Path(inspect.getfile(self.state_type))])[:12].encode()

    @abstractmethod
    def evolve(self, state: S | None, event: E) -> S: ...

    @abstractmethod
    def indexing(self, its_id: str, events: Sequence[E], state: S, is_whole: bool) -> list[Command]:
        """What is written with the events that have led to a state."""

    def fold(self, its_id: str, state: S | None, events: Iterator[bytes]) -> S:
        return self.after(state, map(self.decode, events))

    def after(self, state: S | None, events: Iterator[E]) -> S:
        first = self.evolve(None, next(events)) if state is None else state
        return reduce(self.evolve, events, first)

    def to_snapshot(self, state: S) -> bytes:
        return self._code + msgspec.msgpack.encode(state)

    def from_snapshot(self, snapshot: bytes) -> S:
        if not snapshot.startswith(self._code):
            raise ValueError("No snapshot outlives its code.")
        return msgspec.msgpack.decode(snapshot[len(self._code) :], type=self.state_type)

    def load(self, its_id: str, receipt_key: str = "") -> Stored[S]:
        return self.streams.load(its_id, receipt_key)

    def events(self, its_id: str, after: int, until: int) -> Iterator[E]:
        try:
            yield from map(self.decode, self.streams.entries.between(its_id, after, until))
        except MISSHAPEN:
            raise self.streams.entries.damaged(its_id, "an event cannot be read") from None

    def append(
        self,
        its_id: str,
        before: Stored[S] | None,
        events: Sequence[E],
        receipt: Receipt = NO_RECEIPT,
        writes: Sequence[Command] = (),
        is_whole: bool = True,
    ) -> Stored[S]:
        """An event without a time gets one. Raises StreamMoved or Repeated.

        Unless it `is_whole`, an import has more to come, and no worker may go on from it.
        """
        timed = [replace(event, at=event.at or now()) for event in events]
        state = self.after(before.state if before else None, iter(timed))
        writes = [*writes, *self.indexing(its_id, timed, state, is_whole)]
        version: Version = before.version if before else NEW
        version = self.streams.append(
            its_id, version, Append([*map(encode, timed)], state, writes, receipt)
        )
        return Stored(state, version, before.notes if before else [None] * len(self.notes))

    def change(
        self, its_id: str, decide: Callable[[S], Sequence[E]], receipt: Receipt = NO_RECEIPT
    ) -> Stored[S]:
        """Decide, append if the stream has not moved, else decide again."""
        while not (stored := self.load(its_id, receipt.key)).receipt:
            if not (events := decide(stored.state)):
                self.streams.confirm(its_id, stored.version.seq)
                return stored
            try:
                return self.append(its_id, stored, events, receipt)
            except (StreamMoved, Repeated):
                continue
        self.database.receipts.confirm(receipt.key, stored.receipt)
        return stored
