"""Mutable structs for compiled code: a class lists the fields, and a numpy record holds them.

A record is passed as one pointer, and Python allocates it, so a kernel never has to.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite.ir import Value
from numba.core.types import Record

from cardfold.compiled.jit import Code, Definition, intrinsic
from cardfold.compiled.kernel import Array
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
    return np.zeros(count, dtype_of(kind))


def boxed(record: object) -> Array:
    """The array of one behind a `blank`. Numba takes longer to accept a record than to play."""
    return cast(Array, cast(Array, cast(np.record, record).base).base)


def readable(kind: type[R], records: Array) -> R:
    """The first record, in the same memory. Python reads it far more quickly through ctypes."""
    return cast(R, np.ctypeslib.as_ctypes_type(records.dtype).from_buffer(records.data))


@cache
def dtype_of(kind: object) -> np.dtype[np.void]:
    if get_origin(kind) is Annotated:
        _, scalar, *shape = get_args(kind)
        return np.dtype((scalar, *shape) if shape else scalar)
    hints = get_type_hints(kind, include_extras=True)
    fields = [(name, np.int64 if hint is int else dtype_of(hint)) for name, hint in hints.items()]
    return np.dtype(fields, align=True)


@intrinsic
def _copy(target: Record, source: Record) -> Definition | None:
    def emit(code: Code, *pointers: Value) -> None:
        size = code.context.get_constant(numba.intp, target.size)
        numba.core.cgutils.raw_memcpy(code.builder, *pointers, size, 1)

    return (numba.void(target, source), emit) if target == source else None


copy: Callable[[object, object], None] = _copy
