"""What all requests share, and how one is read."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any

from marshmallow import Schema, ValidationError, pre_load

from cardfold.engine import invalid, limits
from cardfold.engine.words import quote, suggest


class Request(Schema):
    """Takes `null` for an absent field, and refuses an unknown one."""

    @pre_load
    def known_fields(self, data: Any, **kwargs: Any) -> dict[str, Any]:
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


def within(field: str, load: Callable[[Any], Any], value: Any) -> Any:
    """Load a field whose schema depends on another field."""
    try:
        return load(value)
    except ValidationError as error:
        raise ValidationError({field: error.messages}) from None


def read(load: Callable[[Any], Any], data: object) -> dict[str, Any]:
    """Load a request, or raise its `invalid_request`."""
    try:
        loaded: dict[str, Any] = load(data)
    except ValidationError as error:
        raise invalid(dict(islice(_by_path(error.messages), limits.ERRORS))) from None
    return loaded


def _by_path(messages: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    if not isinstance(messages, dict):
        yield ".".join(path) or "body", messages
        return
    for name, inner in messages.items():
        yield from _by_path(inner, path if name == "_schema" else (*path, str(name)))
