"""What the networks of 12 Days of Christmas are told. The weights were fitted to exactly this."""

from cardfold.compiled.hands import VALUES, count, distinct, gather, how_many, lowest, one, size
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.network import Workspace, flag, one_hot, put, steps
from cardfold.compiled.observing import RECALLED
from cardfold.games.twelve_days_of_christmas.kernel.combinations import (
    KINDS,
    PASS,
    RUN,
    SET,
    SINGLE,
    kind_of,
    list_moves,
    lowest_of,
)
from cardfold.games.twelve_days_of_christmas.kernel.greedy import strays
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.state import State

NEVER = 99  # plays


@compiled
def describe_moves(seen: Observation, work: Workspace) -> None:
    """An item for each legal move and the hand that it leaves, from the observation alone."""
    inputs, hand, unseen = work.inputs, 0, unseen_by(seen)
    for value in range(1, VALUES):
        hand += one(value) * seen.hand[value]
    _describe_table(seen, hand, unseen, inputs.context)
    inputs.count = list_moves(hand, _like_the_lead(seen), work.moves, True)
    for move in range(inputs.count):
        cards, item = work.moves[move], inputs.items[move]
        at = _describe_hand(hand - cards, item)
        at = _describe_play(seen, cards, unseen, item, at)
        for kind in range(KINDS):
            at = put(item, at, _threats(unseen, kind, lowest_of(hand - cards, kind)))


@inner
def unseen_by(seen: Observation) -> int:
    unseen = 0
    for value in range(1, VALUES):
        gone = seen.hand[value]
        for place in range(seen.seats):
            gone += seen.played[place, value]
        unseen += one(value) * (value - gone)
    return unseen


