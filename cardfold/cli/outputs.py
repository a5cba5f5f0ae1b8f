"""The files that a run writes. Each is what its name says."""

import gzip
from collections.abc import Mapping
from contextlib import ExitStack
from importlib.util import find_spec
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryFile

from cardfold.engine import Unusable

CSV, LINES = (".csv",), (".ndjson", ".jsonl", ".json")
PARQUET = (".parquet", ".pq")
FORMATS = {"csv": CSV, "table": CSV, "records": LINES, "decisions": LINES + PARQUET}  # by flag
# A name that promises nothing, like `games` or `run.out`, will do for any.
OTHERS = (
    ".7z .arrow .avro .br .bz2 .db .duckdb .feather .gzip .h5 .hdf5 .html .lz4 .lzma .msgpack .npy "
    ".npz .ods .orc .parquet .pickle .pkl .pq .pt .rar .sqlite .sqlite3 .tar .tgz .toml .tsv .xls "
    ".xlsx .xml .xz .yaml .yml .zip .zst .zstd"
)


class Outputs:
    """All are checked first, so that a slip in one empties no other."""

    def __init__(self, paths: Mapping[str, Path], layout: Path | None, stack: ExitStack) -> None:
        self._paths, self._stack, self._files = paths, stack, dict[str, BufferedIOBase]()
        flags: dict[Path, str] = {layout.resolve(): "layout"} if layout else {}
        for flag, path in paths.items():
            _check_format(flag, path)
            if (other := flags.setdefault(path.resolve(), flag)) != flag:
                raise Unusable(f"--{other} and --{flag} each need a file of their own.")
        for path in paths.values():
            if is_parquet(path):
                _require_pyarrow()
                TemporaryFile(dir=path.parent).close()
            elif not path.is_fifo():
                path.open("ab").close()

    def write(self, flag: str, content: bytes) -> None:
        """An older file stays until there is something to put in its place."""
        if flag not in self._files:
            path = self._paths[flag]
            is_packed = path.suffix.lower() == ".gz"
            file = gzip.GzipFile(path, "wb", 6, mtime=0) if is_packed else path.open("wb")
            self._files[flag] = self._stack.enter_context(file)
        self._files[flag].write(content)
        self._files[flag].flush()


def is_parquet(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in PARQUET


def _require_pyarrow() -> None:
    if not find_spec("pyarrow"):
        raise Unusable("Writing Parquet needs pyarrow: pip install pyarrow")


def _check_format(flag: str, path: Path) -> None:
    suffix, own = Path(path.name.lower().removesuffix(".gz")).suffix, FORMATS[flag]
    if suffix in PARQUET and suffix in own and not is_parquet(path):
        raise Unusable(f"Parquet is compressed already. Leave the .gz off {path}.")
    if suffix in (*OTHERS.split(), *CSV, *LINES) and suffix not in own:
        raise Unusable(
            f"--{flag} cannot write {suffix}, as {path} asks. It writes "
            f"{'CSV' if own is CSV else 'lines of JSON'}: end the name in {own[0]} or {own[0]}.gz."
            + " Or in .parquet, for a table."
            * (flag == "decisions")
        )
