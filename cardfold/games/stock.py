"""What games share that deal hands of numbers, and keep the rest as a stock to draw from."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NotRequired, TypedDict

from msgspec import UNSET, UnsetType

from cardfold.engine import Event, Setup, Value, about, invalid
from cardfold.games.cards import (
    Cards,
    Hands,
    deal_round,
    narrate_deal,
    require_a_hand_each,
    without,
)

HANDS = "Each seat's cards."
STOCK = "Top card first. Without it, the rest of the deck is shuffled."


class HandsAndStock(Value):
    hands: Hands
    stock: Cards | UnsetType = UNSET


class Holdings(TypedDict):
    hand_sizes: Annotated[Sequence[int], about("How many cards each seat holds.")]
    stock_size: Annotated[int, about("How many cards are left to draw.")]
    hand: NotRequired[Annotated[Cards, about("The caller's own cards, from low to high.")]]


class OpenHoldings(TypedDict):
    hands: Annotated[Hands, about(HANDS)]
    stock: Annotated[Cards, about("The stock, top card first.")]


class Drawn(TypedDict, total=False):
    card: Annotated[int, about("The card that the caller drew.")]


class Dealt(Event):
    hands: Annotated[Hands, about(HANDS)]
    stock: Annotated[Cards, about("The stock, top card first.")]

    def glimpse(self, seat: int | None) -> Holdings:
        return show_holdings(self.hands, self.stock, seat)

    def narrate(self, names: Sequence[str]) -> str:
        return narrate_deal(self.hands, names)


def show_holdings(hands: Hands, stock: Cards, seat: int | None) -> Holdings:
    shown: Holdings = {"hand_sizes": [*map(len, hands)], "stock_size": len(stock)}
    if seat is not None:
        shown["hand"] = hands[seat]
    return shown


def before_deal(setup: Setup, deck: Cards, each: int) -> tuple[Dealt, bool, int]:
    """With the cards to deal as the stock; whether to shuffle those; and how many a seat gets."""
    layout: HandsAndStock | None = setup.layout
    if layout is None:
        return Dealt(((),) * setup.seats, deck), True, each
    return Dealt(layout.hands, undealt(layout, deck)), layout.stock is UNSET, 0


def deal_hands_and_stock(setup: Setup, deck: Cards, each: int) -> tuple[Hands, Cards]:
    start, shuffles, each = before_deal(setup, deck, each)
    cards = setup.chance("deal").shuffled(start.stock) if shuffles else start.stock
    dealt, stock = deal_round(cards, setup.seats, each)
    return tuple(tuple(sorted(hand)) for hand in (dealt if each else start.hands)), stock


def undealt(layout: HandsAndStock, deck: Cards) -> Cards:
    """The cards of the stock."""
    return without(deck, sum(layout.hands, ())) if layout.stock is UNSET else layout.stock


def check_layout(layout: HandsAndStock, seats: int, deck: Cards) -> None:
    require_a_hand_each(layout.hands, seats)
    for value, count in sorted(Counter(sum(layout.hands, layout.stock or ())).items()):
        if count > (most := deck.count(value)):
            message = f"Has {count} cards of value {value}, but the deck has only {most}."
            raise invalid({"layout": [message]})
