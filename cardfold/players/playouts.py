"""Guessing what a move or a position is worth, by playing on at random."""

from collections.abc import Iterator, Sequence
from random import Random

from cardfold.engine import Game, Generator, Json, Move, Table, replace
from cardfold.engine.draft import Sketch
from cardfold.engine.imagining import imagined_table, reimagined
from cardfold.engine.play import played_out

MOST_MOVES = 2_000  # in a playout, as a game may never end


def payoffs_after(table: Table, seed: int) -> list[float]:
    """Of one playout. If that is cut short, each seat gets the middle of the range."""
    draw = Random(seed).random  # which Python keeps the same for good, on any machine

    def at_random(table: Table, seat: int) -> Move:
        moves: Sequence[Move] = table.game.legal_moves(table.state, seat)
        return moves[int(draw() * len(moves))]

    game, seats = table.game, table.setup.seats
    if result := played_out(table, [at_random] * seats, MOST_MOVES).result:
        return game.payoffs_at(result, seats)
    return [sum(game.payoff_range) / 2] * seats


def worlds(game: Game, view: Json, chance: Generator) -> Iterator[Table]:
    """Tables that fit a view, without end. They are made from the view alone."""
    yield (first := imagined_table(game, view, f"{chance.word():x}"))
    while True:
        yield reimagined(first, view, f"{chance.word():x}")


def futures(table: Table, chance: Generator) -> Iterator[Table]:
    """The table with its cards as they lie, each time with other chance to come."""
    while True:
        yield replace(table, setup=replace(table.setup, seed=f"{chance.word():x}"))


def try_moves(world: Table, seat: int, moves: Sequence[Move], seed: int) -> list[float]:
    """The seat's payoff after each. They share the world and the dice, so that luck cancels."""
    payoffs = []
    for move in moves:
        (sketch := Sketch(world)).move(seat, move)
        payoffs.append(payoffs_after(sketch.table, seed)[seat])
    return payoffs
