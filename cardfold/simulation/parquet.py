"""Decisions as a Parquet file, written a chunk at a time."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from cardfold.compiled.kernel import Array
from cardfold.simulation.scribes import Columns, joined

FEWEST_ROWS = 20_000  # in a row group, as the file's index of those stays in memory
SMALL = ["deal", "seat", "bot", "action", "payoff"]


class Parquet:
    """It has its own name only once it is whole. Until then, that ends in `.partial`."""

    def __init__(self, path: Path, bots: Sequence[str]) -> None:
        self.path, self.partial = path, path.with_name(f"{path.name}.partial")
        self._bots = pa.array([bot.encode(errors="backslashreplace").decode() for bot in bots])
        self._writer: ParquetWriter | None = None
        self._waiting: list[Columns] = []

    def write(self, parts: Sequence[Columns]) -> None:
        self._waiting += parts
        if sum(len(part["deal"]) for part in self._waiting) >= FEWEST_ROWS:
            self._flush()

    def close(self, is_whole: bool) -> None:
        if self._waiting:
            self._flush()
        if self._writer:
            self._writer.close()
            if is_whole:
                self.partial.replace(self.path)

    def _flush(self) -> None:
        columns, self._waiting = joined(self._waiting), []
        table = pa.table({name: self._column(name, values) for name, values in columns.items()})
        self._writer = self._writer or ParquetWriter(
            self.partial,
            table.schema,
            compression="zstd",
            use_dictionary=SMALL,
            write_statistics=SMALL,
        )
        self._writer.write_table(table)

    def _column(self, name: str, values: Array) -> pa.Array:
        if name == "bot":
            return self._bots.take(values)
        if values.ndim == 1:
            return pa.array(values, pa.large_string() if values.dtype == object else None)
        rows, width = values.shape
        if values.dtype == bool:
            starts = np.arange(0, rows * width + 1, width, dtype=np.int32)
            bits = pa.py_buffer(np.packbits(values, bitorder="little"))
            flags = pa.Array.from_buffers(pa.bool_(), values.size, [None, bits])
            return pa.ListArray.from_arrays(
                starts, flags, pa.list_(pa.field("item", pa.bool_(), False))
            )
        return pa.Array.from_buffers(pa.binary(width), rows, [None, pa.py_buffer(values)])
