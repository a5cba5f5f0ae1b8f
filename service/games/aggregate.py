"""A game as the event store sees it: a table that is folded from its events."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, islice

import msgspec

from cardfold.engine import Event, Game
from cardfold.engine.events import GameCreated
from cardfold.engine.limits import GAME_FORMAT
from cardfold.engine.snapshot import decode_snapshot, encode_snapshot
from cardfold.engine.table import Table, fold, fold_log
from cardfold.games import GAMES
from cardfold.sources import digest, sources_of
from service.store.damage import MISSHAPEN, damaged
from service.store.entries import BATCH


class Tables:
    noun, format = "game", GAME_FORMAT
    notes: Sequence[str] = ("next", "error")  # its rematch, and why its bots cannot go on

    def __init__(self) -> None:
        for game in GAMES.values():
            _code_of(game)  # while the files are still what was imported

    def fold(self, game_id: str, table: Table | None, events: Iterator[bytes]) -> Table:
        if table:
            return fold(table, map(table.game.decode_event, events))
        game = game_of(first := next(events, b""))
        return fold_log(game, decoded(game, game_id, chain([first], events)))

    def to_snapshot(self, table: Table) -> bytes:
        return b"%s %s " % (table.game.id.encode(), _code_of(table.game)) + encode_snapshot(table)

    def from_snapshot(self, snapshot: bytes) -> Table:
        name, code, encoded = snapshot.split(b" ", 2)
        if code != _code_of(game := GAMES[name.decode()]):
            raise ValueError("No snapshot outlives its code.")
        return decode_snapshot(game, encoded)


@cache
def _code_of(game: Game) -> bytes:
    return digest(sources_of(game))[:12].encode()


def game_of(first_event: bytes) -> Game:
    return GAMES[msgspec.json.decode(first_event, type=GameCreated).game]


def decoded(game: Game, game_id: str, entries: Iterable[bytes], after: int = 0) -> Iterator[Event]:
    entries = iter(entries)
    while batch := list(islice(entries, BATCH)):
        events: list[Event] = []
        with suppress(*MISSHAPEN):
            events += map(game.decode_event, batch)  # which keeps those before a fault
        yield from events
        after += len(events)
        if len(events) < len(batch):
            raise damaged("game", game_id, f"event {after + 1} cannot be read")
