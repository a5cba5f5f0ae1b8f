"""A simulation in the terminal: its progress, and its summary for people."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from cardfold.engine import Json
from cardfold.engine.transcript import spell_options
from cardfold.engine.words import literal
from cardfold.games import GAMES

BAR_LENGTH = 40
FIGURES = ("mean", "sd", "min", "median", "p90", "p99", "max")


@contextmanager
def progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Playing", total=games)
        yield lambda done: progress.update(task, completed=done)


def headed(request: Json, played: str, seconds: float) -> Console:
    """Standard output, once it has said what was played."""
    width = None if sys.stdout.isatty() else 1000
    console = Console(markup=False, highlight=False, emoji=False, width=width)
    name, seed = GAMES[request["game"]].name, literal(request["seed"])
    console.print(f"{name}: {played} of seed {seed} in {seconds:.1f} s", style="bold")
    console.print(spell_options(request["options"]))
    return console


def print_report(request: Json, summary: Json, seconds: float) -> None:
    games = sum(summary["outcomes"].values())
    console = headed(request, f"{games:,} games", seconds)
    if not games:
        return
    tables = [_outcomes(summary, games), _standings("Player", summary["players"])]
    if request["shuffle_seats"]:
        tables.append(_standings("Seat", summary["seats"]))
    tables += [_distributions(summary), _histogram(summary), _examples(summary)]
    for table in tables:
        console.print()
        console.print(table)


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


def _standings(title: str, standings: list[Json]) -> Table:
    means = (name.replace("_", " ") for name in distributions_in(standings[0]))
    table = table_of(title, "wins", "win rate", "95% interval", *means)
    for number, standing in enumerate(standings):
        table.add_row(
            f"{number} {standing['kind'] or ''}",
            f"{standing['wins']:,}",
            f"{standing['win_rate']:.2%}",
            "{:.2%} to {:.2%}".format(*standing["ci95"]),
            *(f"{figure['mean']:.1f}" for figure in distributions_in(standing).values()),
        )
    return table


def _distributions(summary: Json) -> Table:
    rows, by_outcome = distributions_in(summary), summary["rounds_by_outcome"]
    if len(by_outcome) > 1:
        rows |= {f"rounds if {outcome}": rounds for outcome, rounds in by_outcome.items()}
    table = table_of("Per game", *FIGURES)
    for name, row in rows.items():
        table.add_row(name.replace("_", " "), *(f"{round(row[f], 1):,}" for f in FIGURES))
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
        table.add_row(
            values, f"{bar['count']:,}", block * round(BAR_LENGTH * bar["count"] / tallest)
        )
    return table


def _examples(summary: Json) -> Table:
    table = table_of("For `cardfold replay`", "--deal")
    for name, body in summary["examples"].items():
        table.add_row(name, str(body["deal"]))
    return table
