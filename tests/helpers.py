"""What many tests share."""

import json
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from threading import Barrier

from click.testing import CliRunner

from cardfold.cli import main
from cardfold.engine.play import only_move, play
from cardfold.engine.replay import Replay
from cardfold.games import GAMES
from cardfold.input.requests import ReplayRequest
from cardfold.players import bots_at, built_in
from service.clock import now
from service.games import schedule
from workers.turns import play_turns

ROOT = Path(__file__).parents[1]
DECKS = {game: import_module(f"cardfold.games.{game}.deck").DECK for game in GAMES}
EXAMPLE_GAMES = f"{ROOT}/examples/goofspiel.py, {ROOT}/examples/high_bids.py"


def vectors(name):
    lines = (ROOT / "tests" / "vectors" / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def loaded(game, players, seed="test", **more):
    """A body for a replay, with its defaults filled in."""
    return ReplayRequest.read({"game": game, "players": players, "seed": seed} | more)


def replay_of(record, players=()):
    return Replay(GAMES[record.game], record, players)


def bots_of(record):
    return [None if kind in ("human", "open") else built_in(kind) for kind in record.kinds]


def play_out(record):
    """The last table of a game of bots, played on the plain rules."""
    replay = replay_of(record, bots_of(record))
    for _ in replay.events():
        pass
    return replay.table


def move_once(draft):
    """The next move of a bot, or of a game without choices."""
    table = draft.table
    return next(
        play(draft, bots_at(table) if table.game.choices else [only_move] * len(table.seats))
    )


def at_once(tasks):
    """The results of functions that all start at the same moment."""
    start = Barrier(len(tasks))
    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(lambda task: (start.wait(), task())[1], tasks))


def run_bots(store, game):
    """Do a bots' worker's part until a human has to move."""
    while store.log.load(game.id).table.bots_to_move:
        play_turns(store, game.id)


def due(store, lane="bots"):
    """The games whose turn is due now in a lane."""
    return set(store.indexes.until(schedule.INDEXES[lane], now()))


def contents(store):
    """All that is stored, apart from what the service counts about itself."""
    names = (name for name in store.redis.keys("cardfold:*") if b"{service}" not in name)
    return {name: store.redis.dump(name) for name in names}


def cardfold(*arguments, **more):
    """Run the command in this process."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **more)
