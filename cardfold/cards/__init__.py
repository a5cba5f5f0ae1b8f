"""A kit for card games of one's own: see docs/cards.md.

A game that keeps its cards in these piles gets its views, `imagine`, and a table on the page.
"""

from cardfold.cards.deck import FRENCH, Card, Cards, Deck, Laid, of_suit, rank_of, suit_of
from cardfold.cards.events import Dealt, Draw, Drew, Exchanged, Pass, Passed, Play, Played, TrickWon
from cardfold.cards.game import CardGame
from cardfold.cards.piles import (
    FaceDown,
    FaceUp,
    Hands,
    Public,
    Remembered,
    Spreads,
    Stacks,
    Trick,
    Tricks,
    sealed,
)
from cardfold.cards.playing import following, passed_on, take, void_suits
from cardfold.games.cards import require_held

__all__ = [
    "FRENCH",
    "Card",
    "CardGame",
    "Cards",
    "Dealt",
    "Deck",
    "Draw",
    "Drew",
    "Exchanged",
    "FaceDown",
    "FaceUp",
    "Hands",
    "Laid",
    "Pass",
    "Passed",
    "Play",
    "Played",
    "Public",
    "Remembered",
    "Spreads",
    "Stacks",
    "Trick",
    "TrickWon",
    "Tricks",
    "following",
    "of_suit",
    "passed_on",
    "rank_of",
    "require_held",
    "sealed",
    "suit_of",
    "take",
    "void_suits",
]
