"""Who makes the moves. Each is a `Player`: given a table and its seat, it gives a move.

Here are the built-in bots, which get a seat's view and a generator, never the seed or a hidden
card. A user's bot is a `function` or a `process`, and `faults` wraps those two.
"""

from collections.abc import Sequence
from functools import partial

from cardfold import compiled
from cardfold.engine import Game, Generator, Json, Move, Table
from cardfold.engine.chance import first_word
from cardfold.engine.events import RANDOM, SEARCH
from cardfold.engine.play import Player as Player
from cardfold.engine.specs import split_effort
from cardfold.engine.views import local_view
from cardfold.players.search import PLAYOUTS, search


def bot_move(table: Table, seat: int, bot: str) -> Move:
    game = table.game
    if bot == RANDOM or not game.choices:
        return _at_random(table, seat)
    chance = table.setup.chance(f"bot {seat}", table.turn)
    return choose(game, bot, local_view(table, seat), chance)


def _at_random(table: Table, seat: int) -> Move:
    moves: Sequence[Move] = table.game.legal_moves(table.state, seat)
    if len(moves) == 1:
        return moves[0]
    word = first_word(table.setup.seed, table.setup.deal, f"bot {seat}", table.turn)
    return moves[(word >> 32) * len(moves) >> 32]  # as a generator's `below`


def choose(game: Game, bot: str, view: Json, chance: Generator) -> Move:
    """The move of a bot other than `random`."""
    if bot not in game.bots:
        name, effort = split_effort(bot)
        if name == SEARCH:
            return search(game, view, chance, int(effort or PLAYOUTS))
    chooser = compiled.load(str(game.kernel)) if needs_kernel(game, bot) else game
    move = chooser.choose(bot, view, chance)
    typed: Move = game.move_from(move) if isinstance(move, dict) else move
    return typed


def needs_kernel(game: Game, bot: str) -> bool:
    """The quick bots do without, so they play while the first start is still compiling."""
    return bool(game.kernel and game.choices) and bot not in compiled.QUICK_BOTS


def built_in(bot: str) -> Player:
    return _at_random if bot == RANDOM else partial(bot_move, bot=bot)


def bots_at(table: Table) -> list[Player | None]:
    """For each seat its bot or stand-in, and None for a human who plays."""
    return [built_in(seat.bot) if seat.bot else None for seat in table.seats]
