"""What a seat of 12 Days of Christmas sees and remembers.

docs/environments.md promises this layout for good.
"""

from typing import Annotated

import numpy as np

from cardfold.compiled.hands import VALUES, lowest, size
from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.observing import (
    BySeat,
    BySeatAndValue,
    ByValue,
    History,
    HistoryBySeat,
    Small,
    noted,
    seat_at,
    spread,
)
from cardfold.compiled.records import MAX_SEATS, PerSeat
from cardfold.games.twelve_days_of_christmas.kernel.combinations import KINDS, PASS, kind_of
from cardfold.games.twelve_days_of_christmas.kernel.state import State

BySeatAndKind = Annotated[Array, np.int8, (MAX_SEATS, KINDS)]


class Observation:
    """Seats count leftwards from the observer. A history goes by round, from this one back."""

    seats: Small
    draws: Small
    round: Small
    stock_size: Small
    leader: Small
    moved: Small
    lowest: Small
    winner: Small
    hand_sizes: BySeat
    hand: ByValue
    played: BySeatAndValue
    passed_on: BySeatAndKind
    kind_history: History
    lead_history: History
    lowest_history: HistoryBySeat
    length_history: HistoryBySeat


class Memory:
    """What each seat has done. The state has no need of it."""

    rounds: int  # that are over
    played: PerSeat
    passed_on: BySeatAndKind  # the highest lead
    kind_history: int  # each kind plus 1
    lead_history: int
    lowest_history: PerSeat
    length_history: PerSeat


@inner
def remember(memory: Memory, state: State, cards: int) -> None:
    """Before the seat to move plays these."""
    seat, lead = state.seat, state.trick.lead or cards
    memory.kind_history |= kind_of(lead) + 1
    memory.lead_history |= lowest(lead)
    passed_on = memory.passed_on[seat]
    passed_on[kind_of(lead)] = max(passed_on[kind_of(lead)], lowest(lead) * (cards == PASS))
    memory.played[seat] += cards
    memory.lowest_history[seat] |= lowest(cards) * (cards != PASS)
    memory.length_history[seat] |= size(cards)
    if state.trick.to_come == 1 and cards != state.hands[seat]:
        _next_round(memory)


@inner
def _next_round(memory: Memory) -> None:
    memory.rounds += 1
    memory.kind_history = noted(memory.kind_history, 0)
    memory.lead_history = noted(memory.lead_history, 0)
    for seat in range(MAX_SEATS):
        memory.lowest_history[seat] = noted(memory.lowest_history[seat], 0)
        memory.length_history[seat] = noted(memory.length_history[seat], 0)


@inner
def observe(seen: Observation, state: State, memory: Memory, seat: int) -> None:
    """A play that has won the game counts for none of `moved`, `lowest` and `winner`."""
    seats, trick = state.seats, state.trick
    seen.seats, seen.draws, seen.round = seats, state.draws, memory.rounds + 1
    seen.stock_size, seen.moved = state.bottom - state.top, seats - trick.to_come
    leader = seat_at(trick.to_come, state.seat, seats) if trick.lead else state.seat
    seen.leader = _places_left(seat, leader, seats)
    seen.lowest = trick.lowest if trick.lowest < VALUES else 0
    seen.winner = _places_left(seat, trick.winner, seats)
    spread(state.hands[seat], seen.hand)
    spread(memory.kind_history, seen.kind_history)
    spread(memory.lead_history, seen.lead_history)
    for place in range(MAX_SEATS):
        other = seat_at(place, seat, seats)
        seen.hand_sizes[place] = size(state.hands[other])
        spread(memory.played[other], seen.played[place])
        spread(memory.lowest_history[other], seen.lowest_history[place])
        spread(memory.length_history[other], seen.length_history[place])
        for kind in range(KINDS):
            seen.passed_on[place, kind] = memory.passed_on[other, kind]


@inner
def _places_left(seat: int, other: int, seats: int) -> int:
    return other - seat if other >= seat else other - seat + seats
