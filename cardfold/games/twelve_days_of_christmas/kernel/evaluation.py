"""The evaluator of 12 Days of Christmas: what a move is worth, and who is winning."""

from cardfold.compiled import network
from cardfold.compiled.network import Workspace, chances_of, scores_of
from cardfold.compiled.records import blank
from cardfold.engine import Json
from cardfold.engine.table import Table
from cardfold.games.twelve_days_of_christmas.kernel.conversion import match_at, match_seen
from cardfold.games.twelve_days_of_christmas.kernel.expert import WEIGHTS
from cardfold.games.twelve_days_of_christmas.kernel.features import describe_moves, describe_seats
from cardfold.games.twelve_days_of_christmas.kernel.match import observe
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.schema import Play


def appraise(view: Json) -> list[float]:
    """The seat's chance to win after each of its legal moves, from its view alone."""
    if not view["legal_moves"]:
        return []
    seen, work, hand = blank(Observation), blank(Workspace), view["state"]["hand"]
    observe(match_seen(view)[0], view["seat"], seen)
    describe_moves(seen, work)
    estimates = chances_of(network.load(WEIGHTS / "appraiser.npz"), work)
    moves = zip(view["legal_moves"], estimates, strict=True)
    return [1.0 if move.get("cards") == hand else estimate for move, estimate in moves]


def chances(table: Table) -> list[float]:
    """Each seat's, with the hands open, but not the order of the stock."""
    [mover] = table.to_move
    if Play(table.state.hands[mover]) in table.legal_moves(mover):
        return [float(seat == mover) for seat in range(table.setup.seats)]
    work = blank(Workspace)
    describe_seats(match_at(table, False)[0]["state"], work)
    odds = [score.exp() for score in scores_of(network.load(WEIGHTS / "critic.npz"), work)]
    return [float(own / sum(odds)) for own in odds]
