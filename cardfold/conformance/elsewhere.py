"""Playing the samples again in other processes, as workers and later readers will."""

import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from subprocess import run

import msgspec

from cardfold import own_games
from cardfold.children import python
from cardfold.conformance.samples import Sample
from cardfold.engine import Game, Json, MoveEvent
from cardfold.engine.replay import first_difference
from cardfold.engine.table import evolve, fold_log
from cardfold.engine.values import encode
from cardfold.games import GAMES

HASH_SEEDS = ("1", "2", "3", "4")  # as one may by chance order a small set as we do
ADVICE = "Sort a set before you take its order, and keep nothing outside the state."


class Played(msgspec.Struct):
    events: list[msgspec.Raw]
    legal_moves: list[list[Json]]  # before each move, of its mover


def first_to_differ(game: Game, samples: Sequence[Sample]) -> tuple[Sample, str] | None:
    logs = encode([{"events": one.events, "legal_moves": _legal_moves(one)} for one in samples])
    with ThreadPoolExecutor(2) as pool:
        for told in pool.map(partial(_ask, game, logs), HASH_SEEDS):
            if told:
                number, _, why = told.partition(" ")
                return samples[int(number)], f"There, {why}"
    return None


def _legal_moves(sample: Sample) -> list[object]:
    movers = [event.seat for event in sample.events if isinstance(event, MoveEvent)]
    return [table.legal_moves(seat) for table, seat in zip(sample.tables, movers, strict=False)]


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
    created, *events = log = [game.decode_event(bytes(event)) for event in played.events]
    if why := first_difference(game, log):
        return why
    table, theirs = fold_log(game, [created]), iter(played.legal_moves)
    for event in events:
        if isinstance(event, MoveEvent):
            ours, given = (
                list(table.legal_moves(event.seat)),
                list(map(game.move_from, next(theirs))),
            )
            if ours != given:  # bots pick by position
                return f"seat {event.seat}'s legal moves are {ours}, and not {given}."
        table = evolve(table, event)
    return None
