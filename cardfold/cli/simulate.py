"""`cardfold simulate`."""

import json
import secrets
import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from threading import Event

import click

from cardfold.cli import options
from cardfold.cli.options import CORES, FILE
from cardfold.engine.errors import Unusable


@click.command()
@click.argument("game")
@options.players
@click.option("--games", metavar="N", default="10000", help="How many deals to play.")
@options.seed
@click.option("--first-deal", metavar="N", default="0")
@options.option
@options.layout
@options.shuffle_seats
@click.option("--jobs", type=click.IntRange(1, 1024), default=CORES, help="Cores to play on.")
@click.option("--url", help="Queue it on this service, with the key in CARDFOLD_API_KEY if any.")
@click.option("--json", "as_json", is_flag=True, help="Print only the API's summary.")
@click.option("--csv", type=FILE, help="Write a row for each game.")
@click.option("--records", type=FILE, help="Write each game's record as a line of JSON.")
@click.option("--decisions", type=FILE, help="Write each move's view and result as a line of JSON.")
def simulate(
    game: str,
    players: str | None,
    games: str,
    seed: str | None,
    first_deal: str,
    options: tuple[str, ...],
    layout: Path | None,
    shuffle_seats: bool,
    jobs: int,
    url: str | None,
    as_json: bool,
    **outputs: Path | None,
) -> None:
    """Play many games among bots, and summarise them. Needs no server.

    GAME is an id, or the Python file of a game of your own. Ctrl-C gives the summary so far.

    \b
    Examples:
      cardfold simulate war --players 2 --games 1000000 --option pickup=seat_order
      cardfold simulate twelve_days --players mybot.py:choose,greedy,greedy --shuffle-seats
    """
    from cardfold.arena.own_bot import is_own
    from cardfold.cli.bodies import game_named, request_from
    from cardfold.cli.compile import compile_for
    from cardfold.cli.report import print_report, progress_bar
    from cardfold.games import GAMES
    from cardfold.input.requests import SimulationRequest
    from cardfold.simulation.summary import summarise

    named = game_named(game)
    body = {
        "game": named.id if named else game,
        "games": games,
        "seed": secrets.token_hex(8) if seed is None else seed,
        "first_deal": first_deal,
        "shuffle_seats": shuffle_seats,
    }
    request = request_from(SimulationRequest, body, players, options, layout)
    paths = {name: path for name, path in outputs.items() if path}
    if url and (paths or any(is_own(player["kind"]) for player in request["players"])):
        raise Unusable("Your own bots, --csv, --records and --decisions work only without --url.")
    _check_writable(list(paths.values()), layout)

    if not url:
        compile_for(GAMES[request["game"]])
    stop, began = Event(), time.perf_counter()
    with ExitStack() as stack:
        progress = stack.enter_context(progress_bar(request["games"]))
        if url:
            from cardfold.cli import queued

            summary = queued.simulate(request, url, progress)
        else:
            from cardfold.simulation import local

            signal.signal(signal.SIGINT, lambda *_: stop.set())
            files = {name: stack.enter_context(path.open("wb")) for name, path in paths.items()}
            summary = summarise(request, local.simulate(request, jobs, files, stop, progress))
    if as_json:
        print(json.dumps(summary))
    else:
        print_report(request, summary, time.perf_counter() - began)
    if (done := sum(summary["outcomes"].values())) < request["games"]:
        click.echo(f"Stopped after {done:,} of {request['games']:,} games.", err=True)
        sys.exit(128 + signal.SIGINT)


def _check_writable(paths: list[Path], layout: Path | None) -> None:
    """All of them first, so that a slip in one empties no other."""
    used = [path.resolve() for path in (*paths, layout) if path]
    if len(set(used)) < len(used):
        raise Unusable("--csv, --records, --decisions and --layout each need a file of their own.")
    for path in paths:
        if not path.is_fifo():
            path.open("ab").close()
