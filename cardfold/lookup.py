"""Finding the game that a user means. `by_name` is for data, and `load_game` for an argument."""

import os

from marshmallow import missing

from cardfold import games, own_games
from cardfold.engine import Game, Json, invalid
from cardfold.input.base import read_field
from cardfold.input.requests import GameId

GameLike = str | os.PathLike[str] | Game


def by_name(name: object) -> Game:
    """By its id or name alone, so that no code is loaded but what CARDFOLD_GAMES lists."""
    if isinstance(name, str) and (game := games.find(name)):
        return game
    own_games.load_listed()
    field = GameId(games.GAMES, required=True)
    return games.GAMES[read_field("game", field, missing if name is None else name)]


def load_game(game: GameLike | None, fields: Json | None = None) -> Game:
    """By its id or name, as itself, or from its file. Never pass a value of a record or a view.

    It may also come as the keyword `game`, which is taken from the fields, and loads no code.
    """
    named = fields.pop("game", None) if fields else None
    if game is not None and named is not None:
        raise invalid({"game": ["Is given twice."]})
    game = named if game is None else game
    is_file = isinstance(game, str) and named is None and own_games.is_file(game)
    if not (is_file or isinstance(game, os.PathLike | Game)):
        return by_name(game)
    own_games.load_listed()  # first, as it could not take this game's id afterwards
    if not isinstance(game, Game):
        game = own_games.load(str(game), may_redefine=True)
    return own_games.adopt(game)


def reference_to(game: Game) -> GameLike:
    """What can be pickled, for `load_game` in another process."""
    if game in games.BUILT_IN:
        return game.id
    source = own_games.source_of(game)
    return source if source and own_games.is_file(source) else game
