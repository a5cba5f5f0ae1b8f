"""A search bot for any game with `imagine`: it tries each move in worlds that fit its view.

cardfold simulate twelve_days --players examples/search_bot.py,greedy,greedy,greedy --games 20
"""

import os
from random import Random

import cardfold
from cardfold.engine import Json

EFFORT = {"twelve_days": 1000, "twelve_days_of_christmas": 2000}  # a playout costs 1, a world 3
PLAIN_EFFORT = 100  # for other games, which have no kernel, and so no `greedy` either

if (game := os.environ.get("CARDFOLD_GAME")) in EFFORT:  # load its kernel while no clock runs
    cardfold.deal(game, players=3).play_out(["greedy"] * 3)


def choose(view: Json, rng: Random) -> Json:
    seat, effort = view["seat"], EFFORT.get(view["game"], PLAIN_EFFORT)
    bots = ["greedy" if view["game"] in EFFORT else "random"] * len(view["players"])
    moves: list[Json] = view["legal_moves"]
    points = dict.fromkeys(range(len(moves)), 0.0)
    stages = (len(moves) - 1).bit_length()
    for _ in range(stages):  # each drops the worse half of the moves
        for _ in range(1 + effort // (stages * (len(points) + 3))):
            world = cardfold.imagine(view, rng)  # the same for all moves, so that luck cancels
            for n in points:
                result = world.play(seat, moves[n]).play_out(bots)
                is_known = view["game"] in EFFORT
                points[n] += worth(result, seat) if is_known else world.payoffs(result)[seat]
        ranked = sorted(points, key=lambda n: -points[n])
        points = {n: points[n] for n in ranked[: (len(ranked) + 1) // 2]}
    return moves[min(points)]


def worth(result: Json, seat: int) -> int:
    """In the two 12 Days games, how near it came tells moves apart sooner than wins alone do."""
    if "scores" in result:
        rivals = result["scores"][:seat] + result["scores"][seat + 1 :]
        return int(result["scores"][seat] - max(rivals) + 12 * (seat in result["winners"]))
    return 20 if seat in result["winners"] else -int(min(result["cards_left"][seat], 6))
