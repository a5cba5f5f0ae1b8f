"""How entrants stand after any games. A league and a contest both keep their tables with this."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardfold.arena.ratings import Ratings
from cardfold.compiled.kernel import Array
from cardfold.engine import Game, Json
from cardfold.engine.game import is_a_draw
from cardfold.engine.limits import WHOLE_WIN


class Outcome(NamedTuple):
    lineup: Sequence[int]  # for each seat, an entrant
    winners: Sequence[int]
    payoffs: Sequence[float]  # as the game pays them, forfeits aside
    forfeits: Sequence[int]


class Standings:
    def __init__(self, game: Game, entrants: int, seats: int) -> None:
        self.game, self.seats = game, seats
        all_may_lose = not all(is_a_draw(outcome, seats) for outcome in game.outcomes)
        self._ratings = Ratings(entrants, seats, graded=game.has_own_payoffs or all_may_lose)
        self._totals = np.zeros((4, entrants))  # games, shares of wins, payoffs and forfeits

    def grow_to(self, entrants: int) -> None:
        if (newcomers := entrants - self._totals.shape[1]) > 0:
            self._ratings.add_entrants(newcomers)
            self._totals = np.pad(self._totals, [(0, 0), (0, newcomers)])

    def add(self, lineups: Array, payoffs: Array, shares: Array, forfeited: Array) -> None:
        """Each has a row a game and a column a seat. Payoffs and shares are before forfeits."""
        low, high = self.game.payoff_range
        most = self.seats * (high - low) if self.game.has_own_payoffs else 1  # for a table
        # What a stand-in wins goes to those who stayed. Unpaid, it would soften the leaver's loss.
        parts, stayed = (payoffs - low) / most, ~forfeited
        spoils = (parts * forfeited).sum(axis=1) / stayed.sum(axis=1).clip(1)
        self._ratings.add(lineups, (parts + spoils[:, None]) * stayed)
        self._count(self._totals, lineups, payoffs, shares, forfeited)

    def add_games(self, games: Sequence[Outcome]) -> None:
        if games:
            self.add(*self._as_arrays(games))

    def counts(self, pending: Sequence[Outcome] = ()) -> list[Json]:
        """By entrant, as they would be with the `pending` games too."""
        totals = self._totals.copy()
        if pending:
            self._count(totals, *self._as_arrays(pending))
        return [
            {
                "win_rate": shares / WHOLE_WIN / games if games else None,
                "games": int(games),
                "forfeits": int(forfeits),
                "mean_payoff": payoffs / games if games else None,
            }
            for games, shares, payoffs, forfeits in totals.T.tolist()
        ]

    def ratings(self) -> dict[int, Json]:
        """By entrant, and best first. One without a game is level with the worst who has moved."""
        (games, shares, _, forfeits), ratings = self._totals, self._ratings.fit()
        is_rated, absent = ~np.isnan(ratings[:, 0]), forfeits == games
        ratings[~is_rated] = max(ratings[is_rated, 0], default=0)
        if not absent.all():  # one that never moved ties with one that always loses, but for this
            ratings[absent] = np.minimum(ratings[absent], ratings[~absent, 0].min())
        order = np.lexsort(
            (absent * games, -shares / games.clip(1), -ratings[:, 0].round(6), absent)
        )
        shown = (ratings.round(1) + 0.0).tolist()  # and no -0.0
        return {
            n: {"rating": shown[n][0], "ci95": shown[n][1:] if is_rated[n] else None}
            for n in order.tolist()
        }

    def _count(
        self, totals: Array, lineups: Array, payoffs: Array, shares: Array, forfeited: Array
    ) -> None:
        payoffs = np.where(forfeited, self.game.payoff_range[0], payoffs)
        parts = 1.0, np.where(forfeited, 0, shares), payoffs, forfeited
        for total, values in zip(totals, parts, strict=True):
            np.add.at(total, lineups, np.asarray(values, float))

    def _as_arrays(self, games: Sequence[Outcome]) -> list[Array]:
        lineups, winners, payoffs, forfeits = zip(*games, strict=True)
        seats = range(self.seats)
        shares = [[(s in won) * WHOLE_WIN // max(1, len(won)) for s in seats] for won in winners]
        forfeited = [[seat in left for seat in seats] for left in forfeits]
        return [np.array(part) for part in (lineups, payoffs, shares, forfeited)]
