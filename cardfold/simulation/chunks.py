"""Playing a range of deals among built-in bots: on the game's kernel, if it has one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardfold import compiled
from cardfold.compiled.kernel import Deals, Figures, mask
from cardfold.engine import Game, Json
from cardfold.games import GAMES
from cardfold.simulation import plain
from cardfold.simulation.summary import seating


class Played(NamedTuple):
    game: Game
    first_deal: int
    seats: int
    figures: Figures
    players: NDArray[Any] | None  # for each game and seat, who sat there; None if in order


def play(request: Json, first_deal: int, games: int) -> Played:
    game = GAMES[request["game"]]
    if not game.kernel:
        deals = range(first_deal, first_deal + games)
        return from_results(request, first_deal, [plain.result_of(request, n) for n in deals])
    kinds = np.array([game.bots.index(player["kind"]) for player in request["players"]], np.uint8)
    players = _seat_players(request, first_deal, games) if request["shuffle_seats"] else None
    bots = np.tile(kinds, (games, 1)) if players is None else kinds[players]
    figures = compiled.load(game.kernel).play(Deals(game.set_up(request, first_deal), bots))
    return Played(game, first_deal, len(kinds), figures, players)


def warm_up(game: Game) -> None:
    """So that a first compilation is not taken for the games' pace."""
    if game.kernel:
        compiled.load(game.kernel)
        compiled.load(compiled.SEATING)


def _seat_players(request: Json, first_deal: int, games: int) -> NDArray[Any]:
    from cardfold.compiled.chance import key
    from cardfold.compiled.seating import shuffled_seats

    compiled.load(compiled.SEATING)
    return shuffled_seats(key(request["seed"], "seats"), first_deal, games, len(request["players"]))


def from_results(request: Json, first_deal: int, results: Sequence[Mapping[str, Any]]) -> Played:
    """Games that the plain rules played, as a kernel would give them."""
    game, deals = GAMES[request["game"]], range(first_deal, first_deal + len(results))
    rows = [figures_of(game, result) for result in results]
    figures = {name: np.array([row[name] for row in rows], np.int64) for name in rows[0]}
    players = np.array([seating(request, n) for n in deals]) if request["shuffle_seats"] else None
    return Played(game, first_deal, len(request["players"]), figures, players)


def figures_of(game: Game, result: Mapping[str, Any]) -> Json:
    return {
        "outcome": list(game.outcomes).index(result["outcome"]),
        "winners": mask(result["winners"]),
        "rounds": result["rounds"],
        **{figure.name: figure.of(result) for figure in game.figures},
    }
