"""Playing on from a table: one move that a program gives, or all the rest among bots."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from marshmallow import ValidationError

from cardfold import compiled
from cardfold.bots import bot_move
from cardfold.engine import Game, IllegalMove, Json, invalid
from cardfold.engine.draft import Draft
from cardfold.engine.errors import InvalidInput
from cardfold.engine.table import Table
from cardfold.engine.views import local_view
from cardfold.input.base import read
from cardfold.input.fields import Choice, Integer
from cardfold.input.from_python import as_sent
from cardfold.input.moves import load_move

if TYPE_CHECKING:
    from cardfold.compiled.kernel import Kernel

Player = str | Callable[[Json, Random], Mapping[str, Any]]


def seat_at(table: Table, seat: object) -> int:
    if type(seat) is int and 0 <= seat < table.setup.seats:
        return seat
    try:
        return int(Integer(0, table.setup.seats - 1).deserialize(as_sent(seat)))
    except ValidationError as why:
        raise invalid({"seat": list(why.messages)}) from None


def make_move(draft: Draft, seat: object, move: object) -> None:
    """Whatever stands in its way makes it an IllegalMove, with the API's code and message."""
    try:
        mover = seat_at(draft.table, seat)
        sent = read(partial(load_move, draft.table.game), as_sent(move))
    except InvalidInput as why:
        raise IllegalMove(why.detail, why.code, **why.extra) from None
    if sent.get("seat", mover) != mover:
        raise IllegalMove(f"This move names seat {sent['seat']}, but seat {mover} is making it.")
    draft.sent_move(mover, sent)


def play_out(table: Table, players: Sequence[Player]) -> Mapping[str, Any] | None:
    game, lineup = table.game, _lineup(table, players)
    bots = [game.bots.index(player) for player in lineup if isinstance(player, str)]
    if game.kernel and len(bots) == len(lineup) and not table.finished:
        kernel: Kernel = compiled.load(game.kernel)
        return kernel.play_out(table, bots)
    return on_the_rules(table, lineup)


def on_the_rules(table: Table, players: Sequence[Player]) -> Mapping[str, Any] | None:
    draft = Draft(table)
    while not (table := draft.table).finished:
        seat = table.to_move[0]
        if isinstance(player := players[seat], str):
            draft.move(seat, bot_move(table, seat, player))
        else:
            rng = Random(table.setup.chance(f"bot {seat}", table.turn).word())
            make_move(draft, seat, player(local_view(table, seat), rng))
        draft.events.clear()
    return table.result


def _lineup(table: Table, players: Sequence[Player]) -> list[Player]:
    game, seats = table.game, table.setup.seats
    if isinstance(players, str) or not hasattr(players, "__len__") or len(players) != seats:
        raise invalid({"players": [f"Must be a list with a bot for each of the {seats} seats."]})
    return [
        player if callable(player) or player in game.bots else _bot(game, seat, player)
        for seat, player in enumerate(players)
    ]


def _bot(game: Game, seat: int, typed: object) -> str:
    try:
        return Choice(game.bots).deserialize(typed)
    except ValidationError as why:
        raise invalid({f"players.{seat}": list(why.messages)}) from None
