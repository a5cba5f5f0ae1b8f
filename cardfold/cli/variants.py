"""`simulate --vary`: reading the variants."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from cardfold.cli.bodies import kinds_in, option_in, simulation_from
from cardfold.cli.options import Flags
from cardfold.engine import Game, Json, limits
from cardfold.engine.errors import Problem, Unusable
from cardfold.engine.specs import SimulationSpec
from cardfold.engine.words import normalise, quote
from cardfold.input.fields import whole_number

MOST = 1_000


class Variant(NamedTuple):
    values: Json
    spec: SimulationSpec


def variants_of(
    varied: Sequence[str], game: Game, flags: Flags, players: str | None, **fields: object
) -> list[Variant]:
    """Every combination, checked. With nothing varied, that is one."""
    axes = _axes(varied, [option_in(option)[0] for option in flags.options])
    variants = []
    for values in product(*axes.values()):
        typed = dict(zip(axes, values, strict=True))
        own = tuple(f"{name}={value}" for name, value in typed.items() if name != "players")
        lineup = _lineup(typed["players"], players) if "players" in typed else players
        try:
            spec = simulation_from(
                game, flags._replace(options=flags.options + own), lineup, **fields
            )
        except (Problem, Unusable) as why:
            spelled = ", ".join(map("=".join, typed.items()))
            raise (Unusable(f"With {spelled}: {why}") if typed else why) from None
        read = spec.options | {"players": whole_number(typed.get("players")) or lineup}
        variants.append(Variant({name: read[name] for name in typed}, spec))
    return variants


def _axes(varied: Sequence[str], fixed: Sequence[str]) -> dict[str, list[str]]:
    axes: dict[str, list[str]] = {}
    for typed in varied:
        name, _, listed = typed.partition("=")
        values = [value.strip() for value in listed.strip().removesuffix(",").split(",")]
        if not (name := normalise(name)) or not all(values):
            raise Unusable(f"Write --vary as NAME=A,B, like players=2,3, not {quote(typed)}.")
        if name in (*axes, *fixed):
            raise Unusable(f"{name} is given twice. List all its values in one --vary.")
        axes[name] = values
    if (count := prod(map(len, axes.values()))) > MOST:
        raise Unusable(f"That makes {count:,} variants, and the most is {MOST:,}.")
    return axes


def _lineup(typed: str, players: str | None) -> str | list[str]:
    """Bots between plus signs, or so many of --players, whose last fills any further seats."""
    if (seats := whole_number(typed)) is None:
        return [kind.strip() for kind in typed.split("+")]
    kinds = kinds_in(players)
    return (
        (kinds + kinds[-1:] * limits.SEATS)[:seats]
        if kinds and 0 < seats <= limits.SEATS
        else typed
    )
