"""What the networks of 12 Days are told. The weights were fitted to exactly this."""

import numpy as np

from cardfold.compiled.hands import VALUES, count, lowest, size
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.network import Workspace, flag, one_hot, put, steps
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.kernel.observation import Observation
from cardfold.games.twelve_days.kernel.state import State, worth
from cardfold.games.twelve_days.schema import DAYS

LOW = 5  # cards below this win most gifts
IN_DECK = np.bincount(DECK)  # by value
PART = 8  # an expected number of cards is counted in eighths


@compiled
def describe_moves(seen: Observation, work: Workspace) -> None:
    """An item for each value that the seat holds, from its observation alone."""
    inputs, candidates = work.inputs, 0
    for value in range(VALUES):
        candidates += _stock_candidates(seen, value)
    _describe_table(seen, candidates, inputs.context)
    inputs.count = lower_held = lower_out = lower_left = 0
    for value in range(VALUES):
        with_rivals = _with_rivals(seen, value, candidates)
        if seen.hand[value]:
            item = inputs.items[inputs.count]
            at = _describe_holding(seen, value, with_rivals, item)
            at = _describe_past(seen, value, item, at)
            at = steps(item, at, lower_held, 2)
            at = steps(item, at, lower_left, 2)
            at = put(item, at, min(lower_out // 3, 24))
            flag(item, at, lower_out == 0)
            work.moves[inputs.count] = value
            inputs.count += 1
        lower_held += seen.hand[value]
        lower_out += with_rivals
        lower_left += seen.left_with[value]


@inner
def _unseen(seen: Observation, value: int) -> int:
    return int(IN_DECK[value] - seen.hand[value] - seen.discards[value])


@inner
def _stock_candidates(seen: Observation, value: int) -> int:
    unseen = _unseen(seen, value)
    return min(unseen, int(seen.reshuffled[value])) if seen.reshuffles else unseen


@inner
def _with_rivals(seen: Observation, value: int, candidates: int) -> int:
    """How many cards of a value the rivals are expected to hold, in parts."""
    in_stock = PART * _stock_candidates(seen, value) * seen.stock_size // max(candidates, 1)
    return max(0, PART * _unseen(seen, value) - in_stock)


@inner
def _describe_day(features: Array, day: int, bidding: bool, on_offer: int, seats: int) -> int:
    at = one_hot(features, 0, day - 1, DAYS)
    at = put(features, at, day)
    at = flag(features, at, bidding)
    at = put(features, at, on_offer)
    at = put(features, at, on_offer - day)
    return one_hot(features, at, seats - 3, 4)


@inner
def _describe_table(seen: Observation, candidates: int, context: Array) -> None:
    right, points = seen.seats - 1, seen.gift_points
    at = _describe_day(context, seen.day, seen.phase == 1, seen.on_offer, seen.seats)
    at = flag(context, at, seen.carries_over == 1)
    at = flag(context, at, seen.reshuffles > 0)
    at = put(context, at, seen.stock_size // 3)
    at = put(context, at, min(seen.hand_sizes[0], 24) - 12)
    most = held = 0
    for place in range(1, seen.seats):
        most = max(most, points[place])
    for number in (points[0], points[1], points[right]):
        at = put(context, at, number // 2)
    at = put(context, at, (points[0] - most) // 2)
    for value in range(VALUES):
        held += seen.hand[value] > 0
        at = put(context, at, 4 * seen.hand[value])
        at = put(context, at, _with_rivals(seen, value, candidates) * 3 // max(value, 3))
        at = put(context, at, 4 * seen.left_with[value])
    at = put(context, at, 2 * held)
    at = one_hot(context, at, seen.got_history[0] - 1, VALUES)
    for value in range(LOW):
        at = flag(context, at, seen.hand[value] > 0)
        at = flag(context, at, _unseen(seen, value) > 0)
        at = put(context, at, 4 * seen.got[value])
    for place in (1, 2, 3, 4, right):
        _describe_bidder(seen.bid_history[place], seen.day, context, at)
        at += 6


@inner
def _describe_bidder(bids: Array, today: int, context: Array, at: int) -> None:
    """Whether it spends its low cards early or late, and what it sheds."""
    early = late = middling = 0
    for back in range(today - 1):
        is_low = 0 < bids[back] <= LOW
        early += is_low and today - back <= 6
        late += is_low and today - back > 6
        middling += LOW < bids[back] <= 9
    for number in (4 * early, 4 * late, 2 * middling):
        at = put(context, at, number)
    for back in range(3):
        at = put(context, at, bids[back])


@inner
def _describe_holding(seen: Observation, value: int, with_rivals: int, item: Array) -> int:
    held, unseen = seen.hand[value], _unseen(seen, value)
    at = one_hot(item, 0, value, VALUES)
    at = put(item, at, value)
    at = steps(item, at, held - 1, 6)
    at = put(item, at, 16 * held // max(value, 2))
    at = steps(item, at, unseen, 3)
    at = put(item, at, 2 * unseen)
    at = steps(item, at, held - unseen + 3, 5)
    at = steps(item, at, 2 * held - value + 3, 5)
    at = put(item, at, with_rivals // 4)
    at = put(item, at, (PART * held - with_rivals // (seen.seats - 1)) // 2)
    at = put(item, at, (PART * unseen - with_rivals) // 3)
    at = put(item, at, 3 * seen.discards[value])
    at = put(item, at, 3 * seen.reshuffled[value])
    at = flag(item, at, seen.phase == 1)
    at = put(item, at, seen.day)
    return put(item, at, seen.on_offer * seen.phase)


@inner
def _describe_past(seen: Observation, value: int, item: Array, at: int) -> int:
    """Who sheds this value, and so does not collect it. Recent days count for more."""
    right = seen.seats - 1
    at = steps(item, at, seen.left_with[value], 3)
    at = steps(item, at, seen.got[value], 2)
    for history in (seen.gave_history, seen.got_history):
        at = flag(item, at, history[0] == value + 1)
        at = put(item, at, _recency(history, value))
    for place in (0, 1, right):
        at = put(item, at, 6 * seen.bids[place, value])
        at = put(item, at, _recency(seen.bid_history[place], value))
    across = silent = 0
    for place in range(2, right):
        across += _recency(seen.bid_history[place], value)
        silent += seen.bids[place, value] == 0
    at = put(item, at, across)
    silent += seen.bids[1, value] == 0
    silent += seen.bids[right, value] + seen.got[value] == 0
    return steps(item, at, silent, 4)


@inner
def _recency(history: Array, value: int) -> int:
    weight = 0
    for back in range(DAYS):
        weight += (history[back] == value + 1) * (DAYS - back)
    return weight * 2 // 3


@compiled
def describe_seats(state: State, work: Workspace) -> None:
    """An item for each seat, with the cards open, at the start of a turn."""
    inputs, day, bidding = work.inputs, (state.turn + 1) // 2, state.turn % 2 == 0
    context, on_offer = inputs.context, worth(state.on_offer)
    at = _describe_day(context, day, bidding, on_offer, state.seats)
    at = flag(context, at, state.carries_over == 1)
    at = put(context, at, (state.bottom - state.top) // 3)
    for value in range(VALUES):
        held = 0
        for seat in range(state.seats):
            held += count(state.hands[seat], value)
        at = put(context, at, 2 * count(state.discards, value))
        at = put(context, at, 3 * (IN_DECK[value] - held - count(state.discards, value)))
    inputs.count = state.seats
    for seat in range(state.seats):
        item = inputs.items[seat]
        at = _describe_standing(state, seat, day, item)
        at = _describe_low_cards(state, seat, item, at)
        at = flag(item, at, bidding)
        at = put(item, at, day)
        put(item, at, on_offer)


@inner
def _describe_standing(state: State, seat: int, day: int, item: Array) -> int:
    """For each value how far it is ahead, and then what all such leads are worth."""
    hand, at = state.hands[seat], 0
    behind = level = ahead = safe = spare = 0
    for value in range(1, VALUES):
        held, most = count(hand, value), 0
        for other in range(state.seats):
            most = max(most, count(state.hands[other], value) * (other != seat))
        margin = held - most if held else -2
        at = put(item, at, 3 * held)
        at = steps(item, at, margin + 2, 4)
        behind += value * (margin == -1)
        level += value * (margin == 0)
        ahead += value * (margin == 1)
        safe += value * (margin > 1)
        spare += held if margin < -1 else max(0, margin - 1)
    gifts = worth(state.gifts[seat])
    for number in (behind, level, ahead, safe, gifts):
        at = put(item, at, number // 2)
    at = put(item, at, 2 * spare)
    at = put(item, at, min(size(hand), 24) - 12)
    now = gifts + level + ahead + safe
    at = put(item, at, (now - 36) // 2)
    return put(item, at, (now - 36) * day * day // 144)


@inner
def _describe_low_cards(state: State, seat: int, item: Array, at: int) -> int:
    hand, lower, equal = state.hands[seat], 0, 0
    for other in range(state.seats):
        lower += lowest(state.hands[other]) < lowest(hand)
        equal += lowest(state.hands[other]) == lowest(hand)
    at = steps(item, at, count(hand, 0), 2)
    at = steps(item, at, lower, 3)
    at = steps(item, at, equal - 1, 2)
    right = state.hands[seat - 1 if seat else state.seats - 1]
    for value in range(VALUES):
        at = put(item, at, 2 * count(right, value))
    return at
