"""Playing the samples again in other processes, as workers and later readers will."""

import os
import pickle
import sys
from collections.abc import Iterator, Sequence
from subprocess import run

from cardfold import own_games
from cardfold.children import python
from cardfold.conformance.samples import Broken, Sample, quick_bots, spell_record
from cardfold.engine import Event, Game, Move, MoveEvent
from cardfold.engine.events import RANDOM
from cardfold.engine.replay import first_difference
from cardfold.engine.table import evolve, fold_log
from cardfold.engine.values import encode
from cardfold.games import GAMES
from cardfold.players import bot_move

HASH_SEEDS = ("1", "2", "3", "4")  # as one may by chance order a small set as we do
BOTS_TURNS = 3  # in which they are asked, as they may be slow
ADVICE = "Sort a set before you take its order, and keep nothing outside the state."


def records_replay_elsewhere(game: Game, samples: Sequence[Sample]) -> None:
    """Records replay in another process, where sets have another order."""
    command = python(__name__, game.id, own_games.source_of(game) or "")
    logs = [
        (spell_record(s.record), [*map(encode, s.events)], [*_moves_at(game, s.events)])
        for s in samples
    ]
    for hash_seed in HASH_SEEDS:
        settings = os.environ | {"PYTHONHASHSEED": hash_seed}
        ran = run(command, input=pickle.dumps(logs[::-1]), capture_output=True, env=settings)
        if ran.returncode:
            raise Broken(ran.stderr.decode(errors="replace").rstrip()[-4000:])


def _moves_at(game: Game, log: Sequence[Event]) -> Iterator[list[Move]]:
    """The legal ones, which bots pick from by position, and early on those of its own bots."""
    table = fold_log(game, log[:1])
    for event in log[1:]:
        if isinstance(event, MoveEvent):
            bots = () if game.kernel or table.turn > BOTS_TURNS else quick_bots(game)
            chosen = (bot_move(table, event.seat, bot) for bot in bots if bot != RANDOM)
            yield [*table.legal_moves(event.seat), *chosen]
        table = evolve(table, event)


def main(game_id: str, source: str) -> None:
    """The samples come in reverse, so that none follows the one that it did before."""
    game = own_games.load(source) if source else GAMES[game_id]
    for sample, stored, moves in pickle.load(sys.stdin.buffer):
        if why := first_difference(game, log := list(map(game.decode_event, stored))):
            sys.exit(f"There, {why}\n{ADVICE}\n{sample}")
        for here, there in zip(_moves_at(game, log), moves, strict=True):
            if here != there:
                why = f"the legal moves, and after them any bots' moves, are {here}, not {there}."
                sys.exit(f"There, {why}\n{ADVICE}\n{sample}")
