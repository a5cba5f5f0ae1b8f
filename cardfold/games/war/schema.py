"""What a client sends to War, and what it is shown."""

from collections.abc import Sequence
from typing import Annotated, Literal, NotRequired, TypedDict

from cardfold import engine
from cardfold.engine import Move, Value, about, limits
from cardfold.games.war.deck import MOST_CARDS, Pile, Piles, read_card

SEATS = range(2, 5)
FACES = "What each seat laid, in order; null is a card face down."
WARS_WON = "For each seat, the rounds with a war that it won."

Card = Annotated[str, about(read=read_card)]
Stack = Annotated[tuple[Card, ...], about(min_length=1, max_length=MOST_CARDS)]
Faces = tuple[tuple[str | None, ...], ...]
Pickup = Literal["shuffled", "seat_order", "winner_first", "winner_last"]


class Options(Value):
    jokers: Annotated[bool, about("Two jokers play, above the aces.")] = False
    wars_to_win: (
        Annotated[int, about("The first to win this many wars wins.", ge=1, le=1_000)] | None
    ) = None
    face_down: Annotated[
        Annotated[int, about(ge=0, le=12)] | Literal["by_rank"],
        about("Cards laid face down in a war; by_rank lays one fewer than the tied card's value."),
    ] = 3
    pickup: Annotated[
        Pickup, about("The order in which the pot goes under the winner's stack.")
    ] = "shuffled"
    when_short: Annotated[
        Literal["last_card", "lose"],
        about("With too few cards for a war: fight with the last one, or lose."),
    ] = "last_card"
    ties: Annotated[
        Literal["any", "highest"],
        about("Whether any tie starts a war, or only one for the highest rank."),
    ] = "any"
    max_rounds: Annotated[
        int, about("The game stops after this many rounds.", ge=1, le=limits.ROUNDS)
    ] = limits.ROUNDS_OVER_HTTP


class Layout(Value):
    hands: Annotated[
        tuple[Stack, ...],
        about("Each seat's stack, top card first.", min_length=1, max_length=SEATS[-1]),
    ]
    shuffle: Annotated[bool, about("Shuffle each stack on its own.")] = False


class Flip(Move):
    pass


class LastRound(Value):
    winner: Annotated[int | None, about("Null after a stalemate.")]
    laid: Annotated[Faces, about(FACES)]


class Sizes(TypedDict):
    stack_sizes: Annotated[Sequence[int], about("How many cards each seat's stack has.")]
    set_aside_size: Annotated[int, about("How many cards are out of the game.")]


class View(Sizes):
    rounds: Annotated[int, about("How many rounds have ended.")]
    laid: Annotated[Faces, about(FACES)]
    contenders: Annotated[Sequence[int], about("The seats that can still win this round.")]
    owed: Annotated[Sequence[int], about("How many cards each seat's next flip lays.")]
    at_war: Annotated[bool, about("Whether this round has had a war.")]
    wars: Annotated[int, about("Wars so far.")]
    wars_won: Annotated[Sequence[int], about(WARS_WON)]
    last_round: LastRound | None


class Secrets(TypedDict):
    hands: Annotated[Piles, about("Each seat's stack, top card first.")]
    pot: Annotated[Piles, about("What each seat has laid in this round.")]
    set_aside: Annotated[Pile, about("The cards that are out of the game.")]


class Result(engine.Result):
    wars: Annotated[int, about("How many wars were fought.")]
    wars_won: Annotated[Sequence[int], about(WARS_WON)]
    cards_left: Annotated[Sequence[int], about("Each seat's cards at the end.")]
    cycle_length: NotRequired[
        Annotated[int, about("In an endless game, the rounds after which it repeats.")]
    ]
