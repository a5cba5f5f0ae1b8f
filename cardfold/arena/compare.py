"""Two versions of a bot, each in the same seat of the same deals, against the same rivals."""

from collections.abc import Sequence
from functools import partial
from math import sqrt

import numpy as np

from cardfold.arena.guest import Policy
from cardfold.arena.referee import Plan
from cardfold.arena.sequential import Array, SequentialTest, normal_margin
from cardfold.engine import Json
from cardfold.engine.limits import WHOLE_WIN
from cardfold.simulation import chunks
from cardfold.simulation.chunks import Lineups, Played

POINTS = "score"  # the figure
FEWEST_FOR_POINTS = 100  # deals, before their spread is known well enough for an interval


def comparison(request: Json, old: Json, policy: Policy) -> Plan:
    """The request's first player is the new version, and its seats are shuffled.

    Each version has rivals of its own, as one that met both would see each deal twice.
    """
    players = request["players"]
    seatings = [partial(_lineups, request, first) for first in (0, len(players))]
    return Plan(request, [*players, old, *players[1:]], seatings, policy)


def _lineups(request: Json, first_entrant: int, first_deal: int, games: int) -> Lineups:
    return chunks.shuffled(request, first_deal, games) + first_entrant


def shares_and_leads(played: Played) -> tuple[Array, Array | None]:
    """Of the first entrant at each table: its share of the win, and its lead on the best rival."""
    assert played.players is not None
    own = played.players == played.players.min()
    points, shares = played.figures.get(POINTS), played.shares()[own]
    if points is None or points.ndim < 2:
        return shares, None
    rivals = points[~own].reshape(len(own), -1)
    return shares, points[own].astype(float) - (rivals.max(axis=1) if rivals.size else 0)


class Comparison:
    def __init__(self) -> None:
        self.test = SequentialTest()
        self._shares = [0, 0]
        self._lead: Array | None = None  # the sum of its differences, and of their squares

    def add(self, played: Sequence[Played]) -> None:
        (new, new_lead), (old, old_lead) = map(shares_and_leads, played)
        taken = self.test.add((new - old) / WHOLE_WIN)
        for version, shares in enumerate((new, old)):
            self._shares[version] += int(shares[:taken].sum())
        if new_lead is not None and old_lead is not None:
            gains = (new_lead - old_lead)[:taken]
            sums = np.array([gains.sum(), gains @ gains])
            self._lead = sums if self._lead is None else self._lead + sums

    def summary(self) -> Json:
        test = self.test
        return {
            "verdict": ("better" if test.mean > 0 else "worse") if test.decided else "undecided",
            "games": test.size,
            "difference": test.mean,
            "ci95": test.interval(),
            "win_rates": [won / WHOLE_WIN / max(1, test.size) for won in self._shares],
            "lead": self._describe_lead(test.size),
        }

    def _describe_lead(self, games: int) -> Json | None:
        if self._lead is None:
            return None
        mean, squares = (self._lead / games).tolist()
        if games < FEWEST_FOR_POINTS:
            return {"difference": mean, "ci95": None}
        margin = normal_margin(sqrt(max(0, squares - mean**2) * games / (games - 1)), games)
        return {"difference": mean, "ci95": [mean - margin, mean + margin]}
