"""Playing on from a table: one move that a program gives, or all the rest among bots."""

from collections.abc import Mapping, Sequence
from functools import partial

from cardfold import compiled
from cardfold.engine import IllegalMove, invalid
from cardfold.engine.draft import Draft
from cardfold.engine.errors import InvalidInput
from cardfold.engine.play import play
from cardfold.engine.table import Table
from cardfold.input.base import read, read_field
from cardfold.input.fields import Choice, Integer
from cardfold.input.from_python import as_sent
from cardfold.input.moves import load_move
from cardfold.players import built_in
from cardfold.players.function import Choose, Function

PlayerLike = str | Choose  # a built-in bot's name, or a function


def seat_at(table: Table, seat: object) -> int:
    if type(seat) is int and 0 <= seat < table.setup.seats:
        return seat
    return read_field("seat", Integer(0, table.setup.seats - 1), as_sent(seat))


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


def play_out(table: Table, players: Sequence[PlayerLike]) -> Mapping[str, object] | None:
    game, lineup = table.game, _lineup(table, players)
    bots = [game.bots.index(player) for player in lineup if isinstance(player, str)]
    if game.kernel and len(bots) == len(lineup) and not table.finished:
        return compiled.load(game.kernel).play_out(table, bots)
    return on_the_rules(table, lineup)


def on_the_rules(table: Table, players: Sequence[PlayerLike]) -> Mapping[str, object] | None:
    seated = [built_in(one) if isinstance(one, str) else Function(one) for one in players]
    for _ in play(draft := Draft(table), seated):
        draft.events.clear()
    return draft.table.result


def _lineup(table: Table, players: Sequence[PlayerLike]) -> list[PlayerLike]:
    bots, seats = table.game.bots, table.setup.seats
    if isinstance(players, str) or not hasattr(players, "__len__") or len(players) != seats:
        raise invalid({"players": [f"Must be a list with a bot for each of the {seats} seats."]})
    return [
        one if callable(one) or one in bots else read_field(f"players.{seat}", Choice(bots), one)
        for seat, one in enumerate(players)
    ]
