"""`cardfold simulate`."""

import json
from pathlib import Path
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
@click.option("--games", metavar="N", default="10000", help="How many deals to play.")
@options.seed
@click.option("--first-deal", metavar="N", default="0")
@options.option
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=A,B,…",
    help="Play each value of an option, or of `players`, and show them side by side; repeatable.",
)
@options.layout
@options.shuffle_seats
@options.jobs
@options.move_seconds("none")
@options.on_fault("stop")
@click.option("--url", help="Queue it on this service, with the key in CARDFOLD_API_KEY if any.")
@click.option("--json", "as_json", is_flag=True, help="Print only the API's summary.")
@click.option("--csv", type=FILE, help="Write a row for each game, or with --vary each variant.")
@options.records
@click.option("--decisions", type=FILE, help="Write each move's view and result as a line of JSON.")
def simulate(
    game: str,
    players: str | None,
    games: str,
    seed: str | None,
    first_deal: str,
    options: tuple[str, ...],
    vary: tuple[str, ...],
    layout: Path | None,
    shuffle_seats: bool,
    jobs: int,
    move_seconds: float | None,
    on_fault: str,
    url: str | None,
    as_json: bool,
    **outputs: Path | None,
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
    from cardfold.arena.guest import Policy
    from cardfold.cli.bodies import game_of, simulation_of
    from cardfold.cli.compile import compile_for
    from cardfold.cli.report import print_report
    from cardfold.cli.session import Session
    from cardfold.cli.variant_table import print_variants, rows_of
    from cardfold.cli.variants import variants_of
    from cardfold.simulation.spreadsheet import csv_of_table

    rules = game_of(game)
    fields = {"games": games, "first_deal": first_deal, "shuffle_seats": shuffle_seats}
    variants = variants_of(vary, simulation_of(rules, seed, **fields), players, options, layout)
    _check_fit(variants, url, {name for name, path in outputs.items() if path})
    request = variants[0].request
    session = Session(request["games"] * len(variants), outputs, layout)
    if not url:
        compile_for(rules)

    results: list[Json] = []
    with session:
        for values, one in variants:
            if url:
                from cardfold.cli.queued import simulate_on

                summary = simulate_on(session, one, url)
            else:
                summary = session.simulate(one, Policy(move_seconds, on_fault), jobs, not vary)
            if not vary or any(summary["outcomes"].values()):
                results.append({"variant": values, "summary": summary})
            if session.stop.is_set() or session.failure:
                break
        if vary and results and outputs["csv"]:
            session.write("csv", csv_of_table(rows_of(results)))
    if session.has_news:
        if as_json:
            print(json.dumps(results if vary else results[0]["summary"]))
        elif vary:
            print_variants(request, results, session.seconds)
        else:
            print_report(request, results[0]["summary"], session.seconds)
    session.end()


def _check_fit(variants: list["Variant"], url: str | None, files: set[str]) -> None:
    from cardfold.arena.own_bot import is_own

    if variants[0].values:
        if files - {"csv"}:
            raise Unusable("--records and --decisions work only without --vary.")
        files = set()  # its table is made of the summaries
    kinds = (player["kind"] for variant in variants for player in variant.request["players"])
    if url and (files or any(map(is_own, kinds))):
        raise Unusable("Your own bots, --csv, --records and --decisions work only without --url.")
