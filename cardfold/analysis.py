"""Where a game was won and lost: each move of a record, as the game's evaluator judges it."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from cardfold import compiled
from cardfold.compiled.kernel import Evaluator
from cardfold.engine import Json, Table
from cardfold.engine.replay import Replay
from cardfold.engine.specs import Record
from cardfold.engine.views import local_view, moves_in
from cardfold.games import GAMES
from cardfold.input.from_python import as_sent
from cardfold.input.requests import AnalysisRequest


def analyse(record: Mapping[str, object]) -> Json:
    """`{moves}`, as `/v1/analyses` gives them. The record may be cut short."""
    return {"moves": list(judge(AnalysisRequest.read(as_sent(record))))}


def judge(record: Record, only: slice = slice(None)) -> Iterator[Json]:
    """All the moves are played first, so that an illegal one is refused before any is judged."""
    game = GAMES[record.game]
    replay = Replay(game, record)
    played = [(event, replay.table) for event in replay.events()]
    tables = list({table.seq: table for _, table in played[1:]}.values())  # the deal, each move
    moves = moves_in(event for event, _ in played)
    evaluator = compiled.load(str(game.kernel)).evaluator
    assert evaluator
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
        "chances": (
            after.game.payoffs_at(after.result, len(after.seats))
            if after.result
            else evaluator.chances(after)
        ),
    }
