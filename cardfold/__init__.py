"""Card games as event logs. This is the library, on which the service is built.

docs/library.md describes the names below. Each is imported at its first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "2.0.0"

_HOMES = {
    "Client": "cardfold.client",
    "IllegalMove": "cardfold.engine.errors",
    "InvalidInput": "cardfold.engine.errors",
    "Position": "cardfold.positions",
    "Problem": "cardfold.engine.errors",
    "Run": "cardfold.simulation.library",
    "analyse": "cardfold.analysis",
    "deal": "cardfold.positions",
    "imagine": "cardfold.positions",
    "playtest": "cardfold.playtesting",
    "replay": "cardfold.positions",
    "simulate": "cardfold.simulation.library",
}

if TYPE_CHECKING:
    from cardfold.analysis import analyse as analyse
    from cardfold.client import Client as Client
    from cardfold.engine.errors import IllegalMove as IllegalMove
    from cardfold.engine.errors import InvalidInput as InvalidInput
    from cardfold.engine.errors import Problem as Problem
    from cardfold.playtesting import playtest as playtest
    from cardfold.positions import Position as Position
    from cardfold.positions import deal as deal
    from cardfold.positions import imagine as imagine
    from cardfold.positions import replay as replay
    from cardfold.simulation.library import Run as Run
    from cardfold.simulation.library import simulate as simulate
else:  # out of a type checker's sight, or it would take any misspelt name for one of these
    __all__ = list(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'cardfold' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_HOMES[name]), name)
        return value

    def __dir__():
        return sorted({*globals(), *_HOMES})
