"""What the kernels share. A kernel is a game's rules again, and its bots, compiled for speed.

This module and `cache` only find and load them, and so import neither numba nor numpy.
"""

import functools
import importlib
import os
import subprocess
import sys
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING

from cardfold.cache import DONE, SETTING
from cardfold.compiled.cache import folder_of
from cardfold.engine.errors import Unusable
from cardfold.sources import PACKAGE

if TYPE_CHECKING:
    from cardfold.compiled.kernel import Array, Kernel

SEATING = f"{__name__}.seating"  # compiled like a kernel, and used beside each
QUICK_BOTS = ("random", "greedy")  # any other thinks for longer than Python takes to ask it


def is_compiled(module: str) -> bool:
    return (folder_of(module) / DONE).exists()


def compile_once(module: str) -> None:
    """In a process of its own, which gives way to a service, and gives its memory back."""
    if is_compiled(module):
        return
    from filelock import FileLock  # slow to import, and a bot's process never needs it

    folder = folder_of(module)
    with FileLock(folder / "lock"):
        if is_compiled(module):
            return
        script = f"import os, {__name__} as c; os.nice(10); c._read_in({module!r})"
        command = [sys.executable, "-c", script]
        same_cache = os.environ | {SETTING: str(folder.parent)}
        ended = subprocess.run(
            command, cwd=PACKAGE.parent, env=same_cache, capture_output=True, text=True, umask=0o022
        )
        if ended.returncode:
            raise Unusable(f"Could not compile {module}. {ended.stderr[-1000:]}")
        (folder / DONE).touch()


@functools.cache
def load(module: str) -> "Kernel":
    compile_once(module)
    kernel: Kernel = _read_in(module).KERNEL
    return kernel


@functools.cache
def load_seating() -> Callable[[str, int, int, int], "Array"]:
    """From a seed, a first deal, and the numbers of games and of seats: who sits where."""
    compile_once(SEATING)
    seating: Callable[[str, int, int, int], Array] = _read_in(SEATING).seating
    return seating


def _read_in(name: str) -> ModuleType:
    module = importlib.import_module(name)
    module.warm_up()
    return module
