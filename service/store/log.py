"""The event log: a stream for each game, with entry ids 0-<seq>, and snapshots as shortcuts."""

import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import msgspec
from redis import Redis
from redis.exceptions import ResponseError

from cardfold import games
from cardfold.engine import Event, Game, MoveEvent
from cardfold.engine.errors import Problem, require_known
from cardfold.engine.events import GameCreated, Seat
from cardfold.engine.limits import NEWEST_FORMAT
from cardfold.engine.snapshot import encode_snapshot
from cardfold.engine.table import Table, fold, fold_log
from cardfold.engine.values import encode
from service.store import keys, snapshots
from service.store.damage import MISSHAPEN, damaged
from service.store.entries import BATCH, Entries, is_wrong_type, no_such_game, unknown_form
from service.store.packed import Packed, decode, salvage_owner_hash
from service.store.script import Argument, Scripts
from service.store.shards import Shards
from service.store.shares import NO_LIMIT, Share

ID = re.compile("[0-9a-f]{32}")
HEAD_START_MS = 1_500  # how long a sweep leaves a bot's turn to the job that was queued for it
SCHEDULE = ("due", "background", "due_since", "attempts")
INDEXES = (*SCHEDULE, "lobby", "unfinished", "shares")
PACKED = -1  # a reply of append.lua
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
    return f"{table.created_at:015}-{game_id}" if table.created.listed else ""


class Head(NamedTuple):
    """What load.lua says of a game."""

    entry: bytes
    format: bytes
    append: bytes
    next_game: bytes | None
    receipt: bytes | None
    tail: list[bytes] | None = None
    snapshot: bytes | None = None
    packed: Packed | None = None

    @property
    def seq(self) -> int:
        return int(self.entry.partition(b"-")[2])


class EventLog:
    def __init__(self, shards: Shards, scripts: Scripts) -> None:
        self.shards, self.scripts = shards, scripts
        self.entries, self._recent = Entries(shards), snapshots.Recent()
        for game in games.GAMES.values():
            snapshots.code_of(game)

    def load(self, game_id: str, receipt_key: str = "") -> StoredGame:
        known = self._recent.get(game_id)
        head = self.head(game_id, receipt_key, known)
        table = _catch_up(head, known) or self._rebuild(game_id, head)
        self._recent.remember(game_id, table, head.append)
        next_game = head.next_game.decode() if head.next_game else None
        return StoredGame(game_id, table, head.append, next_game, head.receipt)

    def recall(self, game_id: str) -> StoredGame | None:
        """As this process last saw it, if it is under way and no bot is about to change it."""
        known = self._recent.get(game_id)
        if known and known.table.to_move and not known.table.bots_to_move:
            return StoredGame(game_id, *known)
        return None

    def head(
        self, game_id: str, receipt_key: str = "", known: snapshots.Known | None = None
    ) -> Head:
        if not ID.fullmatch(game_id):
            raise no_such_game()
        own = keys.of_game(game_id)
        since: list[Argument] = [f"0-{known.table.seq}", known.append] if known else ["", ""]
        try:
            found = self.scripts.run("load", [*own, receipt_key or own[0]], since)
        except ResponseError as error:
            raise (unknown_form() if is_wrong_type(error) else error) from None
        if not found:
            raise no_such_game()
        head = (
            Head(*found) if found[0] else _packed_head(decode(game_id, found[1]), found[2], known)
        )
        if head.format.isdigit():  # a newer one may number its entries otherwise
            require_known(int(head.format), NEWEST_FORMAT, "format")
        return head

    def _rebuild(self, game_id: str, head: Head) -> Table:
        if head.packed:
            table = _fold(game_id, head.packed.events())
        else:
            table = _fold(game_id, self.entries.between(game_id, 0, head.seq))
            self.entries.require_whole(game_id)
        if not (head.packed and head.seq <= snapshots.SHORT_GAME):
            with suppress(ResponseError):  # a full Redis can do without the shortcut
                arguments = [
                    b"" if head.packed else head.entry,
                    snapshots.marked(table, head.append),
                ]
                self.scripts.run("keep_snapshot", keys.of_game(game_id)[:2], arguments)
        return table

    def read(self, game: Game, game_id: str, after: int) -> list[Event]:
        """A batch of the events that follow number `after`. Raises Damaged."""
        return list(decoded(game, game_id, self.entries.read(game_id, after), after))

    def events(self, game: Game, game_id: str, until: int, after: int = 0) -> Iterator[Event]:
        return decoded(game, game_id, self.entries.between(game_id, after, until), after)

    def salvage(self, game_id: str) -> tuple[str | None, Sequence[Seat]] | None:
        """The hash of a damaged game's owner's token, and as far as they are known, its seats."""
        value, snapshot = self.shards.of(game_id[0]).send(("MGET", *keys.of_game(game_id)[:2]))
        table = snapshots.unmarked(snapshot or b"")
        with suppress(Problem):
            table = _fold(game_id, self.entries.between(game_id, 0, 1))
        if table:
            return table.created.owner_hash, table.seats
        return (owner_hash, ()) if (owner_hash := salvage_owner_hash(value or b"")) else None

    def exists(self, game_id: str) -> bool:
        return self.entries.exists(game_id)

    def append(
        self,
        game_id: str,
        previous: bytes,
        events: Sequence[Event],
        table: Table,
        receipt: Receipt = NO_RECEIPT,
        wake: bool = True,
        share: Share = NO_LIMIT,
        encoded: Sequence[bytes] = (),
    ) -> bytes:
        """Store the events that led to `table`, all or none, and return the append's id.

        Raises StreamMoved unless `previous` is still the latest append, or Repeated.
        An import has the events `encoded` already, and those very bytes are kept.
        """
        append, tag, at = secrets.token_hex(6).encode(), game_id[0], events[-1].at or 0
        own = [keys.game(game_id, part) for part in ("events", "snapshot")]
        used = [*own, receipt.key or own[0], *_INDEX_KEYS[tag], keys.key(tag, "counters")]
        used += keys.of_feed(tag) if table.finished else ()
        head: list[Argument] = [game_id, table.seq - len(events), previous, append, table.format]
        snapshot = snapshots.marked(table, append) if snapshots.is_due(table, len(events)) else b""
        beside: list[Argument] = [snapshot, receipt.value, receipt.seconds]
        moves = sum(isinstance(event, MoveEvent) for event in events)
        due = _due(table, at) if wake else NOT_DUE
        indexed = [table.status, at, *due, lobby_entry(game_id, table), moves]
        indexed.append(f"{share.client} {share.allowed}" if share.allowed else "")
        arguments = [*head, *beside, *indexed, *(encoded or map(encode, events))]
        if (reply := self.scripts.commit("append", used, arguments)) == PACKED:
            reply = self._was_last_append(game_id, append)
        if isinstance(reply, bytes):
            raise Repeated(reply)
        if not reply:
            raise StreamMoved
        self._recent.remember(game_id, table, append)
        return append

    def _was_last_append(self, game_id: str, append: bytes) -> bool:
        """The game has been packed: after another's append, or after this one, sent twice."""
        value = self.entries.packed_value(game_id)
        if is_ours := value is not None and decode(game_id, value).append == append:
            self.shards.of(game_id[0]).confirm(("GET", keys.game(game_id, "events")), value or b"")
        return is_ours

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
        used = [*keys.of_game(game_id), *_INDEX_KEYS[game_id[0]], *keys.of_feed(game_id[0])]
        self.scripts.commit("delete", used, [game_id, listed_as, idle_since])

    def link(self, game_id: str, next_game: str) -> None:
        link = ("SET", keys.game(game_id, "next"), next_game, "NX")
        self.shards.of(game_id[0]).send(link, confirmed=True)

    def unlink(self, game_id: str, next_game: str) -> None:
        self.scripts.run("unlink", [keys.game(game_id, "next")], [next_game])

    def keep(self, receipt: Receipt) -> None:
        """For a request that appended nothing with it."""
        command = ("SET", receipt.key, receipt.value, "NX", "EX", receipt.seconds)
        self.shards.of(keys.tag_of(receipt.key)).send(command, confirmed=True)

    def _redis(self, game_id: str) -> Redis:
        return self.shards.of(game_id[0]).redis


