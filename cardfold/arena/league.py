"""A league: many entrants at small tables, each game on a deal of its own."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import islice
from statistics import mean
from time import perf_counter

import numpy as np

from cardfold.arena.ratings import Ratings
from cardfold.arena.schedule import schedule, scheduled
from cardfold.engine import Json, Move, Table
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.events import HUMAN, Seat
from cardfold.engine.game import is_a_draw
from cardfold.engine.limits import WHOLE_WIN
from cardfold.engine.play import play
from cardfold.engine.specs import PlayerSpec, SimulationSpec
from cardfold.players import built_in
from cardfold.players.faults import FaultLog, Policy
from cardfold.players.names import is_own
from cardfold.simulation.chunks import Plan, warm_up
from cardfold.simulation.played import Played

SAMPLED_MOVES = 25


def league(spec: SimulationSpec, entrants: Sequence[PlayerSpec]) -> Plan:
    lineups = schedule(len(entrants), len(spec.players), spec.games, spec.seed or "")
    return Plan(spec, entrants, [partial(scheduled, lineups)], Policy(is_contest=True))


class Standings:
    def __init__(self, plan: Plan, log: FaultLog, typed: Sequence[str]) -> None:
        self.plan, self.log, self.typed = plan, log, typed
        entrants, seats = len(plan.entrants), len(plan.spec.players)
        all_may_lose = not all(is_a_draw(outcome, seats) for outcome in plan.game.outcomes)
        self._ratings = Ratings(entrants, seats, graded=plan.game.has_own_payoffs or all_may_lose)
        self._games, self._shares, self._payoffs, self._forfeits = np.zeros((4, entrants))

    def add(self, played: Played) -> None:
        assert played.players is not None
        payoffs, (low, high) = played.payoffs(), played.game.payoff_range
        most = played.seats * (high - low) if played.game.has_own_payoffs else 1  # for a table
        self._ratings.add(played.players, (payoffs - low) / most)
        np.add.at(self._games, played.players, 1.0)
        np.add.at(self._shares, played.players, played.shares().astype(float))
        np.add.at(self._payoffs, played.players, payoffs)
        np.add.at(self._forfeits, played.players, played.forfeited().astype(float))

    @cached_property
    def rows(self) -> dict[int, Json]:
        """By entrant, and best first. Nothing in them depends on the clock but faults."""
        ratings, games = self._ratings.fit(), self._games.astype(int).tolist()
        absent = (self._forfeits == self._games) & (self._games > 0)
        if not absent.all():  # one that never played ties with one that always loses, but for this
            ratings[absent] = np.minimum(ratings[absent], ratings[~absent, 0].min())
        order = np.lexsort((-self._shares / self._games.clip(1), -ratings[:, 0].round(6), absent))
        shown, shares = (ratings.round(1) + 0.0).tolist(), self._shares.tolist()  # and no -0.0
        return {
            n: {
                "bot": self.typed[n],
                "rating": shown[n][0],
                "ci95": shown[n][1:],
                "win_rate": shares[n] / WHOLE_WIN / games[n] if games[n] else None,
                "games": games[n],
                "faults": self.log.faults[n],
                "retired": n in self.log.retired,
                "forfeits": int(self._forfeits[n]),
                "mean_payoff": float(self._payoffs[n]) / games[n] if games[n] else None,
            }
            for n in order.tolist()
        }

    @cached_property
    def in_full(self) -> list[Json]:
        """The same with times, and with a cell for each end of an interval."""
        sampled, rows = cache(partial(_sampled_seconds, self.plan)), []
        for entrant, row in self.rows.items():
            kind, (low, high) = self.log.names[entrant], row["ci95"]
            seconds = self.log.seconds_a_move(entrant) if is_own(kind) else sampled(kind)
            rating = {"rating": row["rating"], "rating_low": low, "rating_high": high}
            rest = {name: cell for name, cell in row.items() if name != "ci95"}
            rows.append({"bot": row["bot"], **rating, **rest, "seconds_a_move": seconds})
        return rows


def _sampled_seconds(plan: Plan, bot: str) -> float | None:
    """No clock runs within a kernel, so a built-in bot is timed apart, in a game with itself."""
    seconds, seats = list[float](), len(plan.spec.players)

    def timed(table: Table, seat: int) -> Move:
        began, move = perf_counter(), built_in(bot)(table, seat)
        seconds.append(perf_counter() - began)
        return move

    warm_up(plan.game)
    draft = Draft.create(plan.game, game_created(plan.game, plan.spec, [Seat(HUMAN)] * seats))
    list(islice(play(draft, [timed] * seats), SAMPLED_MOVES))
    return mean(seconds[1:] or seconds) if seconds else None  # the first fills caches
