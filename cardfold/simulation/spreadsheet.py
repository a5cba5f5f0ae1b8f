"""Games as a table, with a row for each, and tables as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from cardfold.engine import Json, limits
from cardfold.engine.words import spell
from cardfold.simulation.played import Played
from cardfold.simulation.scribes import Columns

SEATS = range(limits.SEATS)
WINNERS = np.array([spell(s for s in SEATS if n >> s & 1) for n in range(2 ** len(SEATS))], object)


def columns_of(played: Played, names: Sequence[str]) -> Columns:
    """`names` are those of the players."""
    figures, games = played.figures, len(played.figures["rounds"])
    own = {figure.name: figures[figure.name].astype(np.int64) for figure in played.game.figures}
    columns = {
        "deal": np.arange(played.first_deal, played.first_deal + games),
        "outcome": np.array(list(played.game.outcomes), object)[figures["outcome"]],
        "winners": WINNERS[figures["winners"]],
        "rounds": figures["rounds"].astype(np.int64),
        **{name: values for name, values in own.items() if values.ndim == 1},
    }
    for seat in range(played.seats):
        columns[f"seat_{seat}_bot"] = np.array(names, object)[played.lineups()[:, seat]]
        columns |= {f"seat_{seat}_{n}": v[:, seat] for n, v in own.items() if v.ndim == 2}
    return columns


def csv_of_games(played: Played, names: Sequence[str], with_header: bool) -> bytes:
    columns = columns_of(played, list(map(_as_text, names)))
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return (_csv([columns]) if with_header else b"") + _csv(rows)


def csv_of_table(rows: Sequence[Json]) -> bytes:
    """A cell that a row lacks is empty."""
    header = list(dict.fromkeys(name for row in rows for name in row))
    cells: list[Sequence[object]] = [header, *([row.get(name) for name in header] for row in rows)]
    return _csv(map(_cell, row) for row in cells)


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return _as_text(value) if isinstance(value, str) else value


def _as_text(cell: str) -> str:
    """A spreadsheet would take a bot called =x.py for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
