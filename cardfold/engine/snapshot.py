"""A table as bytes, which only the code that wrote them can be trusted to read."""

from functools import cache
from typing import Any, get_type_hints

import msgspec
from msgspec.structs import astuple

from cardfold.engine.game import Game
from cardfold.engine.table import Table

_DERIVED = 2  # the table's first fields, `game` and `setup`, follow from the rest


def encode_snapshot(table: Table) -> bytes:
    return msgspec.msgpack.encode(astuple(table)[_DERIVED:])


def decode_snapshot(game: Game, snapshot: bytes) -> Table:
    """Raises msgspec.DecodeError unless every value has its declared type."""
    created, *rest = _decoder(game).decode(snapshot)
    return Table(game, game.set_up(created, created.deal), created, *rest)


@cache
def _decoder(game: Game) -> msgspec.msgpack.Decoder[Any]:
    hints = get_type_hints(Table) | {"state": game.state_type}
    kinds = tuple(hints[name] for name in Table.__struct_fields__[_DERIVED:])
    return msgspec.msgpack.Decoder(tuple[kinds])  # type: ignore[valid-type]
