"""Mutable structs for compiled code: a class lists the fields, and a numpy record holds them.

A record is passed as one pointer, and Python allocates it, so a kernel never has to.
"""

from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_origin, get_type_hints

import numba
import numpy as np

from cardfold.compiled.chance import Array
from cardfold.compiled.jit import inner
from cardfold.engine import limits

R = TypeVar("R")

MAX_SEATS = limits.SEATS

PerSeat = Annotated[Array, np.int64, MAX_SEATS]
UInt8 = Annotated[int, np.uint8]
UInt32 = Annotated[int, np.uint32]
UInt64 = Annotated[int, np.uint64]


def blank(kind: type[R]) -> R:
    """A record of zeros. A field is an int, a record, or `Annotated[Array, dtype, shape]`."""
    return cast(R, blanks(kind, 1).view(np.recarray)[0])


def blanks(kind: type, count: int) -> Array:
    return np.zeros(count, _dtype(cast(Any, kind)))


def boxed(record: Any) -> Array:
    """The array of one behind a `blank`. Numba takes longer to accept a record than to play."""
    return cast(Array, record.base.base)


@cache
def _dtype(kind: Any) -> np.dtype[Any]:
    if kind is int:
        return np.dtype(np.int64)
    if get_origin(kind) is Annotated:
        scalar, *shape = kind.__metadata__
        return np.dtype((np.dtype(scalar), *shape) if shape else scalar)
    fields = get_type_hints(kind, include_extras=True)
    return np.dtype([(name, _dtype(field)) for name, field in fields.items()], align=True)


def _memcpy(_: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, pointers: Any) -> None:
        size = context.get_constant(numba.intp, target.size)
        numba.core.cgutils.raw_memcpy(builder, *pointers, size, 1)

    return (numba.void(target, source), emit) if target == source else None


_copy = numba.extending.intrinsic(_memcpy)


@inner
def copy(target: R, source: R) -> None:
    _copy(target, source)
