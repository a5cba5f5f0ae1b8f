"""The cards of War, and how people write them."""

import re

from cardfold.engine.words import quote

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
DECK = tuple(rank + suit for rank in RANKS for suit in "CDHS")
JOKER = "JOKER"
RANK = {card: RANKS.index(card[:-1]) for card in DECK} | {JOKER: len(RANKS)}
VALUE = (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11, 12)  # by rank, for `face_down: by_rank`
MOST_CARDS = 108  # in a layout

Pile = tuple[str, ...]
Piles = tuple[Pile, ...]

_CARD = re.compile(r"(10|[2-9TJQKA])(?:\.0*)?([CDHS]?)")
_SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")


def whole_deck(jokers: bool) -> Pile:
    return DECK + (JOKER,) * 2 * jokers


def read_card(typed: object) -> str:
    text = str(typed) if isinstance(typed, str | int | float) else ""
    spelled = "".join(text.upper().translate(_SUIT_SIGNS).split()).lstrip("+0")
    if spelled == JOKER:
        return JOKER
    if not (match := _CARD.fullmatch(spelled)):
        raise ValueError(f"{quote(typed)} is no card. Write one like 10H, K♠, 7 or JOKER.")
    return match[1].replace("T", "10") + (match[2] or "C")
