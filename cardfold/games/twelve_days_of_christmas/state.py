"""The state of 12 Days of Christmas, as a fold over its events. No rule is known here."""

from typing import assert_never

from cardfold.engine import Value, replace, with_seat
from cardfold.games.cards import Cards, Hands, with_card, without
from cardfold.games.stock import Dealt
from cardfold.games.twelve_days_of_christmas.events import AnyEvent, Drew, Passed, Played, RoundWon
from cardfold.games.twelve_days_of_christmas.schema import Trick, Turn


class State(Value):
    hands: Hands = ()
    stock: Cards = ()
    leader: int = 0
    trick: Trick = ()
    past_tricks: tuple[Trick, ...] = ()
    drawing: bool = False  # between a round's end and its draw


def evolve(state: State, event: AnyEvent) -> State:
    match event:
        case Played(seat, cards):
            hands = with_seat(state.hands, seat, without(state.hands[seat], cards))
            return replace(state, hands=hands, trick=(*state.trick, Turn(seat, cards)))
        case Passed(seat):
            return replace(state, trick=(*state.trick, Turn(seat, ())))
        case RoundWon(winner=winner, draw=draw):
            past = (*state.past_tricks, state.trick)
            return replace(state, leader=winner, trick=(), past_tricks=past, drawing=draw)
        case Drew(seats, cards):
            hands = state.hands
            for seat, card in zip(seats, cards, strict=True):
                hands = with_seat(hands, seat, with_card(hands[seat], card))
            return replace(state, hands=hands, stock=state.stock[len(cards) :], drawing=False)
        case Dealt(hands, stock):
            return State(hands, stock)
        case _:
            assert_never(event)
