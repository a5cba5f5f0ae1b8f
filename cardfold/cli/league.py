"""`cardfold league`."""

import json
from pathlib import Path

import click

from cardfold.cli import options
from cardfold.cli.options import FILE
from cardfold.engine import Json
from cardfold.engine.errors import Unusable


@click.command()
@click.argument("game")
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT …")
@click.option(
    "--seats",
    type=click.IntRange(min=2),
    help="At each table.  [default: four, or the nearest that fits]",
)
@click.option("--games", metavar="N", default="2000", help="How many to play in all.")
@options.seed
@options.option
@options.layout
@options.jobs
@options.move_seconds("1")
@options.on_fault("random")
@click.option("--json", "as_json", is_flag=True, help="Print only the table.")
@click.option("--table", type=FILE, help="Write the table as CSV.")
@click.option("--csv", type=FILE, help="Write a row for each game.")
@options.records
def league(
    game: str,
    bots: tuple[str, ...],
    seats: int | None,
    games: str,
    seed: str | None,
    options: tuple[str, ...],
    layout: Path | None,
    jobs: int,
    move_seconds: float | None,
    on_fault: str,
    as_json: bool,
    **outputs: Path | None,
) -> None:
    """Rank any number of bots, who all meet equally often and in every seat.

    A bot is a built-in one, FILE.py, FILE.py:FUNCTION, MODULE:FUNCTION or exec:COMMAND.

    \b
    Examples:
      cardfold league twelve_days class/*/bot.py greedy --seats 4 --games 5000 --table table.csv
      cardfold league twelve_days mybot.py 'exec:node mybot.js' greedy random --records games.ndjson
    """
    from cardfold.arena.guest import Policy
    from cardfold.arena.league import Standings, league
    from cardfold.cli.bodies import game_of, request_from, simulation_of, usual_seats
    from cardfold.cli.compile import compile_for
    from cardfold.cli.session import Session
    from cardfold.input.requests import SimulationRequest
    from cardfold.simulation.spreadsheet import csv_of_table

    rules = game_of(game)
    seats = seats or max(2, rules.seats[0], min(usual_seats(rules), len(bots)))
    if len(bots) < seats:
        raise Unusable(f"Tables of {seats} need {seats} bots or more, not {len(bots)}.")
    body = simulation_of(rules, seed, games=games)
    requests = [
        request_from(SimulationRequest, body, [bot.strip()] * seats, options, layout)
        for bot in bots
    ]
    request, entrants = requests[0], [one["players"][0] for one in requests]
    session = Session(request["games"], outputs, layout)
    plan = league(
        request, entrants, Policy(move_seconds, on_fault), session.paths.keys() & {"records"}
    )
    compile_for(rules)

    register = session.register(plan)
    standings = Standings(plan, register, bots)
    with session:
        with session.holding_failure():
            for chunk in session.play(plan, jobs, rows=True):
                register.add(chunk)
                standings.add(*chunk.played)
        if session.games and outputs["table"]:
            session.write("table", csv_of_table(standings.in_full))
    if session.has_news and as_json:
        print(json.dumps({"table": list(standings.rows.values()), "seed": request["seed"]}))
    elif session.has_news:
        _print_table(request, standings.in_full, session.games, session.seconds)
    session.end()


def _print_table(request: Json, rows: list[Json], games: int, seconds: float) -> None:
    from cardfold.cli.report import headed, table_of

    console = headed(request, f"{games:,} games at tables of {len(request['players'])}", seconds)
    table = table_of("Bot", "rating", "95% interval", "win rate", "games", "faults", "a move")
    for row in rows:
        table.add_row(
            row["bot"],
            f"{row['rating']:+.0f}",
            f"{row['rating_low']:+.0f} to {row['rating_high']:+.0f}",
            "" if row["win_rate"] is None else f"{row['win_rate']:.1%}",
            f"{row['games']:,}",
            f"{row['faults']:,}{', retired' * row['retired']}",
            "" if row["seconds_a_move"] is None else f"{1000 * row['seconds_a_move']:,.2f} ms",
        )
    console.print("", table, sep="\n")
