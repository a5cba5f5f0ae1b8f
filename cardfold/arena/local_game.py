"""A game on the plain rules, played here and now by bots, the user's own among them."""

from collections.abc import Sequence

from cardfold.arena.own_bot import is_own, own_move
from cardfold.bots import bot_move
from cardfold.engine import Json, Move
from cardfold.engine.events import HUMAN
from cardfold.engine.limits import NAME_LENGTH
from cardfold.engine.replay import Autopilot
from cardfold.engine.table import Table


def as_seated(players: Sequence[Json]) -> list[Json]:
    """A user's bot sits as it would over HTTP, as a human, which keeps the record valid."""
    return [
        {"kind": HUMAN, "name": player["kind"][-NAME_LENGTH:]} if is_own(player["kind"]) else player
        for player in players
    ]


def autopilot(players: Sequence[Json]) -> Autopilot:
    """Moves for each seat that a bot has, in seat order."""

    def next_move(table: Table) -> tuple[int, Move] | None:
        for seat in table.to_move:
            if is_own(kind := players[seat]["kind"]):
                return seat, own_move(table, seat, kind)
            if bot := table.seats[seat].bot:
                return seat, bot_move(table, seat, bot)
        return None

    return next_move
