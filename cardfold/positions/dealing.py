"""Positions from a seed or a record: the very games that the service plays."""

import secrets
from collections.abc import Mapping

from cardfold.engine import Game, Json, invalid
from cardfold.engine.replay import Replay
from cardfold.engine.words import quote
from cardfold.input.from_python import as_sent
from cardfold.input.requests import LocalReplayRequest
from cardfold.lookup import GameLike, by_name, load_game
from cardfold.positions.position import History, Position


def deal(game: GameLike | None = None, /, **fields: object) -> Position:
    """A game at its deal, or after `moves`. The fields are a record's, and `seed` may be left out.

    The game is an id, a name, a Game, or a file. As the keyword `game`, which may well come
    from a record, text is only ever an id or a name.
    """
    found = load_game(game, fields)
    body = as_sent(fields)
    if body.get("moves") is None:
        body["moves"] = []  # or a game without choices would play on
    if body.get("seed") is None and not body["moves"]:
        body["seed"] = secrets.token_hex(16)
    return _played(found, body)


def replay(record: Mapping[str, object]) -> Position:
    """The position in which a record ends, as `POST /v1/replays` plays it."""
    if not isinstance(body := as_sent(record), dict):
        raise invalid({"body": [f"Must be an object, not {quote(body)}."]})
    return _played(by_name(body.get("game")), body)


def _played(game: Game, body: Json) -> Position:
    played = Replay(game, LocalReplayRequest.read(body | {"game": game.id}))
    log = list(played.events())
    return Position(played.table, History(None, log))
