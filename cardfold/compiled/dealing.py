"""The deal of the two games that have hands and a stock."""

from typing import Annotated

import numpy as np
from msgspec import UNSET

from cardfold.compiled.chance import Array, key, shuffle, stir
from cardfold.compiled.hands import one, pack
from cardfold.compiled.jit import inner
from cardfold.compiled.records import MAX_SEATS, PerSeat, blank
from cardfold.engine import Setup
from cardfold.games.cards import Cards
from cardfold.games.stock import HandsAndStock, undealt

MAX_CARDS = 96  # in a deck

Key = Annotated[Array, np.uint64, 4]


class Dealer:
    """What all the deals of one call have in common."""

    seats: int
    first_deal: int
    deal_key: Key
    bot_keys: Annotated[Array, np.uint64, (MAX_SEATS, 4)]
    hands: PerSeat  # as a layout sets them out
    pile: Annotated[Array, np.uint8, MAX_CARDS]  # the other cards
    pile_size: int
    shuffles: int
    each: int  # how many cards a seat gets from the pile


def dealer_for(setup: Setup, deck: Cards, hand_size: int) -> Dealer:
    layout: HandsAndStock | None = setup.layout
    hands, pile = (layout.hands, undealt(layout, deck)) if layout else ((), deck)
    dealer = blank(Dealer)
    dealer.seats, dealer.first_deal = setup.seats, setup.deal
    dealer.deal_key = key(setup.seed, "deal")
    dealer.bot_keys[: setup.seats] = [key(setup.seed, f"bot {s}") for s in range(setup.seats)]
    dealer.hands[: len(hands)] = [pack(hand) for hand in hands]
    dealer.pile[: len(pile)], dealer.pile_size = pile, len(pile)
    dealer.shuffles, dealer.each = not layout or layout.stock is UNSET, 0 if hands else hand_size
    return dealer


@inner
def deal(dealer: Dealer, number: int, hands: Array, stock: Array) -> int:
    """Fill the hands and the stock, and return where in `stock` its top card is."""
    for place in range(MAX_CARDS):
        stock[place] = dealer.pile[place]
    if dealer.shuffles:
        shuffle(stock, dealer.pile_size, stir(stir(dealer.deal_key, number), 0))
    for seat in range(dealer.seats):
        hand = dealer.hands[seat]
        for lap in range(dealer.each):
            hand += one(stock[lap * dealer.seats + seat])
        hands[seat] = hand
    return dealer.each * dealer.seats
