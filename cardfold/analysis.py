"""Where a game was won and lost: each move of a record, as the game's evaluator judges it."""

from collections.abc import Iterator, Mapping
from itertools import islice, pairwise

import numpy as np

from cardfold import compiled
from cardfold.compiled.kernel import Array, Evaluator
from cardfold.engine import Game, Generator, Json, Table
from cardfold.engine.replay import Replay
from cardfold.engine.specs import Record
from cardfold.engine.views import local_view, moves_in
from cardfold.games import GAMES
from cardfold.input.from_python import as_sent
from cardfold.input.requests import AnalysisRequest
from cardfold.players.playouts import futures, payoffs_after, try_moves, worlds

PLAYOUTS = 1_200  # for all the moves of a turn, unless that leaves too few worlds or too many
FEWEST_WORLDS, MOST_WORLDS = 12, 200
MOST = 5_000  # playouts, however many moves there are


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
    evaluator = (game.kernel and compiled.load(game.kernel).evaluator) or Playouts(game)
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
        "chances": _final(after) if after.finished else evaluator.chances(after),
    }


def _final(table: Table) -> list[float]:
    paid = table.game.payoffs_at(table.result or {}, len(table.seats))
    return _as_chances(table.game, np.array(paid))


def _as_chances(game: Game, payoffs: Array) -> list[float]:
    """From 0 for the lowest payoff to 1 for the highest. By default that is a share of the win."""
    low, high = game.payoff_range
    return list(map(float, ((payoffs - low) / (high - low)).round(9)))


class Playouts:
    """The evaluator of any game that has `imagine`. It takes all later moves to be random."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def appraise(self, view: Json) -> list[float]:
        moves, chance = list(map(self.game.move_from, view["legal_moves"])), _dice(view["seq"])
        count = min(max(PLAYOUTS // len(moves), FEWEST_WORLDS), MOST_WORLDS)
        imagined = islice(worlds(self.game, view, chance), max(1, min(count, MOST // len(moves))))
        paid = np.array([try_moves(one, view["seat"], moves, chance.word()) for one in imagined])
        return _as_chances(self.game, _shrunk(paid))

    def chances(self, table: Table) -> list[float]:
        chance = _dice(table.seq)
        paid = [
            payoffs_after(one, chance.word()) for one in islice(futures(table, chance), MOST_WORLDS)
        ]
        return _as_chances(self.game, np.mean(paid, axis=0))


def _dice(seq: int) -> Generator:
    return Generator("", 0, "analysis", seq)


def _shrunk(payoffs: Array) -> Array:
    """Each move's mean over the worlds, drawn toward that of all by the share that is only noise.

    Or else the luckiest of many moves would make any other look like a blunder.
    """
    (count, moves), means = payoffs.shape, payoffs.mean(axis=0)
    if count >= MOST_WORLDS // 2 or not means.std():
        return np.asarray(means)
    residues = payoffs - means - payoffs.mean(axis=1)[:, None] + means.mean()
    noise = (residues**2).sum() / ((count - 1) * (moves - 1) * count) if count > 1 else np.inf
    return np.asarray(means.mean() + max(0, 1 - noise / means.var(ddof=1)) * (means - means.mean()))
