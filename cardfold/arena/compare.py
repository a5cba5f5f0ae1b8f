"""Two versions of a bot, each in the same seat of the same deals, against the same rivals."""

from collections.abc import Callable, Sequence
from functools import partial
from math import sqrt

import numpy as np

from cardfold.arena.sequential import SequentialTest, normal_margin
from cardfold.compiled.kernel import Array
from cardfold.engine import Figure, Game, Json
from cardfold.engine.limits import WHOLE_WIN
from cardfold.engine.specs import PlayerSpec, SimulationSpec
from cardfold.players.faults import Policy
from cardfold.simulation.chunks import Plan, shuffled
from cardfold.simulation.played import Played
from cardfold.simulation.tally import PAYOFF_PARTS

FEWEST_FOR_POINTS = 100  # deals, before their spread is known well enough for an interval


def comparison(spec: SimulationSpec, old: PlayerSpec) -> Plan:
    """The first player is the new version, and the seats are shuffled.

    Each version has rivals of its own, as one that met both would see each deal twice.
    """
    seatings = [partial(shuffled, spec, first_entrant=first) for first in (0, len(spec.players))]
    return Plan(spec, [*spec.players, old, *spec.players[1:]], seatings, Policy(is_contest=True))


def points_of(game: Game) -> Figure | None:
    figures = (figure for figure in game.figures if figure.per_seat)
    return next((f for f in figures if f.name in ("score", "points") or f.lower_is_better), None)


def own_seats(played: Played) -> Array:
    """True where the first entrant of each table sat."""
    assert played.players is not None
    return np.asarray(played.players == played.players.min())


class Comparison:
    def __init__(self, game: Game) -> None:
        self.test, self.points = SequentialTest(), points_of(game)
        self._span = game.payoff_range[1] - game.payoff_range[0]
        self._payoffs, self._shares, self._forfeits = np.zeros((3, 2))  # by version
        self._leads = np.zeros((2, 2))  # if high points win, and if low: a sum, and one of squares
        self._high_points_pay = 0.0

    def add(self, played: Sequence[Played]) -> None:
        """The same deals with the new version, and with the old."""
        payoffs = _own(played, Played.payoffs)
        parts = np.round((payoffs[0] - payoffs[1]) / self._span * WHOLE_WIN, 9)  # no float's dust
        taken = self.test.add(parts / WHOLE_WIN)
        self._payoffs += np.round(payoffs[:, :taken] * PAYOFF_PARTS).sum(axis=1)
        self._shares += _own(played, Played.shares)[:, :taken].sum(axis=1)
        self._forfeits += _own(played, Played.forfeited)[:, :taken].sum(axis=1)
        if self.points:
            for way, sign in enumerate((1, -1)):
                new, old = (_lead(one, self.points.name, sign)[:taken] for one in played)
                self._leads[way] += (new - old).sum(), (new - old) @ (new - old)
            paid, points = played[0].payoffs(), played[0].figures[self.points.name]
            self._high_points_pay += ((paid - paid.mean(axis=1)[:, None]) * points)[:taken].sum()

    def summary(self) -> Json:
        test, games = self.test, max(1, self.test.size)
        return {
            "verdict": ("better" if test.mean > 0 else "worse") if test.decided else "undecided",
            "games": test.size,
            "difference": test.mean * self._span,
            "ci95": [edge * self._span for edge in test.interval()],
            "mean_payoffs": (self._payoffs / PAYOFF_PARTS / games).tolist(),
            "win_rates": (self._shares / WHOLE_WIN / games).tolist(),
            "forfeits": self._forfeits.astype(int).tolist(),
            "lead": self._describe_lead(test.size),
        }

    def _describe_lead(self, games: int) -> Json | None:
        """A stand-in's points are not the bot's. Low points may win without being said to."""
        if not (self.points and games) or self._forfeits.any():
            return None
        low_wins = self.points.lower_is_better or self._high_points_pay < 0
        mean, squares = (self._leads[int(low_wins)] / games).tolist()
        if games < FEWEST_FOR_POINTS:
            return {"difference": mean, "ci95": None}
        margin = normal_margin(sqrt(max(0, squares - mean**2) * games / (games - 1)), games)
        return {"difference": mean, "ci95": [mean - margin, mean + margin]}


def _own(played: Sequence[Played], by_seat: Callable[[Played], Array]) -> Array:
    """By version and deal."""
    return np.array([by_seat(one)[own_seats(one)] for one in played])


def _lead(played: Played, figure: str, sign: int) -> Array:
    """On the best rival, if there is one."""
    points, own = sign * played.figures[figure].astype(float), own_seats(played)
    best = np.where(own, -np.inf, points).max(axis=1) if played.seats > 1 else 0
    return np.asarray(points[own] - best)
