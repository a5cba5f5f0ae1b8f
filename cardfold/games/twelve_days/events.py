"""What can happen in 12 Days, who sees how much of it, and how it is told."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from cardfold.engine import Event, MoveEvent, about, public, to_mover
from cardfold.engine.words import spell
from cardfold.games import stock
from cardfold.games.cards import Cards, narrate_draw
from cardfold.games.twelve_days.schema import Bid, Give


class Dealt(stock.Dealt):
    days: Annotated[int, about("How many days the game lasts, unless it is 12.")] = 12


class Gave(MoveEvent):
    card: Annotated[int, to_mover("Shown to the mover alone.")]

    def move(self) -> Give:
        return Give(self.card)

    def narrate(self, names: Sequence[str]) -> str:
        return f"  {names[self.seat]} gives {self.card}"


class BidLaid(MoveEvent, tag="bid"):
    card: Annotated[int, to_mover("Shown to the mover alone.")]

    def move(self) -> Bid:
        return Bid(self.card)

    def narrate(self, names: Sequence[str]) -> str:
        return f"  {names[self.seat]} bids {self.card}"


class Got(TypedDict, total=False):
    got: Annotated[int, about("The card that the caller got from the right.")]


class Exchanged(Event):
    day: Annotated[int, public("The day.")]
    cards: Annotated[Cards, about("The card that each seat gave.")]

    def glimpse(self, seat: int | None) -> Got:
        return {} if seat is None else {"got": self.cards[seat - 1]}

    def narrate(self, names: Sequence[str]) -> str:
        return "  The cards pass to the left"


class Revealed(Event):
    day: Annotated[int, public("The day.")]
    bids: Annotated[Cards, public("Each seat's bid.")]
    cancelled: Annotated[Cards, public("The values that were bid more than once.")]
    winner: Annotated[int | None, public("Null if all bids cancelled.")]
    gifts: Annotated[Cards, public("The gifts that were on offer.")]
    carried_over: Annotated[bool, public("Whether the gifts stay on offer.")]

    def narrate(self, names: Sequence[str]) -> str:
        cancelled = "".join(f"the {card}s cancel, " for card in self.cancelled)
        winner = "nobody" if self.winner is None else names[self.winner]
        gifts = " and ".join(f"gift {gift}" for gift in self.gifts)
        fate = ", still on offer tomorrow" if self.carried_over else ""
        return f"Day {self.day}: {cancelled}{winner} takes {gifts}{fate}"


class Size(TypedDict):
    size: Annotated[int, about("How many discards were shuffled, to go under the stock.")]


class Reshuffled(Event):
    cards: Annotated[Cards, about("The discards, in their new order.")]

    def glimpse(self, seat: int | None) -> Size:
        return {"size": len(self.cards)}

    def narrate(self, names: Sequence[str]) -> str:
        return f"  The discards become the stock: {spell(self.cards)}"


class Drew(Event):
    day: Annotated[int, public("The day, which ends with this.")]
    cards: Annotated[Cards, about("The card that each seat drew.")]

    def glimpse(self, seat: int | None) -> stock.Drawn:
        return {} if seat is None else {"card": self.cards[seat]}

    def narrate(self, names: Sequence[str]) -> str:
        return narrate_draw(names, self.cards)


AnyEvent = Dealt | Gave | BidLaid | Exchanged | Revealed | Reshuffled | Drew
