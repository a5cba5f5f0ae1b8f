"""What any game is written and played with. It does no I/O, and knows no game."""

from cardfold.engine.chance import Generator
from cardfold.engine.errors import IllegalMove, invalid
from cardfold.engine.events import Event, GameFinished, Move, MoveEvent, Result
from cardfold.engine.game import Figure, Game, Setup
from cardfold.engine.values import Json, Value, about, public, replace, to_mover, with_seat

__all__ = [
    "Event",
    "Figure",
    "Game",
    "GameFinished",
    "Generator",
    "IllegalMove",
    "Json",
    "Move",
    "MoveEvent",
    "Result",
    "Setup",
    "Value",
    "about",
    "invalid",
    "public",
    "replace",
    "to_mover",
    "with_seat",
]
