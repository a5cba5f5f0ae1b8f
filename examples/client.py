"""Play a whole game of 12 Days against two bots: python client.py [URL [mybot.py:choose]]"""

import json
import random
import runpy
import sys
from typing import Any
from urllib.request import Request, urlopen

url = sys.argv[1].rstrip("/") if sys.argv[1:] else "http://127.0.0.1:8000"


def call(path: str, body: object = None, token: str | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with urlopen(Request(url + path, data, headers)) as reply:
        return json.load(reply)


def choose(view: dict[str, Any], rng: random.Random) -> Any:
    return rng.choice(view["legal_moves"])


file, _, name = (sys.argv[2] if sys.argv[2:] else "").partition(":")
bot = runpy.run_path(file)[name or "choose"] if file else choose

game = call("/v1/games", {"game": "twelve_days", "players": ["human", "greedy", "random"]})
path, token, view = f"/v1/games/{game['id']}", game["tokens"][0], game
while view["status"] != "finished":
    if view["legal_moves"]:  # `wait` holds the reply until it is our turn again
        view = call(f"{path}/moves?wait=25", bot(view, random.Random()), token)
    else:
        view = call(f"{path}?wait=25", token=token)
print("Scores:", view["result"]["scores"], "Winners:", view["result"]["winners"])
