"""A bot as the command names it, for a `Client` to play with."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from random import Random
from threading import Event

from cardfold.engine import Json
from cardfold.players.names import check
from cardfold.players.process import kind_of


@contextmanager
def as_function(name: str) -> Iterator[Callable[[Json, Random], Json]]:
    """The bot runs in a process of its own meanwhile."""
    check(name, ())
    warn = partial(print, name, file=sys.stderr)
    with closing(kind_of(name)(name, "", None, Event(), warn)) as bot:
        yield lambda view, rng: json.loads(bot.ask(view, rng.getrandbits(64)))
