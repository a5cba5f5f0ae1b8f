"""War, compiled. Nobody has a choice to make, so the bots do not matter.

games.py moves many games through their steps. Rounds without a tie are played in runs, by duel.py
or melee.py, and the rest by ties.py. Only review.py ends a game.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from cardfold.compiled.kernel import Deals, Figures, Kernel, Transcripts
from cardfold.engine import Generator, Json, Setup
from cardfold.engine.table import Table
from cardfold.games.war import GAME
from cardfold.games.war.kernel.deal import deck_of
from cardfold.games.war.kernel.games import Results, play_games
from cardfold.games.war.kernel.scheduler import empty_scheduler
from cardfold.games.war.kernel.state import variant_of
from cardfold.games.war.schema import Flip, Options


def play(deals: Deals) -> Figures:
    setup, games = deals.setup, len(deals.bots)
    results = Results(
        outcome=np.empty(games, np.uint8),
        winners=np.empty(games, np.uint8),
        rounds=np.empty(games, np.int32),
        wars=np.empty(games, np.int32),
        cycle_length=np.empty(games, np.int32),
        wars_won=np.empty((games, setup.seats), np.int32),
        cards_left=np.empty((games, setup.seats), np.uint8),
    )
    play_games(*empty_scheduler(), variant_of(setup.options), deck_of(setup), results)
    return results._asdict()


def transcribe(deals: Deals, observed: bool = False) -> Transcripts:
    figures = play(deals)
    rows = zip(*(column.tolist() for column in figures.values()), strict=True)
    return Transcripts(figures, (_result(dict(zip(figures, r, strict=True))) for r in rows), {})


def _result(row: Json) -> Json:
    row["outcome"] = list(GAME.outcomes)[row["outcome"]]
    row["winners"] = [seat for seat in range(len(row["wars_won"])) if row["winners"] >> seat & 1]
    length = row.pop("cycle_length")
    return row | ({"cycle_length": length} if row["outcome"] == "endless" else {})


def play_out(table: Table, bots: Sequence[int]) -> Mapping[str, object]:
    """No move is a choice, so from wherever it stands a game ends as it does from its deal."""
    return next(iter(transcribe(Deals(table.setup, np.array([bots], np.uint8))).results))


def choose(bot: str, view: Json, generator: Generator) -> Flip:
    return Flip()


def warm_up() -> None:
    setup = Setup(2, "", 0, Options(max_rounds=1), None, GAME.version)
    play(Deals(setup, np.zeros((1, 2), np.uint8)))


KERNEL = Kernel(play, transcribe, play_out, choose)
