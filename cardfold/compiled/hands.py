"""A hand of the values 0 to 12 as one integer: four bits for each value hold its count.

So hands, and parts of hands, add and subtract as numbers do. A hand with at most one card of
each value is called `values`, and `&`, `|` and `~` treat those as sets.
"""

from functools import cache, lru_cache
from typing import Annotated

import numpy as np

from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.lanes import count_bits, lowest_bit
from cardfold.compiled.records import PerSeat

VALUES = 13
ONE_OF_EACH = 0x1_1111_1111_1111
MAX_CARDS = 96  # in a deck

how_many = count_bits  # the `size` of values, in one instruction


class Holdings:
    """Where the cards are. A game's state adds the rest."""

    seats: int
    hands: PerSeat
    top: int  # the stock is stock[top:bottom]
    bottom: int
    stock: Annotated[Array, np.uint8, MAX_CARDS]
    reshuffle_key: Annotated[Array, np.uint64, 4]  # stirred with the deal already


@lru_cache(maxsize=4096)  # a search meets the same hands again for each move that it tries
def pack(cards: tuple[int, ...]) -> int:
    return sum(1 << 4 * card for card in cards)


def unpack(hand: int) -> tuple[int, ...]:
    """In three parts, each of which is soon known by heart."""
    return _cards(hand & 0xFF_FFFF) + _cards(hand & 0xFF_FF00_0000) + _cards(hand >> 40 << 40)


@cache
def _cards(hand: int) -> tuple[int, ...]:
    return tuple(value for value in range(VALUES) for _ in range(hand >> 4 * value & 15))


def stock_of(state: Holdings) -> tuple[int, ...]:
    return tuple(bytes(state.stock)[state.top : state.bottom])


@inner
def one(value: int) -> int:
    return 1 << 4 * value


@inner
def count(hand: int, value: int) -> int:
    return hand >> 4 * value & 15


@inner
def size(hand: int) -> int:
    pairs = (hand & 0x0F_0F0F_0F0F_0F0F) + (hand >> 4 & 0x0F_0F0F_0F0F_0F0F)
    return _times(pairs, 0x01_0101_0101_0101) >> 48 & 255


@inner
def _times(a: int, b: int) -> int:
    """The low 64 bits of a product. Times a 1 in each field, fields become running totals."""
    return int(np.int64(np.uint64(a) * np.uint64(b)))


@inner
def total(values: int) -> int:
    """Their sum. A value v is missing from v of the running totals."""
    return VALUES * how_many(values) - size(_times(values, ONE_OF_EACH) & 15 * ONE_OF_EACH)


@inner
def distinct(hand: int) -> int:
    """One card of each value in the hand."""
    hand |= hand >> 2
    return (hand | hand >> 1) & ONE_OF_EACH


@inner
def repeated(hand: int) -> int:
    """The values that the hand has more than once."""
    return distinct(hand & 14 * ONE_OF_EACH)


@inner
def lowest(hand: int) -> int:
    """13 for an empty hand."""
    return lowest_bit(hand | 1 << 4 * VALUES) >> 2


@inner
def up_to(hand: int, value: int) -> int:
    return hand & one(value + 1) - 1


@inner
def nth_value(hand: int, position: int) -> int:
    """Among the hand's distinct values, from low to high and counting from 0."""
    running_totals = _times(distinct(hand), ONE_OF_EACH)
    return lowest(~distinct(running_totals ^ (position + 1) * ONE_OF_EACH) & ONE_OF_EACH)


@inner
def lay_out(hand: int, cards: Array) -> int:
    """Write the hand at the start of `cards`, from low to high, and return its size."""
    laid = 0
    while hand:
        value = lowest(hand)
        cards[laid] = value
        hand -= one(value)
        laid += 1
    return laid


@inner
def gather(cards: Array) -> int:
    """Make a hand of them."""
    hand = 0
    for place in range(len(cards)):
        hand += one(cards[place])
    return hand


@inner
def hold(state: Holdings, hands: Array, stock: bytes) -> None:
    state.seats, state.top, state.bottom = len(hands), 0, len(stock)
    for seat, hand in enumerate(hands):
        state.hands[seat] = hand
    for place in range(len(stock)):
        state.stock[place] = stock[place]
