"""Who makes the moves. Each is a `Player`: given a table and its seat, it gives a move.

Here are the built-in bots, which get a seat's view and a generator, never the seed or a hidden
card. A user's bot is a `function` or a `process`, and `faults` wraps those two.
"""

from cardfold import compiled
from cardfold.engine import Move, Table
from cardfold.engine.events import RANDOM
from cardfold.engine.play import Player as Player
from cardfold.engine.views import local_view


def bot_move(table: Table, seat: int, bot: str) -> Move:
    game = table.game
    if not game.choices:
        return table.legal_moves(seat)[0]
    generator = table.setup.chance(f"bot {seat}", table.turn)
    if bot == RANDOM:  # needs no kernel, so clocks work while the first start is still compiling
        moves = table.legal_moves(seat)
        return moves[generator.below(len(moves))]
    chooser = compiled.load(game.kernel) if game.kernel else game
    move = chooser.choose(bot, local_view(table, seat), generator)
    typed: Move = game.move_from(move) if isinstance(move, dict) else move
    return typed


def built_in(bot: str) -> Player:
    return lambda table, seat: bot_move(table, seat, bot)


def bots_at(table: Table) -> list[Player | None]:
    """For each seat its bot or stand-in, and None for a human who plays."""
    return [built_in(seat.bot) if seat.bot else None for seat in table.seats]
