"""Where a game was won and lost: each move of a record, as the game's evaluator judges it."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, Protocol, cast

from cardfold import compiled
from cardfold.engine import Json
from cardfold.engine.replay import Replay
from cardfold.engine.table import Table
from cardfold.engine.views import local_view, moves_in
from cardfold.games import GAMES
from cardfold.input.base import read
from cardfold.input.from_python import as_sent
from cardfold.input.requests import AnalysisRequest
from cardfold.lookup import game_named


class Evaluator(Protocol):
    """The kernel of a game that `is_analysable`. The same question always gets the same answer."""

    def appraise(self, view: Json) -> list[float]:
        """The seat's chance to win after each of its legal moves, from its view alone."""

    def chances(self, table: Table) -> list[float]:
        """Each seat's chance to win an unfinished game, with the cards open."""


def analyse(record: Mapping[str, Any]) -> Json:
    """`{moves}`, as `/v1/analyses` gives them. The record may be cut short."""
    return {"moves": list(judge(request_for(as_sent(record))))}


def request_for(record: object) -> Json:
    if isinstance(record, dict) and record.get("game") is not None:
        game_named(record["game"])  # loads CARDFOLD_GAMES, so that the refusal is the right one
    return read(AnalysisRequest().load, record)


def judge(request: Json, only: slice = slice(None)) -> Iterator[Json]:
    """All the moves are played first, so that an illegal one is refused before any is judged."""
    game = GAMES[request["game"]]
    replay = Replay(game, request)
    played = [(event, replay.table) for event in replay.events()]
    tables = list({table.seq: table for _, table in played[1:]}.values())  # the deal, each move
    moves = moves_in(event for event, _ in played)
    evaluator = cast(Evaluator, compiled.load(game.kernel))
    for move, (before, after) in list(zip(moves, pairwise(tables), strict=True))[only]:
        yield _judge_move(evaluator, before, move, after)


def _judge_move(evaluator: Evaluator, before: Table, move: Json, after: Table) -> Json:
    seat = move.pop("seat")
    view = local_view(before, seat)
    legal, chances = view["legal_moves"], evaluator.appraise(view)
    options = [{"move": one, "chance": chance} for one, chance in zip(legal, chances, strict=True)]
    return {
        "seat": seat,
        "move": move,
        "options": sorted(options, key=lambda option: -option["chance"]),
        "loss": max(chances) - chances[legal.index(move)],
        "chances": _shares(after) if after.finished else evaluator.chances(after),
    }


def _shares(finished: Table) -> list[float]:
    """The winners split the win, and in a draw all do."""
    assert finished.result
    seats = range(len(finished.seats))
    winners = finished.result["winners"] or seats
    return [(seat in winners) / len(winners) for seat in seats]
