"""Cards and decks. A card is text. One like `QS` or `10H` is its rank, and then its suit."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from cardfold.engine import Value, about
from cardfold.engine.words import quote

_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", " \ufe0e\ufe0f")


def read_card(typed: object) -> str:
    """`q♠` is `QS`. A card of another kind of deck stays as it is."""
    if not (
        isinstance(typed, str)
        and 0 < len(typed) <= 64
        and typed.replace("\ufe0f", "").isprintable()
    ):
        raise ValueError(f"{quote(typed)} is no card. A card is text, like 10H or QS.")
    spelled = typed.upper().translate(_SIGNS)
    return spelled if re.fullmatch("(10|[2-9JQKA])[CDHS]", spelled) else typed


Card = Annotated[str, about(read=read_card)]
Cards = tuple[str, ...]


class Laid(Value):
    seat: int
    card: str


def rank_of(card: str) -> str:
    return card[:-1]


def suit_of(card: str) -> str:
    return card[-1]


def of_suit(cards: Iterable[str], suits: str) -> list[str]:
    """Those of any of these suits."""
    return [card for card in cards if card[-1] in suits]


class Deck:
    """Its order is that of a sorted hand, and within a suit, from low to high."""

    def __init__(self, cards: Iterable[object]) -> None:
        self.cards: Cards = tuple(read_card(str(card)) for card in cards)
        self._place = {card: place for place, card in enumerate(self.cards)}.__getitem__

    @classmethod
    def of(cls, ranks: str, suits: str, copies: int = 1, extra: Iterable[str] = ()) -> Self:
        """Ranks between spaces, from low to high, and a letter for each suit."""
        cards = [rank + suit for suit in suits for rank in ranks.split() for _ in range(copies)]
        return cls([*cards, *extra])

    def sorted(self, cards: Iterable[str]) -> Cards:
        return tuple(sorted(cards, key=self._place))

    def winner(self, trick: Sequence[Laid], trumps: str | None = None) -> int:
        """The seat that laid the highest trump, or else the highest card of the suit led."""
        trumped = [laid for laid in trick if laid.card[-1] == trumps]
        contenders = trumped or [laid for laid in trick if laid.card[-1] == trick[0].card[-1]]
        return max(contenders, key=lambda laid: self._place(laid.card)).seat


FRENCH = Deck.of("2 3 4 5 6 7 8 9 10 J Q K A", "CDSH")
