"""Where compiled kernels are kept between runs."""

import hashlib
import os
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from cardfold.cache import folder
from cardfold.sources import PACKAGE, digest, shared_sources


def folder_of(module: str) -> Path:
    """That of the game which the module belongs to, or else of what all kernels share."""
    parts = module.split(".")
    return _folder(PACKAGE.joinpath(*parts[1:3]) if parts[1] == "games" else PACKAGE / "compiled")


@cache
def _folder(own: Path) -> Path:
    return folder(f"{own.name}-{_fingerprint(own)}")


def _fingerprint(own: Path) -> str:
    """Of all that the code is made from, as numba misses a change in another file.

    No path or time goes in, so that what was compiled into an image is found wherever that runs.
    """
    from llvmlite import binding

    sources = {*shared_sources(), *(PACKAGE / "compiled").rglob("*.py"), *own.rglob("*.py")}
    cpu = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    features = "" if cpu == "generic" else binding.get_host_cpu_features().flatten()
    tools = (sys.version_info[:2], version("numba"), version("numpy"))
    target = (
        cpu,
        os.environ.get("NUMBA_CPU_FEATURES", features),
        os.environ.get("NUMBA_BOUNDSCHECK"),
    )
    return hashlib.sha256(f"{digest(sources)} {tools} {target}".encode()).hexdigest()[:16]
