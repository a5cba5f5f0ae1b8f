"""`search` for 12 Days of Christmas: try each move in many guessed worlds, and play each out."""

from typing import Annotated

import numpy as np

from cardfold.compiled.chance import Array, Words, below
from cardfold.compiled.guessing import Known, guess
from cardfold.compiled.halving import MAX_MOVES, Halving, drop_worse_half, start
from cardfold.compiled.hands import size
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.records import PerSeat, copy
from cardfold.games.twelve_days_of_christmas.kernel.combinations import list_moves
from cardfold.games.twelve_days_of_christmas.kernel.greedy import greedy
from cardfold.games.twelve_days_of_christmas.kernel.shrewd import shrewd
from cardfold.games.twelve_days_of_christmas.kernel.state import State, Trick, make_move

# The budget is in turns rather than playouts, as options make games long or short.
TURNS = 150_000
TURNS_FOR_A_GUESS = 10
TO_THE_END = 1_000  # more turns than any game has
WIN_POINTS = 14
MAX_PENALTY = 6  # a loss costs a point for each card left


class InfoSet:
    """All that the search is told."""

    known: Known
    draws: int
    trick: Trick


class Scratch:
    """Its working memory."""

    halving: Halving
    world: State
    is_shrewd: PerSeat
    trial: State
    moves: Annotated[Array, np.int64, MAX_MOVES]


@compiled
def search(info: InfoSet, scratch: Scratch, generator: Words) -> int:
    halving, hand = scratch.halving, info.known.hand
    stages = start(halving, list_moves(hand, info.trick.lead, halving.moves, True))
    for candidate in range(halving.candidates):
        if halving.moves[candidate] == hand:
            return hand
    for _ in range(stages):
        budget = TURNS // stages
        while budget > 0:
            generator = imagine(info, scratch, generator)
            budget -= TURNS_FOR_A_GUESS
            for candidate in range(halving.candidates):
                budget -= play_ahead(scratch, halving.moves[candidate], TO_THE_END)
                left = size(scratch.trial.hands[info.known.seat])
                halving.points[candidate] += -min(left, MAX_PENALTY) if left else WIN_POINTS
        drop_worse_half(halving)
    return int(halving.moves[0])


@inner
def imagine(info: InfoSet, scratch: Scratch, generator: Words) -> Words:
    """Guess the cards, and how each rival plays: one in three as well as we do."""
    known, world = info.known, scratch.world
    world.seat, world.seats, world.draws = known.seat, known.seats, info.draws
    world.top, world.bottom = 0, known.stock_size
    copy(world.trick, info.trick)
    for seat in range(known.seats):
        lot, generator = below(generator, 3)
        scratch.is_shrewd[seat] = seat == known.seat or lot == 0
    return guess(known, world.hands, world.stock, generator)


@inner
def play_ahead(scratch: Scratch, cards: int, most: int) -> int:
    """Play the world on in `scratch.trial` for at most so many turns, and return how many."""
    state, turns = scratch.trial, 1
    copy(state, scratch.world)
    while not make_move(state, cards) and turns < most:
        turns += 1
        if scratch.is_shrewd[state.seat]:
            cards = shrewd(state, scratch.moves)
        else:
            cards = greedy(state.hands[state.seat], state.trick, scratch.moves)
    return turns
