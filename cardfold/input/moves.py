"""Reading a game's moves."""

import json
import time
from collections.abc import Sequence
from functools import lru_cache

from marshmallow import ValidationError, missing

from cardfold.engine import Game, Json, limits
from cardfold.engine.words import quote
from cardfold.input.base import instance, within
from cardfold.input.derived import schema_of
from cardfold.input.fields import Choice


def load_move(game: Game, data: object) -> Json:
    """The same few moves come again and again, so each is checked only once."""
    typed = json.dumps(data)
    return dict(_load_known(game, typed)) if len(typed) < 100 else _load(game, data)


@lru_cache(maxsize=4096)
def _load_known(game: Game, typed: str) -> Json:
    return _load(game, json.loads(typed))


def _load(game: Game, data: object) -> Json:
    if not isinstance(data, dict):
        raise ValidationError(f"A move must be an object with a type, not {quote(data)}.")
    types = Choice(game.move_types, required=True)
    name = str(within("type", types.deserialize, data.get("type", missing)))
    kind: type = game.move_types[name]
    move: Json = instance(schema_of(kind)).load(data)
    return move


def load_moves(game: Game, moves: Sequence[object]) -> tuple[Json, ...]:
    read: list[Json] = []
    faults: dict[int, object] = {}
    for index, move in enumerate(moves):
        if index % 8 == 7:
            let_others_run()
        try:
            read.append(load_move(game, move))
            if "seat" not in read[-1]:
                raise ValidationError({"seat": ["A move in a list needs the seat that makes it."]})
        except ValidationError as error:
            faults[index] = error.messages
            if len(faults) == limits.ERRORS:
                break
    if faults:
        raise ValidationError(faults)
    return tuple(read)


def let_others_run() -> None:
    """For long work in a web process, be it reading many moves or playing them."""
    time.sleep(1e-6)  # under gevent, only a sleep above zero polls the sockets
