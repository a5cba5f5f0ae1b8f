"""Guessing rivals' hands and habits from their play. A network, the reader, gives the odds."""

from typing import Annotated

import numpy as np

from cardfold.compiled.chance import Words, below, shuffle
from cardfold.compiled.hands import (
    MAX_CARDS,
    VALUES,
    count,
    distinct,
    gather,
    lay_out,
    one,
    repeated,
)
from cardfold.compiled.jit import inner, pasted
from cardfold.compiled.kernel import Array
from cardfold.compiled.network import CERTAIN, Network, Workspace, decay, evaluate, output
from cardfold.compiled.observing import seat_at
from cardfold.compiled.records import MAX_SEATS, PerSeat
from cardfold.games.twelve_days_of_christmas.kernel.combinations import RUN, SET, SINGLE, lowest_of
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.shrewd import plays_needed
from cardfold.games.twelve_days_of_christmas.kernel.state import State
from cardfold.games.twelve_days_of_christmas.kernel.tells import describe_rival

SHAPES, MARKS = 16, 4
TRAITS = SHAPES + MARKS  # that a value can have in a hand
HABIT = TRAITS  # the reader's last output. Its mean is the log-odds that the rival is `greedy`


class Beliefs:
    """Costs are in 256ths of a nat. The guesser's seat holds the spare cards, which cost none."""

    costs: Annotated[Array, np.int32, (MAX_SEATS, VALUES + 1, TRAITS)]
    greedy: PerSeat  # the chance that it plays so, out of CERTAIN
    # The world at hand has all the unseen cards in its `stock`: the spare ones, then the rivals'.
    unseen: int
    spare: int  # the real stock, and any that a layout leaves out of the game
    holders: Annotated[Array, np.uint8, MAX_CARDS]
    hands: PerSeat
    hand_costs: PerSeat


@inner
def shapes_of(hand: int) -> int:
    """Four bits for each value: its count up to 3, and whether each neighbour is held."""
    values = distinct(hand)
    return values + repeated(hand) + repeated(hand - values) | values >> 4 << 2 | values << 4 << 3


@inner
def marks_of(hand: int) -> tuple[int, int, int, int]:
    """The value that has each mark. The last stands for a number of plays."""
    plays = min(plays_needed(hand), VALUES)
    return lowest_of(hand, SINGLE), lowest_of(hand, SET), lowest_of(hand, RUN), plays


@inner
def _cost(beliefs: Beliefs, seat: int, hand: int) -> int:
    costs, shapes, total = beliefs.costs[np.uint64(seat)], shapes_of(hand), 0
    for value in range(1, VALUES):
        total += costs[value, count(shapes, value)]
    for mark, value in enumerate(marks_of(hand)):
        total += costs[np.uint64(value), SHAPES + mark]
    return total


@pasted
def form(beliefs: Beliefs, reader: Network, seen: Observation, seat: int, work: Workspace) -> None:
    beliefs.costs[seat] = beliefs.greedy[seat] = 0
    for place in range(1, seen.seats):
        describe_rival(seen, place, work)
        evaluate(reader, work)
        rival, habit = seat_at(place, seat, seen.seats), 0
        for value in range(1, VALUES):
            habit += output(reader, work, value - 1, HABIT)
            for trait in range(TRAITS):
                beliefs.costs[rival, value, trait] = output(reader, work, value - 1, trait)
        beliefs.greedy[rival] = _chance(habit // (VALUES - 1))


@inner
def _chance(log_odds: int) -> int:
    odds, against = decay(max(-log_odds, 0)), decay(max(log_odds, 0))
    return CERTAIN * odds // (odds + against)


@inner
def guess_habits(is_shrewd: Array, seats: int, beliefs: Beliefs, generator: Words) -> Words:
    for seat in range(seats):
        lot, generator = below(generator, CERTAIN)
        is_shrewd[seat] = lot >= beliefs.greedy[seat]
    return generator


@inner
def start_from(world: State, unseen: int, beliefs: Beliefs) -> None:
    """A world that was guessed blindly."""
    cards, hands, spare = world.stock, beliefs.hands, unseen
    for seat in range(world.seats):
        hands[seat] = world.hands[seat]
        spare -= hands[seat] * (seat != world.seat)
    hands[world.seat], left_out = spare, spare - gather(cards[: world.bottom])
    beliefs.spare = beliefs.unseen = world.bottom + lay_out(left_out, cards[world.bottom :])
    beliefs.holders[: beliefs.spare] = world.seat
    for seat in range(world.seats):
        beliefs.hand_costs[seat] = _cost(beliefs, seat, hands[seat])
        if seat != world.seat:
            first = beliefs.unseen
            beliefs.unseen += lay_out(hands[seat], cards[first:])
            beliefs.holders[first : beliefs.unseen] = seat


@inner
def guess_again(world: State, beliefs: Beliefs, swaps: int, generator: Words) -> Words:
    """Metropolis: swap unseen cards, and keep each swap by the odds of the hands that it makes."""
    for _ in range(swaps):
        held, generator = below(generator, beliefs.unseen - beliefs.spare)
        other, generator = below(generator, beliefs.unseen)
        lot, generator = below(generator, CERTAIN)
        _try_swap(beliefs, world.stock, beliefs.spare + held, other, lot)
    for seat in range(world.seats):
        if seat != world.seat:
            world.hands[seat] = beliefs.hands[seat]
    return shuffle(world.stock, beliefs.spare, generator)


@inner
def _try_swap(beliefs: Beliefs, cards: Array, first: int, second: int, lot: int) -> None:
    giver, taker = beliefs.holders[first], beliefs.holders[second]
    hands, costs, change = beliefs.hands, beliefs.hand_costs, one(cards[second]) - one(cards[first])
    if giver == taker or not change:
        return
    givers = _cost(beliefs, giver, hands[giver] + change)
    takers = _cost(beliefs, taker, hands[taker] - change)
    if lot < decay(max(givers - costs[giver] + takers - costs[taker], 0)):
        cards[first], cards[second] = cards[second], cards[first]
        hands[giver], hands[taker] = hands[giver] + change, hands[taker] - change
        costs[giver], costs[taker] = givers, takers
