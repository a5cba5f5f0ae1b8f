"""A request is a frozen struct. Each attribute is annotated with the field that reads it."""

from copy import copy
from functools import cache
from typing import TypeVar

from marshmallow import Schema, missing
from msgspec import UNSET, convert
from msgspec.structs import fields

from cardfold.engine import Value
from cardfold.input.base import Request, instance, read

V = TypeVar("V", bound=Value)


@cache
def schema_for(kind: type[Value]) -> type[Schema]:
    declared = {}
    for attribute in fields(kind):
        declared[attribute.name] = field = copy(attribute.type.__metadata__[0])
        if attribute.required:
            field.required, field.allow_none, field.load_default = True, False, missing
        elif attribute.default is not UNSET:
            field.load_default, field.allow_none = attribute.default, attribute.default is None
    return Request.from_dict(declared, name=kind.__name__)


def read_as(kind: type[V], data: object) -> V:
    """Raises InvalidInput."""
    return convert(read(instance(schema_for(kind)).load, data), kind)
