"""Handling cards, as more than one game does."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from cardfold.engine import IllegalMove, invalid
from cardfold.engine.words import spell, spell_by_seat

T = TypeVar("T")

Cards = tuple[int, ...]
Hands = tuple[Cards, ...]


def deal_round(
    deck: Sequence[T], seats: int, each: int
) -> tuple[tuple[tuple[T, ...], ...], tuple[T, ...]]:
    """Deal one card at a time round the table: the hands, and what is left."""
    dealt = seats * each
    return tuple(tuple(deck[seat:dealt:seats]) for seat in range(seats)), tuple(deck[dealt:])


def with_card(hand: Cards, card: int) -> Cards:
    cards = [*hand, card]
    cards.sort()
    return tuple(cards)


def without(hand: Sequence[T], cards: Iterable[T]) -> tuple[T, ...]:
    rest = list(hand)
    for card in cards:
        rest.remove(card)
    return tuple(rest)


def require_held(hand: Sequence[T], cards: Sequence[T]) -> None:
    for card in cards:
        if cards.count(card) > hand.count(card):
            missing = (Counter(cards) - Counter(hand)).elements()
            raise IllegalMove(f"Your hand lacks {spell(missing)}. You hold {spell(hand)}.")


def require_a_hand_each(hands: Sequence[object], seats: int) -> None:
    if len(hands) != seats:
        message = f"Needs a hand for each of the {seats} players, but has {len(hands)}."
        raise invalid({"layout.hands": [message]})


def going_left(first: int, seats: int) -> list[int]:
    return [(first + step) % seats for step in range(seats)]


def narrate_deal(hands: Iterable[Iterable[object]], names: Sequence[str]) -> str:
    dealt = zip(names, hands, strict=True)
    return "\n".join(f"{name} is dealt {spell(hand)}" for name, hand in dealt)


def narrate_draw(names: Iterable[str], cards: Cards) -> str:
    return f"  Drawn: {spell_by_seat(names, cards)}"
