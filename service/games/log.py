"""Games' logs, and the indexes that each append keeps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from cardfold.engine import Event, Game, MoveEvent
from cardfold.engine.errors import Problem
from cardfold.engine.events import AutoplaySet, Seat
from cardfold.engine.table import Table
from cardfold.engine.values import encode
from service import keys
from service.clock import now
from service.games import by_player, indexes, schedule
from service.games.aggregate import Tables, decoded
from service.store.batcher import Command
from service.store.damage import MISSHAPEN
from service.store.database import Database
from service.store.entries import ANY, GONE, NOT_GONE
from service.store.packed import salvage_owner_hash
from service.store.receipts import NO_RECEIPT, Receipt
from service.store.script import Script
from service.store.streams import Append, Stored, Streams, Version
from service.store.topics import wake

UNLINK = Script(__package__, "unlink")


class StoredGame(NamedTuple):
    id: str
    table: Table
    append_id: bytes  # of the latest
    next_game: str | None = None
    receipt: bytes | None = None  # of the request that it was loaded for, if that was made before
    error: str | None = None  # why its bots or its clock cannot go on
    is_recalled: bool = False  # from memory, so it may be behind

    def require_sound(self) -> None:
        if self.error:
            raise Problem("rules_failed", self.error)


class GameLog:
    def __init__(self, database: Database) -> None:
        self.database, self.streams = database, Streams(database, Tables())
        self.entries = self.streams.entries

    def load(self, game_id: str, receipt_key: str = "") -> StoredGame:
        return _game(game_id, self.streams.load(game_id, receipt_key))

    def recall(self, game_id: str) -> StoredGame | None:
        """As this process last saw it, if it is under way and no bot is about to change it."""
        known = self.streams.recent.get(game_id)
        if known and known.state.to_move and not known.state.bots_to_move:
            return StoredGame(game_id, known.state, known.version.append_id, is_recalled=True)
        return None

    def wait(self, game_id: str, ready: Callable[[StoredGame], bool], seconds: float) -> StoredGame:
        stored = self.streams.wait(game_id, lambda one: ready(_game(game_id, one)), seconds)
        return _game(game_id, stored)

    def append(
        self,
        game_id: str,
        previous: bytes,
        events: Sequence[Event],
        table: Table,
        receipt: Receipt = NO_RECEIPT,
        writes: Sequence[Command] = (),
    ) -> bytes:
        """Store the events that led to `table`, and give the append's id. See Streams.append."""
        writes = [*writes, *indexing(game_id, events, table)]
        append = Append(list(map(encode, events)), table, writes, receipt, table.finished)
        after = Version(table.seq - len(events), previous)
        return self.streams.append(game_id, after, append).append_id

    def read(self, game: Game, game_id: str, after: int) -> list[Event]:
        """A batch of the events that follow number `after`. Raises Damaged."""
        return list(decoded(game, game_id, self.entries.read(game_id, after), after))

    def events(self, game: Game, game_id: str, until: int, after: int = 0) -> Iterator[Event]:
        return decoded(game, game_id, self.entries.between(game_id, after, until), after)

    def exists(self, game_id: str) -> bool:
        return self.entries.exists(game_id)

    def salvage(self, game_id: str) -> tuple[str | None, Sequence[Seat]] | None:
        """The hash of a damaged game's owner's token, and as far as they are known, its seats."""
        parts = (keys.game(game_id, part) for part in ("events", "snapshot"))
        value, snapshot = self.database.shards.send(("MGET", *parts))
        table = None
        with suppress(*MISSHAPEN):
            table = self.streams.from_snapshot(snapshot)
        with suppress(Problem, *MISSHAPEN):
            table = self.streams.aggregate.fold(game_id, None, self.entries.between(game_id, 0, 1))
        if table:
            return table.created.owner_hash, table.seats
        return (owner_hash, ()) if (owner_hash := salvage_owner_hash(value or b"")) else None

    def reschedule(self, game: StoredGame, not_before: int) -> None:
        """Put off whatever is due, unless the game has moved on. That is no failed attempt."""
        writes = schedule.scheduling(game.id, game.table, now(), not_before)
        self.streams.write_if(game.id, game.append_id, writes)

    def unschedule(self, game_id: str) -> None:
        """For a game that is gone, as when an operator has deleted its stream by hand."""
        self.streams.write_if(game_id, GONE, schedule.unscheduling(game_id))

    def put_aside(self, game_id: str, append_id: bytes, error: str, until: int) -> None:
        """For a game whose rules have failed. Those who wait on it are told why."""
        note = ("SET", keys.game(game_id, "error"), b"%s %s" % (append_id, error.encode()))
        wake = ("WAKE", keys.game(game_id, "events"))
        self.streams.write_if(game_id, append_id, [note, *schedule.deferring(game_id, until), wake])

    def take_up(self, game_id: str) -> None:
        """If it was put aside, as its rules may have been mended."""
        if note := self.database.shards.send(("GET", keys.game(game_id, "error"))):
            self.streams.write_if(game_id, note.partition(b" ")[0], schedule.deferring(game_id, 0))

    def delete(self, game: StoredGame, latest: bytes = NOT_GONE) -> None:
        writes = indexes.removing(game.id, indexes.lobby_entry(game.id, game.table))
        self.streams.delete(game.id, [*writes, *by_player.removing(game.id, game.table)], latest)

    def delete_remains(self, game_id: str, latest: bytes = ANY) -> None:
        """Delete whatever is left of a game that cannot be loaded."""
        listed_as = indexes.Indexes(self.database.shards).listed_as(game_id)
        self.streams.delete(game_id, indexes.removing(game_id, listed_as), latest)

    def link(self, game_id: str, next_game: str) -> None:
        self.database.receipts.keep(Receipt(keys.game(game_id, "next"), next_game.encode()))

    def unlink(self, game_id: str, next_game: str) -> None:
        self.database.scripts.run(UNLINK, [keys.game(game_id, "next")], [next_game])


def indexing(game_id: str, events: Sequence[Event], table: Table) -> list[Command]:
    at = events[-1].at or 0
    writes = schedule.scheduling(game_id, table, at) if _needs_workers(events, table) else []
    writes += indexes.listing(game_id, table, at)
    writes += by_player.indexing(game_id, events, table)
    if table.finished and table.created.contest:
        writes.append(contest_news(table.created.contest, game_id[0]))
    if moves := sum(isinstance(event, MoveEvent) for event in events):
        writes.append(("HINCRBY", keys.key(game_id[0], "counters"), "moves", moves))
    return writes


def _needs_workers(events: Sequence[Event], table: Table) -> bool:
    """Or did before these events. Among humans without a clock, nothing is ever due."""
    has_bots = any(seat.bot for seat in table.seats) or AutoplaySet in map(type, events)
    return has_bots or table.created.move_seconds is not None


def contest_news(contest_id: str, tag: str) -> Command:
    """Wakes the workers that run contests."""
    return wake(schedule.CONTESTS, tag, schedule.CONTESTS, contest_id)


def _game(game_id: str, stored: Stored[Table]) -> StoredGame:
    table, (_, append_id), (next_game, note), receipt = stored
    failed_at, _, error = (note or b"").partition(b" ")
    error_text = error.decode() if failed_at == append_id else None
    return StoredGame(
        game_id, table, append_id, next_game.decode() if next_game else None, receipt, error_text
    )
