"""`cardfold.simulate`."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cached_property
from threading import Event

import numpy as np

from cardfold.engine import InvalidInput, Json
from cardfold.engine.events import RANDOM
from cardfold.engine.specs import SimulationSpec
from cardfold.input.fields import Boolean, Integer, read_field
from cardfold.input.from_python import as_sent
from cardfold.input.requests import SimulationRequest
from cardfold.lookup import GameLike, load_game
from cardfold.machine import CORES
from cardfold.players.function import Choose
from cardfold.simulation.chunks import Chunk, Plan
from cardfold.simulation.counting import tally_of
from cardfold.simulation.runner import run
from cardfold.simulation.scribes import Columns, DecisionColumns, joined
from cardfold.simulation.spreadsheet import columns_of
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally


class Run:
    """A simulation that has been played. `summary` is the API's."""

    def __init__(self, spec: SimulationSpec, tally: Tally, chunks: list[Chunk]) -> None:
        self.seed = spec.seed or ""
        self.summary: Json = summarise(spec, tally)
        self._game, self._played = spec.game, [chunk.played[0] for chunk in chunks]
        self._decisions = [part for chunk in chunks for part in chunk.notes.get("decisions", ())]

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

    @cached_property
    def decisions(self) -> Columns:
        """The columns of `--decisions x.parquet`, as numpy arrays with an entry for each move."""
        if not self._decisions:
            raise InvalidInput("This run kept no decisions. Simulate with `decisions=True`.")
        columns, self._decisions = joined(self._decisions), []
        names = np.array([player["kind"] for player in self.summary["players"]], object)
        return columns | {"bot": names[columns["bot"]]}


def simulate(
    game: GameLike | None = None,
    /,
    *,
    players: int | Sequence[str | Mapping[str, object] | Choose],
    games: int,
    seed: str | int | None = None,
    jobs: int = CORES,
    decisions: bool = False,
    **fields: object,
) -> Run:
    """Play many deals here and now. The other fields are those of `POST /v1/simulations`.

    A player is a built-in bot, or any `choose(view, rng)`, which is called in this thread.
    """
    found = load_game(game, fields)
    listed = list(players) if isinstance(players, list | tuple) else []
    seated = [RANDOM if callable(player) else player for player in listed] or players
    seed = secrets.token_hex(8) if seed is None else seed
    body = {"game": found.id, "players": seated, "games": games, "seed": seed, **fields}
    spec = SimulationRequest.read(as_sent(body))
    cores = read_field("jobs", Integer(1, 1024), jobs)
    functions = {seat: player for seat, player in enumerate(listed) if callable(player)}
    spec = spec.with_kinds(_names_of(functions))
    scribes = (
        {"decisions": DecisionColumns} if read_field("decisions", Boolean(), decisions) else {}
    )
    plan, tally, kept = Plan.of(spec, functions)._replace(scribes=scribes), Tally(), []
    with closing(run(plan, cores, Event())) as chunks:
        for chunk in chunks:
            tally.add(tally_of(*chunk.played))
            kept.append(chunk)
    return Run(spec, tally, kept)


def _names_of(functions: Mapping[int, Choose]) -> dict[int, str]:
    """Each as on the command line. Different ones of one name are numbered."""
    names, namesakes = {}, dict[str, list[object]]()
    for seat, function in functions.items():
        named = function if hasattr(function, "__name__") else type(function)
        name = f"{getattr(named, '__module__', None) or ''}:{named.__name__}"
        if function not in (seen := namesakes.setdefault(name, [])):
            seen.append(function)
        number = seen.index(function) + 1
        names[seat] = name if number == 1 else f"{name} ({number})"
    return names
