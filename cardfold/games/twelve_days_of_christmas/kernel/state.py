"""The rules of 12 Days of Christmas, on a state that changes in place."""

from cardfold.compiled.hands import VALUES, Holdings, lowest, one
from cardfold.compiled.jit import inner


class Trick:
    """A round so far."""

    lead: int  # the leader's cards, or 0 before they are played
    to_come: int  # how many seats have not moved
    lowest: int  # the lowest card played
    winner: int  # who played that first


class State(Holdings):
    draws: int
    seat: int  # to move; in the end, the winner
    trick: Trick


@inner
def begin_round(state: State, leader: int) -> None:
    trick = state.trick
    state.seat = trick.winner = leader
    trick.lead, trick.to_come, trick.lowest = 0, state.seats, VALUES


@inner
def make_move(state: State, cards: int) -> bool:
    """Play or pass for the seat to move, and return whether that has won the game."""
    trick = state.trick
    state.hands[state.seat] -= cards
    if not state.hands[state.seat]:
        return True
    trick.lead = trick.lead or cards
    low = lowest(cards)
    trick.winner = state.seat if low < trick.lowest else trick.winner
    trick.lowest = min(low, trick.lowest)
    trick.to_come -= 1
    state.seat = _left_of(state.seat, state.seats)
    if not trick.to_come:
        begin_round(state, trick.winner)
        if state.draws:
            _draw(state)
    return False


@inner
def _draw(state: State) -> None:
    seat = state.seat
    for _ in range(min(state.seats, state.bottom - state.top)):
        state.hands[seat] += one(state.stock[state.top])
        state.top += 1
        seat = _left_of(seat, state.seats)


@inner
def _left_of(seat: int, seats: int) -> int:
    return seat + 1 if seat + 1 < seats else 0
