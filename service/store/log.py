"""The event log: a stream for each game, with entry ids 0-<seq>, and a snapshot as a shortcut."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from redis import Redis
from redis.exceptions import ResponseError

from schemas.problems import Problem
from service.games.rules import Event
from service.store import keys
from service.store.damage import MISSHAPEN, damaged
from service.store.encoding import (
    CODE,
    decode_event,
    decode_snapshot,
    encode_event,
    encode_snapshot,
)
from service.store.script import Argument, Scripts
from service.store.shards import Shards
from service.store.shares import NO_LIMIT, Share
from service.table.state import Table, fold

ID = re.compile("[0-9a-f]{32}")
BATCH = 250  # events read at once: few enough that other requests hardly notice
HEAD_START_MS = 1_500  # how long a sweep leaves a bot's turn to the job that was queued for it
SCHEDULE = ("due", "background", "due_since", "attempts")
INDEXES = (*SCHEDULE, "lobby", "unfinished", "finished", "shares")
NOT_DUE = ("", "", 0)
_INDEX_KEYS = {tag: [keys.key(tag, name) for name in INDEXES] for tag in keys.TAGS}


class StoredGame(NamedTuple):
    id: str
    table: Table
    append: bytes  # the random id of its latest append
    next_game: str | None = None
    receipt: bytes | None = None  # of the request that it was loaded for, if that was made before


class Receipt(NamedTuple):
    """Stored with a write, which does not happen if its key is taken."""

    key: str = ""
    value: bytes = b""
    seconds: int = 0  # for good


NO_RECEIPT = Receipt()


class Repeated(Exception):
    def __init__(self, receipt: bytes) -> None:
        self.receipt = receipt


class StreamMoved(Exception):
    pass


def lobby_entry(game_id: str, table: Table) -> str:
    return f"{table.created_at:015}-{game_id}" if table.listed else ""


class EventLog:
    def __init__(self, shards: Shards, scripts: Scripts) -> None:
        self.shards, self.scripts = shards, scripts

    def load(self, game_id: str, receipt_key: str = "") -> StoredGame:
        found = None
        if ID.fullmatch(game_id):
            own = [keys.game(game_id, part) for part in ("events", "snapshot", "next")]
            with _known_type():
                found = self.scripts.run("load", [*own, receipt_key or own[0]], [CODE])
        if not found:
            raise _no_such_game()
        entry, append, snapshot, next_game, receipt = found
        table = decode_snapshot(snapshot) if snapshot else None
        table = table or self._rebuild(game_id, entry, append)
        return StoredGame(game_id, table, append, next_game and next_game.decode(), receipt)

    def _rebuild(self, game_id: str, last_entry: bytes, append: bytes) -> Table:
        last: Any = self._redis(game_id).xrange(
            keys.game(game_id, "events"), last_entry, last_entry
        )
        for _, fields in last:  # first, as a newer format may number its entries otherwise
            with suppress(*MISSHAPEN):
                decode_event(fields)
        seq = int(last_entry.partition(b"-")[2])
        table = _fold(game_id, self.events(game_id, seq))
        self._require_whole(game_id)
        own = [keys.game(game_id, part) for part in ("events", "snapshot")]
        with suppress(ResponseError):  # a full Redis can do without the shortcut
            self.scripts.run("keep_snapshot", own, [f"0-{seq}", _marked_snapshot(table, append)])
        return table

    def _require_whole(self, game_id: str) -> None:
        """Entries lost from the end leave no gap, but the stream remembers its highest id."""
        with suppress(ResponseError):  # deleted meanwhile
            stream: Any = self._redis(game_id).xinfo_stream(keys.game(game_id, "events"))
            if stream["last-generated-id"] != b"0-%d" % stream["length"]:
                raise damaged("Game", game_id, f"event {stream['length'] + 1} is missing")

    def read(self, game_id: str, after: int, limit: int = BATCH) -> list[Event]:
        """The events that follow number `after`, without a gap. Raises Damaged."""
        entries: Any = self._redis(game_id).xrange(
            keys.game(game_id, "events"), f"0-{after + 1}", "+", limit
        )
        return [_event(game_id, seq, *entry) for seq, entry in enumerate(entries, after + 1)]

    def events(self, game_id: str, until: int, after: int = 0) -> Iterator[Event]:
        while after < until:
            if not (batch := self.read(game_id, after, min(BATCH, until - after))):
                if self.exists(game_id):
                    raise damaged("Game", game_id, f"event {after + 1} is missing")
                raise _no_such_game()
            yield from batch
            after += len(batch)

    def salvage(self, game_id: str) -> Table | None:
        """Some table of a damaged game, which tells who owns it."""
        marked: Any = self._redis(game_id).get(keys.game(game_id, "snapshot")) or b""
        with suppress(Problem):
            return _fold(game_id, self.events(game_id, 1))
        return decode_snapshot(marked.split(b" ", 4)[-1])

    def exists(self, game_id: str) -> bool:
        return bool(self._redis(game_id).exists(keys.game(game_id, "events")))

    def append(
        self,
        game_id: str,
        previous: bytes,
        events: Sequence[Event],
        table: Table,
        receipt: Receipt = NO_RECEIPT,
        wake: bool = True,
        share: Share = NO_LIMIT,
    ) -> bytes:
        """Store the events that led to `table`, all or none, and return the append's id.

        Raises StreamMoved unless `previous` is still the latest append, or Repeated.
        """
        append, tag, at = secrets.token_hex(6).encode(), game_id[0], events[-1]["at"]
        own = [keys.game(game_id, part) for part in ("events", "snapshot")]
        used = [*own, receipt.key or own[0], *_INDEX_KEYS[tag], keys.key(tag, "counters")]
        head: list[Argument] = [game_id, table.seq - len(events), previous, append, table.format]
        beside: list[Argument] = [_marked_snapshot(table, append), receipt.value, receipt.seconds]
        moves = sum(event["type"] in table.rules.MOVES for event in events)
        due = _due(table, at) if wake else NOT_DUE
        indexed = [table.status, at, *due, lobby_entry(game_id, table), moves]
        indexed.append(f"{share.client} {share.allowed}" if share.allowed else "")
        reply = self.scripts.commit(
            "append", used, [*head, *beside, *indexed, *map(encode_event, events)]
        )
        if isinstance(reply, bytes):
            raise Repeated(reply)
        if not reply:
            raise StreamMoved
        return append

    def reschedule(self, game: StoredGame, not_before: int) -> None:
        """Put off whatever is due, unless the game has moved on. That is no failed attempt."""
        due_at, _, in_background = _due(game.table, not_before)
        due_at = due_at and max(int(due_at), not_before)
        self._schedule(game.id, game.append, due_at, in_background)

    def unschedule(self, game_id: str) -> None:
        """For a game that is gone."""
        self._schedule(game_id, b"", "", 0)

    def _schedule(self, game_id: str, *arguments: Argument) -> None:
        used = [keys.game(game_id, "events"), *(keys.key(game_id[0], name) for name in SCHEDULE)]
        self.scripts.run("reschedule", used, [game_id, *arguments])

    def share_of(self, game_id: str) -> Share | None:
        """Its creator's, in events a minute, if that has a limit."""
        found = self.shards.of(game_id[0]).send(("HGET", keys.key(game_id[0], "shares"), game_id))
        client, _, allowed = (found or b"").decode().partition(" ")
        return Share(client, int(allowed)) if found else None

    def delete(self, game: StoredGame, idle_since: int | str = "") -> None:
        self._delete(game.id, lobby_entry(game.id, game.table), idle_since)

    def delete_remains(self, game_id: str, idle_since: int | str = "") -> None:
        """Delete whatever is left of a game that cannot be loaded."""
        listed = self._redis(game_id).zscan_iter(
            keys.key(game_id[0], "lobby"), f"*-{game_id}", 1_000
        )
        self._delete(game_id, next((entry for entry, _ in listed), ""), idle_since)

    def _delete(self, game_id: str, listed_as: str | bytes, idle_since: int | str) -> None:
        own = [keys.game(game_id, part) for part in ("events", "snapshot", "next")]
        used = [*own, *_INDEX_KEYS[game_id[0]]]
        self.scripts.commit("delete", used, [game_id, listed_as, idle_since])

    def link(self, game_id: str, next_game: str) -> None:
        link = ("SET", keys.game(game_id, "next"), next_game, "NX")
        self.shards.of(game_id[0]).send(link, confirmed=True)

    def _redis(self, game_id: str) -> Redis:
        return self.shards.of(game_id[0]).redis


