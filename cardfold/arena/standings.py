"""How entrants stand after any games. A league and a contest both keep their tables with this."""

from collections.abc import Sequence

import numpy as np

from cardfold.arena.ratings import Ratings
from cardfold.compiled.kernel import Array
from cardfold.engine import Game, Json
from cardfold.engine.game import is_a_draw
from cardfold.engine.limits import WHOLE_WIN


class Standings:
    def __init__(self, game: Game, entrants: int, seats: int) -> None:
        self.game, self.entrants, self.seats = game, entrants, seats
        all_may_lose = not all(is_a_draw(outcome, seats) for outcome in game.outcomes)
        self._ratings = Ratings(entrants, seats, graded=game.has_own_payoffs or all_may_lose)
        self._games, self._shares, self._payoffs, self._forfeits = np.zeros((4, entrants))

    def add(self, lineups: Array, payoffs: Array, shares: Array, forfeited: Array) -> None:
        """Each has a row a game and a column a seat. Payoffs and shares are before forfeits."""
        low, high = self.game.payoff_range
        most = self.seats * (high - low) if self.game.has_own_payoffs else 1  # for a table
        # What a stand-in wins goes to those who stayed. Unpaid, it would soften the leaver's loss.
        parts, stayed = (payoffs - low) / most, ~forfeited
        spoils = (parts * forfeited).sum(axis=1) / stayed.sum(axis=1).clip(1)
        self._ratings.add(lineups, (parts + spoils[:, None]) * stayed)
        payoffs, shares = np.where(forfeited, low, payoffs), np.where(forfeited, 0, shares)
        totals = self._games, self._shares, self._payoffs, self._forfeits
        for total, values in zip(totals, (1.0, shares, payoffs, forfeited), strict=True):
            np.add.at(total, lineups, np.asarray(values, float))

    def add_games(
        self, games: Sequence[tuple[Sequence[int], ...]], payoffs: Sequence[Sequence[float]]
    ) -> None:
        """Each game is its lineup, its winners and the seats that forfeited."""
        seats = range(self.seats)
        shares = [
            [(s in won) * WHOLE_WIN // max(1, len(won)) for s in seats] for _, won, _ in games
        ]
        forfeited = [[seat in forfeits for seat in seats] for _, _, forfeits in games]
        if games:
            lineups = [lineup for lineup, _, _ in games]
            self.add(*map(np.array, (lineups, payoffs, shares, forfeited)))

    def counts(self) -> list[Json]:
        """By entrant."""
        totals = self._games, self._shares, self._payoffs, self._forfeits
        return [
            {
                "win_rate": shares / WHOLE_WIN / games if games else None,
                "games": int(games),
                "forfeits": int(forfeits),
                "mean_payoff": payoffs / games if games else None,
            }
            for games, shares, payoffs, forfeits in np.column_stack(totals).tolist()
        ]

    def ratings(self) -> dict[int, Json]:
        """By entrant, and best first."""
        ratings = self._ratings.fit()
        absent = (self._forfeits == self._games) & (self._games > 0)
        if not absent.all():  # one that never played ties with one that always loses, but for this
            ratings[absent] = np.minimum(ratings[absent], ratings[~absent, 0].min())
        order = np.lexsort((-self._shares / self._games.clip(1), -ratings[:, 0].round(6), absent))
        shown = (ratings.round(1) + 0.0).tolist()  # and no -0.0
        return {n: {"rating": shown[n][0], "ci95": shown[n][1:]} for n in order.tolist()}
