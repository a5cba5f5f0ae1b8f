"""Timing, and printing what was found."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import median

from cardfold.engine import Json
from cardfold.input.base import read
from cardfold.input.requests import SimulationRequest


def simulation(game: str, players: object, **more: object) -> Json:
    body = {"game": game, "players": players, "seed": "bench", "games": 1} | more
    return read(SimulationRequest().load, body)


def rate(work: Callable[[], float]) -> float:
    """How many a second, of whatever `work` counts."""
    began = time.perf_counter()
    return work() / (time.perf_counter() - began)


def in_turns(rounds: int, *contenders: Callable[[], float]) -> list[float]:
    """The median figure of each. They take turns, so that a slow spell hits all alike."""
    figures = [[contender() for contender in contenders] for _ in range(rounds)]
    return [median(own) for own in zip(*figures, strict=True)]


def percentile(values: Iterable[float], percent: int) -> float:
    ranked: Sequence[float] = sorted(values)
    return ranked[-(-len(ranked) * percent // 100) - 1]


def show(what: str, figure: str, detail: str = "") -> None:
    print(f"  {what:<54}{figure:>10}   {detail}".rstrip(), flush=True)


def show_ratio(what: str, ours: float, theirs: float, unit: str) -> None:
    show(what, f"{ours / theirs:.2f}×", f"{ours:,.0f} against {theirs:,.0f} {unit}")
