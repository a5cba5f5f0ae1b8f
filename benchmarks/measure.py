"""Timing, and printing what was found."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from statistics import median

import psutil

from cardfold.engine.draft import Draft, game_created
from cardfold.engine.events import Seat
from cardfold.engine.specs import GameSpec, SimulationSpec
from cardfold.games import GAMES
from cardfold.input.requests import SimulationRequest

MOST_STOLEN = 0.1


def simulation(game: str, players: object, **more: object) -> SimulationSpec:
    body = {"game": game, "players": players, "seed": "bench", "games": 1} | more
    return SimulationRequest.read(body)


def dealt(spec: GameSpec, deal: int) -> Draft:
    game, seats = GAMES[spec.game], list(map(Seat, spec.kinds))
    return Draft.create(game, game_created(game, spec, seats, deal=deal))


def rate(work: Callable[[], float]) -> float:
    """How many a second, of whatever `work` counts."""
    began = time.perf_counter()
    return work() / (time.perf_counter() - began)


def in_turns(rounds: int, *contenders: Callable[[], float]) -> list[float]:
    """The median figure of each. They take turns, so that a slow spell hits all alike."""
    figures = [[contender() for contender in contenders] for _ in range(rounds)]
    return [median(own) for own in zip(*figures, strict=True)]


def median_round(rounds: int, one: Callable[[], float], other: Callable[[], float]) -> list[float]:
    """The figures of the round with the median ratio. For near rivals, which drift would blur."""
    figures = [[one(), other()] for _ in range(rounds)]
    return sorted(figures, key=lambda pair: pair[0] / pair[1])[rounds // 2]


@contextmanager
def minding_the_host() -> Iterator[None]:
    """A virtual machine's cores can be given to others, and no figure of time then holds."""
    before = psutil.cpu_times()
    yield
    after = psutil.cpu_times()
    stolen = after.steal - before.steal
    used = sum(after[:3]) - sum(before[:3])  # user, nice and system
    if (share := stolen / (stolen + used or 1)) > MOST_STOLEN:
        print(f"  Run it again: the host withheld {share:.0%} of the CPU time that was wanted.")


def percentile(values: Iterable[float], percent: int) -> float:
    ranked: Sequence[float] = sorted(values)
    return ranked[-(-len(ranked) * percent // 100) - 1]


def show(what: str, figure: str, detail: str = "") -> None:
    print(f"  {what:<54}{figure:>10}   {detail}".rstrip(), flush=True)


def show_ratio(what: str, ours: float, theirs: float, unit: str) -> None:
    show(what, f"{ours / theirs:.2f}×", f"{ours:,.0f} against {theirs:,.0f} {unit}")
