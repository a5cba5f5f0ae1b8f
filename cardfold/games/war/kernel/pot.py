"""The pot of a war goes to its winner."""

import numpy as np

from cardfold.compiled.chance import Words, below, shuffle, stir
from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.lanes import load, permute, store
from cardfold.games.war.kernel.state import SHUFFLED, WIDTH, State, Variant


def _swap(i: int, j: int) -> list[int]:
    return [{i: j, j: i}.get(card, card) for card in range(WIDTH)]


SWAPS = np.array([[_swap(i, j) for j in range(WIDTH)] for i in range(WIDTH)], np.uint8)


@inner
def take_pot(state: State, variant: Variant, winner: int, size: int) -> None:
    """Make the cards that were listed under the winner's stack a part of it."""
    start = state.end[winner]
    state.end[winner] = start + size
    state.wars_won[winner] += 1
    if state.wars_won[winner] == variant.wars_to_win:
        state.next_review = state.rounds  # the game is over, so the order no longer matters
    elif variant.pickup == SHUFFLED:
        generator = stir(state.pickup_key, state.rounds)
        if size <= WIDTH:
            _shuffle_in_vector(state.cards, start, size, generator)
        else:
            shuffle(state.cards[start:], size, generator)


@inner
def _shuffle_in_vector(cards: Array, start: int, size: int, generator: Words) -> None:
    """There a swap is one instruction, and need not wait for the last to reach memory."""
    order = load(SWAPS, 0, WIDTH)
    for last in range(size - 1, 0, -1):
        other, generator = below(generator, last + 1)
        order = permute(order, load(SWAPS, (last * WIDTH + other) * WIDTH, WIDTH))
    store(cards, start, permute(load(cards, start, WIDTH), order))
