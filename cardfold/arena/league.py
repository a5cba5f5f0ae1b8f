"""A league: many entrants at small tables, each game on a deal of its own."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import islice
from statistics import mean
from time import perf_counter

from cardfold.arena.schedule import schedule, scheduled
from cardfold.arena.standings import Standings
from cardfold.engine import Json, Move, Table
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.events import HUMAN, Seat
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


class LeagueTable:
    def __init__(self, plan: Plan, log: FaultLog, typed: Sequence[str]) -> None:
        self.plan, self.log, self.typed = plan, log, typed
        self._standings = Standings(plan.game, len(plan.entrants), len(plan.spec.players))

    def add(self, played: Played) -> None:
        paid = played.without_forfeits()
        self._standings.add(played.lineups(), paid.payoffs(), paid.shares(), played.forfeited())

    @cached_property
    def rows(self) -> dict[int, Json]:
        """By entrant, and best first. Nothing in them depends on the clock but faults."""
        counts, rows = self._standings.counts(), {}
        for n, rating in self._standings.ratings().items():
            played = {name: counts[n].pop(name) for name in ("win_rate", "games")}
            faults = {"faults": self.log.faults[n], "retired": n in self.log.retired}
            rows[n] = {"bot": self.typed[n], **rating, **played, **faults, **counts[n]}
        return rows

    @cached_property
    def in_full(self) -> list[Json]:
        """The same with times, and with a cell for each end of an interval."""
        sampled, rows = cache(partial(_sampled_seconds, self.plan)), []
        for entrant, row in self.rows.items():
            kind, (low, high) = self.log.names[entrant], row["ci95"] or (None, None)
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
