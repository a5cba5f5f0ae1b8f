"""A simulation in the terminal: its progress, and its summary for people."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import starmap
from math import floor, log10

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from cardfold.engine import Json
from cardfold.engine.specs import GameSpec, SimulationSpec
from cardfold.engine.transcript import spell_options
from cardfold.engine.words import literal
from cardfold.games import GAMES
from cardfold.simulation.statistics import margin_of

BAR_LENGTH = 40
FIGURES = ("mean", "sd", "min", "median", "p90", "p99", "max")


@contextmanager
def progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    columns, console = (*Progress.get_default_columns(), MofNCompleteColumn()), Console(stderr=True)
    is_hidden = not sys.stderr.isatty()
    with Progress(*columns, console=console, transient=True, disable=is_hidden) as progress:
        task = progress.add_task("Playing", total=games)
        yield lambda done: progress.update(task, completed=done)


def console() -> Console:
    """It prints text as it is."""
    width = None if sys.stdout.isatty() else 1000
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_headed(spec: GameSpec, played: str, seconds: float, *parts: str | Table) -> None:
    """Under a heading that says what was played."""
    out, name, seed = console(), GAMES[spec.game].name, literal(spec.seed)
    out.print(f"{name}: {played} of seed {seed} in {seconds:.1f} s", style="bold")
    out.print(spell_options(spec.options), *parts, sep="\n")


def print_report(spec: SimulationSpec, summary: Json, seconds: float) -> None:
    if not (games := sum(summary["outcomes"].values())):
        return print_headed(spec, "0 games", seconds)
    seats = [_standings("Seat", summary["seats"])] if spec.shuffle_seats else []
    tables = [_outcomes(summary, games), _standings("Player", summary["players"]), *seats]
    tables += [_distributions(summary), _histogram(summary), _examples(summary)]
    parts: list[str | Table] = [*tables, "± gives a mean's 95% interval."]
    spaced = (line for part in parts for line in ("", part))
    return print_headed(spec, f"{games:,} games", seconds, *spaced)


def print_league(spec: GameSpec, rows: list[Json], seconds: float) -> None:
    seats, paid = len(spec.players), ["payoff"] * GAMES[spec.game].has_own_payoffs
    headings = ["rating", "95% interval", *paid, "win rate", "games", "faults", "a move"]
    table, games = table_of("Bot", *headings), sum(row["games"] for row in rows) // seats
    narrowest = min((r["rating_high"] - r["rating_low"] for r in rows if r["games"]), default=4)
    rating = f"{{:+.{int(narrowest < 4)}f}}".format
    for row in rows:
        table.add_row(
            row["bot"],
            rating(row["rating"]) if row["games"] else "",
            f"{rating(row['rating_low'])} to {rating(row['rating_high'])}" if row["games"] else "",
            *(f"{row['mean_payoff']:+,.3f}" if row["games"] else "" for _ in paid),
            f"{row['win_rate']:.1%}" if row["games"] else "",
            f"{row['games']:,}",
            f"{row['faults']:,}{', retired' * row['retired']}",
            "" if row["seconds_a_move"] is None else f"{1000 * row['seconds_a_move']:,.2f} ms",
        )
    print_headed(spec, f"{games:,} games at tables of {seats}", seconds, "", table)


def decimals_for(margin: float) -> int:
    """Enough for two digits of it."""
    return min(6, max(1, 1 - floor(log10(margin)))) if margin > 0 else 1


def with_margin(mean: float, margin: float, fewest_decimals: int = 1) -> str:
    decimals = max(fewest_decimals, decimals_for(margin))
    return f"{mean:,.{decimals}f} ±{margin:,.{decimals}f}"


def mean_and_margin(spread: Json) -> tuple[float, float]:
    return spread["mean"], margin_of(spread["sd"], sum(bar["count"] for bar in spread["histogram"]))


def table_of(first: str, *others: str) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(first, overflow="fold")  # long paths often differ only at their ends
    for heading in others:
        table.add_column(heading, justify="right", overflow="fold")
    return table


def _outcomes(summary: Json, games: int) -> Table:
    table = table_of("Outcome", "games", "share")
    for outcome, count in summary["outcomes"].items():
        if count:
            table.add_row(outcome, f"{count:,}", f"{count / games:.2%}")
    return table


def distributions_in(entry: Json) -> Json:
    return {name: v for name, v in entry.items() if isinstance(v, dict) and "histogram" in v}


def _means_in(standing: Json) -> dict[str, tuple[float, float]]:
    means = {name: mean_and_margin(spread) for name, spread in distributions_in(standing).items()}
    if (payoff := standing.get("mean_payoff")) is None:
        return means
    return {"payoff": (payoff, standing["payoff_ci95"][1] - payoff)} | means


def _standings(title: str, standings: list[Json]) -> Table:
    means = (name.replace("_", " ") for name in _means_in(standings[0]))
    table = table_of(title, "wins", "win rate", "95% interval", *means)
    for number, standing in enumerate(standings):
        table.add_row(
            f"{number} {standing['kind'] or ''}",
            f"{standing['wins']:,}",
            f"{standing['win_rate']:.2%}",
            "{:.2%} to {:.2%}".format(*standing["ci95"]),
            *starmap(with_margin, _means_in(standing).values()),
        )
    return table


def _distributions(summary: Json) -> Table:
    rows, by_outcome = distributions_in(summary), summary["rounds_by_outcome"]
    if len(by_outcome) > 1:
        rows |= {f"rounds if {outcome}": rounds for outcome, rounds in by_outcome.items()}
    table = table_of("Per game", *FIGURES)
    for name, row in rows.items():
        if row["histogram"]:
            others = (f"{round(row[figure], 2):,}" for figure in FIGURES[1:])
            table.add_row(name.replace("_", " "), with_margin(*mean_and_margin(row)), *others)
    return table


def _histogram(summary: Json) -> Table:
    """Of the rounds, or where those never differ, of the first player's first figure."""
    title, spread = "Rounds", summary["rounds"]
    own = distributions_in(summary["players"][0])
    if own and spread["min"] == spread["max"]:
        name, spread = next(iter(own.items()))
        title = f"Player 0's {name}"
    table = table_of(title, "games")
    table.add_column(style="green")
    tallest = max(bar["count"] for bar in spread["histogram"])
    block = "█" if "utf" in sys.stdout.encoding.lower() else "#"
    for bar in (bar for bar in spread["histogram"] if bar["count"]):
        values = "-".join(f"{value:,}" for value in dict.fromkeys((bar["from"], bar["to"])))
        length = round(BAR_LENGTH * bar["count"] / tallest)
        table.add_row(values, f"{bar['count']:,}", block * length)
    return table


def _examples(summary: Json) -> Table:
    table = table_of("For `cardfold replay`", "--deal")
    for name, body in summary["examples"].items():
        table.add_row(name, str(body["deal"]))
    return table
