"""Writing a file that is never left half written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import click

from cardfold.engine.errors import Unusable


@contextmanager
def replacing(name: str) -> Iterator[IO[bytes]]:
    """Write a file that only its owner can read. An older one stays until the new one is whole."""
    path = Path(name).resolve()
    if name == "-" or (Path(name).exists() and not path.is_file()):
        with click.open_file(name, "wb") as stream:
            yield stream
        return
    if not os.access(path.parent, os.W_OK):
        raise Unusable(f"{name}: its folder does not exist, or cannot be written to.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        with (draft := Path(folder, "draft")).open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(0o600)
        draft.replace(path)
    _sync(path.parent)


def _sync(folder: Path) -> None:
    """Or a power cut could undo a rename in it. Some file systems cannot."""
    with suppress(OSError), ExitStack() as stack:
        stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        os.fsync(descriptor)
