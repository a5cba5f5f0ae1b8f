"""What can happen in 12 Days of Christmas, who sees how much of it, and how it is told."""

from collections.abc import Sequence
from typing import Annotated

from cardfold.engine import Event, MoveEvent, about, public
from cardfold.engine.words import spell
from cardfold.games.cards import Cards, narrate_draw
from cardfold.games.stock import Dealt, Drawn
from cardfold.games.twelve_days_of_christmas.schema import Pass, Play


class Played(MoveEvent):
    cards: Annotated[Cards, public("From low to high.")]

    def move(self) -> Play:
        return Play(self.cards)

    def narrate(self, names: Sequence[str]) -> str:
        return f"  {names[self.seat]} plays {spell(self.cards)}"


class Passed(MoveEvent):
    def move(self) -> Pass:
        return Pass()

    def narrate(self, names: Sequence[str]) -> str:
        return f"  {names[self.seat]} passes"


class RoundWon(Event):
    round: Annotated[int, public("The round's number.")]
    winner: Annotated[int, public("The seat that leads next.")]
    lowest: Annotated[int, public("The card that it won with.")]
    draw: Annotated[bool, public("Whether a draw follows.")]

    def narrate(self, names: Sequence[str]) -> str:
        return f"Round {self.round}: {names[self.winner]} wins with {self.lowest}"


class Drew(Event):
    seats: Annotated[tuple[int, ...], public("The seats that drew a card, in order.")]
    cards: Annotated[Cards, about("The card that each of those seats drew.")]

    def glimpse(self, seat: int | None) -> Drawn:
        return {"card": self.cards[self.seats.index(seat)]} if seat in self.seats else {}

    def narrate(self, names: Sequence[str]) -> str:
        return narrate_draw((names[seat] for seat in self.seats), self.cards)


AnyEvent = Dealt | Played | Passed | RoundWon | Drew
