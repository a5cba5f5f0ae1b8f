"""Kernels are compiled and read in beside the work, which waits only if it needs one."""

from functools import cache
from threading import Thread

from cardfold import compiled
from cardfold.engine import Game


def is_ready(game: Game) -> bool:
    """Asking starts to load it. If that fails, each game that needs it fails by itself."""
    return not (game.kernel and _loader(game.kernel).is_alive())


@cache
def _loader(kernel: str) -> Thread:
    (loader := Thread(target=compiled.load, args=(kernel,), daemon=True)).start()
    return loader
