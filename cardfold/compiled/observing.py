"""Observations: records of small integers, which a learner gets as flat rows."""

from typing import Annotated

import numpy as np

from cardfold.compiled.hands import VALUES
from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.lanes import nibbles, store
from cardfold.compiled.records import MAX_SEATS

RECALLED = 12  # entries of a history

Small = Annotated[int, np.int8]
BySeat = Annotated[Array, np.int8, MAX_SEATS]
ByValue = Annotated[Array, np.int8, VALUES]
BySeatAndValue = Annotated[Array, np.int8, (MAX_SEATS, VALUES)]
History = Annotated[Array, np.int8, RECALLED]
HistoryBySeat = Annotated[Array, np.int8, (MAX_SEATS, RECALLED)]


@inner
def noted(history: int, entry: int) -> int:
    """A history is packed as a hand is, with the latest entry lowest."""
    return (history << 4 | entry) & (1 << 4 * RECALLED) - 1


@inner
def spread(packed: int, fields: Array) -> None:
    """Unpack a hand or a history, as its first eight fields and its last eight."""
    last = len(fields) - 8
    store(fields, 0, nibbles(packed))
    store(fields, last, nibbles(packed >> 4 * last))


@inner
def seat_at(place: int, seat: int, seats: int) -> int:
    """The seat so many places to the left. A place beyond the table is an empty seat."""
    if place >= seats:
        return place
    return seat + place if seat + place < seats else seat + place - seats
