"""The immutable values that a game is made of, and what can be said of their fields."""

from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform

import msgspec
from msgspec import Meta
from msgspec.structs import replace as replace

T = TypeVar("T")

Json = dict[str, Any]

_ENCODER, _DECODER = msgspec.json.Encoder(), msgspec.json.Decoder()
encode = _ENCODER.encode


@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Value(msgspec.Struct, frozen=True):
    """A frozen struct, as are all that inherit from it. `replace` makes a changed copy."""


def about(
    description: str | None = None, *, read: Callable[..., object] | None = None, **bounds: Any
) -> Meta:
    """Describes a field. The bounds are msgspec's: `ge`, `le`, `min_length` and `max_length`.

    `read` tidies a value that a client sent, or raises ValueError.
    """
    return Meta(description=description, extra={"read": read} if read else None, **bounds)


def public(description: str | None = None) -> Meta:
    """For a field of an event that everyone sees. Any other is secret until the game is over."""
    return Meta(description=description, extra={"seen_by": "all"})


def to_mover(description: str | None = None) -> Meta:
    """For a field of a move's event that only the mover sees."""
    return Meta(description=description, extra={"seen_by": "mover"})


def as_json(value: object) -> Any:
    """As a client would read it: in dicts and lists of its own."""
    return _DECODER.decode(encode(value))


def with_seat(per_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    changed = list(per_seat)
    changed[seat] = value
    return tuple(changed)
