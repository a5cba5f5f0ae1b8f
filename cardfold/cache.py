"""Where things that take long to make are kept between runs: compiled kernels, and Redis."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from cardfold.engine import Unusable
from cardfold.sources import PACKAGE

SETTING = "CARDFOLD_CACHE_DIR"
DONE = "done"  # the file that marks a folder as complete


def folder(name: str) -> Path:
    """A complete one if there is any, and otherwise one that we can write to."""
    for root in _roots():
        if _is_trusted(root / name) and (root / name / DONE).exists():
            return root / name
    for root in _roots():
        with suppress(OSError):
            for path in (root, root / name):
                path.mkdir(mode=0o755, parents=True, exist_ok=True)
            if _is_trusted(root / name) and os.access(root / name, os.W_OK):
                return root / name
    raise Unusable(f"Cannot write to the cache {_roots()[0]}: set {SETTING}.")


def _is_trusted(folder: Path) -> bool:
    """What is kept there gets run, so only we or root may be able to have put it there."""
    try:
        own, parent = folder.stat(), folder.parent.stat()
    except OSError:
        return False
    is_open = own.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    can_be_swapped = parent.st_mode & stat.S_IWOTH and not parent.st_mode & stat.S_ISVTX
    return {own.st_uid, parent.st_uid} <= {0, os.getuid()} and not (is_open or can_be_swapped)


def _roots() -> list[Path]:
    if chosen := os.environ.get(SETTING):
        own = [Path(chosen).absolute()]
    else:
        own = [PACKAGE.parent / ".cache"] if (PACKAGE.parent / "Procfile").exists() else []
    users = Path(os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser())
    return [*own, users / "cardfold", Path(tempfile.gettempdir(), f"cardfold-{os.getuid()}")]
