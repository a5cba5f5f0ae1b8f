"""`cardfold replay`."""

import json
from pathlib import Path

import click

from cardfold.cli import options
from cardfold.engine.errors import Problem, Unusable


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
    from cardfold.arena.guest import as_seated, autopilot
    from cardfold.cli.bodies import find_game, request_from
    from cardfold.cli.records import read_record
    from cardfold.engine.replay import Replay
    from cardfold.engine.transcript import transcript
    from cardfold.engine.words import quote, suggest
    from cardfold.games import GAMES
    from cardfold.input.requests import ReplayRequest
    from cardfold.simulation.summary import seating

    named = find_game(source)
    if not named and source != "-" and not Path(source).exists():
        raise Unusable(f"{quote(source)} is neither a file nor a game. {suggest(source, GAMES)}")
    file = None if named else read_record(source, deal)
    given = file.value if file else {"game": named and named.id}
    if not isinstance(given, dict):
        raise Unusable(f"{source}, line 1: a record must be a JSON object, not {quote(given)}.")
    given |= {name: value for name, value in (("seed", seed), ("deal", deal)) if value is not None}
    try:
        body = request_from(ReplayRequest, given, players, options, layout)
        order = seating(
            body | {"seed": body["seed"] or "", "shuffle_seats": shuffle_seats}, body["deal"]
        )
        seated = [body["players"][n] for n in order]
        with autopilot(seated) as next_move:
            bots = next_move if players or body["moves"] is None else None
            game = Replay(GAMES[body["game"]], body | {"players": as_seated(seated)}, bots)
            for line in transcript(game):
                if not as_json:
                    print(line)
    except Problem as problem:
        if "game" in problem.extra.get("errors", ()):
            problem.detail += " For a game of your own, set CARDFOLD_GAMES to its file."
        raise (file.blame(problem) if file else problem) from None
    if as_json:
        print(json.dumps(game.table.result))
