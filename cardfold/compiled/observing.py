"""Observations: records of small integers, which a learner gets as flat rows."""

from typing import Annotated, Any

import numba
import numpy as np
from llvmlite import ir

from cardfold.compiled.chance import Array
from cardfold.compiled.hands import VALUES
from cardfold.compiled.jit import inner
from cardfold.compiled.records import MAX_SEATS

HUMAN = 255  # in a lineup of bots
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


def _unpack_eight(_: Any, packed: Any, fields: Any, first: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        word, array, place = arguments
        four, eight = (ir.VectorType(ir.IntType(8), lanes) for lanes in (4, 8))
        pairs = builder.bitcast(builder.trunc(word, ir.IntType(32)), four)
        low, high = builder.and_(pairs, four([15] * 4)), builder.lshr(pairs, four([4] * 4))
        in_turn = ir.VectorType(ir.IntType(32), 8)([0, 4, 1, 5, 2, 6, 3, 7])
        start = builder.gep(context.make_array(fields)(context, builder, array).data, [place])
        target = builder.bitcast(start, eight.as_pointer())
        builder.store(builder.shuffle_vector(low, high, in_turn), target, align=1)

    return numba.void(numba.int64, fields, numba.intp), emit


_spread_eight = numba.extending.intrinsic(_unpack_eight)


@inner
def spread(packed: int, fields: Array) -> None:
    """Unpack a hand or a history, as its first eight fields and its last eight."""
    last = len(fields) - 8
    _spread_eight(packed, fields, 0)
    _spread_eight(packed >> 4 * last, fields, last)


@inner
def seat_at(place: int, seat: int, seats: int) -> int:
    """The seat so many places to the left. A place beyond the table is an empty seat."""
    if place >= seats:
        return place
    return seat + place if seat + place < seats else seat + place - seats
