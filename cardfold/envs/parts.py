"""What an environment needs of a game: the module `environment` of its kernel."""

from collections.abc import Sequence
from typing import Any, Protocol, cast

from numpy.typing import NDArray

from cardfold import compiled
from cardfold.compiled.matches import PlayOn
from cardfold.engine import Game, Json, Setup, invalid
from cardfold.games import GAMES

Array = NDArray[Any]

TO_MOVE = -1  # in place of a seat


class Parts(Protocol):
    VERSION: int  # of the observation's layout, and of the actions' numbers
    OBSERVATION: type  # a record of int8
    MATCH: type  # a record with `is_over` and `points`, of which the most win
    MOVES: Sequence[Json]  # by action

    def player_for(self, setup: Setup) -> PlayOn:
        """What deals, and moves for the bots."""

    def move(self, matches: Array, actions: Array) -> int:
        """Return −1, or else the first table whose action is illegal, with nothing changed."""

    def settle(self, matches: Array, done: Array, rewards: Array, points: Array) -> None:
        """Fill in the rows of the matches that are over."""

    def observe_all(
        self, matches: Array, seat: int, seen: Array, masks: Array, seats: Array, deals: Array
    ) -> None:
        """Fill in a row for each match. `masks` comes as zeros."""

    def observe(self, view: Json) -> Any:
        """The record for the seat whose view it is."""


def parts_of(game: Game) -> Parts:
    if not _has_environment(game):
        others = ", ".join(other.id for other in GAMES.values() if _has_environment(other))
        lack = "kernel" if game.choices else "choices to learn"
        raise invalid({"game": [f"{game.name} has no {lack}, so no environment. Use {others}."]})
    return cast(Parts, cast(Any, compiled.load(str(game.kernel))).environment)


def _has_environment(game: Game) -> bool:
    return game.choices and game.kernel is not None
