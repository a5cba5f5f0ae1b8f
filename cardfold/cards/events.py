"""Moves and events that many card games have. The game's `evolve` says what each does."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from cardfold.cards.deck import Card, Cards
from cardfold.engine import Event, Move, MoveEvent, about, public, to_mover
from cardfold.engine.words import spell, spell_by_seat
from cardfold.games.cards import narrate_deal


class Play(Move):
    card: Card


class Pass(Move):
    """Giving cards to another seat."""

    cards: Annotated[tuple[Card, ...], about("In any order.")]


class Hand(TypedDict, total=False):
    hand: Annotated[Cards, about("The caller's cards.")]


class Dealt(Event):
    hands: tuple[Cards, ...]
    stock: Cards

    def glimpse(self, seat: int | None) -> Hand:
        return {} if seat is None else {"hand": self.hands[seat]}

    def narrate(self, names: Sequence[str]) -> str:
        return narrate_deal(self.hands, names)


class Played(MoveEvent):
    card: Annotated[str, public()]

    def move(self) -> Play:
        return Play(self.card)

    def narrate(self, names: Sequence[str]) -> str:
        return f"  {names[self.seat]} plays {self.card}"


class Passed(MoveEvent):
    cards: Annotated[Cards, to_mover()]

    def move(self) -> Pass:
        return Pass(self.cards)

    def narrate(self, names: Sequence[str]) -> str:
        return f"  {names[self.seat]} passes {spell(self.cards)}"


class Got(TypedDict, total=False):
    got: Annotated[Cards, about("The cards that the caller got.")]


class Exchanged(Event):
    cards: Annotated[tuple[Cards, ...], about("What each seat got.")]

    def glimpse(self, seat: int | None) -> Got:
        return {} if seat is None else {"got": self.cards[seat]}

    def narrate(self, names: Sequence[str]) -> str:
        return f"  The cards reach {spell_by_seat(names, map(spell, self.cards))}"


class Draw(Move):
    pass


class Drew(MoveEvent):
    card: Annotated[str, to_mover()]

    def move(self) -> Draw:
        return Draw()

    def narrate(self, names: Sequence[str]) -> str:
        return f"  {names[self.seat]} draws {self.card}"


class TrickWon(Event):
    winner: Annotated[int, public()]

    def narrate(self, names: Sequence[str]) -> str:
        return f"{names[self.winner]} takes the trick"
