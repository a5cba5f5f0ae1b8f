"""For `imagine`, in the games with hands and a stock: the cards that a view does not show."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from cardfold.engine import Game, Setup, replace
from cardfold.games.cards import Cards
from cardfold.games.stock import Dealt

Pile = Counter[int]


def any_deal(game: Game, setup: Setup) -> Any:
    """To learn a game's deck and its length from, since a house rule may have changed them."""
    return _deal(game, replace(setup, seed="", deal=0))


@lru_cache(maxsize=64)
def _deal(game: Game, setup: Setup) -> Any:
    return game.deal(setup)


def deck_with(seen: Pile, dealt: Dealt, usual: Cards) -> Pile:
    """The deck that was dealt, unless a layout has taken other cards from the usual one."""
    deck = Counter(sum(dealt.hands, dealt.stock))
    return deck if seen <= deck else deck | Counter(usual)


def less(pile: Pile, cards: Iterable[int]) -> Pile:
    """Without cards that must be in it."""
    taken = Counter(cards)
    require(taken <= pile, "it has more cards of some value than can be there")
    return pile - taken


def in_order(pile: Pile) -> list[int]:
    return sorted(pile.elements())


def take(cards: list[int], count: int) -> list[int]:
    """Off the top."""
    require(0 <= count <= len(cards), "its hands and stock need more cards than are left")
    taken, cards[:count] = cards[:count], []
    return taken


def require(condition: object, fault: str) -> None:
    """A kernel trusts the state, so what no game can show must be refused."""
    if not condition:
        raise ValueError(f"{fault}.")
