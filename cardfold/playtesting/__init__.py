"""Is it a good game? Bots play it, and a report says what they found, with intervals.

effort.py sizes the work, scribes.py watches each game, measures.py adds them up, and findings.py
puts that into words.
"""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import product
from threading import Event, Timer
from typing import Any

import numpy as np

from cardfold.compiled.kernel import Array
from cardfold.engine import Game, Json, invalid, limits, replace
from cardfold.engine.events import RANDOM
from cardfold.engine.specs import PlayerSpec, SimulationSpec
from cardfold.input.fields import Integer, read_field
from cardfold.input.from_python import as_sent
from cardfold.input.requests import SimulationRequest
from cardfold.lookup import GameLike, load_game
from cardfold.machine import CORES
from cardfold.playtesting.effort import Effort, efforts_for
from cardfold.playtesting.findings import differences, findings
from cardfold.playtesting.measures import Measures
from cardfold.playtesting.scribes import Choices, Leads, Payoffs
from cardfold.simulation.chunks import Plan
from cardfold.simulation.runner import run
from cardfold.simulation.scribes import Scribe

MOST_VARIANTS = 24
MOST_SECONDS = 150  # unless `games` is given, as rules and bots may be far slower than is usual
Progress = Callable[[float], None]  # is told the share that is done


def playtest(
    game: GameLike | None = None,
    /,
    *,
    seats: int | None = None,
    games: int | None = None,
    seed: str | int | None = None,
    options: Mapping[str, object] | None = None,
    layout: Mapping[str, object] | None = None,
    vary: Mapping[str, Sequence[object]] | None = None,
    jobs: int = CORES,
    progress: Progress = lambda _: None,
) -> Any:
    """The report. With `vary`, which lists values of options or `seats`, one for each variant."""
    rules, cores = load_game(game), read_field("jobs", Integer(1, 1024), jobs)
    asked: Json = {"games": 1 if games is None else games, "layout": layout}
    asked["seed"] = secrets.token_hex(8) if seed is None else seed
    variants = list(_variants(rules, asked, seats, options or {}, vary or {}))
    specs, reports = [spec for _, spec in variants], []
    for number, effort in enumerate(efforts_for(rules, specs, is_sized=games is not None)):
        seconds = MOST_SECONDS / len(specs) if games is None else None
        tell = partial(_tell_part, progress, number, len(specs))
        reports.append(_report(rules, specs[number], effort, _Runs(cores, seconds, tell)))
    if not vary:
        return reports[0]
    entries = zip(variants, reports, differences(reports), strict=True)
    return [{"variant": v[0], "report": one, "differences": apart} for v, one, apart in entries]


def _tell_part(progress: Progress, part: int, parts: int, done: float) -> None:
    progress((part + done) / parts)


def _variants(
    game: Game,
    asked: Json,
    seats: int | None,
    options: Mapping[str, object],
    vary: Mapping[str, Any],
) -> Iterator[tuple[Json, SimulationSpec]]:
    axes = {
        "seats" if name == "players" else name: values for name, values in as_sent(vary).items()
    }
    if not all(isinstance(values, list) and values for values in axes.values()):
        raise invalid({"vary": ["Must have a list of values for each name."]})
    if (count := int(np.prod([float(len(values)) for values in axes.values()]))) > MOST_VARIANTS:
        raise invalid(
            {"vary": [f"That makes {count:,} variants, and the most is {MOST_VARIANTS}."]}
        )
    for values in product(*axes.values()):
        varied = dict(zip(axes, values, strict=True))
        typed = varied.pop("seats", game.usual_seats if seats is None else seats)
        players = read_field("seats", Integer(1, limits.SEATS), typed)
        body = {"game": game.id, "players": players, "options": {**options, **varied}}
        spec = SimulationRequest.read(as_sent(asked | body))
        yield {name: (spec.options | {"seats": players})[name] for name in axes}, spec


class _Runs:
    """The runs of one report, which share its time and its progress."""

    def __init__(self, cores: int, seconds: float | None, progress: Progress) -> None:
        self.cores, self.seconds, self.progress, self.done = cores, seconds, progress, 0.0
        self.ran_out = False

    def notes(self, plan: Plan, share: float) -> Iterator[dict[str, list[Any]]]:
        timer, games = Timer(share * (self.seconds or 0), (stop := Event()).set), 0
        try:
            with closing(run(plan, self.cores, stop)) as chunks:
                for chunk in chunks:
                    if self.seconds and not games:  # so that there is something to report
                        timer.start()
                    games += chunk.games
                    self.progress(self.done + share * games / plan.spec.games)
                    yield chunk.notes
        finally:
            timer.cancel()
        self.done, self.ran_out = self.done + share, self.ran_out or games < plan.spec.games


def _report(game: Game, spec: SimulationSpec, effort: Effort, runs: _Runs) -> Json:
    seats, bot = len(spec.players), PlayerSpec(effort.bot)
    measures = Measures(seats)

    def among_equals(first: int, games: int, **scribes: type[Scribe]) -> Plan:
        some = replace(spec, players=(bot,) * seats, first_deal=first, games=games)
        return Plan(some, some.players, [None], scribes=scribes, most_moves=effort.most_moves)

    followed = min(effort.followed, effort.games)
    for plan, share in (
        (among_equals(0, followed, choices=Choices, leads=Leads), 0.3),
        (among_equals(followed, effort.games - followed, choices=Choices), 0.5),
    ):
        for notes in runs.notes(plan, share):
            measures.add(notes["choices"], notes.get("leads", []))
    if effort.bot != RANDOM:
        seatings = [partial(_one_among_random, seats, entrant) for entrant in (1, 0)]
        deals = replace(spec, first_deal=effort.games, games=effort.games)
        plan = Plan(deals, [PlayerSpec(RANDOM), bot], seatings, scribes={"paid": Payoffs})
        for notes in runs.notes(plan._replace(most_moves=effort.most_moves), 0.2):
            measures.add_pairs(notes["paid"])
    facts = {"game": game.id, "players": seats, "seed": spec.seed, "options": spec.options}
    report = facts | {"bot": effort.bot} | measures.figures(game)
    return report | {"findings": list(findings(game, measures, effort, runs.ran_out))}


def _one_among_random(seats: int, entrant: int, deals: range) -> Array:
    """It takes each seat in turn."""
    return np.asarray(entrant * np.eye(seats, dtype=np.uint8)[np.array(deals) % seats])
