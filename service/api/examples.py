"""Request bodies for the OpenAPI document, each of which works as it stands.

Without them, Swagger UI makes up a body from the schema, and the service refuses that.
An example for a game that exists has the name of the example that creates that game.
"""

from collections.abc import Callable
from typing import NamedTuple

from cardfold.engine import Json
from cardfold.engine.events import HUMAN, OPEN, RANDOM
from cardfold.engine.replay import Replay
from cardfold.engine.values import as_json
from cardfold.games import GAMES
from cardfold.input.requests import ReplayRequest, why_not_analysable

SEED = "example"


class Opening(NamedTuple):
    """A game for the fewest players that it takes, and a move that it can begin with."""

    game: str
    name: str
    seats: int
    mover: int
    move: Json

    def setup(self, players: object) -> Json:
        return {"game": self.game, "players": players, "seed": SEED}

    def against_bots(self) -> Json:
        return self.setup([HUMAN if seat == self.mover else RANDOM for seat in range(self.seats)])

    def with_friends(self) -> Json:
        return {"game": self.game, "players": [HUMAN] + [OPEN] * (self.seats - 1)}

    def record(self) -> Json:
        moves = {"moves": [self.move | {"seat": self.mover}]} if GAMES[self.game].choices else {}
        return self.setup(self.seats) | moves


def _opening(game: str) -> Opening:
    seats = GAMES[game].seats[0]
    body = {"game": game, "players": seats, "seed": SEED, "moves": []}
    replay = Replay(GAMES[game], ReplayRequest.read(body))
    list(replay.events())  # deals the cards
    table = replay.table
    mover = table.to_move[0]
    move = as_json(table.legal_moves(mover)[0])
    return Opening(game, GAMES[game].name, seats, mover, move)


def _for_each_game(value: Callable[[Opening], Json], description: str) -> Json:
    return {
        opening.game: _example(opening.name, value(opening), description)
        for opening in map(_opening, GAMES)
    }


def _for_friends(value: Json, description: str) -> Json:
    return {"friends": _example("With friends", value, description)}


def _example(summary: str, value: Json, description: str) -> Json:
    return {"summary": summary, "description": description, "value": value}


def _new_games() -> Json:
    alone = "Against bots. Keep the reply's `id`, and give your seat's token to Authorize."
    together = "Others take the open seats. Keep the reply's `id` and `owner_token`."
    friends = _opening(next(iter(GAMES))).with_friends()
    return _for_each_game(Opening.against_bots, alone) | _for_friends(friends, together)


SAME_NAME = "For a game created with the example of this name."
KEEP_KEY = "Give the reply's `key` to Authorize, as the token."
ANALYSED = 'Or send `{"game_id": …}` of a finished game. Read the answer with the new `id`.'

# By the route's operation.
EXAMPLES: dict[str, Callable[[], Json]] = {
    "create_game": _new_games,
    "make_move": lambda: _for_each_game(
        lambda opening: opening.move, f"{SAME_NAME} The reply's `legal_moves` has the next."
    ),
    "set_autoplay": lambda: _for_each_game(lambda _: {"bot": RANDOM}, SAME_NAME),
    "join_game": lambda: _for_friends({"name": "Guest"}, SAME_NAME),
    "start_game": lambda: _for_friends({"bot": RANDOM}, f"{SAME_NAME} Takes its `owner_token`."),
    "replay_from_seed": lambda: _for_each_game(
        Opening.record, "A game with choices goes as far as `moves`, and any other to its end."
    ),
    "create_simulation": lambda: _for_each_game(
        lambda opening: opening.setup([RANDOM] * opening.seats) | {"games": 1000},
        "Read the answer with the reply's `id`.",
    ),
    "create_analysis": lambda: {
        game: example
        for game, example in _for_each_game(Opening.record, ANALYSED).items()
        if not why_not_analysable(GAMES[game])
    },
    "create_player": lambda: {"player": _example("A player", {"name": "Team 7"}, KEEP_KEY)},
    "create_contest": lambda: _for_each_game(
        lambda one: {
            "name": "Cup",
            "game": one.game,
            "seats": one.seats,
            "games": 100,
            "house": [RANDOM],
        },
        "Keep the reply's `id`, `owner_token` and `entry_code`.",
    ),
    "enter_contest": lambda: {
        "code": _example("With a code", {"entry_code": "ABCDEFGH23"}, "Needs a player's key.")
    },
    "get_views": lambda: {
        "none": _example("No games", {"games": []}, 'Add `{"id": …, "token": …}` for each game.')
    },
}
