"""A game in progress, and the options that it is played by."""

from typing import Annotated, NamedTuple, get_args

import numpy as np

from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.lanes import Lanes, load, store
from cardfold.compiled.records import UInt8, UInt32, UInt64
from cardfold.games.war import schema
from cardfold.games.war.deck import MOST_CARDS, VALUE
from cardfold.games.war.rules import cards_due
from cardfold.games.war.schema import Options, Pickup

SLOTS = 32  # games in progress at once
SEATS = schema.SEATS[-1]  # a seat that is not in the game is one without cards
WIDTH = 16  # cards are read and written this many at a time, whether all are wanted or not
PILE = -(-MOST_CARDS // WIDTH) * WIDTH  # rounded up

# Each seat has a row of `cards`. Its stack, cards[top:end], creeps along the row as it is played,
# and is moved back to the front once past the middle, which leaves room for any run and any pot.
# What lies outside the stacks is stale, but always a rank.
ROW = 1024
FRONT = np.arange(SEATS, dtype=np.uint32) * ROW + 1  # so that top − 1 is always in the row
FULL = ROW // 2  # the bit that is set in an `end` past the middle

BySeat = Annotated[Array, np.uint32, SEATS]


class State:
    top: BySeat
    end: BySeat
    wars_won: BySeat
    rounds: UInt32
    wars: UInt32
    slot: UInt8  # its place among the games in progress
    game: UInt64  # the game's place among the deals
    pickup_key: Annotated[Array, np.uint64, 4]  # stirred with the deal
    # As of the last review.
    last_review: UInt32
    next_review: UInt32  # the round after which one is due in any case
    playing: UInt8  # a bit for each seat that has cards
    left: UInt8  # the lowest of those seats
    right: UInt8  # and the next
    left_first: int  # in a duel, a bit for each round: whose card is picked up first
    draws: Annotated[Array, np.uint8, 4]  # in a melee, the shuffles of the run under way
    # The tied round under way. A seat has laid cards[round_top:top].
    contenders: UInt8
    round_top: BySeat
    # The position that shows the game to be endless, if it comes round again.
    saved_round: UInt32
    saved_sizes: BySeat
    saved_wars_won: BySeat
    saved_cards: Annotated[Array, np.uint8, SEATS * PILE]
    cards: Annotated[Array, np.uint8, SEATS * ROW]


PICKUPS = get_args(Pickup)
SHUFFLED, SEAT_ORDER, WINNER_FIRST, WINNER_LAST = range(len(PICKUPS))
NEVER = 2**32 - 1

# The seat from which a pot is listed, going round the table, by pickup and winner.
FIRST_IN_POT = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [0, 1, 2, 3], [1, 2, 3, 0]], np.uint8)


class Variant(NamedTuple):
    """The options, as numbers."""

    wars_to_win: int  # or NEVER
    due: Array  # how many cards a contender owes in a war, by the rank shown
    pickup: np.uint8
    short_loses: bool
    any_tie: bool
    max_rounds: int


def variant_of(options: Options) -> Variant:
    return Variant(
        wars_to_win=options.wars_to_win or NEVER,
        due=np.array([cards_due(options, rank) for rank in range(len(VALUE))], np.uint8),
        pickup=np.uint8(PICKUPS.index(options.pickup)),
        short_loses=options.when_short == "lose",
        any_tie=options.ties == "any",
        max_rounds=options.max_rounds,
    )


@inner
def by_seat(array: Array) -> Lanes:
    return load(array, 0, SEATS)


@inner
def sizes(state: State) -> Lanes:
    return by_seat(state.end) - by_seat(state.top)


@inner
def copy_cards(source: Array, start: int, target: Array, to: int, count: int) -> None:
    """Copy `count` cards, and what follows them up to a multiple of WIDTH."""
    for offset in range(0, count, WIDTH):
        store(target, to + offset, load(source, start + offset, WIDTH))
