"""What a seat of 12 Days sees and remembers. docs/environments.md promises this layout for good."""

from cardfold.compiled.hands import count, one, size
from cardfold.compiled.jit import inner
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
from cardfold.games.twelve_days.kernel.state import TURNS, State, worth
from cardfold.games.twelve_days.schema import DAYS

NOT_LAID = -1


class Observation:
    """Seats count leftwards from the observer. A history has each card plus 1, the latest first."""

    seats: Small
    carries_over: Small
    day: Small
    phase: Small
    on_offer: Small
    stock_size: Small
    reshuffles: Small
    laid: Small
    hand_sizes: BySeat
    gift_points: BySeat
    hand: ByValue
    discards: ByValue
    reshuffled: ByValue
    gave: ByValue
    got: ByValue
    left_with: ByValue
    bids: BySeatAndValue
    gave_history: History
    got_history: History
    bid_history: HistoryBySeat


class Memory:
    """What each seat has done. The state has no need of it."""

    gave: PerSeat
    unspent: PerSeat  # what it gave, less what its neighbour has bid since
    bids: PerSeat
    gave_history: PerSeat
    bid_history: PerSeat


@inner
def remember(memory: Memory, state: State) -> None:
    """Once every seat's card is in `laid`, and before the turn ends."""
    right = state.seats - 1
    for seat in range(state.seats):
        card = state.laid[seat]
        if state.turn % 2:
            memory.gave[seat] += one(card)
            memory.unspent[seat] += one(card)
            memory.gave_history[seat] = noted(memory.gave_history[seat], card + 1)
        else:
            memory.bids[seat] += one(card)
            memory.unspent[right] -= one(card) * (count(memory.unspent[right], card) > 0)
            memory.bid_history[seat] = noted(memory.bid_history[seat], card + 1)
        right = seat


@inner
def observe(seen: Observation, state: State, memory: Memory, seat: int, laid: int) -> None:
    """A card laid in this turn counts as held, so that the order of moves changes nothing."""
    is_over, right = state.turn > TURNS, seat - 1 if seat else state.seats - 1
    seen.seats, seen.carries_over = state.seats, state.carries_over
    seen.day = min((state.turn + 1) // 2, DAYS)
    seen.phase = 2 if is_over else 1 - state.turn % 2
    seen.on_offer = 0 if is_over else worth(state.on_offer)
    seen.stock_size, seen.reshuffles = state.bottom - state.top, state.reshuffles
    seen.laid = laid + 1
    spread(state.hands[seat], seen.hand)
    spread(state.discards, seen.discards)
    spread(state.reshuffled if state.reshuffles else 0, seen.reshuffled)
    spread(memory.gave[seat], seen.gave)
    spread(memory.gave[right], seen.got)
    spread(memory.unspent[seat], seen.left_with)
    spread(memory.gave_history[seat], seen.gave_history)
    spread(memory.gave_history[right], seen.got_history)
    for place in range(MAX_SEATS):
        other = seat_at(place, seat, state.seats)
        seen.hand_sizes[place] = size(state.hands[other])
        seen.gift_points[place] = worth(state.gifts[other])
        spread(memory.bids[other], seen.bids[place])
        spread(memory.bid_history[other], seen.bid_history[place])
