"""Finding the game that a Python program means, in this process or in another."""

import os

from marshmallow import ValidationError, missing

from cardfold import games, own_games
from cardfold.engine import Game, Json, invalid
from cardfold.engine.errors import InvalidInput, Unusable
from cardfold.input.requests import GameId

GameLike = str | os.PathLike[str] | Game


def game_given(game: GameLike) -> Game:
    """By its id or name, as itself, or from its file. Never pass a value of a record or a view."""
    is_file = isinstance(game, os.PathLike) or (isinstance(game, str) and own_games.is_file(game))
    if not (is_file or isinstance(game, Game)):
        return game_named(game)
    try:
        own_games.load_listed()  # first, as it could not take this game's id afterwards
        if not isinstance(game, Game):
            game = own_games.load(os.fspath(game), may_redefine=True)
        return own_games.adopt(game)
    except Unusable as why:
        raise InvalidInput(str(why)) from None


def game_among(game: GameLike | None, fields: Json) -> Game:
    """A call's first argument, or else its keyword `game`, which is taken out and loads no code."""
    named = fields.pop("game", None)
    if game is not None and named is not None:
        raise invalid({"game": ["Is given twice."]})
    return game_named(named) if isinstance(named, str) else game_given(game or named)


def game_named(name: object) -> Game:
    """By its id or name alone, so that no code is loaded but what CARDFOLD_GAMES lists."""
    if isinstance(name, str) and (game := games.find(name)):
        return game
    try:
        own_games.load_listed()
        field = GameId(games.GAMES, required=True)
        return games.GAMES[field.deserialize(missing if name is None else name)]
    except Unusable as why:
        raise InvalidInput(str(why)) from None
    except ValidationError as why:
        raise invalid({"game": list(why.messages)}) from None


def reference_to(game: Game) -> GameLike:
    """What can be pickled, for `game_given` in another process."""
    if game in games.BUILT_IN:
        return game.id
    files = (source for source, loaded in own_games.SOURCES.items() if loaded is game)
    return next(filter(own_games.is_file, files), game)
