"""A test of whether paired differences have a mean of 0, which may be looked at after every one.

It is a test by betting. For a supposed mean, each of many gamblers stakes a fixed part of their
wealth, again and again, on the next difference being higher, or lower. If that mean is the true one
the bets are fair, and by Ville's inequality their joint wealth ever grows twentyfold in at most one
run of twenty. The means against which it has not grown so are the interval.
"""

from collections import Counter
from math import log, sqrt

import numpy as np

from cardfold.compiled.kernel import Array

ALPHA = 0.05
STAKES = 0.9 * 0.5 ** (np.arange(26) / 2)
WEIGHTS = np.tile(STAKES ** (1 / 3), 2)  # a small stake pays only in a very long run
WEIGHTS /= WEIGHTS.sum()
AT_ONCE = 1024
TIGHTEST_AT = 1_000  # for unbounded values, the number at which the interval is at its best


class SequentialTest:
    """Of values from −1 to 1. It takes no more of them once it knows."""

    def __init__(self) -> None:
        self.counts: Counter[float] = Counter()
        self.decided = False

    @property
    def size(self) -> int:
        return self.counts.total()

    @property
    def mean(self) -> float:
        return sum(value * n for value, n in sorted(self.counts.items())) / max(1, self.size)

    def add(self, differences: Array) -> int:
        """Returns how many it took."""
        taken = 0
        while taken < len(differences) and not self.decided:
            taken += self._add(differences[taken : taken + AT_ONCE])
        return taken

    def interval(self) -> list[float]:
        return [self._edge(-1), self._edge(1)]

    def _add(self, differences: Array) -> int:
        telling = differences.nonzero()[0]  # against a mean of 0, a 0 changes no wealth
        values, places = np.unique(differences[telling], return_inverse=True)
        wealth = self._log_wealth(0) + _log_gains(values, 0)[places].cumsum(axis=0)
        if len(enough := _rejects(wealth).nonzero()[0]):
            self.decided, differences = True, differences[: telling[enough[0]] + 1]
        values, counts = np.unique(differences, return_counts=True)
        self.counts.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
        return len(differences)

    def _log_wealth(self, mean: float) -> Array:
        values, counts = np.array(sorted(self.counts.items())).reshape(-1, 2).T
        return np.asarray(counts @ _log_gains(values, mean))

    def _edge(self, outside: float) -> float:
        """By bisection. The wealth is convex in the mean, and at most 1 at the one observed."""
        inside = self.mean
        for _ in range(40 if inside != outside else 0):
            middle = (inside + outside) / 2
            if _rejects(self._log_wealth(middle)):
                outside = middle
            else:
                inside = middle
        return float(outside)


def _log_gains(values: Array, mean: float) -> Array:
    """For each value and gambler. The worst that can happen costs just the stake."""
    bets = np.concatenate([STAKES / (1 + mean), -STAKES / (1 - mean)])
    return np.asarray(np.log1p(np.outer(values - mean, bets)))


def _rejects(log_wealth: Array) -> Array:
    return np.asarray(np.exp(np.minimum(log_wealth, 50)) @ WEIGHTS >= 1 / ALPHA)


def normal_margin(sd: float, size: int) -> float:
    """Half the interval for the mean of unbounded values, by Robbins's normal mixture.

    It too may be looked at at any time, but only holds once the sample's `sd` is about right.
    """
    spread = 1 + 8 * size / TIGHTEST_AT
    return sd * sqrt(spread / (spread - 1) * log(spread / ALPHA**2) / size)
