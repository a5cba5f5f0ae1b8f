"""Who makes the moves. Each is a `Player`: given a table and its seat, it gives a move.

A built-in bot is one, and so is a user's `function` or `process`. `faults` wraps those two.
"""

from functools import cache

from cardfold.bots import bot_move
from cardfold.engine.play import Player as Player
from cardfold.engine.table import Table


@cache
def built_in(bot: str) -> Player:
    return lambda table, seat: bot_move(table, seat, bot)


def bots_at(table: Table) -> list[Player | None]:
    """For each seat its bot or stand-in, and None for a human who plays."""
    return [built_in(seat.bot) if seat.bot else None for seat in table.seats]
