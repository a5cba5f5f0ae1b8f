"""`cardfold replay`."""

import json
from pathlib import Path
from threading import Event

import click

from cardfold.cli import options
from cardfold.engine import Problem, Unusable, replace
from cardfold.engine.events import HUMAN, OPEN
from cardfold.engine.replay import Replay
from cardfold.engine.specs import Record
from cardfold.engine.transcript import transcript
from cardfold.engine.words import quote, suggest
from cardfold.games import GAMES


@click.command()
@click.argument("source", metavar="FILE|GAME")
@options.players
@options.seed
@click.option("--deal", metavar="N", help="Which of the seed's games.  [default: 0]")
@options.option
@options.layout
@options.shuffle_seats
@click.option("--json", "as_json", is_flag=True, help="Print only the result.")
def replay(
    source: str,
    players: str | None,
    seed: str | None,
    deal: str | None,
    options: tuple[str, ...],
    layout: Path | None,
    shuffle_seats: bool,
    as_json: bool,
) -> None:
    """Print a game move by move, from a record or a seed. Needs no server.

    FILE is a record, an example from a simulation's summary, or - for standard input. Bots play
    their seats where no moves are given, and from where the moves end if --players names them.
    GAME is an id, or the Python file of a game of your own.

    \b
    Examples:
      cardfold replay record.json
      cardfold replay records.ndjson --deal 3
      cardfold replay war --players 2 --seed 42 --option pickup=seat_order
      cardfold replay twelve_days --players search,greedy,greedy --seed 42 --deal 7
    """
    from cardfold.cli.bodies import spec_from
    from cardfold.cli.files import read_record
    from cardfold.input.requests import LocalReplayRequest
    from cardfold.lookup import find_game, load_game

    named = load_game(source) if source.endswith(".py") else find_game(source)
    if not named and source != "-" and not Path(source).exists():
        raise Unusable(f"{quote(source)} is neither a file nor a game. {suggest(source, GAMES)}")
    file = None if named else read_record(source, deal)
    given = file.value if file else {"game": named and named.id}
    if not isinstance(given, dict):
        raise Unusable(f"{source}, line 1: a record must be a JSON object, not {quote(given)}.")
    given |= {name: value for name, value in (("seed", seed), ("deal", deal)) if value is not None}
    try:
        record = spec_from(LocalReplayRequest, given, players, options, layout)
        _play(record, shuffle_seats, bool(players) or record.moves is None, as_json)
    except Problem as problem:
        if "game" in problem.extra.get("errors", ()):
            problem.detail += " For a game of your own, set CARDFOLD_GAMES to its file."
        raise (file.blame(problem) if file else problem) from None


def _play(record: Record, shuffle_seats: bool, with_bots: bool, as_json: bool) -> None:
    from cardfold.players import built_in
    from cardfold.players.faults import Policy, as_seated, supervising
    from cardfold.simulation.summary import seating

    game, seated = GAMES[record.game], record.players
    if shuffle_seats:
        seated = tuple(seated[n] for n in seating(record, record.deal))
    with supervising(game, seated, Policy(), Event()) as own:
        bots = {n: built_in(p.kind) for n, p in enumerate(seated) if p.kind not in (HUMAN, OPEN)}
        players = [own.get(seat) or bots.get(seat) for seat in range(len(seated)) if with_bots]
        played = Replay(game, replace(record, players=tuple(map(as_seated, seated))), players)
        for line in transcript(played):
            if not as_json:
                print(line)
    if as_json:
        print(json.dumps(played.table.result))
