"""Learning environments: see docs/environments.md."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cardfold import games
from cardfold.engine import Json
from cardfold.engine.errors import InvalidInput
from cardfold.envs.batch import Batch, Players, Step
from cardfold.envs.parts import parts_of

if TYPE_CHECKING:
    from cardfold.envs.aec import AECEnvironment
    from cardfold.envs.solo import SoloEnvironment

__all__ = ["Batch", "Step", "gymnasium", "observe", "pettingzoo"]


def observe(view: Json) -> NDArray[np.int8]:
    """The observation of the seat whose view this is, as a batch would give it."""
    name = view.get("game") if isinstance(view, Mapping) else None
    if not isinstance(name, str) or not (game := games.find(name)):
        raise InvalidInput("Needs a seat's view of a game, as the API shows it.")
    parts = parts_of(game)
    if view.get("seat") is None or view.get("status") == "waiting":
        raise InvalidInput("Only a seat that has been dealt its cards has an observation.")
    try:
        return np.frombuffer(parts.observe(view), np.int8).copy()
    except (LookupError, TypeError, ValueError, OverflowError) as why:
        raise InvalidInput(f"This is not a view as the API shows it: {why!r}.") from None


def pettingzoo(game: str, players: Players, **more: Any) -> "AECEnvironment":
    """An agent for each human seat. `more` are the API's fields, and `render_mode`."""
    _require("pettingzoo")
    from cardfold.envs.aec import AECEnvironment

    return AECEnvironment(game, players, **more)


def gymnasium(game: str, players: Players, **more: Any) -> "SoloEnvironment":
    """The one human is the learner. `more` are the API's fields, and `render_mode`."""
    _require("gymnasium")
    from cardfold.envs.solo import SoloEnvironment

    return SoloEnvironment(game, players, **more)


def _require(package: str) -> None:
    if not find_spec(package):
        raise ModuleNotFoundError(f"This needs {package}: pip install 'cardfold[rl]'", name=package)
