"""Bots at a table. A bot gets its seat's view and a generator, never the seed or a hidden card."""

from cardfold import compiled
from cardfold.engine.events import RANDOM, Move
from cardfold.engine.table import Table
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


def next_bot_move(table: Table) -> tuple[int, Move] | None:
    """Bots that are due together move in seat order."""
    for seat in table.to_move:
        if bot := table.seats[seat].bot:
            return seat, bot_move(table, seat, bot)
    return None
