"""The styles of play, as tables of costs."""

from functools import cache
from typing import Annotated

import numpy as np

from cardfold.compiled.hands import VALUES, count
from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.records import blank
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.kernel.state import TURNS, worth
from cardfold.games.twelve_days.styles import STYLES, cost_of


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
                    cost = cost_of(number, seats, turn, value, held)
                    costs[number, turn - 1, value, held] = cost << 4 | value
    return styles


@inner
def cheapest(styles: Styles, style: int, hand: int, turn: int, on_offer: int) -> int:
    costs, wins = styles.costs[style, turn - 1], styles.wins[style]
    if turn % 2:  # a call of its own, which the compiler rids of the prize
        return _least(costs, wins, hand, 0)
    return _least(costs, wins, hand, worth(on_offer))


@inner
def _least(costs: Array, wins: Array, hand: int, prize: int) -> int:
    least = 1 << 32
    for value in range(VALUES):
        least = min(least, costs[value, count(hand, value)] - prize * wins[value])
    return least & 15
