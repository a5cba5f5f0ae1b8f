"""What a client sends to 12 Days of Christmas, and what it is shown."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import UNSET, UnsetType

from cardfold import engine
from cardfold.engine import Move, Value, about, limits
from cardfold.games.cards import Cards
from cardfold.games.stock import HANDS, STOCK, HandsAndStock, Holdings
from cardfold.games.twelve_days_of_christmas.deck import DECK

SEATS = range(3, limits.SEATS + 1)

Card = Annotated[int, about(ge=min(DECK), le=max(DECK))]
Hand = Annotated[tuple[Card, ...], about(min_length=1, max_length=len(DECK))]


class Options(Value):
    hand_size: Annotated[
        int,
        about(
            f"Cards dealt to each seat: at most {len(DECK)} / players.",
            ge=1,
            le=len(DECK) // SEATS[0],
        ),
    ] = 12
    draw_after_trick: Annotated[bool, about("Everyone draws a card after each round.")] = True


class Layout(HandsAndStock):
    hands: Annotated[tuple[Hand, ...], about(HANDS, min_length=1, max_length=limits.SEATS)]
    stock: Annotated[tuple[Card, ...], about(STOCK, max_length=len(DECK))] | UnsetType = UNSET


class Play(Move):
    cards: Annotated[Hand, about("In any order.", read=sorted)]


class Pass(Move):
    pass


class Turn(Value):
    seat: Annotated[int, about("The mover.")]
    cards: Annotated[Cards, about("From low to high; empty for a pass.")]


Trick = tuple[Turn, ...]


class View(Holdings):
    round: Annotated[int, about("Counts from 1.")]
    leader: Annotated[int, about("The seat that leads this round.")]
    trick: Annotated[Trick, about("This round's moves so far, the leader's first.")]
    past_tricks: Annotated[Sequence[Trick], about("The moves of each earlier round.")]


class Result(engine.Result):
    cards_left: Annotated[Sequence[int], about("Each seat's cards at the end.")]
