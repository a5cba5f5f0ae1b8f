"""Games that have been played, as arrays with a row for each."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardfold.compiled.kernel import Array, Figures, mask
from cardfold.engine import Game, Json
from cardfold.engine.errors import Unusable
from cardfold.engine.game import is_a_draw
from cardfold.engine.limits import WHOLE_WIN
from cardfold.games import GAMES

Result = Mapping[str, Any]


class Played(NamedTuple):
    game_id: str
    first_deal: int
    seats: int
    figures: Figures
    players: Array | None  # for each game and seat, which of them sat there. None if in order
    own_payoffs: Array | None = None  # of a game that has its own
    forfeits: Array | None = None  # true where `random` had to stand in for a user's bot

    @property
    def game(self) -> Game:
        return GAMES[self.game_id]

    def shares(self) -> Array:
        """For each game and seat, its parts of a WHOLE_WIN. A seat that forfeits has none."""
        won = self.figures["winners"].astype(np.int64)[:, None] >> np.arange(self.seats) & 1
        return np.where(self.forfeited(), 0, won * WHOLE_WIN // won.sum(axis=1)[:, None].clip(1))

    def payoffs(self) -> Array:
        """For each game and seat. A seat that forfeits gets the game's lowest."""
        if self.own_payoffs is not None:
            return np.where(self.forfeited(), self.game.payoff_range[0], self.own_payoffs)
        draws = np.array([is_a_draw(outcome, self.seats) for outcome in self.game.outcomes])
        drawn = draws[self.figures["outcome"]] & (self.figures["winners"] == 0)
        paid = np.where(drawn[:, None], 1 / self.seats, self.shares() / WHOLE_WIN)
        return np.where(self.forfeited(), 0, paid)

    def forfeited(self) -> Array:
        none = np.zeros((len(self.figures["rounds"]), self.seats), bool)
        return none if self.forfeits is None else self.forfeits


def figures_of(game: Game, result: Result) -> Json:
    """A result of the plain rules, as a kernel would give it."""
    if result["outcome"] not in game.outcomes:
        raise Unusable(f"{game.name} ends with {result['outcome']!r}, which `outcomes` lacks.")
    return {
        "outcome": list(game.outcomes).index(result["outcome"]),
        "winners": mask(result["winners"]),
        "rounds": result["rounds"],
        **{figure.name: figure.of(result) for figure in game.figures},
    }


def columns_from(rows: Sequence[Json]) -> Figures:
    return {name: np.array([row[name] for row in rows], np.int64) for name in rows[0]}
