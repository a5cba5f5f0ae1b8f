"""A finished game's record, straight from its stored events, at the pace of the feed.

Most events are moves, and but for their times the same few come again and again. So each is
written as JSON once, and after that is not even decoded. Nor is what follows from the moves.
"""

from collections.abc import Sequence
from functools import cache

import msgspec

from cardfold.engine import Event, Game, Json, MoveEvent
from cardfold.engine.events import SEATING_EVENTS, AutoplaySet, GameFinished
from cardfold.engine.table import fold_log
from cardfold.engine.values import encode
from cardfold.engine.views import moves_in, show_record

MOST_KNOWN = 20_000  # of each game's moves, in each process
LONGEST_KNOWN = 200  # bytes
TIME = len(b"1700000000000}")  # with which an event mostly ends
_OF_THE_TABLE = (*SEATING_EVENTS, GameFinished)


def entry_to_encode(game: Game, log: Sequence[bytes]) -> Json:
    """The record, and who played. Raises one of MISSHAPEN for a log that is no finished game's."""
    known, needless = _known_moves(game), _starts_of_needless_events(game)
    moves: list[bytes] = []
    of_the_table: list[Event] = []
    for stored in log:
        if move := known.get(stored[:-TIME]):
            moves.append(move)
        elif stored.startswith(needless):
            continue
        elif isinstance(event := game.decode_event(stored), MoveEvent):
            moves.append(_learn(known, stored, event))
        elif isinstance(event, _OF_THE_TABLE):
            of_the_table.append(event)
    table = fold_log(game, of_the_table)
    if not table.finished:
        raise ValueError("The log has no end.")
    record = show_record(table, ())
    if game.choices:
        record["moves"] = msgspec.Raw(b"[%b]" % b",".join(moves))
    if table.created.move_seconds or AutoplaySet in map(type, of_the_table):
        table = fold_log(game, map(game.decode_event, log))  # only then can others have moved
    who = {"players": table.players, "stand_in_moves": table.stand_in_moves}
    return {"record": record, "contest": table.created.contest, **who}


@cache
def _starts_of_needless_events(game: Game) -> tuple[bytes, ...]:
    """A record has no state, so of the game's own events it needs only the choices."""
    return tuple(
        b'{"type":%b,' % encode(tag)
        for tag, kind in game.event_types.items()
        if kind not in _OF_THE_TABLE and not (game.choices and issubclass(kind, MoveEvent))
    )


@cache
def _known_moves(game: Game) -> dict[bytes, bytes]:
    """By their events, less the time."""
    return {}


def _learn(known: dict[bytes, bytes], stored: bytes, event: MoveEvent) -> bytes:
    move = encode(*moves_in([event]))
    if len(known) >= MOST_KNOWN:
        known.clear()
    if len(stored) <= LONGEST_KNOWN and stored.endswith(b',"at":%013d}' % (event.at or 0)):
        known[stored[:-TIME]] = move
    return move
