"""A short cut for rounds without a tie, while three or four seats have cards."""

from itertools import product

import numpy as np
from numpy import uint64

from cardfold.compiled.chance import GAMMA
from cardfold.compiled.jit import inner
from cardfold.compiled.lanes import (
    Lanes,
    count_bits,
    interleave,
    least,
    load,
    lowest_bit,
    permute,
    signed,
    store,
    where,
)
from cardfold.games.war.kernel.chance import each_below, mix
from cardfold.games.war.kernel.cycles import rounds_until_suspect
from cardfold.games.war.kernel.ranking import compare
from cardfold.games.war.kernel.state import (
    FIRST_IN_POT,
    FULL,
    SEATS,
    SHUFFLED,
    WIDTH,
    State,
    Variant,
    by_seat,
    sizes,
)

RUN = WIDTH // SEATS  # the rounds that a vector holds
EACH_ROUND = sum(1 << SEATS * i for i in range(RUN))
STEPS = np.arange(1, RUN + 1, dtype=uint64) * GAMMA
DRAWS = tuple(product(range(4), range(3), range(2)))  # all that a shuffle of four cards can draw
UNSHUFFLED = len(DRAWS)


def _pots(playing: int) -> list[list[int]]:
    """Whose cards make up a pot, in order: after each of DRAWS, then listed from each seat."""
    seats = [seat for seat in range(SEATS) if playing >> seat & 1]
    pots = [seats.copy() for _ in DRAWS]
    for pot, draws in zip(pots, DRAWS, strict=True):
        for last, other in zip(range(len(pot) - 1, 0, -1), draws, strict=False):
            if other < last:
                pot[last], pot[other] = pot[other], pot[last]
    pots += [sorted(seats, key=lambda seat: seat < first) for first in range(SEATS)]
    return [pot + [0] * (WIDTH - len(pot)) for pot in pots]


POTS = np.array([_pots(playing) for playing in range(2**SEATS)], np.uint8)


@inner
def rounds_until_review(state: State, variant: Variant) -> int:
    """How many can be played in one run, if none is tied."""
    if (by_seat(state.end) & FULL) != 0:
        return 0
    cards = least(where(state.playing, sizes(state), RUN))
    limit = min(signed(cards), signed(state.next_review - state.rounds), RUN)
    return int(limit if variant.pickup == SHUFFLED else min(limit, rounds_until_suspect(state)))


@inner
def play_run(state: State, variant: Variant, limit: int) -> bool:
    """Play up to `limit` rounds at once, and tell whether it was a tie that ended the run."""
    playing, cards = state.playing, _coming_cards(state)
    highest, tied = compare(cards, playing * EACH_ROUND, variant)
    length, size = min(lowest_bit(tied) // SEATS, limit), count_bits(playing)
    if variant.pickup == SHUFFLED:
        store(state.draws, 0, _coming_draws(state, size))
    # A loop of fixed length is quicker, and later pots stay outside the stacks.
    for i in range(RUN):
        winner = lowest_bit(highest >> SEATS * i) & (SEATS - 1)
        listed = UNSHUFFLED + FIRST_IN_POT[variant.pickup, winner]
        order = state.draws[i] if variant.pickup == SHUFFLED else listed
        seats = load(POTS, (playing * POTS.shape[1] + order) * WIDTH, WIDTH)
        end = state.end[winner]
        store(state.cards, end, permute(cards, seats + SEATS * i))
        state.end[winner] = end + size * (i < length)
    store(state.top, 0, where(playing, by_seat(state.top) + length, by_seat(state.top)))
    state.rounds += length
    state.contenders = tied >> SEATS * length & (2**SEATS - 1)
    return bool(length < limit)


@inner
def _coming_cards(state: State) -> Lanes:
    """Round after round, a card from each seat."""
    cards, top = state.cards, state.top
    evens, _ = interleave(load(cards, top[0], WIDTH), load(cards, top[2], WIDTH))
    odds, _ = interleave(load(cards, top[1], WIDTH), load(cards, top[3], WIDTH))
    return interleave(evens, odds)[0]


@inner
def _coming_draws(state: State, size: int) -> Lanes:
    """Round after round, the shuffle of its pot, as a position in DRAWS."""
    steps, key = load(STEPS, 0, RUN) + uint64(state.rounds) * GAMMA, state.pickup_key
    generators = mix(steps + key[0]), mix(steps + key[1]), mix(steps + key[2]), mix(steps + key[3])
    first, generators = each_below(generators, size)
    second, generators = each_below(generators, size - 1)
    third, _ = each_below(generators, size - 2)
    return (first * 3 + second) * 2 + third
