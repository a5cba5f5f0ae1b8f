"""How functions are compiled: cached, without the GIL, and keeping their types for mypy."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

from cardfold.compiled.cache import folder_of

F = TypeVar("F", bound=Callable[..., Any])


class Locator:
    """Tells numba where our functions are kept. Its own need to write there, and go by paths."""

    def __init__(self, function: Any) -> None:
        self.function = function

    @classmethod
    def from_function(cls, function: Any, file: str) -> "Locator | None":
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
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inner(function: F) -> F:
    """For a function that only compiled code calls. It may not allocate.

    Going without reference counts (`_nrt`) makes passing an array free.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(F, numba.njit(error_model="numpy", forceinline=True, **options)(function))


def pasted(function: F) -> F:
    """For a function that is only compiled as a part of its caller.

    Numba optimises all that a function calls once more with it, which for a bot takes seconds.
    """
    return cast(F, numba.njit(inline="always")(function))
