"""Games that have been played, as arrays with a row for each."""

from typing import NamedTuple

import numpy as np

from cardfold.compiled.kernel import Array, Figures, mask
from cardfold.engine import Game, Json, Unusable
from cardfold.engine.events import Ending
from cardfold.engine.game import is_a_draw
from cardfold.engine.limits import WHOLE_WIN
from cardfold.games import GAMES

# Beside a kernel's figures, and under names that no game gives one, for each game and seat:
PAYOFFS = ":payoffs"  # if the game has its own
FORFEITS = ":forfeits"  # in a contest, true where `random` had to stand in for a user's bot


class Played(NamedTuple):
    game_id: str
    first_deal: int
    seats: int
    figures: Figures
    players: Array | None  # for each game and seat, which of them sat there. None if in order

    @property
    def game(self) -> Game:
        return GAMES[self.game_id]

    def lineups(self) -> Array:
        in_order = np.broadcast_to(np.arange(self.seats), (len(self.figures["rounds"]), self.seats))
        return in_order if self.players is None else self.players

    def shares(self) -> Array:
        """For each game and seat, its parts of a WHOLE_WIN. A seat that forfeits has none."""
        won = self.figures["winners"].astype(np.int64)[:, None] >> np.arange(self.seats) & 1
        return np.where(self.forfeited(), 0, won * WHOLE_WIN // won.sum(axis=1)[:, None].clip(1))

    def payoffs(self) -> Array:
        """For each game and seat. A seat that forfeits gets the game's lowest."""
        if PAYOFFS in self.figures:
            return np.where(self.forfeited(), self.game.payoff_range[0], self.figures[PAYOFFS])
        draws = np.array([is_a_draw(outcome, self.seats) for outcome in self.game.outcomes])
        drawn = draws[self.figures["outcome"]] & (self.figures["winners"] == 0)
        paid = np.where(drawn[:, None], 1 / self.seats, self.shares() / WHOLE_WIN)
        return np.where(self.forfeited(), 0, paid)

    def without_forfeits(self) -> "Played":
        return self._replace(figures={n: f for n, f in self.figures.items() if n != FORFEITS})

    def forfeited(self) -> Array:
        return self.figures.get(FORFEITS, np.zeros((len(self.figures["rounds"]), self.seats), bool))


def figures_of(game: Game, result: Ending) -> Json:
    """A result of the plain rules, as a kernel would give it."""
    if result["outcome"] not in game.outcomes:
        raise Unusable(f"{game.name} ends with {result['outcome']!r}, which `outcomes` lacks.")
    return {
        "outcome": list(game.outcomes).index(result["outcome"]),
        "winners": mask(result["winners"]),
        "rounds": result["rounds"],
        **{figure.name: figure.of(result) for figure in game.figures},
    }
