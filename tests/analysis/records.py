"""Records to analyse."""

from functools import cache

from cardfold.engine.values import as_json
from cardfold.engine.views import show_record
from cardfold.players import built_in
from tests.helpers import loaded, replay_of

WITH_CHOICES = ("twelve_days", "twelve_days_of_christmas")


@cache
def _played(game, seats, seed):
    replay = replay_of(loaded(game, ["random"] * seats, seed), [built_in("random")] * seats)
    events = list(replay.events())
    return show_record(replay.table, events)


def record_of(game="twelve_days", moves=None, seats=3, seed="analysis"):
    """A game among `random` bots, cut short after so many moves."""
    record = as_json(_played(game, seats, seed))
    return record if moves is None else record | {"moves": record["moves"][:moves], "result": None}


def ending_soon():
    """Ada wins at once by playing both her cards, but plays one, and Bo goes out."""
    return {
        "game": "twelve_days_of_christmas",
        "players": [{"name": name} for name in ("Ada", "Bo", "Cy")],
        "options": {"draw_after_trick": False},
        "layout": {"hands": [[9, 9], [3], [11, 12]]},
        "moves": [
            {"seat": 0, "type": "play", "cards": [9]},
            {"seat": 1, "type": "play", "cards": [3]},
        ],
    }
