"""Rules of thumb for 12 Days: `greedy`, and the ways of playing that `search` reckons with.

Each lays the card that costs it least. A cost, in hundredths of a point, is what the card is worth
towards a majority, plus what it could win on a later day, less what it can win now.
"""

from collections.abc import Callable
from functools import cache, partial
from math import comb
from typing import NamedTuple

from cardfold.engine import Json
from cardfold.games.twelve_days.schema import DAYS, Bid, Give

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


@cache
def cost_of(number: int, seats: int, turn: int, value: int, held: int) -> int:
    """Before today's prize is taken off."""
    style, days = STYLES[number], DAYS - (turn + 1) // 2
    later = min(style.patience, 4 + 2 * days) if days else 0
    cost = style.keep(seats, days, value, held) + style.wins[value] * later
    if turn % 2:
        cost += style.wins[value] * style.caution - value * style.generosity
    return cost


def greedy(view: Json) -> Give | Bid:
    state, seats, wins = view["state"], len(view["players"]), STYLES[GREEDY].wins
    hand, prize = state["hand"], int(sum(state["on_offer"]) if state["phase"] == "bid" else 0)

    def cost(card: int) -> int:
        return cost_of(GREEDY, seats, view["turn"], card, hand.count(card)) - prize * wins[card]

    return (Give if state["phase"] == "give" else Bid)(min(dict.fromkeys(hand), key=cost))
