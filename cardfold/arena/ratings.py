"""Ratings by Luce's model: each table pays out 1, in proportion to its players' strengths.

In that model, two entrants' odds against each other are the same whoever else sits with them. So
choix can fit it from what each has won at a table with each other. As one win then counts against
several rivals at once, the intervals come from a sandwich estimate, table by table.

What a table leaves unpaid goes to the house, which sits at every table, and is rated in secret.
That is how seats that win or lose together are told apart.
"""

from collections import Counter, defaultdict
from math import log

import numpy as np

from cardfold.compiled.kernel import Array

ELO = 400 / log(10)  # 400 points are ten times the strength
HOUSE = -1  # in place of an entrant
PRIOR_WINS = 0.5  # for each entrant, so that one without any still has a rating


class Ratings:
    """`graded` shares are anything between winning and losing, so their spread is measured."""

    def __init__(self, entrants: int, seats: int, graded: bool = False) -> None:
        self.seats, self.graded = seats, graded
        self._wins = np.zeros((entrants + 1, entrants + 1))  # by winner and rival, the house last
        self._games: Counter[tuple[int, ...]] = Counter()  # by who took part, in order
        self._products: dict[tuple[int, ...], Array] = defaultdict(lambda: np.zeros(1))

    def add(self, lineups: Array, shares: Array) -> None:
        """Each has a row for each game and a column for each seat. Shares sum to 1 or less."""
        tables, order = np.sort(lineups), lineups.argsort()
        lineups = np.column_stack([lineups, np.full(len(lineups), HOUSE)])
        shares = np.column_stack([shares, (1 - shares.sum(axis=1)).round(9).clip(0)])
        np.add.at(self._wins, (lineups[:, :, None], lineups[:, None, :]), shares[:, :, None])
        self._games.update(keys := list(map(tuple, tables.tolist())))
        if self.graded:
            in_order = np.column_stack([np.take_along_axis(shares, order, 1), shares[:, HOUSE]])
            for table, own in zip(keys, in_order, strict=True):
                self._products[table] = self._products[table] + np.outer(own, own)

    def add_entrants(self, count: int) -> None:
        for axis in (0, 1):
            self._wins = np.insert(self._wins, [HOUSE] * count, 0, axis)

    def fit(self) -> Array:
        """For each entrant, its rating and the ends of a 95% interval. The mean strength is 0.

        One without a game is left out, or its doubt would be everyone's. It gets NaN.
        """
        tables = np.array(list(self._games), np.int64).reshape(-1, self.seats)
        rated, ratings = np.unique(tables), np.full((len(self._wins) - 1, 3), np.nan)
        if len(rated) > 1:
            ratings[rated] = self._fit(rated, rated.searchsorted(tables))
        return ratings

    def _fit(self, rated: Array, tables: Array) -> Array:
        import choix  # with scipy, it takes long to load

        entrants, house = len(rated), int(self._wins[HOUSE].any() or self.seats == 1)
        size, seats = entrants + house, self.seats + house
        if house:
            rated = np.append(rated, HOUSE)
            tables = np.column_stack([tables, np.full(len(tables), entrants)])
        rivals = 1 - np.eye(size)
        prior = rivals * PRIOR_WINS * (seats - 1) / (size - 1)
        wins = rivals * self._wins[np.ix_(rated, rated)] + prior
        strengths = np.exp(choix.ilsr_pairwise_dense(wins, max_iter=100_000))
        odds = strengths[:, None] / (strengths[:, None] + strengths)
        bread = np.linalg.pinv(_information(wins, odds), rcond=1e-12)
        meat = self._variance(strengths, odds, tables, (seats - 1) * _information(prior, odds))
        shares = strengths[:entrants] / strengths[:entrants].sum()
        slopes = (np.eye(entrants, size) - np.pad(shares, (0, house))) @ bread
        variances = ((slopes @ meat) * slopes).sum(axis=1)
        ends = _interval(shares, variances)
        return np.asarray(ELO * np.log(entrants * np.column_stack([shares, ends])))

    def _variance(self, strengths: Array, odds: Array, tables: Array, of_prior: Array) -> Array:
        """Of the likelihood's gradient: over whoever might have won, or else as it was seen."""
        rows, columns, seats = tables[:, :, None], tables[:, None, :], tables.shape[1]
        gradients = -odds[columns, rows]  # by table, winner and entrant
        gradients -= gradients.sum(axis=2, keepdims=True) * np.eye(seats)

        def summed(products: Array) -> Array:
            variance = np.zeros_like(odds)
            np.add.at(variance, (rows, columns), gradients.mT @ products @ gradients)
            return variance

        chances = strengths[tables] / strengths[tables].sum(axis=1, keepdims=True)
        wins = chances * np.array(list(self._games.values()))[:, None]
        modelled: Array = summed(wins[:, None] * np.eye(seats)) + of_prior
        if not self._products:
            return modelled
        seen = summed(np.array([self._products[table][:seats, :seats] for table in self._games]))
        # A few games may by chance all end alike, so the prior keeps a part that fades with them.
        part = seen.trace() / modelled.trace() + 1 / self._games.total()
        return np.asarray(seen + min(1, part) * of_prior)


def _information(wins: Array, odds: Array) -> Array:
    shared = (wins + wins.T) * odds * odds.T
    return np.asarray(np.diag(shared.sum(axis=1)) - shared)


def _interval(shares: Array, log_variances: Array) -> Array:
    """By a beta distribution of that variance, as few wins or few losses make it lopsided."""
    from scipy.special import betaincinv

    trials = (1 - shares) / (shares * log_variances)
    wins, losses = (np.maximum(PRIOR_WINS, trials * part) for part in (shares, 1 - shares))
    return np.asarray(betaincinv(wins[:, None], losses[:, None], [0.025, 0.975]))
