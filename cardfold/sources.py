"""The code that snapshots and compiled kernels depend on, so that none outlives a change to it."""

import hashlib
import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path

from cardfold.engine import Game

PACKAGE = Path(__file__).parent


def shared_sources() -> list[Path]:
    return [*(PACKAGE / "engine").rglob("*.py"), *(PACKAGE / "games").glob("*.py")]


def sources_of(game: Game) -> set[Path]:
    """The engine, and all beside the files that define the game or what it is a variant of."""
    kinds = (kind for kind in type(game).__mro__ if issubclass(kind, Game))
    files = (getattr(inspect.getmodule(kind), "__file__", None) for kind in kinds)
    folders = {Path(file).parent for file in files if file}
    return {*shared_sources(), *(path for folder in folders for path in _modules_in(folder))}


def _modules_in(folder: Path) -> Iterator[Path]:
    yield from folder.glob("*.py")
    for package in folder.glob("*/__init__.py"):
        yield from _modules_in(package.parent)


def digest(sources: Iterable[Path]) -> str:
    """Of their contents alone."""
    each = sorted(hashlib.sha256(path.read_bytes()).digest() for path in sources if path.is_file())
    return hashlib.sha256(b"".join(each)).hexdigest()
