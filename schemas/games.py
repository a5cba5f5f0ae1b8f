"""Each game's options, layout, moves, events, state, result and summary, from what it declares."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, Literal

from marshmallow import Schema, fields

from cardfold.cards import CardGame
from cardfold.engine import Game, MoveEvent
from cardfold.engine.events import ENVELOPE
from cardfold.engine.shapes import Shape, fields_of, returned_by
from cardfold.games import GAMES
from cardfold.input.derived import schema_of
from schemas import events, simulations
from schemas.base import OpenReply, Reply, one_of

OPEN_CARDS = "Only with open cards."
PLAIN: Mapping[Any, Callable[..., fields.Field[Any]]] = {
    int: fields.Integer,
    float: fields.Float,
    str: fields.String,
    bool: fields.Boolean,
    dict: fields.Dict,
}


def members_of(union: str) -> list[type[Schema]]:
    """The schemas that an AnyOf of this name stands for."""
    of_games = [schema for game in GAMES.values() for schema in parts_of(game)[union]]
    return [*events.OF_EVERY_GAME, *of_games] if union == "Event" else of_games


def names_a_game(schema: type[Schema]) -> bool:
    """Whether its `game` may be any, and so decides what its other fields hold."""
    choices = getattr(schema._declared_fields.get("game"), "choices", None)
    return choices is GAMES and not game_of(schema)


@cache
def of_game(schema: type[Schema], game: Game) -> type[Schema]:
    """The same schema for this game alone: its `AnyOf` fields stand for this game's parts."""
    return type(_title(game, schema.__name__), (schema,), {"only_game": game})


def game_of(schema: object) -> Game | None:
    return getattr(schema, "only_game", None)


@cache
def parts_of(game: Game) -> Mapping[str, list[type[Schema]]]:
    outcome = Shape(Literal, tuple(game.outcomes))
    options = schema_of(game.options)._declared_fields
    own_events = [_event(game, name, kind) for name, kind in game.event_types.items()]
    return {
        "OptionsRequest": [_request(game, "OptionsRequest", game.options)],
        "Options": [Reply.from_dict(dict(options), name=_title(game, "Options"))],
        "Layout": [_request(game, "Layout", game.layout)] if game.layout else [],
        "Move": [_request(game, f"{name}_move", kind) for name, kind in game.move_types.items()],
        "Event": [of_game(events.GameCreated, game), *own_events],
        "State": [_state(game)],
        "Result": [_reply(game, "Result", fields_of(game.result) | {"outcome": outcome})],
        "Summary": [_summary(game)],
    }


def _title(game: Game, part: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in f"{game.id}_{part}".split("_"))


def _request(game: Game, part: str, kind: Any) -> type[Schema]:
    return schema_of(kind).from_dict({}, name=_title(game, part))


def _state(game: Game) -> type[Schema]:
    secrets = fields_of(returned_by(game.show_secrets))
    hidden = {name: _secret(shape) for name, shape in secrets.items()}
    shown = fields_of(returned_by(game.show))
    if isinstance(game, CardGame) and type(game).show is CardGame.show:
        declared = fields_of(game.parameters[0])
        shown = {name: replace(declared[name], required=True) for name in game.public}
        for name, kind in game.piles.items():
            about = {"description": f"`{kind}`, with null for what the caller cannot see."}
            shown[name] = Shape(list, (Shape(Any, nullable=True),), about)
    base = Reply if shown else OpenReply
    return base.from_dict(_fields(game, hidden | shown), name=_title(game, "State"))


def _summary(game: Game) -> type[Schema]:
    standing = simulations.Standing.from_dict(
        simulations.figures(game, per_seat=True), name=_title(game, "Standing")
    )
    own = simulations.summary_fields(standing, of_game(simulations.Example, game))
    return Reply.from_dict(
        own | simulations.figures(game, per_seat=False), name=_title(game, "Summary")
    )


def _event(game: Game, name: str, kind: Any) -> type[Schema]:
    facts = {n: _as_seen(shape) for n, shape in fields_of(kind).items() if n not in ENVELOPE}
    base = events.MoveEvent if issubclass(kind, MoveEvent) else events.Event
    shapes = facts | fields_of(returned_by(kind.glimpse))
    declared = {"type": one_of(name), **_fields(game, shapes)}
    return base.from_dict(declared, name=_title(game, f"{name}_event"))


def _as_seen(shape: Shape) -> Shape:
    seen_by = shape.said.get("seen_by")
    return replace(shape, required=seen_by == "all") if seen_by else _secret(shape)


def _secret(shape: Shape) -> Shape:
    description = f"{shape.said.get('description', '')} {OPEN_CARDS}".strip()
    return replace(shape, required=False, said={"description": description})


def _reply(game: Game, part: str, shapes: Mapping[str, Shape]) -> type[Schema]:
    return Reply.from_dict(_fields(game, shapes), name=_title(game, part))


@cache
def _nested(game: Game, kind: Any) -> type[Schema]:
    return _reply(game, kind.__name__, fields_of(kind))


def _fields(game: Game, shapes: Mapping[str, Shape]) -> dict[str, fields.Field[Any]]:
    return {name: _field(game, shape) for name, shape in shapes.items()}


def _field(game: Game, shape: Shape) -> fields.Field[Any]:
    described = {"description": text} if (text := shape.said.get("description")) else {}
    more: dict[str, Any] = {"required": shape.required, "allow_none": shape.nullable}
    if shape.kind is list:
        return fields.List(_field(game, shape.args[0]), metadata=described, **more)
    if shape.has_fields:
        return fields.Nested(_nested(game, shape.kind), metadata=described, **more)
    if shape.kind is Literal:
        values = [*shape.args, *[None] * shape.nullable]
        return _plain(map(type, shape.args))(metadata={"enum": values, **described}, **more)
    return _plain([shape.kind])(metadata=described, **more)


def _plain(kinds: Iterable[Any]) -> Callable[..., fields.Field[Any]]:
    only, *others = set(kinds)
    return fields.Raw if others else PLAIN.get(only, fields.Raw)
