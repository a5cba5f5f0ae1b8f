"""What the tests of the API share."""

from itertools import islice

from service.store import keys
from tests.client import frames


def formats(store, game):
    return {fields[b"format"] for _, fields in store.redis.xrange(keys.game(game.id, "events"))}


def streamed(game, caller, count):
    query = "" if caller is None else f"?token={game.token(caller)}"
    with game.api.target.test_client().get(f"{game.path}/stream{query}") as response:
        lines = (line for chunk in response.response for line in chunk.splitlines())
        return list(islice(frames(lines), count))