def _packed_head(packed: Packed, beside: list[Any], known: snapshots.Known | None) -> Head:
    snapshot, next_game, receipt = beside
    is_known = known and known.append == packed.append
    if is_known or not snapshots.is_of(snapshot or b"", packed.append):
        snapshot = None
    last = b"0-%d" % packed.seq, b"%d" % packed.format, packed.append
    return Head(*last, next_game, receipt, [] if is_known or snapshot else None, snapshot, packed)


def _catch_up(head: Head, known: snapshots.Known | None) -> Table | None:
    """The table by a shortcut, if there is one that works."""
    table = snapshots.unmarked(head.snapshot) if head.snapshot else known and known.table
    if table and head.tail is not None and head.format.isdigit():
        try:
            return fold(table, map(table.game.decode_event, head.tail))
        except MISSHAPEN:
            pass
    return None


def _fold(game_id: str, entries: Iterator[bytes]) -> Table:
    with suppress(*MISSHAPEN, StopIteration):
        game = game_of(first := next(entries))
        table = fold_log(game, decoded(game, game_id, chain([first], entries)))
        encode_snapshot(table)  # which refuses a number that is too large
        return table
    raise damaged("Game", game_id, "its events do not fit together")


def game_of(first_event: bytes) -> Game:
    return games.stored(msgspec.json.decode(first_event, type=GameCreated).game)


def decoded(game: Game, game_id: str, entries: Iterable[bytes], after: int = 0) -> Iterator[Event]:
    entries = iter(entries)
    while batch := list(islice(entries, BATCH)):
        events: list[Event] = []
        with suppress(*MISSHAPEN):
            events += map(game.decode_event, batch)  # which keeps those before a fault
        yield from events
        after += len(events)
        if len(events) < len(batch):
            raise damaged("Game", game_id, f"event {after + 1} cannot be read")


def _due(table: Table, now: int) -> tuple[Argument, Argument, int]:
    """When a worker has something to do here, when a sweep is to see to it, and if it can wait."""
    if table.bots_to_move:
        return now, now + HEAD_START_MS, int(table.in_background)
    deadline = table.deadline
    return NOT_DUE if deadline is None else (deadline, deadline, int(table.in_background))
