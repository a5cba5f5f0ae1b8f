"""Who sits where in a simulation with `shuffle_seats`."""

import numpy as np

from cardfold.compiled.chance import key, shuffle, stir
from cardfold.compiled.jit import compiled
from cardfold.compiled.kernel import Array


@compiled
def _shuffle_each(players: Array, key: Array, first_deal: int) -> None:
    for game, seats in enumerate(players):
        for seat in range(len(seats)):
            seats[seat] = seat
        shuffle(seats, len(seats), stir(stir(key, first_deal + game), 0))


def seating(seed: str, first_deal: int, games: int, seats: int) -> Array:
    players = np.empty((games, seats), np.uint8)
    _shuffle_each(players, key(seed, "seats"), first_deal)
    return players


def warm_up() -> None:
    seating("", 0, 1, 1)