def _event(game_id: str, seq: int, entry: bytes, fields: dict[bytes, bytes]) -> Event:
    if entry != b"0-%d" % seq:
        raise damaged("Game", game_id, f"event {seq} is missing")
    try:
        return decode_event(fields)
    except MISSHAPEN:
        raise damaged("Game", game_id, f"event {seq} cannot be read") from None


def _fold(game_id: str, events: Iterator[Event]) -> Table:
    with suppress(*MISSHAPEN, StopIteration):
        table = fold(events)
        if decode_snapshot(encode_snapshot(table)):  # which checks the type of every value
            return table
    raise damaged("Game", game_id, "its events do not fit together")


@contextmanager
def _known_type() -> Iterator[None]:
    try:
        yield
    except ResponseError as error:
        if "WRONGTYPE" not in str(error):
            raise
        detail = "This game is stored in a form that this release of cardfold does not know."
        raise Problem("storage_unavailable", detail, retry_after=60) from None


def _marked_snapshot(table: Table, append: bytes) -> bytes:
    return f"{CODE} {table.format} 0-{table.seq} {append.decode()} ".encode() + encode_snapshot(
        table
    )


def _due(table: Table, now: int) -> tuple[Argument, Argument, int]:
    """When a worker has something to do here, when a sweep is to see to it, and if it can wait."""
    if table.bots_to_move:
        return now, now + HEAD_START_MS, int(table.in_background)
    deadline = table.deadline
    return NOT_DUE if deadline is None else (deadline, deadline, int(table.in_background))


def _no_such_game() -> Problem:
    return Problem("not_found", "There is no game with this id. It may have been deleted.")
