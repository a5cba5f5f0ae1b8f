"""What the tests of the command share."""

import json
from pathlib import Path

EXPORT = Path(__file__).with_name("exports") / "format-1.ndjson"
GAMES = [json.loads(line) for line in EXPORT.read_text().splitlines()]


def ndjson(games):
    return "".join(json.dumps(game) + "\n" for game in games)
