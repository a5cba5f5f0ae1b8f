"""The rules of 12 Days, on a state that changes in place. Sets of gifts are bit masks."""

from typing import Annotated

import numpy as np

from cardfold.compiled.chance import shuffle, stir
from cardfold.compiled.hands import (
    MAX_CARDS,
    VALUES,
    Holdings,
    count,
    distinct,
    gather,
    lay_out,
    lowest,
    one,
    repeated,
)
from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.records import MAX_SEATS, PerSeat
from cardfold.games.twelve_days.schema import DAYS

TURNS = 2 * DAYS
SUMS = np.array(
    [sum(v for v in range(VALUES) if mask >> v & 1) for mask in range(1 << VALUES)], np.uint8
)


class State(Holdings):
    # A reshuffle goes under the stock, so there is room for every bid.
    stock: Annotated[Array, np.uint8, MAX_CARDS + DAYS * MAX_SEATS]
    carries_over: int
    turn: int  # day d gives at turn 2d − 1 and bids at turn 2d
    on_offer: int
    laid: PerSeat
    gifts: PerSeat
    majorities: PerSeat
    discards: int
    reshuffles: int
    reshuffled: int  # the cards of the latest


@inner
def end_turn(state: State) -> None:
    """Once every seat's card is in `laid`. Until then it counts as held."""
    if state.turn % 2:
        _exchange(state)
    else:
        _end_day(state)
    state.turn += 1


@inner
def _exchange(state: State) -> None:
    got = state.laid[state.seats - 1]
    for seat in range(state.seats):
        gave = state.laid[seat]
        state.hands[seat] += one(got) - one(gave)
        got = gave


@inner
def _end_day(state: State) -> None:
    """Show the bids, award the gifts, and draw."""
    bids = gather(state.laid[: state.seats])
    winning = lowest(distinct(bids) & ~repeated(bids))  # 13 if all cancel
    if state.bottom - state.top < state.seats:
        _reshuffle(state)
    for seat in range(state.seats):
        state.gifts[seat] |= state.on_offer * (state.laid[seat] == winning)
        state.hands[seat] += one(state.stock[state.top + seat]) - one(state.laid[seat])
    state.top += state.seats
    state.discards += bids
    unwon = state.on_offer if state.carries_over and winning == VALUES else 0
    state.on_offer = unwon | 1 << state.turn // 2 + 1


@inner
def _reshuffle(state: State) -> None:
    under = state.stock[state.bottom :]
    cards = lay_out(state.discards, under)
    shuffle(under, cards, stir(state.reshuffle_key, state.reshuffles))
    state.bottom += cards
    state.reshuffled, state.discards = state.discards, 0
    state.reshuffles += 1


@inner
def award_majorities(state: State) -> None:
    """Absent seats have empty hands, and loops of a fixed length unroll."""
    for seat in range(MAX_SEATS):
        state.majorities[seat] = 0
    for value in range(1, VALUES):
        most = 1
        for seat in range(MAX_SEATS):
            most = max(most, count(state.hands[seat], value))
        for seat in range(MAX_SEATS):
            state.majorities[seat] |= (count(state.hands[seat], value) == most) << value


@inner
def worth(values: int) -> int:
    return int(np.int64(SUMS[values]))


@inner
def score(state: State, seat: int) -> int:
    return worth(state.gifts[seat]) + worth(state.majorities[seat])
