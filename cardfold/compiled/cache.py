"""Where compiled kernels are kept between runs."""

import hashlib
import os
import stat
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from cardfold.engine.errors import Unusable
from cardfold.sources import PACKAGE, digest, shared_sources

SETTING = "CARDFOLD_CACHE_DIR"
DONE = "done"


def folder_of(module: str) -> Path:
    """That of the game which the module belongs to, or else of what all kernels share."""
    parts = module.split(".")
    return _folder(PACKAGE.joinpath(*parts[1:3]) if parts[1] == "games" else PACKAGE / "compiled")


@cache
def _folder(own: Path) -> Path:
    name = f"{own.name}-{_fingerprint(own)}"
    for root in _roots():
        if _is_trusted(root / name) and (root / name / DONE).exists():
            return root / name
    for root in _roots():
        with suppress(OSError):
            for path in (root, root / name):
                path.mkdir(mode=0o755, parents=True, exist_ok=True)
            if _is_trusted(root / name) and os.access(root / name, os.W_OK):
                return root / name
    raise Unusable(f"Cannot keep compiled code in {_roots()[0]}: set {SETTING}.")


def _fingerprint(own: Path) -> str:
    """Of all that the code is made from, as numba misses a change in another file.

    No path or time goes in, so that what was compiled into an image is found wherever that runs.
    """
    from llvmlite import binding

    sources = {*shared_sources(), *(PACKAGE / "compiled").glob("*.py"), *own.rglob("*.py")}
    cpu = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    features = "" if cpu == "generic" else binding.get_host_cpu_features().flatten()
    tools = (sys.version_info[:2], version("numba"), version("numpy"))
    target = (
        cpu,
        os.environ.get("NUMBA_CPU_FEATURES", features),
        os.environ.get("NUMBA_BOUNDSCHECK"),
    )
    return hashlib.sha256(f"{digest(sources)} {tools} {target}".encode()).hexdigest()[:16]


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
