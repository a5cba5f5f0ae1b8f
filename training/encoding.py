"""The kernels' features, for many tables at once."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numba
import numpy as np
import torch

from cardfold.compiled.halving import MAX_MOVES
from cardfold.compiled.network import Workspace
from cardfold.compiled.records import blank
from cardfold.envs.parts import Array
from cardfold.games import GAMES
from training.model import FLOAT, Sets

UNWRITTEN = -128


class Encoder:
    """Runs one of a kernel's `describe` functions over an array of records."""

    def __init__(self, describe: Callable[[Any, Workspace], None], example: Any) -> None:
        self._work, self._describe_all = blank(Workspace), _over_all(describe)
        inputs = self._work.inputs
        inputs.context[:] = inputs.items[:] = UNWRITTEN
        describe(example, self._work)
        self.used = (
            int((inputs.context > UNWRITTEN).sum()),
            int((inputs.items[0] > UNWRITTEN).sum()),
        )
        self.widths = _round_up(self.used[0], 16), _round_up(self.used[1] + 1, 16)
        inputs.context[:] = inputs.items[:] = 0
        self._items = np.empty((0, self.widths[1]), np.int8)

    def __call__(self, records: Array) -> Sets:
        size = len(records)
        if len(self._items) < size * MAX_MOVES:
            self._items = np.empty((size * MAX_MOVES, self.widths[1]), np.int8)
        contexts = np.zeros((_padded(size + 1), self.widths[0]), np.int8)
        owners, places = np.empty((2, size * MAX_MOVES), np.int64)
        real = self._describe_all(records, self._work, contexts, self._items, owners, places)
        padding = _padded(real) - real
        owners = np.pad(owners[:real], (0, padding), constant_values=size)
        items = np.zeros((real + padding, self.widths[1]), np.int8)
        items[:real] = self._items[:real]
        counts = torch.from_numpy(np.bincount(owners, minlength=len(contexts))[:, None])
        arrays = map(torch.from_numpy, (contexts, items, owners, places[:real].copy()))
        return Sets._make((*arrays, counts.clamp(min=1).to(FLOAT), size))


def encoders(game: str, observation: Any, state: Any) -> tuple[Encoder, Encoder]:
    """For moves and for seats, from an example of what each is given."""
    features = import_module(f"{GAMES[game].kernel}.features")
    return Encoder(features.describe_moves, observation), Encoder(features.describe_seats, state)


def _padded(rows: int) -> int:
    """PyTorch compiles a product anew for each shape, so there must be few."""
    return _round_up(rows, 1 << max(rows.bit_length() - 5, 4))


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
