"""`cardfold analyse`."""

import json
from collections.abc import Iterator, Sequence
from math import ceil

import click

from cardfold.engine import Json, Problem
from cardfold.engine.specs import Record
from cardfold.engine.words import literal, shown_names, spell_by_seat, spell_move
from cardfold.games import GAMES

MOMENTS = 12  # at which the chances are told
WORST = 3  # moves of each seat
LEAST_LOSS = 0.01


@click.command()
@click.argument("source", metavar="FILE")
@click.option("--deal", metavar="N", help="Which record, in a file with one on each line.")
@click.option("--json", "as_json", is_flag=True, help="Print every move's options and chances.")
def analyse(source: str, deal: str | None, as_json: bool) -> None:
    """Say where a game was won and lost. Needs no server.

    FILE is a record, which may be cut short, or - for standard input.

    \b
    Examples:
      cardfold analyse record.json
      cardfold analyse records.ndjson --deal 3 --json
    """
    from cardfold.analysis import judge
    from cardfold.cli.files import read_record
    from cardfold.input.fields import whole_number
    from cardfold.input.requests import AnalysisRequest

    file = read_record(source, deal)
    try:
        record = AnalysisRequest.read(file.value)
        if deal is not None and whole_number(deal) != record.deal:
            raise click.ClickException(f"{source} has only deal {record.deal}.")
        moves = list(judge(record))
    except Problem as problem:
        raise file.blame(problem) from None
    print(json.dumps({"moves": moves}) if as_json else "\n".join(_commentary(record, moves)))


def _commentary(record: Record, moves: Sequence[Json]) -> Iterator[str]:
    """The page tells the same, in service/web/replay/analysis.js."""
    names = shown_names([player.name for player in record.players])
    yield f"{GAMES[record.game].name}, seed {literal(record.seed or '')}, deal {record.deal}"
    if not moves:
        yield "This record has no moves to judge."
        return
    yield "\nChances to win, with the cards open"
    for number in reversed(range(len(moves), 0, -ceil(len(moves) / MOMENTS))):
        chances = spell_by_seat(names, (f"{c:.0%}" for c in moves[number - 1]["chances"]))
        yield f"  After move {number}: {chances}"
    yield "\nWorst moves, by what each seat could see"
    for seat, name in enumerate(names):
        worst = "\n    ".join(_worst(moves, seat)) or "No move lost even 1 point."
        yield f"  {name}\n    {worst}"
    yield "\nTo play on from move N, post the record to /v1/games with its first N - 1 moves."


def _worst(moves: Sequence[Json], seat: int) -> Iterator[str]:
    own = [(number, one) for number, one in enumerate(moves, 1) if one["seat"] == seat]
    for number, judged in sorted(own, key=lambda pair: -pair[1]["loss"])[:WORST]:
        if judged["loss"] >= LEAST_LOSS:
            best = judged["options"][0]
            made = _option(judged["move"], best["chance"] - judged["loss"])
            yield f"Move {number}: {made}. Better: {_option(**best)}."


def _option(move: Json, chance: float) -> str:
    return f"{spell_move(move)} ({chance:.0%})"
