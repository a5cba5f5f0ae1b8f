"""The state of 12 Days, as a fold over its events. No rule is known here."""

from typing import assert_never

from cardfold.engine import Value, replace, with_seat
from cardfold.games.cards import Cards, Hands, with_card
from cardfold.games.twelve_days.events import (
    AnyEvent,
    BidLaid,
    Dealt,
    Drew,
    Exchanged,
    Gave,
    Reshuffled,
    Revealed,
)
from cardfold.games.twelve_days.schema import Auction, Phase


class State(Value):
    days: int = 0
    day: int = 1
    phase: Phase = "give"
    hands: Hands = ()
    laid: tuple[int | None, ...] = ()  # each seat's card for this phase, face down
    stock: Cards = ()
    discards: Cards = ()
    on_offer: Cards = (1,)
    gifts: Hands = ()
    exchanges: Hands = ()  # for each day, the card that each seat gave
    auctions: tuple[Auction, ...] = ()
    reshuffles: int = 0


def evolve(state: State, event: AnyEvent) -> State:
    match event:
        case Gave() | BidLaid():
            # Most events are these, so this does without calls.
            seat, hands, laid = event.seat, [*state.hands], [*state.laid]
            hand = [*hands[seat]]
            hand.remove(event.card)
            hands[seat], laid[seat] = tuple(hand), event.card
            return replace(state, hands=tuple(hands), laid=tuple(laid))
        case Exchanged():
            return _exchange(state, event.cards)
        case Revealed():
            return _award(state, event)
        case Drew():
            return _next_day(_draw(state, event.cards))
        case Reshuffled():
            stock = state.stock + event.cards
            return replace(state, stock=stock, discards=(), reshuffles=state.reshuffles + 1)
        case Dealt(hands, stock, days):
            seats = len(hands)
            return State(days, hands=hands, stock=stock, laid=(None,) * seats, gifts=((),) * seats)
        case _:
            assert_never(event)


def _exchange(state: State, given: Cards) -> State:
    return replace(
        state,
        phase="bid",
        hands=tuple(map(with_card, state.hands, given[-1:] + given)),
        laid=(None,) * len(given),
        exchanges=(*state.exchanges, given),
    )


def _award(state: State, revealed: Revealed) -> State:
    gifts, winner = state.gifts, revealed.winner
    if winner is not None:
        gifts = with_seat(gifts, winner, gifts[winner] + state.on_offer)
    on_offer = state.on_offer if revealed.carried_over else ()
    auctions = (*state.auctions, Auction(state.day, revealed.bids, winner, state.on_offer))
    return replace(state, phase="draw", gifts=gifts, on_offer=on_offer, auctions=auctions)


def _draw(state: State, cards: Cards) -> State:
    return replace(
        state,
        hands=tuple(map(with_card, state.hands, cards)),
        stock=state.stock[len(cards) :],
        discards=tuple(sorted(state.discards + state.auctions[-1].bids)),
        laid=(None,) * len(cards),
    )


def _next_day(state: State) -> State:
    if state.day == state.days:
        return replace(state, phase="score")
    day = state.day + 1
    return replace(state, day=day, phase="give", on_offer=(*state.on_offer, day))
