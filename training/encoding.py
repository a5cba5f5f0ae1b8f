"""The kernels' features, for many tables at once."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
import torch
from torch import Tensor

from cardfold.compiled.halving import MAX_MOVES
from cardfold.compiled.kernel import Array
from cardfold.compiled.network import Workspace
from cardfold.compiled.records import blank

UNWRITTEN = -128
SPARE = 2  # features at the end of an item, for what only training knows


class Sets(NamedTuple):
    """Many sets of items, each with its context."""

    contexts: Tensor
    items: Tensor
    owners: Tensor  # for each item, its set
    places: Tensor  # and its place there


class Encoder:
    """Runs one of a kernel's `describe` functions over records.

    They come as rows of bytes, which numpy picks and joins many times faster.
    """

    def __init__(self, describe: Callable[[Any, Workspace], None], kind: Any, rows: Array) -> None:
        self._work, self._describe_all, self._kind = blank(Workspace), _over_all(describe), kind
        inputs = self._work.inputs
        inputs.context[:] = inputs.items[:] = UNWRITTEN
        describe(np.frombuffer(rows, kind)[0], self._work)
        self.used = (
            int((inputs.context > UNWRITTEN).sum()),
            int((inputs.items[0] > UNWRITTEN).sum()),
        )
        self.widths = _round_up(self.used[0], 8), _round_up(self.used[1] + SPARE, 8)
        inputs.context[:] = inputs.items[:] = 0

    def __call__(self, rows: Array) -> Sets:
        contexts = np.empty((len(rows), self.widths[0]), np.float32)
        items = np.empty((len(rows) * MAX_MOVES, self.widths[1]), np.float32)
        owners, places = np.empty((2, len(items)), np.int64)
        records = np.frombuffer(rows, self._kind)
        count = self._describe_all(records, self._work, contexts, items, owners, places)
        arrays = (contexts, items[:count], owners[:count], places[:count])
        return Sets._make(map(torch.from_numpy, arrays))


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


def _over_all(describe: Callable[[Any, Workspace], None]) -> Any:
    def describe_all(
        records: Array,
        work: Workspace,
        contexts: Array,
        items: Array,
        owners: Array,
        places: Array,
    ) -> int:
        inputs, row = work.inputs, 0
        for owner in range(len(records)):
            describe(records[owner], work)
            for feature in range(contexts.shape[1]):
                contexts[owner, feature] = inputs.context[feature]
            for place in range(inputs.count):
                for feature in range(items.shape[1]):
                    items[row, feature] = inputs.items[place, feature]
                owners[row], places[row] = owner, place
                row += 1
        return row

    return numba.njit(describe_all)
