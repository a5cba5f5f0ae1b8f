"""War on the wire."""

import re
from typing import Any

from marshmallow import ValidationError, fields

from schemas.base import Reply, Request, flag, many, number, numbers, one_of, text
from schemas.fields import (
    Boolean,
    Choice,
    Integer,
    Items,
    about,
    fold,
    quote,
    refuse_ambiguous,
    whole_number,
)
from schemas.games.game import SECRET, Event, Game, Json, Move, MoveEvent, Result

MOST_CARDS = 108
CARD = re.compile(r"(10|[2-9TJQKA])([CDHS]?)")
SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")


class Card(fields.String):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        typed = str(whole_number(value) or value) if isinstance(value, str | int | float) else ""
        spelled = "".join(typed.upper().translate(SUIT_SIGNS).split())
        if spelled == "JOKER":
            return spelled
        if not (match := CARD.fullmatch(spelled)):
            raise ValidationError(f"{quote(value)} is no card. Write one like 10H, K♠, 7 or JOKER.")
        return match[1].replace("T", "10") + (match[2] or "C")


class FaceDown(fields.Field[int | str]):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int | str:
        if isinstance(value, str) and fold(value) == "by_rank":
            return "by_rank"
        refuse_ambiguous(value)
        count = whole_number(value)
        if count is None or not 0 <= count <= 12:
            raise ValidationError(f'Must be from 0 to 12, or "by_rank", not {quote(value)}.')
        return count


class WarOptions(Request):
    jokers = Boolean(load_default=False, metadata=about("Two jokers play, above the aces."))
    wars_to_win = Integer(
        1, 1_000, load_default=None, metadata=about("The first to win this many wars wins.")
    )
    face_down = FaceDown(
        load_default=3,
        metadata=about(
            "Cards laid face down in a war; by_rank lays one fewer than the tied card's value.",
            anyOf=[
                {"type": "integer", "minimum": 0, "maximum": 12},
                {"type": "string", "enum": ["by_rank"]},
            ],
        ),
    )
    pickup = Choice(
        ("shuffled", "seat_order", "winner_first", "winner_last"),
        load_default="shuffled",
        metadata=about("The order in which the pot goes under the winner's stack."),
    )
    when_short = Choice(
        ("last_card", "lose"),
        load_default="last_card",
        metadata=about("With too few cards for a war: fight with the last one, or lose."),
    )
    ties = Choice(
        ("any", "highest"),
        load_default="any",
        metadata=about("Whether any tie starts a war, or only one for the highest rank."),
    )
    max_rounds = Integer(
        1, 1_000_000, load_default=20_000, metadata=about("The game stops after this many rounds.")
    )


class WarLayout(Request):
    hands = Items(
        Items(Card(), 1, MOST_CARDS),
        1,
        4,
        required=True,
        metadata=about("Each seat's stack, top card first."),
    )
    shuffle = Boolean(load_default=False, metadata=about("Shuffle each stack on its own."))


def check(seats: int, options: Json, layout: Json | None) -> None:
    if layout and (cards := sum(map(len, layout["hands"]))) > MOST_CARDS:
        raise ValidationError(f"Has {cards} cards, but at most {MOST_CARDS} can play.", "layout")


class Flip(Move):
    type = Choice(["flip"], required=True)


def cards(description: str) -> fields.List[Any]:
    return many(fields.String(), f"{description} {SECRET}", False)


def piles(description: str) -> fields.List[Any]:
    return many(fields.List(fields.String()), f"{description} {SECRET}", False)


def faces() -> fields.List[Any]:
    pile = fields.List(fields.String(allow_none=True))
    return many(pile, "What each seat laid, in order; null is a card face down.")


class Stacks(Reply):
    stack_sizes = numbers("How many cards each seat's stack has.")
    set_aside_size = number("How many cards are out of the game.")
    hands = piles("Each seat's stack, top card first.")
    set_aside = cards("The cards that are out of the game.")


class StacksDealt(Event, Stacks):
    type = one_of("dealt")


class Flipped(MoveEvent):
    type = one_of("flipped")
    up = text("The card laid face up; null from a seat too short to fight.", allow_none=True)
    down_size = number("How many cards went face down before it.")
    down = cards("The cards laid face down.")


class WarDeclared(Event):
    type = one_of("war_declared")
    contenders = numbers("The seats that tied.")
    owed = numbers("How many cards each seat now has to lay.")
    short = numbers("Contenders who lose for want of cards, with `when_short: lose`.")


class PotWon(Event):
    type = one_of("round_won")
    round = number("The round's number.")
    winner = number("The seat that takes the pot.")
    pot_size = number("How many cards that is.")
    pot = cards("The pot, as it goes under the stack.")


class Stalemate(Event):
    type = one_of("stalemate")
    round = number("The round, whose pot is set aside.")


class LastRound(Reply):
    winner = number("Null after a stalemate.", allow_none=True)
    laid = faces()


class WarState(Stacks):
    rounds = number("How many rounds have ended.")
    laid = faces()
    contenders = numbers("The seats that can still win this round.")
    owed = numbers("How many cards each seat's next flip lays.")
    at_war = flag("Whether this round has had a war.")
    wars = number("Wars so far.")
    wars_won = numbers("For each seat, the rounds with a war that it won.")
    last_round = fields.Nested(LastRound, required=True, allow_none=True)
    pot = piles("What each seat has laid in this round.")


class WarResult(Result):
    wars = number("How many wars were fought.")
    wars_won = numbers("For each seat, the rounds with a war that it won.")
    cards_left = numbers("Each seat's cards at the end.")
    cycle_length = number("In an endless game, the rounds after which it repeats.", False)


GAME = Game(
    name="War",
    summary="Everyone flips a card, and the highest takes them all. Seats that tie go to war, even "
    "against a higher card: they lay cards face down and flip again. Take every card to win.",
    seats=range(2, 5),
    options=WarOptions,
    layout=WarLayout,
    check=check,
    moves={"flip": Flip},
    events=(StacksDealt, Flipped, WarDeclared, PotWon, Stalemate),
    state=WarState,
    result=WarResult,
    choices=False,
)
