"""The game that a user means. One whose id has been checked is simply in `GAMES`."""

import os

from cardfold import own_games
from cardfold.engine import Game, Json, invalid
from cardfold.engine.words import normalise
from cardfold.games import GAMES
from cardfold.input.fields import Choice, read_field

GameLike = str | os.PathLike[str] | Game


def find_game(typed: object) -> Game | None:
    """By its id or name. Safe for any data, as it loads no code but what CARDFOLD_GAMES lists."""
    if not isinstance(typed, str):
        return None
    if (name := normalise(typed)) not in GAMES:
        own_games.load_listed()
    return GAMES.get(name) or next((g for g in GAMES.values() if normalise(g.name) == name), None)


def load_game(argument: GameLike | None, fields: Json | None = None) -> Game:
    """By its id or name, as itself, or from its file. Never pass a value of a record or a view.

    It may also come as the keyword `game`, which is taken from the fields, and loads no code.
    """
    named = fields.pop("game", None) if fields else None
    if argument is not None and named is not None:
        raise invalid({"game": ["Is given twice."]})
    game = named if argument is None else argument
    if isinstance(game, os.PathLike | Game) or own_games.is_file(argument):
        own_games.load_listed()  # first, as it could not take this game's id afterwards
        return own_games.adopt(game if isinstance(game, Game) else own_games.load(str(game), True))
    if isinstance(game, type):
        raise invalid({"game": [f"Must be an instance, as `{game.__name__}()` is, not a class."]})
    return find_game(game) or GAMES[read_field("game", Choice(GAMES, required=True), game)]
