"""How `search` plays for itself in a playout: as `greedy` does, but weighing more."""

from typing import NamedTuple

from cardfold.compiled.hands import distinct, how_many, lowest, repeated, size, total
from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.games.twelve_days_of_christmas.kernel.combinations import (
    PASS,
    RUN,
    SET,
    kind_of,
    list_moves,
)
from cardfold.games.twelve_days_of_christmas.kernel.greedy import links, strays
from cardfold.games.twelve_days_of_christmas.kernel.state import State, Trick

NEARLY_OUT = 3  # cards in a rival's hand
LAST_DRAWS = 4  # cards in the stock


class Weights(NamedTuple):
    """Fitted to the results of playouts, among four seats."""

    # Of the hand that is left:
    plays: int
    pips: int
    links: int
    strays: int
    lowest_set: int
    lowest_run: int
    # For each pip of the lowest card played:
    played: int
    led_in_set: int
    led_in_run: int
    led_in_danger: int
    # For the lowest card of the round so far:
    lead: int  # divided by the plays left
    lead_in_danger: int
    lead_at_risk: int  # for each pip, and each seat that may yet play lower


DRAWING = Weights(-56, -11, 124, 8, -20, -15, 8, 19, 9, -9, 432, 80, -5)
ENDING = Weights(-144, -2, 12, -56, -5, 4, 16, 49, 29, -35, 324, 140, -6)


@inner
def shrewd(state: State, moves: Array) -> int:
    """Of the other hands it looks at the sizes alone."""
    hand, trick = int(state.hands[state.seat]), state.trick
    listed = list_moves(hand, trick.lead, moves, False)
    if listed == 1:
        return int(moves[0])
    weights = DRAWING if state.draws and state.bottom - state.top > LAST_DRAWS else ENDING
    danger = _rival_is_nearly_out(state)
    best, choice = -(1 << 32), PASS
    for place in range(listed):
        cards = moves[place]
        if cards == hand:
            return hand
        plays = plays_needed(hand - cards)
        merit = _merit_of_hand(weights, hand - cards, plays)
        merit += _merit_of_play(weights, cards, trick, plays, danger)
        best, choice = (merit, cards) if merit > best else (best, choice)
    return choice


@inner
def _rival_is_nearly_out(state: State) -> bool:
    found = False
    for seat in range(state.seats):
        found |= (seat != state.seat) & (size(state.hands[seat]) <= NEARLY_OUT)
    return found


@inner
def plays_needed(hand: int) -> int:
    """One for each set, and one for each stretch of consecutive values that has an odd card."""
    stretches, odd = 15 * distinct(hand), distinct(hand) - repeated(hand)
    carried_out_of_stretches = (stretches + odd) & ~stretches
    return how_many(repeated(hand)) + how_many(carried_out_of_stretches)


@inner
def _merit_of_hand(weights: Weights, hand: int, plays: int) -> int:
    values = distinct(hand)
    return (
        weights.plays * plays
        + weights.pips * total(values)
        + weights.links * links(hand)
        + weights.strays * strays(hand)
        + weights.lowest_set * lowest(repeated(hand))
        + weights.lowest_run * lowest(values & values >> 4)
    )


@inner
def _merit_of_play(weights: Weights, cards: int, trick: Trick, plays: int, danger: bool) -> int:
    if cards == PASS:
        return 0
    low, kind = lowest(cards), kind_of(cards)
    merit = weights.played * low
    if not trick.lead:
        merit += (weights.led_in_set * (kind == SET) + weights.led_in_run * (kind == RUN)) * low
        merit += weights.led_in_danger * danger * low
    lead = weights.lead // plays + weights.lead_in_danger * danger
    return merit + (low < trick.lowest) * (lead + weights.lead_at_risk * low * (trick.to_come - 1))
