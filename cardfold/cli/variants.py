"""`simulate --vary`: reading the variants, and setting their summaries side by side."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod, sqrt
from pathlib import Path
from typing import NamedTuple

from cardfold.cli.bodies import kinds_in, option_in, request_from
from cardfold.cli.report import distributions_in, headed, table_of
from cardfold.engine import Json, limits
from cardfold.engine.errors import Problem, Unusable
from cardfold.engine.words import literal, normalise, quote
from cardfold.input.fields import whole_number
from cardfold.input.requests import SimulationRequest
from cardfold.simulation.statistics import Z95, wilson

MOST = 1_000


class Variant(NamedTuple):
    values: Json
    request: Json


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    is_share: bool


def variants_of(
    varied: Sequence[str],
    body: Json,
    players: str | None,
    options: tuple[str, ...],
    layout: Path | None,
) -> list[Variant]:
    """Every combination, checked. With nothing varied, that is one."""
    axes = _axes(varied, [option_in(option)[0] for option in options])
    variants = []
    for values in product(*axes.values()):
        typed = dict(zip(axes, values, strict=True))
        own = tuple(f"{name}={value}" for name, value in typed.items() if name != "players")
        lineup = _lineup(typed["players"], players) if "players" in typed else players
        try:
            request = request_from(SimulationRequest, body, lineup, options + own, layout)
        except (Problem, Unusable) as why:
            spelled = ", ".join(map("=".join, typed.items()))
            raise (Unusable(f"With {spelled}: {why}") if typed else why) from None
        read = request["options"] | {"players": whole_number(typed.get("players")) or lineup}
        variants.append(Variant({name: read[name] for name in typed}, request))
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


def _estimates(summary: Json) -> Iterator[tuple[str, Estimate]]:
    games = sum(summary["outcomes"].values())
    for name, spread in distributions_in(summary).items():
        if count := sum(bar["count"] for bar in spread["histogram"]):
            mean, margin = spread["mean"], Z95 * spread["sd"] / sqrt(count)
            yield name, Estimate(mean, mean - margin, mean + margin, is_share=False)
    for outcome, count in summary["outcomes"].items():
        low, high = wilson(count / games, games)
        yield outcome, Estimate(count / games, low, high, is_share=True)
    for number, player in enumerate(summary["players"]):
        low, high = player["ci95"]
        yield f"player_{number}_win_rate", Estimate(player["win_rate"], low, high, is_share=True)


def _side_by_side(results: Sequence[Json]) -> dict[str, list[Estimate | None]]:
    """Each figure in each variant. An outcome that never came about is left out."""
    each = [dict(_estimates(result["summary"])) for result in results]
    names = dict.fromkeys(name for own in each for name in own)
    figures = {name: [own.get(name) for own in each] for name in names}
    return {
        name: estimates
        for name, estimates in figures.items()
        if name not in results[0]["summary"]["outcomes"] or any(e and e.value for e in estimates)
    }


def _setting(result: Json) -> Json:
    values = {
        n: "+".join(map(str, v)) if isinstance(v, list) else v for n, v in result["variant"].items()
    }
    return values | {"games": sum(result["summary"]["outcomes"].values())}


def rows_of(results: Sequence[Json]) -> list[Json]:
    rows, figures = list(map(_setting, results)), _side_by_side(results)
    for name, estimates in figures.items():
        for row, estimate in zip(rows, estimates, strict=True):
            cells = estimate[:3] if estimate else (None,) * 3
            row.update(zip((name, f"{name}_low", f"{name}_high"), cells, strict=True))
    return rows


def print_variants(request: Json, results: Sequence[Json], seconds: float) -> None:
    settings = list(map(_setting, results))
    fixed = {n: v for n, v in request["options"].items() if not any(n in s for s in settings)}
    played = f"{len(results):,} variants, {sum(one['games'] for one in settings):,} games"
    console = headed(request | {"options": fixed}, played, seconds)
    if not results:
        return
    figures = {
        name.replace("_", " "): estimates
        for name, estimates in _side_by_side(results).items()
        if name != "won" or any(estimate and estimate.value < 1 for estimate in estimates)
    }
    table = table_of(*settings[0], *figures)
    for row, setting in enumerate(settings):
        spelled = (v if isinstance(v, str) else literal(v) for v in setting.values())
        table.add_row(*spelled, *(_spell(estimates[row]) for estimates in figures.values()))
    console.print("", table, "\nMeans and shares, with their 95% intervals.", sep="\n")


def _spell(estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    value, low, high, is_share = estimate
    margin = max(value - low, high - value)
    return f"{value:.2%} ±{100 * margin:.2f}" if is_share else f"{value:,.2f} ±{margin:.2f}"
