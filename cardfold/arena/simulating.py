"""`cardfold.simulate`."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cached_property
from threading import Event
from typing import Any

import numpy as np

from cardfold.arena import runs
from cardfold.arena.guest import Policy
from cardfold.arena.own_bot import Choose
from cardfold.engine import Json
from cardfold.engine.events import RANDOM
from cardfold.input.base import read, within
from cardfold.input.fields import Integer
from cardfold.input.from_python import as_sent
from cardfold.input.requests import SimulationRequest
from cardfold.lookup import GameLike, game_among
from cardfold.machine import CORES
from cardfold.simulation.chunks import Played
from cardfold.simulation.counting import tally_of
from cardfold.simulation.spreadsheet import Columns, columns_of
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally


class Run:
    """A simulation that has been played. `summary` is the API's."""

    def __init__(self, request: Json, tally: Tally, played: list[Played]) -> None:
        self.seed: str = request["seed"]
        self.summary: Json = summarise(request, tally)
        self._game, self._played = request["game"], played

    def __repr__(self) -> str:
        games = sum(self.summary["outcomes"].values())
        return f"<Run of {games:,} games of {self._game}, seed {self.seed!r}>"

    @cached_property
    def games(self) -> Columns:
        """The columns of `--csv`, as numpy arrays with an entry for each game."""
        names = [player["kind"] for player in self.summary["players"]]
        parts = [columns_of(played, names) for played in self._played]
        self._played = []
        return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def simulate(
    game: GameLike | None = None,
    /,
    *,
    players: int | Sequence[str | Mapping[str, Any] | Choose],
    games: int,
    seed: str | int | None = None,
    jobs: int = CORES,
    **fields: Any,
) -> Run:
    """Play many deals here and now. The other fields are those of `POST /v1/simulations`.

    A player is a built-in bot, or any `choose(view, rng)`, which is called in this thread.
    """
    found = game_among(game, fields)
    listed: list[Any] = list(players) if isinstance(players, list | tuple) else []
    seated = [RANDOM if callable(player) else player for player in listed] or players
    seed = secrets.token_hex(8) if seed is None else seed
    body = {"game": found.id, "players": seated, "games": games, "seed": seed, **fields}
    request = read(SimulationRequest().load, as_sent(body))
    cores = read(_load_jobs, as_sent(jobs))["jobs"]
    _seat_functions(request["players"], listed)
    tally, played = Tally(), []
    with closing(runs.play(runs.simulation(request, Policy()), cores, Event())) as chunks:
        for chunk in chunks:
            tally.add(tally_of(*chunk.played))
            played += chunk.played
    return Run(request, tally, played)


def _load_jobs(jobs: object) -> Json:
    return {"jobs": within("jobs", Integer(1, 1024).deserialize, jobs)}


def _seat_functions(players: list[Json], listed: Sequence[object]) -> None:
    """Each is named as on the command line. Different ones of one name are numbered."""
    namesakes: dict[str, list[object]] = {}
    for player, function in zip(players, listed, strict=False):
        if callable(function):
            named = function if hasattr(function, "__name__") else type(function)
            name = f"{getattr(named, '__module__', None) or ''}:{named.__name__}"
            if function not in (seen := namesakes.setdefault(name, [])):
                seen.append(function)
            number = seen.index(function) + 1
            player.update(kind=name if number == 1 else f"{name} ({number})", function=function)
