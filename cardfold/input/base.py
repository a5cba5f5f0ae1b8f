"""What all requests share, and how one is read."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import TypeVar

from marshmallow import Schema, ValidationError, pre_load

from cardfold.engine import Json, invalid, limits
from cardfold.engine.words import quote, suggest

T = TypeVar("T")


class Request(Schema):
    """Takes `null` for an absent field, and refuses an unknown one."""

    @pre_load
    def known_fields(self, data: object, **kwargs: object) -> Json:
        if not isinstance(data, dict):
            raise ValidationError(f"Must be an object, not {quote(data)}.")
        unknown = list(islice((name for name in data if name not in self.fields), limits.ERRORS))
        if unknown:
            raise ValidationError(
                {quote(n).strip('"'): [f"Unknown. {suggest(str(n), self.fields)}"] for n in unknown}
            )
        return {name: value for name, value in data.items() if value is not None}


@cache
def instance(schema: type[Schema]) -> Schema:
    """Making one costs more than using it."""
    return schema()


def within(field: str, load: Callable[..., T], value: object) -> T:
    """Load a field whose schema depends on another field."""
    try:
        return load(value)
    except ValidationError as error:
        raise ValidationError({field: error.messages}) from None


def read(load: Callable[..., T], data: object) -> T:
    """Load a request, or raise its `invalid_request`."""
    try:
        return load(data)
    except ValidationError as error:
        raise invalid(dict(islice(_by_path(error.messages), limits.ERRORS))) from None


def _by_path(messages: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    if isinstance(messages, list):
        yield ".".join(path) or "body", messages
    for name, inner in messages.items() if isinstance(messages, dict) else ():
        yield from _by_path(inner, path if name == "_schema" else (*path, str(name)))
