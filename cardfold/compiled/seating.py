"""Who sits where in a simulation with `shuffle_seats`."""

import numpy as np

from cardfold.compiled.chance import Array, key, shuffle, stir
from cardfold.compiled.jit import compiled


@compiled
def shuffled_seats(key: Array, first_deal: int, games: int, seats: int) -> Array:
    players = np.empty((games, seats), np.uint8)
    for game in range(games):
        for seat in range(seats):
            players[game, seat] = seat
        shuffle(players[game], seats, stir(stir(key, first_deal + game), 0))
    return players


def seating(seed: str, first_deal: int, games: int, seats: int) -> Array:
    return shuffled_seats(key(seed, "seats"), first_deal, games, seats)


KERNEL = None


def warm_up() -> None:
    shuffled_seats(np.zeros(4, np.uint64), 0, 1, 1)
