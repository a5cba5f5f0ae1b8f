"""`search` for 12 Days of Christmas: try each move in many guessed worlds, and play each out."""

from typing import Annotated

import numpy as np

from cardfold.compiled.chance import Words, below
from cardfold.compiled.guessing import guess
from cardfold.compiled.halving import MAX_MOVES, Halving, drop_worse_half, start
from cardfold.compiled.hands import size
from cardfold.compiled.jit import inner, pasted
from cardfold.compiled.kernel import Array
from cardfold.compiled.records import PerSeat, copy
from cardfold.games.twelve_days_of_christmas.kernel.combinations import list_moves
from cardfold.games.twelve_days_of_christmas.kernel.greedy import greedy
from cardfold.games.twelve_days_of_christmas.kernel.shrewd import shrewd
from cardfold.games.twelve_days_of_christmas.kernel.state import State, make_move

# The budget is in turns rather than playouts, as options make games long or short.
TURNS = 150_000
TURNS_FOR_A_GUESS = 10
TO_THE_END = 1_000  # more turns than any game has
WIN_POINTS = 14
MAX_PENALTY = 6  # a loss costs a point for each card left


class Scratch:
    """The search's working memory."""

    halving: Halving
    world: State
    is_shrewd: PerSeat
    trial: State
    moves: Annotated[Array, np.int64, MAX_MOVES]


@pasted
def search(state: State, unseen: int, scratch: Scratch, generator: Words) -> int:
    halving, hand = scratch.halving, int(state.hands[state.seat])
    stages = start(halving, list_moves(hand, state.trick.lead, halving.moves, True))
    for candidate in range(halving.candidates):
        if halving.moves[candidate] == hand:
            return hand
    for _ in range(stages):
        budget = TURNS // stages
        while budget > 0:
            generator = imagine(state, unseen, scratch, generator)
            budget -= TURNS_FOR_A_GUESS
            for candidate in range(halving.candidates):
                budget -= play_ahead(scratch, halving.moves[candidate], TO_THE_END)
                left = size(scratch.trial.hands[state.seat])
                halving.points[candidate] += -min(left, MAX_PENALTY) if left else WIN_POINTS
        drop_worse_half(halving)
    return int(halving.moves[0])


@inner
def imagine(state: State, unseen: int, scratch: Scratch, generator: Words) -> Words:
    """Guess what the mover cannot see: the cards, and which rivals play as well as we do."""
    copy(scratch.world, state)
    for seat in range(state.seats):
        lot, generator = below(generator, 3)
        scratch.is_shrewd[seat] = seat == state.seat or lot == 0
    return guess(scratch.world, state.seat, unseen, unseen, generator)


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