@inner
def describe_unseen(unseen: int, context: Array, at: int) -> int:
    for value in range(1, VALUES):
        at = put(context, at, count(unseen, value) * 24 // (value + 2))
    return at


@inner
def _like_the_lead(seen: Observation) -> int:
    """Cards of the same kind and lowest value, which is all that a follower must go by."""
    kind, low = seen.kind_history[0] - 1, one(seen.lead_history[0])
    return 0 if kind < 0 else low + low * (kind == SET) + (low << 4) * (kind == RUN)


@inner
def _threats(unseen: int, kind: int, low: int) -> int:
    """Roughly, how many ways the unseen cards have to play that kind lower."""
    ways = 0
    for value in range(1, low):
        cards = count(unseen, value)
        if kind == SINGLE:
            ways += 4 * cards
        else:
            ways += cards * (cards - 1) // 2 if kind == SET else cards * count(unseen, value + 1)
    root = 0
    while root < 16 and root * root < 2 * ways:
        root += 1
    return root


@inner
def _fewest_plays(hand: int) -> int:
    """To be rid of a hand, with up to two runs through any value."""
    none, single, double = 0, NEVER, NEVER  # by the runs that are open
    for value in range(1, VALUES):
        held = count(hand, value)
        none, single, double = (
            min(none, single, double) + (held > 0),
            min(none + 1, single, double) + (held > 1) if held else NEVER,
            min(none + 2, single + 1, double) + (held > 2) if held > 1 else NEVER,
        )
    return min(none, single, double)


@inner
def _describe_hand(hand: int, item: Array) -> int:
    at = 0
    for value in range(1, VALUES):
        held = count(hand, value)
        at = steps(item, at, held, 2)
        at = put(item, at, 4 * max(held - 2, 0))
    plays = _fewest_plays(hand)
    at = steps(item, at, plays - 1, 6)
    at = put(item, at, 2 * plays)
    at = steps(item, at, size(hand) - 1, 3)
    at = put(item, at, min(size(hand), 30))
    at = put(item, at, 2 * how_many(distinct(hand)))
    at = put(item, at, 4 * strays(hand))
    for kind in range(KINDS):
        at = put(item, at, VALUES - lowest_of(hand, kind))
    return one_hot(item, at, kind_of(hand) if plays == 1 else -1, KINDS)


@inner
def _describe_play(seen: Observation, cards: int, unseen: int, item: Array, at: int) -> int:
    plays, low, kind = cards != PASS, lowest(cards), kind_of(cards)
    leads, is_last = seen.moved == 0, seen.moved == seen.seats - 1
    is_lowest = plays and (leads or low < seen.lowest)
    threats = _threats(unseen, kind, low) if is_lowest and not is_last else 0
    at = one_hot(item, at, kind if plays else KINDS, KINDS + 1)
    at = one_hot(item, at, low - 1, VALUES - 1)
    at = put(item, at, 2 * size(cards))
    at = flag(item, at, is_lowest)
    at = flag(item, at, is_lowest and not threats)
    at = put(item, at, (16 - threats) * is_lowest)
    for led in range(KINDS):
        at = put(item, at, low * (leads and kind == led))
    at = put(item, at, _threats(unseen, kind, low + 1) if leads else 0)
    # Whether those yet to move have lately passed on such a lead, or played no lower than this.
    passed = higher = 0
    for place in range(1, seen.seats - seen.moved if plays else 0):
        passed += _passed_lately(seen, place, kind, low)
        higher += _lately_no_lower(seen, place, kind, low)
    at = put(item, at, passed)
    at = put(item, at, higher)
    return put(item, at, _passed_lately(seen, _nearest_out(seen), kind, low) if plays else 0)


@inner
def _passed_lately(seen: Observation, place: int, kind: int, low: int) -> int:
    """8 if a rival passed on a lead as easy as this in the last round, and less if longer ago."""
    for back in range(1, 9):
        is_alike = seen.kind_history[back] == kind + 1 and seen.lead_history[back] >= low
        if is_alike and not seen.length_history[place, back]:
            return 9 - back
    return 0


@inner
def _lately_no_lower(seen: Observation, place: int, kind: int, low: int) -> int:
    for back in range(1, 5):
        if seen.kind_history[back] == kind + 1 and seen.lowest_history[place, back] >= low:
            return 5 - back
    return 0


@inner
def _nearest_out(seen: Observation) -> int:
    nearest = 1
    for place in range(2, seen.seats):
        nearest = place if seen.hand_sizes[place] < seen.hand_sizes[nearest] else nearest
    return nearest


@inner
def _describe_round(
    context: Array, seats: int, to_draw: int, moved: int, kind: int, lead: int, low: int
) -> int:
    at = one_hot(context, 0, seats - 3, 4)
    at = steps(context, at, (to_draw + seats - 1) // seats, 6)
    at = put(context, at, to_draw // 3)
    at = flag(context, at, 0 < to_draw < seats)
    at = one_hot(context, at, kind, KINDS)
    at = steps(context, at, seats - moved - 1, 4)
    at = put(context, at, lead)
    return put(context, at, low)


@inner
def _describe_table(seen: Observation, hand: int, unseen: int, context: Array) -> None:
    seats, sizes, nearest = seen.seats, seen.hand_sizes, _nearest_out(seen)
    kind, lead = seen.kind_history[0] - 1, seen.lead_history[0]
    to_draw = seen.stock_size * seen.draws
    at = _describe_round(context, seats, to_draw, seen.moved, kind, lead, seen.lowest)
    at = put(context, at, seen.stock_size // 3)
    at = put(context, at, min(sizes[0], 30))
    at = put(context, at, 2 * _fewest_plays(hand))
    at = describe_unseen(unseen, context, at)
    at = flag(context, at, nearest < seats - seen.moved)
    at = flag(context, at, nearest == seen.winner)
    at = steps(context, at, sizes[seen.winner] - 1 if seen.moved else 0, 5)
    at = put(context, at, min(sizes[seen.winner], 20) if seen.moved else 0)
    at = put(context, at, 3 * seen.winner)
    at = flag(context, at, seen.winner == seats - 1)
    for place in (3, 4):
        at = put(context, at, min(sizes[place], 20))
    for place in (1, 2, seats - 1, nearest):
        at = _describe_rival(seen, place, context, at)


@inner
def _describe_rival(seen: Observation, place: int, context: Array, at: int) -> int:
    at = steps(context, at, seen.hand_sizes[place] - 1, 5)
    at = put(context, at, min(seen.hand_sizes[place], 20))
    for kind in range(KINDS):
        passed = played = 0
        for back in range(RECALLED // 2):
            is_known = back > 0 or place >= seen.seats - seen.moved
            if is_known and seen.kind_history[back] == kind + 1:
                low = seen.lowest_history[place, back]
                passed = max(passed, 0 if low else seen.lead_history[back] - back)
                played = played or low
        at = put(context, at, passed)
        at = put(context, at, played)
    low_cards = high_cards = 0
    for value in range(1, 5):
        low_cards += seen.played[place, value]
        high_cards += seen.played[place, VALUES - value]
    at = put(context, at, 3 * low_cards)
    at = put(context, at, high_cards)
    at = put(context, at, seen.lowest_history[place, 0])
    return put(context, at, 2 * seen.length_history[place, 0])


@compiled
def describe_seats(state: State, work: Workspace) -> None:
    """An item for each seat, with the cards open."""
    inputs, trick, seats = work.inputs, state.trick, state.seats
    kind, lead = (kind_of(trick.lead), lowest(trick.lead)) if trick.lead else (-1, 0)
    to_draw = (state.bottom - state.top) * state.draws
    context, moved = inputs.context, seats - trick.to_come
    at = _describe_round(context, seats, to_draw, moved, kind, lead, trick.lowest % VALUES)
    stock = gather(state.stock[state.top : state.top + to_draw])
    for value in range(1, VALUES):
        at = put(context, at, 3 * count(stock, value))
    inputs.count = seats
    for seat in range(seats):
        item = inputs.items[seat]
        at = _describe_hand(state.hands[seat], item)
        at = _describe_prospects(state, seat, item, at)
        steps(item, at, (to_draw + seats - 1) // seats, 3)


@inner
def _describe_prospects(state: State, seat: int, item: Array, at: int) -> int:
    """In this round, and in the fights for the lead to come."""
    hand, trick = state.hands[seat], state.trick
    waits = (seat - state.seat + state.seats) % state.seats
    is_due = waits < trick.to_come
    low = lowest_of(hand, kind_of(trick.lead)) if is_due and trick.lead else VALUES
    follows = low < VALUES and low <= lowest(trick.lead)
    at = one_hot(item, at, waits, 4)
    at = flag(item, at, is_due)
    at = flag(item, at, seat == trick.winner)
    at = flag(item, at, seat == trick.winner and not _can_be_beaten(state, seat, trick.lowest))
    at = flag(item, at, follows)
    at = flag(item, at, low < trick.lowest)
    at = flag(item, at, low < trick.lowest and not _can_be_beaten(state, seat, low))
    is_one_play = _fewest_plays(hand) == 1
    fits = follows and kind_of(hand) == kind_of(trick.lead)
    at = flag(item, at, is_one_play and (fits or (waits == 0 and not trick.lead)))
    for kind in range(KINDS):
        lower = 0
        for other in range(state.seats):
            lower += lowest_of(state.hands[other], kind) < lowest_of(hand, kind)
        at = steps(item, at, lower, 3)
    return at


@inner
def _can_be_beaten(state: State, seat: int, low: int) -> bool:
    """By another seat that has yet to follow in this round."""
    trick, found = state.trick, False
    for waits in range(trick.to_come if trick.lead else 0):
        other = (state.seat + waits) % state.seats
        found |= other != seat and lowest_of(state.hands[other], kind_of(trick.lead)) < low
    return found
