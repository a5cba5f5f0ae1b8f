"""The schemas that read a game's options, layout and moves, made from their annotations."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any, Literal, Union, cast

import msgspec
from marshmallow import Schema, ValidationError, fields

from cardfold.engine import Json, Move, limits
from cardfold.engine.events import tag_of
from cardfold.engine.shapes import Shape, fields_of
from cardfold.engine.words import quote
from cardfold.input.base import Request
from cardfold.input.fields import Boolean, Choice, Integer, Items, Text, about, refuse_ambiguous

WIDEST = 2**53  # what every JSON reader holds exactly
LONGEST = 256

Field = fields.Field[Any]


class Either(fields.Field[int | str]):
    """A number in a range, or one of some words."""

    def __init__(self, number: Integer, words: Choice, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.number, self.words = number, words
        integer = {"type": "integer", "minimum": number.low, "maximum": number.high}
        word = {"type": "string", "enum": list(words.choices)}
        self.metadata = {**self.metadata, "anyOf": [integer, word]}

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> int | str:
        refuse_ambiguous(value)
        for member in (self.words, self.number):
            with suppress(ValidationError):
                return member.deserialize(value)
        words = " or ".join(map(quote, self.words.choices))
        bounds = f"from {self.number.low} to {self.number.high}"
        raise ValidationError(f"Must be {bounds}, or {words}, not {quote(value)}.")


class Spelled(fields.String):
    """Text that the game reads in its own way, whatever JSON it came as."""

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> str:
        return cast(str, value)


@cache
def schema_of(kind: type) -> type[Schema]:
    declared = _move_fields(kind) if issubclass(kind, Move) else {}
    declared |= {name: _field(shape) for name, shape in fields_of(kind).items()}
    return Request.from_dict(declared, name=kind.__name__)


def _move_fields(kind: type[Move]) -> dict[str, Field]:
    mover = about("The mover. Needed only in a list of moves.")
    turn = about("Refuse the move if the game is at another turn.")
    return {
        "seat": Integer(-(2**31), 2**31, metadata=mover),
        "turn": Integer(1, WIDEST, metadata=turn),
        "type": Choice([tag_of(kind)], required=True),
    }


def _field(shape: Shape) -> Field:
    more: Json = {"required": shape.required}
    if shape.default is not msgspec.NODEFAULT:
        more["load_default"] = shape.default
    elif shape.nullable:  # null counts as absent
        more |= {"required": False, "load_default": None}
    if description := shape.said.get("description"):
        more["metadata"] = about(description)
    if read := shape.said.get("read"):
        more["post_load"] = partial(_tidied, read)
    return _field_of_kind(shape, more)


def _field_of_kind(shape: Shape, more: Json) -> Field:
    kind, said = shape.kind, shape.said
    if kind is int:
        return Integer(said.get("ge", -WIDEST), said.get("le", WIDEST), **more)
    if kind is bool:
        return Boolean(**more)
    if kind is str:
        return Spelled(**more) if "read" in said else Text(said.get("max_length", LONGEST), **more)
    if kind is Literal and all(isinstance(value, str) for value in shape.args):
        return Choice(shape.args, **more)
    if kind is list:
        fewest, most = said.get("min_length", 0), said.get("max_length", limits.ITEMS)
        return Items(_field(shape.args[0]), fewest, most, **more)
    if shape.has_fields:
        return fields.Nested(schema_of(kind), **more)
    if kind is Union and len(members := {type(f): f for f in map(_field, shape.args)}) == 2:
        number, words = members.get(Integer), members.get(Choice)
        if isinstance(number, Integer) and isinstance(words, Choice):
            return Either(number, words, **more)
    raise TypeError(
        f"A client cannot send a {getattr(kind, '__name__', kind)}. Options, layouts and moves are "
        "made of int, bool, str, Literal of strings, tuples and Values."
    )


def _tidied(read: Callable[[object], object], value: object) -> object:
    try:
        return read(value)
    except ValueError as error:
        raise ValidationError(str(error)) from None
