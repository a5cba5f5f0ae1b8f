"""Many games in progress, and the queues in which they wait for their next step.

One game is a chain of steps that each need the last, with a branch after each that the CPU cannot
foresee. Taking the same step in game after game has neither fault.
"""

from typing import Annotated

import numpy as np

from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.records import UInt32, blanks
from cardfold.games.war.kernel.deal import Dealer
from cardfold.games.war.kernel.state import SLOTS, State


class Queue:
    count: UInt32
    slots: Annotated[Array, np.uint32, SLOTS + 1]


class Scheduler:
    dealer: Dealer
    free: Queue
    reviews: Queue
    melees: Queue
    duels: Queue
    tied_duels: Queue
    tied: Queue
    decided: Queue


def empty_scheduler() -> tuple[Array, Array]:
    """The states, all free, and an array of one scheduler."""
    states, scheduler = blanks(State, SLOTS), blanks(Scheduler, 1)
    states["slot"] = scheduler["free"]["slots"][0, :SLOTS] = np.arange(SLOTS)
    scheduler["free"]["count"] = SLOTS
    return states, scheduler


@inner
def join(queue: Queue, state: State) -> None:
    queue.slots[queue.count] = state.slot
    queue.count += 1


@inner
def join_if(wanted: bool, queue: Queue, state: State) -> None:
    """Without a branch: a game that is not wanted is written down, but not counted."""
    queue.slots[queue.count] = state.slot
    queue.count += wanted


@inner
def drain(queue: Queue) -> int:
    """Empty a queue, and tell how many were in it. Each may rejoin once its slot is read."""
    count = queue.count
    queue.count = 0
    return count
