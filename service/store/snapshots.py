"""Shortcuts past the start of a log. Each can be thrown away, and none outlives its code."""

from collections import OrderedDict
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from cardfold.engine import Game
from cardfold.engine.snapshot import decode_snapshot, encode_snapshot
from cardfold.engine.table import Table
from cardfold.games import GAMES
from cardfold.sources import digest, sources_of
from service.store.damage import MISSHAPEN

EVERY = 32  # events: a snapshot is several times the size of a move
SHORT_GAME = 200  # events: once it is packed, a snapshot would double it, and save a millisecond
REMEMBERED = 2_000  # games, in each process


@cache
def code_of(game: Game) -> bytes:
    """To be asked at start-up, while the files are still what was imported."""
    return digest(sources_of(game))[:12].encode()


def is_due(table: Table, new_events: int) -> bool:
    before = table.seq - new_events
    return not before or table.finished or before // EVERY < table.seq // EVERY


def marked(table: Table, append: bytes) -> bytes:
    """With the code that made it, and the entry that it was made at."""
    mark = b"%s %s 0-%d %s " % (code_of(table.game), table.game.id.encode(), table.seq, append)
    return mark + encode_snapshot(table)


def unmarked(snapshot: bytes) -> Table | None:
    with suppress(*MISSHAPEN):
        code, game_id, _, _, encoded = snapshot.split(b" ", 4)
        if code == code_of(game := GAMES[game_id.decode()]):
            return decode_snapshot(game, encoded)
    return None


def is_of(snapshot: bytes, append: bytes) -> bool:
    return snapshot.split(b" ", 4)[3:4] == [append]


class Known(NamedTuple):
    table: Table
    append: bytes


class Recent(OrderedDict[str, Known]):
    """The tables that this process last saw. Redis says each time what has happened since."""

    def remember(self, game_id: str, table: Table, append: bytes) -> None:
        self.pop(game_id, None)
        self[game_id] = Known(table, append)
        if len(self) > REMEMBERED:
            self.popitem(last=False)
