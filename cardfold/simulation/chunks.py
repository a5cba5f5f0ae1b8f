"""Playing a range of deals among built-in bots: on the game's kernel, if it has one."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardfold import compiled
from cardfold.bots import next_bot_move
from cardfold.compiled.kernel import Deals, Figures, mask
from cardfold.engine import Game, Json
from cardfold.engine.limits import WHOLE_WIN
from cardfold.engine.replay import Replay
from cardfold.games import GAMES
from cardfold.simulation.summary import seating

Lineups = NDArray[Any]  # for each game and seat, which of the players sits there


class Played(NamedTuple):
    game_id: str
    first_deal: int
    seats: int
    figures: Figures
    players: Lineups | None  # None if in order

    @property
    def game(self) -> Game:
        return GAMES[self.game_id]

    def shares(self) -> NDArray[Any]:
        """For each game and seat, its parts of a WHOLE_WIN."""
        won = self.figures["winners"].astype(np.int64)[:, None] >> np.arange(self.seats) & 1
        shares: NDArray[Any] = won * WHOLE_WIN // np.maximum(1, won.sum(axis=1, keepdims=True))
        return shares


def play(request: Json, first_deal: int, games: int) -> Played:
    players = lineups(request, first_deal, games)
    if GAMES[request["game"]].kernel:
        return on_kernel(request, request["players"], first_deal, games, players)
    results = [plain_result(request, deal) for deal in range(first_deal, first_deal + games)]
    return from_results(request, first_deal, results, players)


def on_kernel(
    request: Json, entrants: Sequence[Json], first_deal: int, games: int, players: Lineups | None
) -> Played:
    game = GAMES[request["game"]]
    assert game.kernel
    kinds = np.array([game.bots.index(entrant["kind"]) for entrant in entrants], np.uint8)
    bots = np.tile(kinds, (games, 1)) if players is None else kinds[players]
    figures = compiled.load(game.kernel).play(Deals(game.set_up(request, first_deal), bots))
    return Played(game.id, first_deal, len(request["players"]), figures, players)


def warm_up(game: Game) -> None:
    """So that a first compilation is not taken for the games' pace."""
    if game.kernel:
        compiled.load(game.kernel)
        compiled.load(compiled.SEATING)


def lineups(request: Json, first_deal: int, games: int) -> Lineups | None:
    return shuffled(request, first_deal, games) if request["shuffle_seats"] else None


def shuffled(request: Json, first_deal: int, games: int) -> Lineups:
    if not GAMES[request["game"]].kernel:  # then nothing else needs the compiler
        return np.array([seating(request, deal) for deal in range(first_deal, first_deal + games)])
    from cardfold.compiled.chance import key
    from cardfold.compiled.seating import shuffled_seats

    compiled.load(compiled.SEATING)
    return shuffled_seats(key(request["seed"], "seats"), first_deal, games, len(request["players"]))


def plain_result(request: Json, deal: int) -> Mapping[str, Any]:
    players = [request["players"][n] for n in seating(request, deal)]
    body = request | {"players": players, "deal": deal, "moves": []}
    replay = Replay(GAMES[request["game"]], body, next_bot_move)
    deque(replay.events(), maxlen=0)
    assert replay.table.result
    return replay.table.result


def from_results(
    request: Json, first_deal: int, results: Sequence[Mapping[str, Any]], players: Lineups | None
) -> Played:
    """Games that the plain rules played, as a kernel would give them."""
    game = GAMES[request["game"]]
    rows = [figures_of(game, result) for result in results]
    figures = {name: np.array([row[name] for row in rows], np.int64) for name in rows[0]}
    return Played(game.id, first_deal, len(request["players"]), figures, players)


def figures_of(game: Game, result: Mapping[str, Any]) -> Json:
    return {
        "outcome": list(game.outcomes).index(result["outcome"]),
        "winners": mask(result["winners"]),
        "rounds": result["rounds"],
        **{figure.name: figure.of(result) for figure in game.figures},
    }
