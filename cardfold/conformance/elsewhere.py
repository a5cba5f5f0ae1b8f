"""Playing the samples again in other processes, as workers and later readers will."""

import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from subprocess import run

import msgspec

from cardfold import own_games
from cardfold.bots import bot_move
from cardfold.children import python
from cardfold.conformance.samples import Sample
from cardfold.engine import Event, Game, Json, Move, MoveEvent
from cardfold.engine.events import RANDOM
from cardfold.engine.replay import first_difference
from cardfold.engine.table import evolve, fold_log
from cardfold.engine.values import encode
from cardfold.games import GAMES

HASH_SEEDS = ("1", "2", "3", "4")  # as one may by chance order a small set as we do
BOTS_TURNS = 3  # in which they are asked, as they may be slow
ADVICE = "Sort a set before you take its order, and keep nothing outside the state."


class Played(msgspec.Struct):
    events: list[msgspec.Raw]
    moves: list[list[Json]]  # before each move, as `_moves_at` gives them


def first_to_differ(game: Game, samples: Sequence[Sample]) -> tuple[Sample, str] | None:
    logs = encode([{"events": s.events, "moves": list(_moves_at(game, s.events))} for s in samples])
    with ThreadPoolExecutor(2) as pool:
        for told in pool.map(partial(_ask, game, logs), HASH_SEEDS):
            if told:
                number, _, why = told.partition(" ")
                return samples[int(number)], f"There, {why}"
    return None


def _moves_at(game: Game, log: Sequence[Event]) -> Iterator[list[Move]]:
    """The legal ones, which bots pick from by position, and early on those of its own bots."""
    table = fold_log(game, log[:1])
    for event in log[1:]:
        if isinstance(event, MoveEvent):
            bots = () if game.kernel or table.turn > BOTS_TURNS else game.bots
            chosen = (bot_move(table, event.seat, bot) for bot in bots if bot != RANDOM)
            yield [*table.legal_moves(event.seat), *chosen]
        table = evolve(table, event)


def _ask(game: Game, logs: bytes, hash_seed: str) -> str:
    command = python(__name__, game.id, own_games.source_of(game) or "")
    ran = run(
        command, input=logs, capture_output=True, env=os.environ | {"PYTHONHASHSEED": hash_seed}
    )
    failure = ran.stderr.decode(errors="replace")[-2000:]
    return f"0 it fails.\n{failure}" if ran.returncode else ran.stdout.decode(errors="replace")


def main(game_id: str, source: str) -> None:
    """Prints the number of the first sample that differs, and how."""
    out, sys.stdout = sys.stdout, sys.stderr
    game = own_games.load(source) if source else GAMES[game_id]
    logs = msgspec.json.decode(sys.stdin.buffer.read(), type=list[Played])
    for number, played in reversed(list(enumerate(logs))):  # so that no game follows the same one
        if why := _difference(game, played):
            out.buffer.write(f"{number} {why}\n{ADVICE}".encode(errors="backslashreplace"))
            return


def _difference(game: Game, played: Played) -> str | None:
    log = [game.decode_event(bytes(event)) for event in played.events]
    if why := first_difference(game, log):
        return why
    for ours, theirs in zip(_moves_at(game, log), played.moves, strict=True):
        if ours != (given := list(map(game.move_from, theirs))):
            return f"the legal moves, and after them any bots' moves, are {ours}, and not {given}."
    return None
