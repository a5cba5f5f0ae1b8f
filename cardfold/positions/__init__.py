"""Games as immutable values. A seed or a record gives the very game that the service plays."""

import secrets
from collections.abc import Mapping
from random import Random

from cardfold.engine import InvalidInput
from cardfold.engine.imagining import imagined_table
from cardfold.engine.replay import Replay
from cardfold.games import GAMES
from cardfold.input.from_python import as_sent
from cardfold.input.requests import LocalReplayRequest
from cardfold.lookup import GameLike, load_game
from cardfold.positions.position import History
from cardfold.positions.position import Position as Position


def deal(game: GameLike | None = None, /, **fields: object) -> Position:
    """A game at its deal, or after `moves`. The fields are a record's, and `seed` may be left out.

    The game is an id, a name, a Game, or a file. As the keyword `game`, which may well come
    from a record, text is only ever an id or a name.
    """
    body = {"game": load_game(game, fields).id} | as_sent(fields)
    if body.get("moves") is None:
        body["moves"] = []  # or a game without choices would play on
    if body.get("seed") is None and not body["moves"]:
        body["seed"] = secrets.token_hex(16)
    return replay(body)


def replay(record: Mapping[str, object]) -> Position:
    """The position in which a record ends, as `POST /v1/replays` plays it."""
    read = LocalReplayRequest.read(as_sent(record))
    log = list((played := Replay(GAMES[read.game], read)).events())
    return Position(played.table, History(None, log))


def imagine(view: Mapping[str, object], rng: object) -> Position:
    """A position that shows the view's seat the same state, from nothing but the view.

    `rng` gives the unseen cards and all later chance. It is a `random.Random`, a generator of
    numpy's, or a seed.
    """
    if not isinstance(sent := as_sent(view), dict) or "game" not in sent:
        raise InvalidInput("This is no view: it must be an object with a `game`.")
    game = load_game(None, {"game": sent["game"]})
    return Position(imagined_table(game, sent, _seed_from(rng)), None)


def _seed_from(rng: object) -> str:
    if hasattr(rng, "getrandbits"):
        return f"{rng.getrandbits(128):032x}"
    if hasattr(rng, "bytes"):
        return str(rng.bytes(16).hex())
    if isinstance(rng, str) or hasattr(rng, "__index__"):
        return _seed_from(Random(str(rng)))
    raise InvalidInput(f"`rng` must be a random.Random, a numpy generator or a seed, not {rng!r}.")
