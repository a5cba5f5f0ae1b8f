"""What a Python program passes, as the JSON that a client would have sent."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cardfold.engine import InvalidInput, as_json


def as_text(value: object) -> str:
    """Not by msgspec, which would send NaN as null, and so as a field that was left out."""
    try:
        return json.dumps(value, default=plain, separators=(",", ":"))
    except (TypeError, ValueError, RecursionError) as why:
        raise InvalidInput(f"This cannot be sent as JSON: {why}.") from None


def as_sent(value: object) -> Any:
    """In dicts and lists of its own."""
    with suppress(TypeError, ValueError, RuntimeError, OverflowError):
        if (copy := as_json(value)) == value:  # what is JSON already takes a fifth of the time
            return copy
    return json.loads(as_text(value))


def plain(value: object) -> object:
    """An encoder's hook for what JSON lacks."""
    if hasattr(value, "tolist"):  # the numbers and arrays of numpy, pandas and PyTorch
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range | set | frozenset):
        return list(value)
    raise TypeError(f"{value!r} is no number, text, list or dict")
