"""What a client sends to 12 Days, and what it is shown."""

from collections.abc import Sequence
from typing import Annotated, Literal, NotRequired

from msgspec import UNSET, UnsetType

from cardfold import engine
from cardfold.engine import Move, Value, about, limits
from cardfold.games.cards import Cards, Hands
from cardfold.games.stock import HANDS, STOCK, HandsAndStock, Holdings, OpenHoldings
from cardfold.games.twelve_days.deck import DECK

DAYS = 12

Card = Annotated[int, about(ge=min(DECK), le=max(DECK))]
Hand = Annotated[tuple[Card, ...], about(min_length=1, max_length=len(DECK))]
Phase = Literal["give", "bid", "draw", "score"]


class Options(Value):
    unwon_gift: Annotated[
        Literal["carry_over", "discard"], about("Whether a gift that nobody wins stays on offer.")
    ] = "carry_over"


class Layout(HandsAndStock):
    hands: Annotated[tuple[Hand, ...], about(HANDS, min_length=1, max_length=limits.SEATS)]
    stock: Annotated[tuple[Card, ...], about(STOCK, max_length=len(DECK))] | UnsetType = UNSET


class Give(Move):
    card: Card


class Bid(Move):
    card: Card


class Auction(Value):
    day: Annotated[int, about("The day.")]
    bids: Annotated[Cards, about("Each seat's bid.")]
    winner: Annotated[int | None, about("Null if all bids cancelled.")]
    gifts: Annotated[Cards, about("The gifts that were on offer.")]


class View(Holdings):
    day: Annotated[int, about("From 1 to 12.")]
    phase: Phase
    on_offer: Annotated[Cards, about("The gifts that today's bid is for.")]
    gifts: Annotated[Hands, about("The gifts that each seat has won.")]
    auctions: Annotated[Sequence[Auction], about("Every reveal so far.")]
    discards: Annotated[Cards, about("Bids that are out of play, from low to high.")]
    reshuffles: Annotated[int, about("How often the discards have become the stock.")]
    laid: NotRequired[Annotated[int | None, about("The caller's card for this phase, once laid.")]]
    gave: NotRequired[Annotated[Sequence[int], about("The card that the caller gave on each day.")]]
    got: NotRequired[Annotated[Sequence[int], about("The card that the caller got on each day.")]]


class Secrets(OpenHoldings):
    laid_by_seat: Annotated[Sequence[int | None], about("Each seat's `laid`.")]
    exchanges: Annotated[Hands, about("Each day's given cards.")]


class Result(engine.Result):
    scores: Annotated[Sequence[int], about("Each seat's gifts plus its majorities.")]
    gifts: Annotated[Hands, about("The gifts that each seat won.")]
    majorities: Annotated[Sequence[Sequence[int]], about("The values of which each holds most.")]
