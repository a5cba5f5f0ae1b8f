"""A simulation as CSV, a row for each game."""

import csv
import io
from collections.abc import Iterable

import numpy as np

from cardfold.engine import Json, limits
from cardfold.engine.words import spell
from cardfold.simulation.chunks import Played

SEATS = range(limits.SEATS)
WINNERS = np.array([spell(s for s in SEATS if n >> s & 1) for n in range(2 ** len(SEATS))], object)


def csv_rows(request: Json, played: Played, with_header: bool) -> bytes:
    figures, games = played.figures, len(played.figures["rounds"])
    names = [figure.name for figure in played.game.figures]
    bots = np.array([_as_text(player["kind"]) for player in request["players"]], object)
    columns: dict[str, Iterable[object]] = {
        "deal": range(played.first_deal, played.first_deal + games),
        "outcome": np.array(list(played.game.outcomes), object)[figures["outcome"]],
        "winners": WINNERS[figures["winners"]],
        "rounds": figures["rounds"].tolist(),
        **{name: figures[name].tolist() for name in names if figures[name].ndim == 1},
    }
    for seat in range(played.seats):
        players = np.full(games, seat) if played.players is None else played.players[:, seat]
        columns[f"seat_{seat}_bot"] = bots[players]
        for name in (name for name in names if figures[name].ndim == 2):
            columns[f"seat_{seat}_{name}"] = figures[name][:, seat].tolist()
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if with_header:
        writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    return text.getvalue().encode()


def _as_text(cell: str) -> str:
    """A spreadsheet would take a bot called =x.py for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
