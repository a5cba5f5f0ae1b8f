"""Writing a backup that is never left half written, and never takes the place of a better one."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from gzip import GzipFile
from pathlib import Path
from typing import IO, cast

import click

from cardfold.engine.errors import Unusable


@contextmanager
def replacing(name: str, objection: Callable[[], str | None]) -> Iterator[IO[bytes]]:
    """Write a file that only its owner can read. An older one stays until the new one is whole.

    If there is then an objection to losing the older one, the new one goes beside it.
    """
    path = Path(name).resolve()
    if name == "-" or (Path(name).exists() and not path.is_file()):
        with click.open_file(name, "wb") as stream:
            yield stream
        return
    if not os.access(path.parent, os.W_OK):
        raise Unusable(f"{name}: its folder does not exist, or cannot be written to.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        with (draft := Path(folder, "draft")).open("wb") as file:
            is_packed = path.suffix.lower() == ".gz"
            with GzipFile("", "wb", 6, file, 0) if is_packed else nullcontext(file) as output:
                yield cast(IO[bytes], output)
                is_empty = not output.tell()
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(0o600)
        if not (path.exists() and (reason := objection())):
            return _move(draft, path)
        if is_empty:
            raise Unusable(f"No game could be exported, so {name} is left as it was: {reason}.")
        stem, dot, suffixes = path.name.partition(".")
        beside = path.with_name(f"{stem}-{datetime.now(UTC):%Y%m%dT%H%M%S%f}{dot}{suffixes}")
        _move(draft, beside)
        raise Unusable(f"{name} is left as it was: {reason}. The new export is in {beside}.")


def _move(draft: Path, path: Path) -> None:
    """With a sync, or a power cut could undo it. Some file systems have none for a folder."""
    draft.replace(path)
    with suppress(OSError), ExitStack() as stack:
        stack.callback(os.close, descriptor := os.open(path.parent, os.O_RDONLY))
        os.fsync(descriptor)
