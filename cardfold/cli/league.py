"""`cardfold league`."""

import click

from cardfold.cli import options
from cardfold.engine import Unusable


@click.command()
@click.argument("game")
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT …")
@click.option("--seats", type=click.IntRange(min=2), help="At each table.  [default: nearest to 4]")
@options.of_a_run(games=2_000, move_seconds="1", on_fault="random")
@click.option("--table", type=options.FILE, help="Write the table as CSV.")
@click.option("--csv", type=options.FILE, help="Write a row for each game.")
@options.records
def league(game: str, bots: tuple[str, ...], seats: int | None, flags: options.Flags) -> None:
    """Rank any number of bots, who all meet equally often and in every seat.

    A bot is a built-in one, FILE.py, FILE.py:FUNCTION, MODULE:FUNCTION or exec:COMMAND.

    \b
    Examples:
      cardfold league twelve_days class/*/bot.py greedy --seats 4 --games 5000 --table table.csv
      cardfold league twelve_days mybot.py 'exec:node mybot.js' greedy random --records games.ndjson
    """
    from cardfold.arena.league import LeagueTable, league
    from cardfold.cli.bodies import simulation_from
    from cardfold.cli.report import print_league
    from cardfold.cli.session import Session
    from cardfold.lookup import load_game
    from cardfold.simulation.spreadsheet import csv_of_table

    rules = load_game(game)
    seats = seats or max(2, rules.seats[0], min(rules.usual_seats, len(bots)))
    if len(bots) < seats:
        raise Unusable(f"Tables of {seats} need {seats} bots or more, not {len(bots)}.")
    specs = [simulation_from(rules, flags, [bot.strip()] * seats) for bot in bots]
    plan = league(spec := specs[0], [one.players[0] for one in specs])
    with Session(spec.games, flags, rules) as session:
        standings = LeagueTable(plan, session.fault_log(plan), bots)
        for chunk in session.play(plan, rows=True):
            standings.log.add(chunk.reports)
            standings.add(*chunk.played)
        if session.games and "table" in flags.files:
            session.outputs.write("table", csv_of_table(standings.in_full))
    figures = {"table": list(standings.rows.values()), "seed": spec.seed}
    session.end(figures, lambda: print_league(spec, standings.in_full, session.seconds))
