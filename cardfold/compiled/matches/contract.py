"""What a game supplies to get a kernel: a few records, and two modules of functions on them.

In compiled code a move is an integer, of the game's own choosing.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Protocol, TypeVar

import numpy as np

from cardfold.compiled.chance import Words
from cardfold.compiled.hands import MAX_CARDS, Holdings
from cardfold.compiled.kernel import Array
from cardfold.compiled.records import MAX_SEATS, UInt32
from cardfold.engine import Json, Move, Result, Setup
from cardfold.engine.table import Table

BOTS = ("random", "greedy", "search", "expert")
RANDOM, GREEDY, SEARCH, EXPERT = range(len(BOTS))
MOST_MOVES = MAX_CARDS * MAX_SEATS  # in a match

Figure = Annotated[int, np.int32]
FigureBySeat = Annotated[Array, np.int32, MAX_SEATS]


class BaseMatch:
    """One deal in play."""

    seat: UInt32  # to move
    turn: UInt32
    is_over: int
    deal: int
    state: Holdings
    bot_keys: Annotated[Array, np.uint64, (MAX_SEATS, 4)]  # stirred with the deal


class BaseSimulator:
    """What all the matches of a setup share. A game adds what its bots think with."""

    keys: Annotated[Array, np.uint64, (2 + MAX_SEATS, 4)]  # the deal's, reshuffles', each bot's
    shuffles: int  # whether a deal does
    each: int  # how many cards it gives a seat


class BaseEnding:
    """A row of `Figures`. A game adds its own."""

    outcome: Figure
    winners: Figure
    rounds: Figure
    moves: Figure  # how many the bots made, forced ones included


M = TypeVar("M", bound=BaseMatch)
S = TypeVar("S", bound=BaseSimulator)
E = TypeVar("E", bound=BaseEnding)
V = TypeVar("V")  # an observation: a record of int8


class Rules(Protocol[M, S, E, V]):
    """A module of compiled functions."""

    __name__: str
    Match: type[M]
    Ending: type[E]
    Observation: type[V]
    VERSION: int  # of the observation's layout, and of the actions' numbers
    ACTIONS: Array  # the move that each stands for

    def simulator_for(self, seats: int) -> S: ...

    def step(self, match: M, move: int, remembers: bool, /) -> None:
        """Make a legal move. Only `observe` needs the past to be remembered."""

    def points(self, match: M, seat: int) -> int:
        """Once it is over. The most win."""

    def sum_up(self, match: M, ending: E) -> None:
        """Fill in `rounds`, and the game's own figures."""

    def random_move(self, match: M, sim: S, generator: Words) -> int: ...

    def greedy_move(self, match: M, sim: S) -> int: ...

    def think(self, match: M, sim: S, bot: int, generator: Words) -> int:
        """The move of `search` or `expert`."""

    def observe(self, match: M, seat: int, seen: V) -> None: ...

    def allows(self, match: M, action: int) -> bool: ...

    def mark_allowed(self, match: M, mask: Array) -> None: ...


class Conversion(Protocol):
    """A module that goes between the plain rules and those. It gives a match as an array of one."""

    MOVES: Sequence[Move]  # by action

    def before_deal(self, setup: Setup) -> tuple[Array, bool, int]:
        """With the cards to deal as its stock; whether to shuffle those; how many a seat gets."""

    def match_at(self, table: Table, with_past: bool) -> Array:
        """The quick bots have no need of the past."""

    def match_seen(self, view: Json) -> Array:
        """With the seat to move if it may, and with whatever it cannot see made up."""

    def move_of(self, number: int, view: Json) -> Move: ...

    def result_of(self, ending: np.void, seats: int) -> Result: ...

    def table_after(self, table: Table, match: Any, moves: list[int]) -> Table:
        """These led from that table to the unfinished match, with one round's end at most."""
