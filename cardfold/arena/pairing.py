"""Who sits where in a contest, whose entrants come and go, and each play at their own pace."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from heapq import nsmallest
from itertools import combinations, cycle, islice, permutations
from random import Random
from statistics import median_low

BUSY = 0.75  # of the entrants' places at most, or those who leave a table would be all there are
MOST_AHEAD = 4  # games, of the slowest
SHORTLIST = 40  # of those with the fewest games, among whom opponents are chosen


class Pairing:
    def __init__(self, seats: int, house: int, keeps_level: bool) -> None:
        """The first entrants are the `house`. With `keeps_level`, the quick wait for the slow."""
        self.seats, self.house, self.keeps_level = seats, house, keeps_level
        self._games, self._busy = Counter[int](), Counter[int]()
        self._met, self._sat = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
        self._idle: set[int] = set()  # whose last game was a forfeit. Nobody waits for them
        self._tables = 0

    def seat(self, lineup: Sequence[int]) -> None:
        self._count(lineup, Counter.update)
        self._tables += 1

    def leave(self, lineup: Sequence[int], forfeits: Collection[int] = ()) -> None:
        self._busy.subtract(lineup)
        self._idle = self._idle.difference(lineup) | {lineup[seat] for seat in forfeits}

    def tables(self, present: Mapping[int, int], most: int) -> list[tuple[int, ...]]:
        """Those to seat next, of the entrants present, who each take so many games at once."""
        lineups = list[tuple[int, ...]]()
        while present and len(lineups) < most and (lineup := self._next(present)):
            self.seat(lineup)
            lineups.append(lineup)
        for lineup in lineups:  # they are only proposed
            self._count(lineup, Counter.subtract)
        self._tables -= len(lineups)
        return lineups

    def _count(self, lineup: Sequence[int], change: Callable[..., None]) -> None:
        change(self._games, lineup)
        change(self._busy, lineup)
        change(self._met, combinations(sorted(lineup), 2))
        change(self._sat, enumerate(lineup))

    def _next(self, present: Mapping[int, int]) -> tuple[int, ...] | None:
        games, lots = self._games, Random(self._tables)
        if sum(self._busy[n] for n in present) >= sum(
            most if most == 1 else BUSY * most
            for most in present.values()  # a person need not wait
        ):
            return None
        free = [n for n in present if self._busy[n] < present[n]]
        first, *others = nsmallest(SHORTLIST, free, key=lambda n: (games[n], lots.random()))
        if self.keeps_level and self._is_too_far_ahead(first, present):
            return None
        others += range(self.house)
        if len(others) >= self.seats - 1:
            return self._in_seats(self._with_rivals(first, others, lots))
        if self.house and len(free) == len(present):  # all are here, so the house makes up the rest
            house = islice(cycle(sorted(range(self.house), key=games.__getitem__)), self.seats)
            return self._in_seats([first, *others, *house][: self.seats])
        return None

    def _is_too_far_ahead(self, entrant: int, present: Mapping[int, int]) -> bool:
        """Nobody waits for one who has chosen fewer games at once, as a person does."""
        most = max(present.values())
        awaited = (n for n in present if present[n] == most and n not in self._idle)
        return any(self._games[entrant] > self._games[n] + MOST_AHEAD for n in awaited)

    def _with_rivals(self, first: int, others: list[int], lots: Random) -> list[int]:
        """Few games count for much, but latecomers must not meet only each other."""
        table, floor = [first], median_low([self._games[n] for n in others] or [0]) - 1

        def wear(n: int) -> tuple[float, ...]:
            met = [self._met[min(n, other), max(n, other)] for other in table]
            return max(self._games[n], floor) + met[0] / 2, sum(met), lots.random()

        while len(table) < self.seats:
            others.remove(rival := min(others, key=wear))
            table.append(rival)
        return table

    def _in_seats(self, table: list[int]) -> tuple[int, ...]:
        return min(
            permutations(table), key=lambda order: sum(map(self._sat.__getitem__, enumerate(order)))
        )
