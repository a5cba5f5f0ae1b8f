"""What the tests of the API share."""

from itertools import islice

from tests.client import frames


def streamed(game, caller, count):
    query = "" if caller is None else f"?token={game.token(caller)}"
    with game.api.target.test_client().get(f"{game.path}/stream{query}") as response:
        lines = (line for chunk in response.response for line in chunk.splitlines())
        return list(islice(frames(lines), count))
