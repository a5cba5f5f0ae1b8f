"""What all replies share, and shorthands for describing them."""

from typing import Any

from marshmallow import EXCLUDE, INCLUDE, Schema, fields

from cardfold.input.fields import about


class Reply(Schema):
    """Describes a reply. Later releases may add fields."""

    class Meta:
        unknown = EXCLUDE  # documents no other fields, so that a misspelt one does not compile


class OpenReply(Reply):
    """Has fields that are not declared."""

    class Meta:
        unknown = INCLUDE


def number(description: str, required: bool = True, **kwargs: Any) -> fields.Integer:
    return fields.Integer(required=required, metadata=about(description), **kwargs)


def real(description: str, **kwargs: Any) -> fields.Float:
    return fields.Float(required=True, metadata=about(description), **kwargs)


def text(description: str, required: bool = True, **kwargs: Any) -> fields.String:
    return fields.String(required=required, metadata=about(description), **kwargs)


def flag(description: str, required: bool = True) -> fields.Boolean:
    return fields.Boolean(required=required, metadata=about(description))


def many(item: Any, description: str, required: bool = True, **kwargs: Any) -> fields.List[Any]:
    if isinstance(item, type) and issubclass(item, Schema):
        item = fields.Nested(item)
    return fields.List(item, required=required, metadata=about(description), **kwargs)


def numbers(description: str, required: bool = True) -> fields.List[Any]:
    return many(fields.Integer(), description, required)


def one_of(*values: str, description: str = "") -> fields.String:
    described = about(description) if description else {}
    return fields.String(required=True, metadata={"enum": list(values), **described})
