"""What any game is written and played with. It does no I/O, and knows no game."""

from cardfold.engine.chance import Generator
from cardfold.engine.draft import Draft
from cardfold.engine.errors import IllegalMove, InvalidInput, Problem, Unusable, invalid
from cardfold.engine.events import Event, GameFinished, Move, MoveEvent, Result
from cardfold.engine.game import Figure, Game, Setup
from cardfold.engine.table import Table
from cardfold.engine.values import Json, Value, about, as_json, public, replace, to_mover, with_seat

__all__ = [
    "Draft",
    "Event",
    "Figure",
    "Game",
    "GameFinished",
    "Generator",
    "IllegalMove",
    "InvalidInput",
    "Json",
    "Move",
    "MoveEvent",
    "Problem",
    "Result",
    "Setup",
    "Table",
    "Unusable",
    "Value",
    "about",
    "as_json",
    "invalid",
    "public",
    "replace",
    "to_mover",
    "with_seat",
]
