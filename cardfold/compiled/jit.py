"""How functions are compiled: cached, without the GIL, and keeping their types for mypy.

None may allocate, as going without reference counts (`_nrt`) makes passing an array free.
"""

from collections.abc import Callable
from functools import partial
from inspect import signature
from types import FunctionType
from typing import NamedTuple, TypeVar, cast

import numba
from llvmlite.ir import IRBuilder, Value
from numba.core import caching
from numba.core.base import BaseContext
from numba.core.types import Type
from numba.core.typing import Signature

from cardfold.compiled.cache import folder_of

F = TypeVar("F", bound=Callable[..., object])


class Locator:
    """Tells numba where our functions are kept. Its own need to write there, and go by paths."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function

    @classmethod
    def from_function(cls, function: FunctionType, file: str) -> "Locator | None":
        return cls(function) if function.__module__.startswith("cardfold.") else None

    def get_cache_path(self) -> str:
        return str(folder_of(self.function.__module__))

    def ensure_cache_path(self) -> None:
        """`folder_of` has made it."""

    def get_source_stamp(self) -> None:
        """The folder's name stands for all the sources."""

    def get_disambiguator(self) -> str:
        return str(self.function.__code__.co_firstlineno)


caching.CacheImpl._locator_classes.insert(0, Locator)


def compiled(function: F) -> F:
    """For a function that Python calls."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))


def compiled_for(module: str) -> Callable[[F], F]:
    """For one that is written once and calls a game's module, with whose code it is then kept.

    It may close over modules alone: numba finds it again only if those pickle the same each time.
    """

    def decorate(function: F) -> F:
        function.__module__ = module
        return compiled(function)

    return decorate


def bound(
    function: Callable[..., object], *arguments: object, more: int = 0
) -> Callable[..., object]:
    """A `partial` that takes so many `more` integers. Finding the types would outlast a move."""
    types = tuple(map(numba.typeof, (*arguments, *[0] * more)))
    return partial(cast(numba.core.dispatcher.Dispatcher, function).compile(types), *arguments)


def inner(function: F) -> F:
    """For a function that only compiled code calls."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(F, numba.njit(error_model="numpy", forceinline=True, **options)(function))


def pasted(function: F) -> F:
    """For a function that is only compiled as a part of its caller.

    Numba optimises all that a function calls once more with it, which for a bot takes seconds.
    """
    return cast(F, numba.njit(inline="always")(function))


class Code(NamedTuple):
    context: BaseContext
    builder: IRBuilder


Definition = tuple[Signature, Callable[..., Value | None]]


def intrinsic(define: Callable[..., Definition | None]) -> numba.extending._Intrinsic:
    """From the arguments' types to a signature, and to what emits `Code` for their values."""

    def definition(typing: object, *kinds: Type) -> Definition | None:
        if not (found := define(*kinds)):
            return None
        return found[0], lambda context, builder, _, args: found[1](Code(context, builder), *args)

    first, own = signature(definition).parameters["typing"], signature(define)
    vars(definition)["__signature__"] = own.replace(parameters=[first, *own.parameters.values()])
    return numba.extending.intrinsic(prefer_literal=True)(definition)
