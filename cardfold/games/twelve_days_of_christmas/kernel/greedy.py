"""../greedy.py, on packed hands."""

from cardfold.compiled.hands import distinct, how_many, lowest, repeated, size
from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.games.twelve_days_of_christmas.kernel.combinations import PASS, list_moves
from cardfold.games.twelve_days_of_christmas.kernel.state import Trick


@inner
def greedy(hand: int, trick: Trick, moves: Array) -> int:
    best, choice = -(1 << 32), PASS
    for place in range(list_moves(hand, trick.lead, moves, False)):
        cards = moves[place]
        if cards == hand:
            return hand
        merit = _merit_of_play(cards, trick) + _merit_of_hand(hand - cards)
        best, choice = (merit, cards) if merit > best else (best, choice)
    return choice


@inner
def _merit_of_play(cards: int, trick: Trick) -> int:
    """High cards are the hardest to follow with, and the lead is the way to be rid of them."""
    if cards == PASS:
        return 0
    low = lowest(cards)
    takes_lead = low < trick.lowest
    return 16 * size(cards) + 8 * low + takes_lead * (34 + 4 * low * (trick.to_come > 1))


@inner
def _merit_of_hand(hand: int) -> int:
    """Each value takes a play, unless odd cards go together in a run."""
    values = distinct(hand)
    return -30 * how_many(values) + 32 * links(hand) - 28 * strays(hand)


@inner
def links(hand: int) -> int:
    """How many pairs of neighbouring values the hand has just one card each of."""
    odd = distinct(hand) - repeated(hand)
    return how_many(odd & odd >> 4)


@inner
def strays(hand: int) -> int:
    """How many cards fit no set and no run."""
    values = distinct(hand)
    return how_many(values & ~(repeated(hand) | values << 4 | values >> 4))
