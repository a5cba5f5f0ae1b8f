"""`--vary`: reading the variants, and setting their summaries side by side."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from cardfold.cli.bodies import kinds_in, option_in, simulation_from
from cardfold.cli.options import Flags
from cardfold.cli.report import (
    distributions_in,
    mean_and_margin,
    print_headed,
    table_of,
    with_margin,
)
from cardfold.engine import Game, Json, Problem, Unusable, limits, replace
from cardfold.engine.specs import SimulationSpec
from cardfold.engine.words import literal, normalise, quote
from cardfold.input.fields import whole_number
from cardfold.simulation.statistics import wilson

MOST = 1_000


class Variant(NamedTuple):
    values: Json
    spec: SimulationSpec


def variants_of(
    varied: Sequence[str], game: Game, flags: Flags, players: str | None, **fields: object
) -> list[Variant]:
    """Every combination, checked. With nothing varied, that is one."""
    axes = axes_in(varied, [option_in(option)[0] for option in flags.options])
    variants = []
    for values in product(*axes.values()):
        typed = dict(zip(axes, values, strict=True))
        options = (*flags.options, *(f"{n}={v}" for n, v in typed.items() if n != "players"))
        lineup = _lineup(typed["players"], players) if "players" in typed else players
        try:
            spec = simulation_from(game, flags._replace(options=options), lineup, **fields)
        except (Problem, Unusable) as why:
            spelled = ", ".join(map("=".join, typed.items()))
            raise (Unusable(f"With {spelled}: {why}") if typed else why) from None
        read = spec.options | {"players": whole_number(typed.get("players")) or lineup}
        variants.append(Variant({name: read[name] for name in typed}, spec))
    return variants


def axes_in(varied: Sequence[str], fixed: Sequence[str]) -> dict[str, list[str]]:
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
    fits = (kinds := kinds_in(players)) and 0 < seats <= limits.SEATS
    return (kinds + kinds[-1:] * seats)[:seats] if fits else typed


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    is_share: bool = False

    def __str__(self) -> str:
        value, margin = self.value, max(self.value - self.low, self.high - self.value)
        return (
            f"{value:.2%} ±{100 * margin:.2f}" if self.is_share else with_margin(value, margin, 2)
        )


def _means(entry: Json, prefix: str = "") -> Iterator[tuple[str, Estimate]]:
    for name, spread in distributions_in(entry).items():
        if spread["histogram"]:
            mean, margin = mean_and_margin(spread)
            yield prefix + name, Estimate(mean, mean - margin, mean + margin)


def _estimates(summary: Json) -> Iterator[tuple[str, Estimate]]:
    games = sum(summary["outcomes"].values())
    yield from _means(summary)
    for outcome, count in summary["outcomes"].items():
        low, high = wilson(count / games, games)
        yield outcome, Estimate(count / games, low, high, is_share=True)
    for n, player in enumerate(summary["players"]):
        low, high = player["ci95"]
        yield f"player_{n}_win_rate", Estimate(player["win_rate"], low, high, is_share=True)
        if "mean_payoff" in player:
            yield f"player_{n}_payoff", Estimate(player["mean_payoff"], *player["payoff_ci95"])
        yield from _means(player, f"player_{n}_")


def _side_by_side(results: Sequence[Json]) -> Iterator[tuple[str, list[Estimate | None]]]:
    """Each figure in each variant. An outcome that never came about is left out."""
    each = [dict(_estimates(result["summary"])) for result in results]
    for name in dict.fromkeys(name for own in each for name in own):
        estimates = [own.get(name) for own in each]
        if name not in results[0]["summary"]["outcomes"] or any(e and e.value for e in estimates):
            yield name, estimates


def _setting(result: Json) -> Json:
    values = {n: "+".join(v) if isinstance(v, list) else v for n, v in result["variant"].items()}
    return values | {"games": sum(result["summary"]["outcomes"].values())}


def rows_of(results: Sequence[Json]) -> list[Json]:
    rows = list(map(_setting, results))
    for name, estimates in _side_by_side(results):
        for row, estimate in zip(rows, estimates, strict=True):
            row[name], row[f"{name}_low"], row[f"{name}_high"], _ = estimate or [None] * 4
    return rows


def print_variants(spec: SimulationSpec, results: Sequence[Json], seconds: float) -> None:
    if not (settings := list(map(_setting, results))):
        return print_headed(spec, "0 games", seconds)
    figures = {
        name.replace("_", " "): estimates
        for name, estimates in _side_by_side(results)
        if name != "won" or any(estimate and estimate.value < 1 for estimate in estimates)
    }
    table = table_of(*settings[0], *figures)
    for setting, *estimates in zip(settings, *figures.values(), strict=True):
        spelled = (v if isinstance(v, str) else literal(v) for v in setting.values())
        table.add_row(*spelled, *(str(estimate or "") for estimate in estimates))
    fixed = replace(spec, options={n: v for n, v in spec.options.items() if n not in settings[0]})
    played = f"{len(results):,} variants, {sum(one['games'] for one in settings):,} games"
    note = "\nMeans and shares, with their 95% intervals."
    return print_headed(fixed, played, seconds, "", table, note)
