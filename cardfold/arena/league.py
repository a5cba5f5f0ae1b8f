"""A league: many entrants at small tables, each game on a deal of its own."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property, partial
from time import perf_counter

import numpy as np

from cardfold.arena.conduct import Register
from cardfold.arena.guest import Policy
from cardfold.arena.own_bot import is_own
from cardfold.arena.ratings import Ratings
from cardfold.arena.referee import Plan
from cardfold.arena.schedule import schedule, scheduled
from cardfold.bots import bot_move
from cardfold.engine import Json
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.events import HUMAN, Seat
from cardfold.engine.limits import WHOLE_WIN
from cardfold.games import GAMES
from cardfold.simulation.chunks import Played, warm_up

SAMPLED_MOVES = 24


def league(request: Json, entrants: Sequence[Json], policy: Policy, files: Collection[str]) -> Plan:
    lineups = schedule(len(entrants), len(request["players"]), request["games"], request["seed"])
    return Plan(request, entrants, [partial(scheduled, lineups)], policy, files)


class Standings:
    def __init__(self, plan: Plan, register: Register, typed: Sequence[str]) -> None:
        entrants = len(plan.entrants)
        self.request, self.register, self.typed = plan.request, register, typed
        self._ratings = Ratings(entrants, len(plan.request["players"]))
        self._games, self._shares = np.zeros((2, entrants), np.int64)

    def add(self, played: Played) -> None:
        assert played.players is not None
        shares = played.shares()
        self._ratings.add(played.players, shares)
        np.add.at(self._games, played.players, 1)
        np.add.at(self._shares, played.players, shares)

    @cached_property
    def rows(self) -> dict[int, Json]:
        """By entrant, and best first. Nothing in them depends on the clock but faults."""
        ratings = (self._ratings.fit(WHOLE_WIN).round(1) + 0.0).tolist()  # and no -0.0
        games, shares = self._games.tolist(), self._shares.tolist()
        return {
            n: {
                "bot": self.typed[n],
                "rating": ratings[n][0],
                "ci95": ratings[n][1:],
                "win_rate": shares[n] / WHOLE_WIN / games[n] if games[n] else None,
                "games": games[n],
                "faults": self.register.faults[n],
                "retired": n in self.register.retired,
            }
            for n in sorted(range(len(games)), key=lambda n: -ratings[n][0])
        }

    @cached_property
    def in_full(self) -> list[Json]:
        """The same with times, and with a cell for each end of an interval."""
        sampled, rows = cache(partial(_sampled_seconds, self.request)), []
        for entrant, row in self.rows.items():
            kind, (low, high) = self.register.names[entrant], row["ci95"]
            seconds = self.register.seconds_a_move(entrant) if is_own(kind) else sampled(kind)
            rating = {"rating": row["rating"], "rating_low": low, "rating_high": high}
            rest = {name: cell for name, cell in row.items() if name != "ci95"}
            rows.append({"bot": row["bot"], **rating, **rest, "seconds_a_move": seconds})
        return rows


def _sampled_seconds(request: Json, bot: str) -> float | None:
    """No clock runs within a kernel, so a built-in bot is timed apart, in a game with itself."""
    game, seats = GAMES[request["game"]], [Seat(HUMAN)] * len(request["players"])
    warm_up(game)
    draft = Draft.create(game, game_created(game, request | {"deal": 0}, seats))
    seconds: list[float] = []
    while draft.table.to_move and len(seconds) <= SAMPLED_MOVES:
        began, seat = perf_counter(), draft.table.to_move[0]
        move = bot_move(draft.table, seat, bot)
        seconds.append(perf_counter() - began)
        draft.move(seat, move)
    return float(np.mean(seconds[1:] or seconds)) if seconds else None  # the first fills caches
