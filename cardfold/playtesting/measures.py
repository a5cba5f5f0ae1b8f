"""The games of a playtest, added up. Moves of one game hang together, so games are the samples."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import inf, sqrt

from scipy.special import stdtrit

from cardfold.engine import Game, Json
from cardfold.playtesting.scribes import Lead, Usage, Uses, Watched
from cardfold.simulation.statistics import wilson

ALPHA = 0.05


class Mean:
    """Of a value for each game, or with weights, of one for each turn."""

    def __init__(self) -> None:
        self.games = 0
        self._sums = [0.0] * 5  # of the values, the weights, and their three products

    def add(self, value: float, weight: float = 1) -> None:
        parts = value, weight, value * value, value * weight, weight * weight
        self._sums = [total + part for total, part in zip(self._sums, parts, strict=True)]
        self.games += 1

    def __bool__(self) -> bool:
        return self._sums[1] > 0

    @property
    def value(self) -> float:
        return self._sums[0] / self._sums[1]

    def margin(self, tests: int = 1) -> float:
        """Half an interval that holds, with 95% confidence, for all of so many tests at once."""
        if self.games < 2:
            return inf
        _, weight, squares, products, weights = self._sums
        spread = max(0.0, squares - 2 * self.value * products + self.value**2 * weights)
        error = sqrt(spread * self.games / (self.games - 1)) / weight
        return round(error * float(stdtrit(self.games - 1, 1 - ALPHA / 2 / tests)), 7)

    def figure(self, low: float = -inf, high: float = inf) -> Json | None:
        """The bounds are those that the value has anyway."""
        if not self:
            return None
        ends = [max(low, self.value - self.margin()), min(high, self.value + self.margin())]
        return {"value": self.value, "ci95": ends} if inf not in map(abs, ends) else None


class Share(Mean):
    def figure(self, low: float = 0, high: float = 1) -> Json | None:
        return {"value": self.value, "ci95": wilson(self.value, self.games)} if self else None


class Measures:
    def __init__(self, seats: int) -> None:
        self.seats = [Mean() for _ in range(seats)]
        self.edges = [Mean() for _ in range(seats)]  # over the table's mean
        self.skill, self.unskilled = Mean(), Mean()
        self.length, self.choices, self.forced = Mean(), Mean(), Mean()
        self.draws, self.unfinished = Share(), Share()
        self.lead_changes, self.winner_known = Mean(), Mean()
        self.lengths, self.settled, self.usage = Counter[int](), Counter[int](), Usage()

    def add(self, games: Iterable[Watched], leads: Iterable[Lead | None]) -> None:
        for game in games:
            for seat, payoff in enumerate(paid := game.payoffs or []):
                self.seats[seat].add(payoff)
                self.edges[seat].add(payoff - sum(paid) / len(paid))
            self.length.add(game.moves)
            self.choices.add(game.choices, game.moves)
            self.forced.add(game.forced, game.moves)
            self.draws.add(game.is_drawn)
            self.unfinished.add(game.is_unfinished)
            self.lengths[game.moves] += 1
            self.usage.add(game.usage)
        for lead in filter(None, leads):
            self.lead_changes.add(lead.changes)
            if lead.settled is not None:
                self.winner_known.add(lead.settled)
                self.settled[-int(-10 * lead.settled // 1)] += 1

    def add_pairs(self, payoffs: Sequence[float | None]) -> None:
        """For each deal, the good bot's, and then that of `random` in its place."""
        for good, random in zip(payoffs[::2], payoffs[1::2], strict=False):
            if good is not None and random is not None:
                self.skill.add(good - random)
                self.unskilled.add(random)

    def moves(self) -> Iterator[tuple[Json, Uses]]:
        for kind, moves in sorted(self.usage.by_type.items()):
            for move in sorted(moves, key=lambda move: (len(move), move)):
                yield json.loads(move) if move else {"type": kind}, moves[move]

    def figures(self, game: Game) -> Json:
        low, high = game.payoff_range
        no_skill = None if game.choices else {"value": 0.0, "ci95": [0.0, 0.0]}
        led = [sum(n for tenth, n in self.settled.items() if tenth <= by) for by in range(11)]
        return {
            "games": self.length.games,
            "seats": [seat.figure(low, high) for seat in self.seats],
            "skill": self.skill.figure(low - high, high - low) or no_skill,
            "moves_per_game": self.length.figure(0),
            "draws": self.draws.figure(),
            "unfinished": self.unfinished.figure(),
            "choices": self.choices.figure(1),
            "forced": self.forced.figure(0, 1),
            "lead_changes": self.lead_changes.figure(0),
            "winner_known": self.winner_known.figure(0, 1),
            "winner_leads_by_tenth": [n / led[-1] for n in led] if led[-1] else None,
            "lengths": sorted(map(list, self.lengths.items())),
            "moves": [
                {"move": move, "offered": uses.offered, "chosen": uses.chosen}
                for move, uses in self.moves()
            ],
        }
