"""The summaries of `simulate --vary`, side by side."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardfold.cli.report import distributions_in, headed, mean_and_margin, table_of, with_margin
from cardfold.engine import Json, replace
from cardfold.engine.specs import GameSpec
from cardfold.engine.words import literal
from cardfold.simulation.statistics import wilson


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    is_share: bool


def _estimates(summary: Json) -> Iterator[tuple[str, Estimate]]:
    games = sum(summary["outcomes"].values())
    for name, spread in distributions_in(summary).items():
        if spread["histogram"]:
            mean, margin = mean_and_margin(spread)
            yield name, Estimate(mean, mean - margin, mean + margin, is_share=False)
    for outcome, count in summary["outcomes"].items():
        low, high = wilson(count / games, games)
        yield outcome, Estimate(count / games, low, high, is_share=True)
    for number, player in enumerate(summary["players"]):
        low, high = player["ci95"]
        yield f"player_{number}_win_rate", Estimate(player["win_rate"], low, high, is_share=True)
        if "mean_payoff" in player:
            low, high = player["payoff_ci95"]
            yield f"player_{number}_payoff", Estimate(player["mean_payoff"], low, high, False)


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


def print_variants(spec: GameSpec, results: Sequence[Json], seconds: float) -> None:
    settings = list(map(_setting, results))
    fixed = {n: v for n, v in spec.options.items() if not any(n in s for s in settings)}
    played = f"{len(results):,} variants, {sum(one['games'] for one in settings):,} games"
    console = headed(replace(spec, options=fixed), played, seconds)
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
    return f"{value:.2%} ±{100 * margin:.2f}" if is_share else with_margin(value, margin, 2)
