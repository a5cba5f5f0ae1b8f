"""`cardfold simulate`."""

import json
from typing import TYPE_CHECKING

import click

from cardfold.cli import options
from cardfold.cli.options import FILE
from cardfold.engine import Json
from cardfold.engine.errors import Unusable

if TYPE_CHECKING:
    from cardfold.cli.variants import Variant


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
@click.option("--decisions", type=FILE, help="Write each move's view and result as a line of JSON.")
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
    from cardfold.cli.variant_table import print_variants, rows_of
    from cardfold.cli.variants import variants_of
    from cardfold.lookup import load_game
    from cardfold.simulation.spreadsheet import csv_of_table

    rules, fields = load_game(game), {"first_deal": first_deal, "shuffle_seats": shuffle_seats}
    variants = variants_of(vary, rules, flags, players, **fields)
    _check_fit(variants, url, set(flags.files))
    spec = variants[0].spec
    session = Session(spec.games * len(variants), flags, None if url else rules)
    results: list[Json] = []
    with session:
        for values, one in variants:
            if url:
                from cardfold.cli.queued import simulate_on

                summary = simulate_on(session, one, url)
            else:
                summary = session.simulate(one, rows=not vary)
            if not vary or any(summary["outcomes"].values()):
                results.append({"variant": values, "summary": summary})
            if session.stop.is_set() or session.failure:
                break
        if vary and results and "csv" in flags.files:
            session.outputs.write("csv", csv_of_table(rows_of(results)))
    if session.has_news:
        if flags.as_json:
            print(json.dumps(results if vary else results[0]["summary"]))
        elif vary:
            print_variants(spec, results, session.seconds)
        else:
            print_report(spec, results[0]["summary"], session.seconds)
    session.end()


def _check_fit(variants: list["Variant"], url: str | None, files: set[str]) -> None:
    from cardfold.players.names import is_own

    if variants[0].values:
        if files - {"csv"}:
            raise Unusable("--records and --decisions work only without --vary.")
        files = set()  # its table is made of the summaries
    kinds = (kind for variant in variants for kind in variant.spec.kinds)
    if url and (files or any(map(is_own, kinds))):
        raise Unusable("Your own bots, --csv, --records and --decisions work only without --url.")
