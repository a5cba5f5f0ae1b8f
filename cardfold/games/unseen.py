"""For `imagine`, in the games with hands and a stock: the cards that a view does not show."""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import shake_128
from typing import Any

from cardfold.engine import Game, Generator, Setup, replace
from cardfold.games.cards import Cards, T
from cardfold.games.stock import Dealt

Pile = Counter[int]


def any_deal(game: Game, setup: Setup) -> Any:
    """To learn a game's deck and its length from, since a house rule may have changed them."""
    return _deal(game, replace(setup, seed="", deal=0))


@lru_cache(maxsize=64)
def _deal(game: Game, setup: Setup) -> Any:
    return game.deal(setup)


@lru_cache(maxsize=64)
def unseen_cards(seen: Cards, dealt: Dealt, usual: Cards, also_in_deck: Cards = ()) -> Cards:
    """The rest of the deck, in order. It is kept, as a search imagines one view many times."""
    deck = Counter(sum(dealt.hands, dealt.stock))
    if not Counter(seen) | Counter(also_in_deck) <= deck:  # a layout has taken other cards
        deck |= Counter(usual)
    return tuple(in_order(less(deck, seen)))


def less(pile: Pile, cards: Iterable[int]) -> Pile:
    """Without cards that must be in it."""
    taken = Counter(cards)
    require(taken <= pile, "it has more cards of some value than can be there")
    return pile - taken


def in_order(pile: Pile) -> list[int]:
    return sorted(pile.elements())


def mixed(cards: Sequence[T], chance: Generator) -> list[T]:
    """Several times as fast as the rules' shuffle, which takes a word for each card."""
    noise = shake_128(chance.word().to_bytes(8)).digest(8 * len(cards))
    lots = struct.unpack(f"<{len(cards)}Q", noise)
    return [cards[place] for place in sorted(range(len(cards)), key=lots.__getitem__)]


def take(cards: list[int], count: int) -> list[int]:
    """Off the top."""
    require(0 <= count <= len(cards), "its hands and stock need more cards than are left")
    taken, cards[:count] = cards[:count], []
    return taken


def require(condition: object, fault: str) -> None:
    """A kernel trusts the state, so what no game can show must be refused."""
    if not condition:
        raise ValueError(f"{fault}.")
