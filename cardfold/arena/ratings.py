"""Ratings by Luce's model: at any table, chances to win are in proportion to strengths.

In that model, two entrants' odds against each other are the same whoever else sits with them. So
choix can fit it from how often each has won at a table with each other. As one win then counts
against several rivals at once, the intervals come from a sandwich estimate, table by table.
"""

from collections import Counter
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ELO = 400 / log(10)  # 400 points are ten times the strength
PRIOR_WINS = 0.5  # for each entrant, so that one without any still has a rating


class Ratings:
    def __init__(self, entrants: int, seats: int) -> None:
        self.entrants, self.seats = entrants, seats
        self._wins = np.zeros((entrants, entrants), np.int64)  # by winner and rival, in parts
        self._tables: Counter[tuple[int, ...]] = Counter()  # the games won, by who took part

    def add(self, lineups: Array, shares: Array) -> None:
        """Each has a row for each game and a column for each seat. Shares are whole parts."""
        np.add.at(self._wins, (lineups[:, :, None], lineups[:, None, :]), shares[:, :, None])
        self._tables.update(map(tuple, np.sort(lineups[shares.any(axis=1)]).tolist()))

    def fit(self, parts: int) -> Array:
        """For each entrant, its rating and the ends of a 95% interval. The mean strength is 0."""
        import choix  # with scipy, it takes long to load

        rivals = 1 - np.eye(self.entrants)
        prior = rivals * PRIOR_WINS * (self.seats - 1) / (self.entrants - 1)
        wins = rivals * self._wins / parts + prior
        strengths = np.exp(choix.ilsr_pairwise_dense(wins, max_iter=100_000))
        odds = strengths[:, None] / (strengths[:, None] + strengths)
        bread = np.linalg.pinv(_information(wins, odds), rcond=1e-12)
        meat = self._variance(strengths, odds) + (self.seats - 1) * _information(prior, odds)
        shares = strengths / strengths.sum()
        slopes = (np.eye(self.entrants) - shares) @ bread
        variances = np.einsum("ij,jk,ik->i", slopes, meat, slopes)
        ends = _interval(shares, variances)
        return np.asarray(ELO * np.log(self.entrants * np.column_stack([shares, ends])))

    def _variance(self, strengths: Array, odds: Array) -> Array:
        """Of the likelihood's gradient, over whoever might have won at each table."""
        tables = np.array(list(self._tables), np.int64).reshape(-1, self.seats)
        chances = strengths[tables] / strengths[tables].sum(axis=1, keepdims=True)
        rows, columns = tables[:, :, None], tables[:, None, :]
        gradients = -odds[columns, rows]  # by table, winner and entrant
        gradients -= gradients.sum(axis=2, keepdims=True) * np.eye(self.seats)
        weights = chances * np.array(list(self._tables.values()))[:, None]
        variance = np.zeros_like(odds)
        by_table = np.einsum("tw,twi,twj->tij", weights, gradients, gradients)
        np.add.at(variance, (rows, columns), by_table)
        return variance


def _information(wins: Array, odds: Array) -> Array:
    shared = (wins + wins.T) * odds * odds.T
    information: Array = np.diag(shared.sum(axis=1)) - shared
    return information


def _interval(shares: Array, log_variances: Array) -> Array:
    """By a beta distribution of that variance, as few wins or few losses make it lopsided."""
    from scipy.special import betaincinv

    trials = (1 - shares) / (shares * log_variances)
    wins, losses = (np.maximum(PRIOR_WINS, trials * part) for part in (shares, 1 - shares))
    ends: Array = betaincinv(wins[:, None], losses[:, None], [0.025, 0.975])
    return ends
