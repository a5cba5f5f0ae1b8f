"""Print the dictionary of a packed format: the text of some games, without their numbers.

    python scripts/make_dictionary.py > service/store/dictionaries/1.txt

A released dictionary never changes, as games were packed with it. A better one needs a new format.
"""

import sys

from cardfold.engine.events import HUMAN, GameCreated, Seat
from cardfold.engine.replay import Replay
from cardfold.engine.values import encode, replace
from cardfold.games import GAMES
from cardfold.input.requests import ReplayRequest
from cardfold.players import built_in
from service.store.packed import without_numbers

# Deflate reaches the end of a dictionary most cheaply, so the commonest game comes last.
SAMPLES = (
    {"game": "war", "players": 2, "options": {"max_rounds": 30}},
    {"game": "twelve_days_of_christmas", "players": ["greedy"] * 4},
    {"game": "twelve_days", "players": ["random"] * 4},
)
SEATS = (
    Seat("greedy"),
    Seat("search"),
    Seat("random"),
    Seat("open"),
    Seat(HUMAN, "", ""),
    Seat(HUMAN, None, ""),
    Seat(HUMAN, None, ""),
)


def text_of(sample: object) -> bytes:
    record = ReplayRequest.read(sample)
    lines = []
    for event in Replay(GAMES[record.game], record, list(map(built_in, record.kinds))).events():
        if isinstance(event, GameCreated):
            event = replace(event, players=SEATS, owner_hash="", commitment="")
        lines.append(encode(replace(event, at=0)))
    return without_numbers(lines)[0] + b"\n"


if __name__ == "__main__":
    sys.stdout.buffer.writelines(text_of(sample | {"seed": ""}) for sample in SAMPLES)
