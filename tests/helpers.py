"""What many tests share."""

import json
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from threading import Barrier

from click.testing import CliRunner

from cardfold.bots import next_bot_move
from cardfold.cli import main
from cardfold.engine.replay import Replay
from cardfold.games import GAMES
from cardfold.input.base import read
from cardfold.input.requests import ReplayRequest
from workers.turns import play_turns

ROOT = Path(__file__).parents[1]
DECKS = {game: import_module(f"cardfold.games.{game}.deck").DECK for game in GAMES}
EXAMPLE_GAMES = f"{ROOT}/examples/goofspiel.py, {ROOT}/examples/high_bids.py"


def vectors(name):
    lines = (ROOT / "tests" / "vectors" / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def loaded(game, players, seed="test", **more):
    """A body for a replay, with its defaults filled in."""
    return read(ReplayRequest().load, {"game": game, "players": players, "seed": seed} | more)


def replay_of(body, autopilot=None):
    return Replay(GAMES[body["game"]], body, autopilot)


def play_out(body):
    """The last table of a game of bots, played on the plain rules."""
    replay = replay_of(body, next_bot_move)
    for _ in replay.events():
        pass
    return replay.table


def at_once(tasks):
    """The results of functions that all start at the same moment."""
    start = Barrier(len(tasks))
    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(lambda task: (start.wait(), task())[1], tasks))


def run_bots(store, game):
    """Do a bots' worker's part until a human has to move."""
    while store.log.load(game.id).table.bots_to_move:
        play_turns(store, game.id)


def contents(store):
    """All that is stored, apart from what the service counts about itself."""
    names = (name for name in store.redis.keys("cardfold:*") if b"{service}" not in name)
    return {name: store.redis.dump(name) for name in names}


def cardfold(*arguments, **more):
    """Run the command in this process."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **more)
