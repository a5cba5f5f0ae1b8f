"""What a seat knows of where the cards are, and guesses at the rest."""

import numpy as np

from cardfold.compiled.chance import Array, Words, shuffle
from cardfold.compiled.hands import VALUES, count, lay_out, one, pack, size
from cardfold.compiled.jit import inner
from cardfold.compiled.records import PerSeat
from cardfold.engine import Generator, Json


class Known:
    seat: int
    seats: int
    hand: int
    hand_sizes: PerSeat
    stock_size: int
    unseen: int  # the deck, less the seat's hand and the cards that are known to be gone
    stock_within: int  # cards that the stock is known to be part of


def words_of(generator: Generator) -> Words:
    """The state of a plain generator, for `guess`."""
    a, b, c, d = map(np.uint64, generator.state)
    return a, b, c, d


def read(known: Known, view: Json, in_play: int) -> None:
    """From a seat's view in the API."""
    state = view["state"]
    known.seat, known.seats = view["seat"], len(state["hand_sizes"])
    known.hand, known.stock_size = pack(state["hand"]), state["stock_size"]
    known.hand_sizes[: known.seats] = state["hand_sizes"]
    known.unseen = known.stock_within = in_play - known.hand


@inner
def look(known: Known, seat: int, hands: Array, stock_size: int, in_play: int) -> None:
    """The same from a kernel's state."""
    known.seat, known.seats = seat, len(hands)
    known.hand, known.stock_size = hands[seat], stock_size
    for other in range(known.seats):
        known.hand_sizes[other] = size(hands[other])
    known.unseen = known.stock_within = in_play - known.hand


@inner
def guess(known: Known, hands: Array, stock: Array, generator: Words) -> Words:
    """Deal the unseen cards at random: the stock from its start, then the other hands."""
    candidates = 0
    for value in range(VALUES):
        candidates += one(value) * min(count(known.unseen, value), count(known.stock_within, value))
    generator = shuffle(stock, lay_out(candidates, stock), generator)
    rest = stock[known.stock_size :]
    if candidates != known.unseen:
        cards = lay_out(known.unseen - _gather(stock, 0, known.stock_size), rest)
        generator = shuffle(rest, cards, generator)
    dealt = 0
    for seat in range(known.seats):
        if seat != known.seat:
            hands[seat] = _gather(rest, dealt, known.hand_sizes[seat])
            dealt += known.hand_sizes[seat]
    hands[known.seat] = known.hand
    return generator


@inner
def _gather(cards: Array, first: int, number: int) -> int:
    hand = 0
    for place in range(first, first + number):
        hand += one(cards[place])
    return hand
