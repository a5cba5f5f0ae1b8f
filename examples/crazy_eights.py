"""Crazy Eights, for two to five. The first to be rid of their cards wins.

Each gets five cards, or with two players seven. Play a card of the suit or the rank on top of the
discards, or an eight, which names the suit to follow. If you cannot, draw until you can, and with
no stock left, pass. When all have passed in a row, the fewest cards win.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import Annotated, Literal, get_args

from cardfold import cards, engine
from cardfold.cards import FRENCH, Dealt, Draw, Drew, Public, rank_of, suit_of
from cardfold.engine import Figure, GameFinished, IllegalMove, Setup, replace, with_seat

Suit = Literal["C", "D", "H", "S"]


class Play(engine.Move):
    card: cards.Card
    suit: Annotated[Suit, engine.about("The one that an eight names.")] | None = None


class Pass(engine.Move):
    pass


class Played(engine.MoveEvent):
    card: Annotated[str, engine.public()]
    suit: Annotated[Suit | None, engine.public()]

    def move(self) -> Play:
        return Play(self.card, self.suit)


class Passed(engine.MoveEvent):
    def move(self) -> Pass:
        return Pass()


class TurnedUp(engine.Event):
    card: Annotated[str, engine.public()]


class State(engine.Value):
    hands: cards.Hands = ()
    stock: cards.FaceDown = ()
    discards: cards.FaceUp = ()
    suit: Public[str] = ""
    turns: Public[int] = 0
    passes: Public[int] = 0  # in a row


class Result(engine.Result):
    cards_left: Sequence[int]


AnyEvent = Dealt | TurnedUp | Played | Drew | Passed


class CrazyEights(cards.CardGame[State, Play | Draw | Pass, AnyEvent]):
    id, name = "crazy_eights", "Crazy Eights"
    summary = "Match the suit or the rank, or play an eight. Be the first with no cards."
    seats, result = range(2, 6), Result
    figures = (Figure("cards_left", itemgetter("cards_left"), per_seat=True, lower_is_better=True),)

    def deal(self, setup: Setup) -> Dealt:
        return self.dealt(setup, 7 if setup.seats == 2 else 5)

    def to_move(self, state: State) -> list[int]:
        return [state.turns % len(state.hands)]

    def legal_moves(self, state: State, seat: int) -> Sequence[Play | Draw | Pass]:
        plays, rank = [], rank_of(state.discards[-1])
        for card in state.hands[seat]:
            if rank_of(card) == "8":
                plays += [Play(card, suit) for suit in get_args(Suit)]
            elif suit_of(card) == state.suit or rank_of(card) == rank:
                plays.append(Play(card))
        return plays or [Draw() if state.stock else Pass()]

    def decide(self, state: State, seat: int, move: Play | Draw | Pass) -> Played | Drew | Passed:
        if move not in self.legal_moves(state, seat):
            raise IllegalMove(
                f"Play a card of suit {state.suit} or rank {rank_of(state.discards[-1])}, or an "
                "eight and a suit. Only if you cannot, draw, or with no stock left, pass."
            )
        if isinstance(move, Play):
            return Played(seat, move.card, move.suit)
        return Drew(seat, state.stock[0]) if state.stock else Passed(seat)

    def follow_up(self, setup: Setup, state: State) -> TurnedUp | GameFinished | None:
        if not state.discards:
            return TurnedUp(state.stock[0])
        if all(state.hands) and state.passes < setup.seats:
            return None
        left, rounds = list(map(len, state.hands)), (state.turns - 1) // setup.seats + 1
        winners = [seat for seat, count in enumerate(left) if count == min(left)]
        ending = {"outcome": "won", "winners": winners, "rounds": rounds}
        return GameFinished(ending | {"cards_left": left})

    def evolve(self, state: State, event: AnyEvent) -> State:
        match event:
            case Dealt(hands, stock):
                return State(hands, stock)
            case TurnedUp(card):
                return State(state.hands, state.stock[1:], (card,), suit_of(card))
            case Played(seat, card, suit):
                hands, discards = cards.take(state.hands, seat, [card]), (*state.discards, card)
                return State(hands, state.stock, discards, suit or suit_of(card), state.turns + 1)
            case Drew(seat, card):
                hands = with_seat(state.hands, seat, FRENCH.sorted((*state.hands[seat], card)))
                return replace(state, hands=hands, stock=state.stock[1:])
            case Passed():
                return replace(state, turns=state.turns + 1, passes=state.passes + 1)


GAME = CrazyEights()
