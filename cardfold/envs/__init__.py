"""Learning environments: see docs/environments.md."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cardfold.engine import InvalidInput, Json
from cardfold.envs.batch import Batch, Players, Step
from cardfold.envs.tables import environment_of
from cardfold.lookup import find_game

if TYPE_CHECKING:
    from cardfold.envs.aec import AECEnvironment
    from cardfold.envs.solo import SoloEnvironment

__all__ = ["Batch", "Step", "gymnasium", "observe", "pettingzoo"]


def observe(view: Json) -> NDArray[np.int8]:
    """The observation of the seat whose view this is, as a batch would give it."""
    if not (game := isinstance(view, Mapping) and find_game(view.get("game"))):
        raise InvalidInput("Needs a seat's view of a game, as the API shows it.")
    kernel = environment_of(game)
    if view.get("seat") is None or view.get("status") == "waiting":
        raise InvalidInput("Only a seat that has been dealt its cards has an observation.")
    try:
        return np.frombuffer(kernel.observe(view), np.int8).copy()
    except (LookupError, TypeError, ValueError, OverflowError) as why:
        raise InvalidInput(f"This is not a view as the API shows it: {why!r}.") from None


def pettingzoo(game: str, players: Players, **more: object) -> "AECEnvironment":
    """An agent a human seat. `more` are the API's fields, `render_mode` and `on_illegal`."""
    _require("pettingzoo")
    from cardfold.envs.aec import AECEnvironment

    return AECEnvironment(game, players, **more)


def gymnasium(game: str, players: Players, **more: object) -> "SoloEnvironment":
    """The one human learns. `more` are the API's fields, `render_mode` and `on_illegal`."""
    _require("gymnasium")
    from cardfold.envs.solo import SoloEnvironment

    return SoloEnvironment(game, players, **more)


def _require(package: str) -> None:
    if not find_spec(package):
        raise ModuleNotFoundError(f"This needs {package}: pip install {package}", name=package)
