"""What can happen in War, who sees how much of it, and how it is told."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from cardfold.engine import Event, MoveEvent, about, public
from cardfold.engine.words import spell
from cardfold.games.cards import narrate_deal
from cardfold.games.war.deck import Pile, Piles
from cardfold.games.war.schema import Flip, Sizes

Seats = tuple[int, ...]


class Dealt(Event):
    hands: Annotated[Piles, about("Each seat's stack, top card first.")]
    set_aside: Annotated[Pile, about("The cards that are out of the game.")]

    def glimpse(self, seat: int | None) -> Sizes:
        return {"stack_sizes": list(map(len, self.hands)), "set_aside_size": len(self.set_aside)}

    def narrate(self, names: Sequence[str]) -> str:
        return narrate_deal(self.hands, names)


class DownSize(TypedDict):
    down_size: Annotated[int, about("How many cards went face down.")]


class Flipped(MoveEvent):
    down: Annotated[Pile, about("The cards laid face down.")]
    up: Annotated[str | None, public("The card laid face up; null if too short to fight.")]

    def move(self) -> Flip:
        return Flip()

    def glimpse(self, seat: int | None) -> DownSize:
        return {"down_size": len(self.down)}

    def narrate(self, names: Sequence[str]) -> str:
        down = [f"lays {spell(self.down)} face down"] if self.down else []
        up = [f"turns up {self.up}"] if self.up else []
        return f"  {names[self.seat]} {' and '.join(down + up)}"


class WarDeclared(Event):
    contenders: Annotated[Seats, public("The seats that tied.")]
    owed: Annotated[tuple[int, ...], public("How many cards each seat now has to lay.")]
    short: Annotated[Seats, public("Those who lose for want of cards, with `when_short: lose`.")]

    def narrate(self, names: Sequence[str]) -> str:
        short = "".join(f"; {names[seat]} has too few cards" for seat in self.short)
        return f"  War: {' against '.join(names[seat] for seat in self.contenders)}{short}"


class PotSize(TypedDict):
    pot_size: Annotated[int, about("How many cards the pot has.")]


class RoundWon(Event):
    round: Annotated[int, public("The round's number.")]
    winner: Annotated[int, public("The seat that takes the pot.")]
    pot: Annotated[Pile, about("The pot, as it goes under the stack.")]

    def glimpse(self, seat: int | None) -> PotSize:
        return {"pot_size": len(self.pot)}

    def narrate(self, names: Sequence[str]) -> str:
        return f"Round {self.round}: {names[self.winner]} takes {spell(self.pot)}"


class Stalemate(Event):
    round: Annotated[int, public("The round, whose pot is set aside.")]

    def narrate(self, names: Sequence[str]) -> str:
        return f"Round {self.round}: a stalemate, and the pot is set aside"


AnyEvent = Dealt | Flipped | WarDeclared | RoundWon | Stalemate
