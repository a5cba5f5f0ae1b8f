"""A bot as the command names it, for a `Client` to play with."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from random import Random
from threading import Event

from cardfold import compiled, players
from cardfold.client.games import Choose
from cardfold.engine import Generator, Json, Unusable, as_json
from cardfold.engine.events import RANDOM
from cardfold.input.players import KINDS, read_bot
from cardfold.lookup import load_game
from cardfold.players.channel import Broken
from cardfold.players.names import check, is_own
from cardfold.players.process import process_class


@contextmanager
def as_function(name: str, game: str = "", move_seconds: float | None = None) -> Iterator[Choose]:
    """A user's bot runs in a process of its own meanwhile. It is started again if it breaks."""
    check(name, KINDS)
    if not is_own(name):
        yield _built_in(name, game)
        return

    def choose(view: Json, rng: Random) -> Json:
        try:
            move: Json = json.loads(bot.ask(view, rng.getrandbits(64)))
        except Broken:
            bot.close()
            raise
        return move

    warn = partial(print, name, file=sys.stderr)
    with closing(process_class(name)(name, game, move_seconds, Event(), warn)) as bot:
        try:
            bot.start()
        except Broken as why:
            raise Unusable(f"{name} {why}") from None
        yield choose


def _built_in(name: str, game_id: str) -> Choose:
    if name.lower() == RANDOM:  # which needs no rules
        return lambda view, rng: rng.choice(view["legal_moves"])
    game = load_game(None, {"game": game_id})
    if players.needs_kernel(game, bot := read_bot(game, "bot", name)):
        compiled.load(str(game.kernel))  # now, when no clock is running

    def choose(view: Json, rng: Random) -> Json:
        chance = Generator(str(rng.getrandbits(64)), 0, "", 0)
        move = players.choose(game, bot, view, chance) if game.choices else view["legal_moves"][0]
        return dict(as_json(move))

    return choose
