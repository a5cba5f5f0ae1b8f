"""Play a whole game of 12 Days against two bots: python client.py [URL [mybot.py:choose]]"""

import sys
from contextlib import nullcontext
from random import Random
from typing import Any

import cardfold
from cardfold.arena.user_bots import as_function


def choose(view: dict[str, Any], rng: Random) -> Any:
    return rng.choice(view["legal_moves"])


server, name = cardfold.Client(*sys.argv[1:2]), "".join(sys.argv[2:3])
game = server.create("twelve_days", players=["human", "greedy", "random"])
if name in server.rules("twelve_days")["bots"]:
    game.seat(0).autoplay(name)
    result = game.view(wait=600)["result"]
else:
    with as_function(name) if name else nullcontext(choose) as bot:
        result = game.seat(0).play(bot)
print("Scores:", result["scores"], "Winners:", result["winners"])
