"""Skipping to the moves that Python has to make: a kernel makes those of the quick bots.

After each stretch, it writes what happened and how things stand on a tape, as groups of small
numbers. Python reads those far faster than a record's fields, and makes the rules' state of them.
"""

from abc import ABC, abstractmethod
from functools import partial
from typing import Annotated, Any

import numba
import numpy as np

from cardfold.compiled import QUICK_BOTS
from cardfold.compiled.chance import Array
from cardfold.compiled.hands import lay_out
from cardfold.compiled.jit import inner
from cardfold.compiled.observing import HUMAN
from cardfold.compiled.records import MAX_SEATS, boxed
from cardfold.engine import GameFinished, replace
from cardfold.engine.table import Table
from cardfold.engine.values import as_json

DEAL = -1  # in place of a move
GROUP_END = 255
_GROUP_END = bytes([GROUP_END])

Group = tuple[int, ...]


class Tape:
    length: int
    numbers: Annotated[Array, np.uint8, 4096]  # room for a whole game


@inner
def write(tape: Tape, number: int) -> None:
    tape.numbers[tape.length] = number
    tape.length += 1


@inner
def write_hand(tape: Tape, hand: int) -> None:
    tape.length += lay_out(hand, tape.numbers[tape.length :])
    write(tape, GROUP_END)


@inner
def write_pile(tape: Tape, cards: Array) -> None:
    for card in cards:
        write(tape, card)
    write(tape, GROUP_END)


class Skipping(ABC):
    """Like a draft, but without events, and its table is never one at which a quick bot is next.

    `play_on(sittings, bots, deal, move)` returns the length of the tape. Its one record has
    the `tape`. Among the bots, a seat whose moves Python makes is a human's.
    """

    def __init__(self, play_on: Any, sitting: Any) -> None:
        sittings, self._bots = boxed(sitting), np.zeros(MAX_SEATS, np.uint8)
        self._tape = sittings["tape"]["numbers"][0].data
        typed = play_on.compile(tuple(map(numba.typeof, (sittings, self._bots, 0, 0))))
        self._play_on = partial(typed, sittings, self._bots)  # finding types would take longer

    def deal(self, table: Table) -> None:
        """From the table after its first event."""
        bots = [QUICK_BOTS.index(s.kind) if s.kind in QUICK_BOTS else HUMAN for s in table.seats]
        self._bots[: len(bots)] = bots
        self.table = replace(table, status="playing")
        self._advance(DEAL)

    def move(self, seat: int, move: Any) -> None:
        """A legal one, by the first seat in `to_move`."""
        self._advance(self.number_of(move))

    @abstractmethod
    def number_of(self, move: Any) -> int: ...

    @abstractmethod
    def read(self, groups: list[Group]) -> Table:
        """The table after a stretch. Once the game is over, only its `state` counts."""

    def _advance(self, move: int) -> None:
        length = self._play_on(self.table.setup.deal, move)
        groups = self._tape[: length - 1].tobytes().split(_GROUP_END)
        self.table = table = self.read([*map(tuple, groups)])
        if not table.to_move:
            ending = table.game.follow_up(table.setup, table.state)
            assert isinstance(ending, GameFinished)
            self.table = replace(table, status="finished", result=as_json(ending.result))
