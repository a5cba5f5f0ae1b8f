"""Who sits where in a league.

The entrants stand in a circle. A round takes one pattern of places in it, and turns that all the
way round, so each entrant sits once in each seat. Who meets whom depends only on the distances
within the pattern, and each pattern is made of those that have been used least.
"""

from collections.abc import Iterator
from itertools import islice
from math import ceil

import numpy as np

from cardfold.compiled.kernel import Array
from cardfold.engine import Generator

MOST_ROUNDS = 120  # for each rival, after which the schedule begins again


def schedule(entrants: int, seats: int, games: int, seed: str) -> Array:
    """For each game and seat, an entrant."""
    rounds = min(ceil(games / entrants), MOST_ROUNDS * max(1, entrants - 1))
    patterns = np.array(list(islice(_patterns(entrants, seats, seed), rounds)))
    tables = (patterns[:, None, :] + np.arange(entrants)[:, None]) % entrants
    last = (games - 1) // entrants % rounds
    tables[last] = _evenly(tables[last].tolist())  # it may be cut short
    circle = np.array(Generator(seed, 0, "circle", 0).shuffled(range(entrants)))
    lineups: Array = circle[tables.reshape(-1, seats)]
    return lineups


def scheduled(lineups: Array, deals: range) -> Array:
    return lineups[np.arange(deals.start, deals.stop) % len(lineups)]


def _patterns(entrants: int, seats: int, seed: str) -> Iterator[list[int]]:
    met = [0] * entrants  # by distance in the circle
    sat = [[0] * entrants for _ in range(seats)]  # and first by that at the table
    chance = Generator(seed, 0, "schedule", 0)

    def wear(place: int) -> int:
        distances = enumerate((place - other) % entrants for other in reversed(pattern))
        return sum(seats * met[far] + sat[gap + 1][far] for gap, far in distances)

    while True:
        pattern, free = [0], chance.shuffled(range(1, entrants))
        while len(pattern) < seats:
            free.remove(place := min(free, key=wear))
            for gap, other in enumerate(reversed(pattern), 1):
                for way in (1, -1):
                    met[way * (place - other) % entrants] += 1
                    sat[way * gap][way * (place - other) % entrants] += 1
            pattern.append(place)
        yield pattern


def _evenly(tables: list[list[int]]) -> list[list[int]]:
    """A round, in an order that keeps the entrants' numbers of games close."""
    games, ordered = [0] * len(tables), []
    while tables:
        tables.remove(table := min(tables, key=lambda one: sum(games[n] ** 2 for n in one)))
        ordered.append(table)
        for entrant in table:
            games[entrant] += 1
    return ordered
