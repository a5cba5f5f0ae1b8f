"""Each game's options, layout, moves, events, state and result."""

from collections.abc import Callable, Iterable
from typing import Any

from marshmallow import Schema

from schemas.fields import AnyOf, Choice, fold
from schemas.games import twelve_days, twelve_days_of_christmas, war
from schemas.games.game import Game

GAMES: dict[str, Game] = {
    "war": war.GAME,
    "twelve_days": twelve_days.GAME,
    "twelve_days_of_christmas": twelve_days_of_christmas.GAME,
}


def id_of(typed: str) -> str | None:
    """The game that has this id or this name."""
    names = {fold(game.name): game_id for game_id, game in GAMES.items()}
    return fold(typed) if fold(typed) in GAMES else names.get(fold(typed))


class GameId(Choice):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        return (isinstance(value, str) and id_of(value)) or super()._deserialize(value)


def of_any_game(name: str, part: Callable[[Game], Iterable[type[Schema]]], **kwargs: Any) -> AnyOf:
    schemas = dict.fromkeys(schema for game in GAMES.values() for schema in part(game))
    return AnyOf(name, schemas, **kwargs)


def any_options(**kwargs: Any) -> AnyOf:
    return of_any_game("Options", lambda game: [game.options], **kwargs)


def any_layout(**kwargs: Any) -> AnyOf:
    return of_any_game("Layout", lambda game: [game.layout], **kwargs)


def any_move(**kwargs: Any) -> AnyOf:
    return of_any_game("Move", lambda game: game.moves.values(), **kwargs)


def any_state(**kwargs: Any) -> AnyOf:
    return of_any_game("State", lambda game: [game.state], **kwargs)


def any_result(**kwargs: Any) -> AnyOf:
    return of_any_game("Result", lambda game: [game.result], **kwargs)
