"""`cardfold simulate`."""

import click

from cardfold.cli import options
from cardfold.cli.options import FILE
from cardfold.engine import Json, Unusable


@click.command()
@click.argument("game")
@options.players
@options.of_a_run(games=10_000, move_seconds="none", on_fault="stop")
@click.option("--first-deal", metavar="N", default="0")
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=A,B,…",
    help="Play each value of an option, or of `players`, and show them side by side; repeatable.",
)
@options.shuffle_seats
@click.option("--url", help="Queue it on this service, with the key in CARDFOLD_API_KEY if any.")
@click.option("--csv", type=FILE, help="Write a row for each game, or with --vary each variant.")
@options.records
@click.option("--decisions", type=FILE, help="Write a row for each move: as .parquet, or as JSON.")
def simulate(
    game: str,
    players: str | None,
    first_deal: str,
    vary: tuple[str, ...],
    shuffle_seats: bool,
    url: str | None,
    flags: options.Flags,
) -> None:
    """Play many games among bots, and summarise them. Needs no server.

    GAME is an id, or the Python file of a game of your own. Ctrl-C gives the summary so far.

    \b
    Examples:
      cardfold simulate war --players 2 --games 1000000 --option pickup=seat_order
      cardfold simulate war --vary face_down=1,2,3 --vary players=2,3 --csv variants.csv
      cardfold simulate twelve_days --players mybot.py:choose,greedy,greedy --shuffle-seats
      cardfold simulate twelve_days --players 'exec:node mybot.js,greedy,greedy' --move-seconds 1
    """
    from cardfold.cli.report import print_report
    from cardfold.cli.session import Session
    from cardfold.cli.variants import print_variants, rows_of, variants_of
    from cardfold.lookup import load_game
    from cardfold.players.names import is_own
    from cardfold.simulation.spreadsheet import csv_of_table

    rules, fields = load_game(game), {"first_deal": first_deal, "shuffle_seats": shuffle_seats}
    variants = variants_of(vary, rules, flags, players, **fields)
    of_games = flags.files.keys() - ({"csv"} if vary else set())  # the files with each game in them
    if vary and of_games:
        raise Unusable("--records and --decisions work only without --vary.")
    if url and (of_games or any(is_own(kind) for _, spec in variants for kind in spec.kinds)):
        raise Unusable("Your own bots, --csv, --records and --decisions work only without --url.")
    spec, results = variants[0].spec, list[Json]()
    with Session(spec.games * len(variants), flags, None if url else rules) as session:
        for values, one in variants:
            summary = session.queue(one, url) if url else session.simulate(one, rows=not vary)
            if any(summary["outcomes"].values()):
                results.append({"variant": values, "summary": summary})
            if session.stop.is_set() or session.failure:
                break
        if vary and results and "csv" in flags.files:
            session.outputs.write("csv", csv_of_table(rows_of(results)))
    if vary:
        session.end(results, lambda: print_variants(spec, results, session.seconds))
    else:
        session.end(summary, lambda: print_report(spec, summary, session.seconds))
