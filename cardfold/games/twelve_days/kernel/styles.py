"""Rules of thumb for 12 Days: `greedy`, and the ways of playing that `search` reckons with.

Each lays the card that costs it least. A cost, in hundredths of a point, is what the card is worth
towards a majority, plus what it could win on a later day, less what it can win now.
"""

from collections.abc import Callable
from functools import cache, partial
from math import comb
from typing import Annotated, NamedTuple

import numpy as np

from cardfold.compiled.hands import VALUES, count
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.records import blank
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.kernel.state import TURNS, worth
from cardfold.games.twelve_days.rules import DAYS

Keep = Callable[[int, int, int, int], int]
"""From the seats, the days to go, a value and how many of it are held: what the last is worth."""


class Style(NamedTuple):
    keep: Keep
    patience: int  # the most that it expects a later gift to be worth
    wins: tuple[int, ...] = (100, 80, 72, 64, 40, 12, 8, 6, 4, 3, 1, 0, 0)  # per cent, by bid
    caution: int = 2  # the points that it fears a neighbour could win with a card given
    generosity: int = 0  # for each pip given: high cards are plentiful, and win no gifts


def _by_odds(
    rival: int, luck: int, hoarding: int, seats: int, days: int, value: int, held: int
) -> int:
    """The points of the majority, times the chance that it hangs on this card.

    A large holding counts for a little more while there is time, as rivals may collect it too.
    """
    odds = partial(_majority_odds, seats, rival, luck * (days + 1), value)
    return value * (odds(held) - odds(held - 1)) // 100 + hoarding * value * held * days // 120


@cache
def _majority_odds(seats: int, rival: int, mine: int, value: int, held: int) -> int:
    """In ten-thousandths. `mine` and `rival` are a card's chances per mille to end in a hand."""
    others = value - held
    unbeaten = sum(
        _binomial(others, more, mine) * _at_most(others - more, held + more, rival) ** (seats - 1)
        for more in range(others + 1)
        if held + more
    )
    return int(unbeaten // 10_000 ** (seats - 1))


@cache
def _at_most(cards: int, most: int, per_mille: int) -> int:
    return sum(_binomial(cards, hits, per_mille) for hits in range(min(most, cards) + 1))


def _binomial(cards: int, hits: int, per_mille: int) -> int:
    ways: int = comb(cards, hits) * per_mille**hits * (1000 - per_mille) ** (cards - hits)
    return int(10_000 * ways // 1000**cards)


def _by_count(seats: int, days: int, value: int, held: int) -> int:
    return 150 * held + 5 * value


def _by_share(seats: int, days: int, value: int, held: int) -> int:
    return 1500 * held // max(value, 4)


STYLES = (
    Style(partial(_by_odds, 260, 30, 25), patience=10, generosity=30),
    Style(
        partial(_by_odds, 330, 38, 55),
        patience=12,
        wins=(100, 80, 76, 48, 12, 4, 3, 2, 2, 2, 0, 0, 0),
        generosity=48,
    ),
    Style(_by_share, patience=1, caution=11),
    Style(_by_count, patience=5, caution=7),
    Style(_by_share, patience=8, caution=4),
    Style(_by_count, patience=9, caution=3),
)
GREEDY, OWN = 0, 1  # `search` plays out its own moves in the second. The rest are plain collectors


def _cost(style: Style, seats: int, turn: int, value: int, held: int) -> int:
    """Before today's prize is taken off."""
    days = DAYS - (turn + 1) // 2
    later = min(style.patience, 4 + 2 * days) if days else 0
    cost = style.keep(seats, days, value, held) + style.wins[value] * later
    if turn % 2:
        cost += style.wins[value] * style.caution - value * style.generosity
    return cost


class Styles:
    """Worked out ahead. Costs are shifted up to make room for the card's value."""

    costs: Annotated[Array, np.int32, (len(STYLES), TURNS, VALUES, VALUES)]
    wins: Annotated[Array, np.int32, (len(STYLES), VALUES)]


@cache
def styles_for(seats: int) -> Styles:
    styles = blank(Styles)
    costs = styles.costs
    costs[:] = np.iinfo(np.int32).max  # of a card that is not held
    for number, style in enumerate(STYLES):
        styles.wins[number] = [wins << 4 for wins in style.wins]
        for turn in range(1, TURNS + 1):
            for value in range(VALUES):
                for held in range(1, DECK.count(value) + 1):
                    cost = _cost(style, seats, turn, value, held)
                    costs[number, turn - 1, value, held] = cost << 4 | value
    return styles


@inner
def cheapest(styles: Styles, style: int, hand: int, turn: int, on_offer: int) -> int:
    costs, wins = styles.costs[style, turn - 1], styles.wins[style]
    prize = 0 if turn % 2 else worth(on_offer)
    least = 1 << 32
    for value in range(VALUES):
        least = min(least, costs[value, count(hand, value)] - prize * wins[value])
    return least & 15


@compiled
def greedy(boxed_styles: Array, hand: int, turn: int, on_offer: int) -> int:
    return cheapest(boxed_styles[0], GREEDY, hand, turn, on_offer)
