"""`cardfold playtest`."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from cardfold.cli import options
from cardfold.engine import Json
from cardfold.engine.transcript import spell_options
from cardfold.engine.words import literal, normalise

STEPS = 100
REAL = "* really differs from the first variant, with all these comparisons counted."


@click.command()
@click.argument("game")
@click.option("--seats", metavar="N", help="[default: the nearest to 4]")
@click.option("--games", metavar="N", help="[default: as many as take about a minute]")
@options.seed
@options.option
@options.layout
@click.option("--vary", multiple=True, metavar="NAME=A,B,…", help="An option, or `seats`.")
@options.jobs
@click.option("--html", type=options.FILE, help="Write the report as a page, with plots.")
@click.option("--json", "as_json", is_flag=True, help="Print only the report, as JSON.")
def playtest(
    game: str,
    seats: int | None,
    games: int | None,
    seed: str | None,
    options: tuple[str, ...],
    layout: Path | None,
    vary: tuple[str, ...],
    jobs: int,
    html: Path | None,
    as_json: bool,
) -> None:
    """Tell whether a game is any good: fair, skilful, and open until late. Needs no server.

    GAME is an id, or the Python file of a game of your own.

    \b
    Examples:
      cardfold playtest examples/hearts.py --html hearts.html
      cardfold playtest twelve_days --vary unwon_gift=carry_over,discard --vary seats=3,6
    """
    from cardfold import playtesting
    from cardfold.cli.bodies import option_in
    from cardfold.cli.compile import compile_for
    from cardfold.cli.files import read_json
    from cardfold.cli.report import progress_bar
    from cardfold.cli.variants import axes_in
    from cardfold.lookup import load_game
    from cardfold.playtesting.page import page

    rules, fixed = load_game(game), dict(map(option_in, options))
    typed = axes_in(vary, [*fixed, *["seats", "players"] * bool(seats)]).items()
    axes = {
        name: [None if normalise(v) in ("null", "none") else v for v in vs] for name, vs in typed
    }
    given: Json = {"seats": seats, "games": games, "seed": seed, "options": fixed, "jobs": jobs}
    given |= {"layout": read_json(str(layout)).value} if layout else {}
    if html:
        html.open("a").close()  # a slip in its name is told before the minute, not after
    compile_for(rules)
    with progress_bar(STEPS) as show:
        found = playtesting.playtest(
            rules, **given, vary=axes, progress=lambda p: show(int(STEPS * p))
        )
    entries = found if vary else [{"variant": {}, "report": found, "differences": []}]
    title, table = f"{rules.name}, seed {literal(entries[0]['report']['seed'])}", _table(entries)
    reports = {_heading(entry): entry["report"] for entry in entries}
    if html:
        html.write_text(page(title, table, reports), "utf-8", "backslashreplace")
    if as_json:
        print(json.dumps(found))
    else:
        _print(title, table, reports)


def _heading(entry: Json) -> str:
    report = entry["report"]
    played = f"{report['games']:,} games among {report['players']} `{report['bot']}`"
    return ": ".join(filter(None, (spell_options(entry["variant"] or report["options"]), played)))


def _table(entries: Sequence[Json]) -> list[list[str]]:
    """A row for each figure, and a column for each variant."""
    from cardfold.playtesting.findings import figures_in, spell_figure

    widest = max((entry["report"] for entry in entries), key=lambda report: report["players"])
    rows = {name: [name] + [""] * len(entries) for _, name, _ in figures_in(widest)}
    for column, entry in enumerate(entries, 1):
        for kind, name, figure in figures_in(entry["report"]):
            rows[name][column] = spell_figure(kind, figure) + " *" * (name in entry["differences"])
    note = [[REAL]] * (len(entries) > 1)
    return [["", *(spell_options(entry["variant"]) for entry in entries)], *rows.values(), *note]


def _print(title: str, table: list[list[str]], reports: dict[str, Json]) -> None:
    from cardfold.cli.report import console, table_of

    figures, out = table_of(*table[0]), console()
    for row in (row for row in table[1:] if row != [REAL]):
        figures.add_row(*row)
    out.print(title, style="bold")
    for heading, report in reports.items():
        out.print("", heading, *(f"- {finding}" for finding in report["findings"]), sep="\n")
    out.print("", figures, "\nIn brackets: 95% intervals.", *[REAL] * (len(reports) > 1), sep="\n")
