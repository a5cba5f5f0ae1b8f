"""A search bot for both 12 Days games: it tries each move in many worlds that fit its view.

cardfold simulate twelve_days --players examples/search_bot.py,greedy,greedy,greedy --games 20
"""

from random import Random
from typing import Any

import cardfold

Json = dict[str, Any]
EFFORT = {"twelve_days": 1000, "twelve_days_of_christmas": 2000}  # a playout costs 1, a world 3

for game in EFFORT:  # load the kernels now, when no clock is running
    cardfold.deal(game, players=3).play_out(["greedy"] * 3)


def choose(view: Json, rng: Random) -> Json:
    seat, bots = view["seat"], ["greedy"] * len(view["players"])
    moves: list[Json] = view["legal_moves"]
    points = dict.fromkeys(range(len(moves)), 0)
    stages = (len(moves) - 1).bit_length()
    for _ in range(stages):  # each drops the worse half of the moves
        for _ in range(1 + EFFORT[view["game"]] // (stages * (len(points) + 3))):
            world = cardfold.imagine(view, rng)  # the same for all moves, so that luck cancels
            for n in points:
                points[n] += worth(world.play(seat, moves[n]).play_out(bots), seat)
        ranked = sorted(points, key=lambda n: -points[n])
        points = {n: points[n] for n in ranked[: (len(ranked) + 1) // 2]}
    return moves[min(points)]


def worth(result: Json, seat: int) -> int:
    """How near it came tells moves apart sooner than wins alone do."""
    if "scores" in result:
        rivals = result["scores"][:seat] + result["scores"][seat + 1 :]
        return int(result["scores"][seat] - max(rivals) + 12 * (seat in result["winners"]))
    return 20 if seat in result["winners"] else -int(min(result["cards_left"][seat], 6))
