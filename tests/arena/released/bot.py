"""A bot as the first release took it. Its moves hang on its rng and on all of its view."""

import json
import zlib

import numpy as np
from view_fields import FIELDS


def choose(view, rng):
    print("thinking")
    moves = view["legal_moves"]
    rng.shuffle(moves)
    seen = json.dumps([view[name] for name in FIELDS], sort_keys=True)
    move = moves[zlib.crc32(seen.encode()) % len(moves)]
    return {name: np.int64(value) if name == "card" else value for name, value in move.items()}
