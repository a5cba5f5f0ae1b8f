"""Play a whole game of 12 Days against two bots: python client.py [URL [mybot.py:choose]]"""

import sys
from random import Random
from typing import Any

import cardfold
from cardfold.arena.own_bot import load


def choose(view: dict[str, Any], rng: Random) -> Any:
    return rng.choice(view["legal_moves"])


server = cardfold.Client(*sys.argv[1:2])
bot: Any = load(sys.argv[2]) if sys.argv[2:] else choose

game = server.create("twelve_days", players=["human", "greedy", "random"])
result = game.seat(0).play(bot)
print("Scores:", result["scores"], "Winners:", result["winners"])
