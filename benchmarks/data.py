"""files of games from `cardfold simulate`, and a user's bot, on all cores, beside acf84ea"""

import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import in_turns, median_round, rate, show_ratio
from benchmarks.release import released
from benchmarks.service import OURS

GREEDY = "greedy,greedy,greedy,greedy"
ONE_LINE = "def choose(view, rng): return rng.choice(view['legal_moves'])"


def games_per_second(
    cardfold: Callable[..., list[str]], folder: str, games: int, *flags: str
) -> float:
    """Of the whole command, its start included."""
    command = cardfold("simulate", "twelve_days", "--seed", "bench", "--games", games, *flags)
    return rate(lambda: games * bool(subprocess.check_output(command, cwd=folder)))


def run() -> None:
    with TemporaryDirectory(dir=".", prefix=".bench-") as folder:
        Path(folder, "bot.py").write_text(ONE_LINE)
        ours, theirs = (partial(games_per_second, one, folder) for one in (OURS, released))
        for what, new, old in (
            (
                "--decisions: Parquet beside JSON",
                (100_000, "--decisions", "x.parquet"),
                (1_500, "--decisions", "x.ndjson"),
            ),
            ("--records", (200_000, "--records", "x.ndjson"), (4_000, "--records", "x.ndjson")),
        ):
            found = in_turns(
                3,
                partial(ours, *new, "--players", GREEDY),
                partial(theirs, *old, "--players", GREEDY),
            )
            show_ratio(what, found[0], found[1], "games/s")
        flags = (8_000, "--players", "bot.py,greedy,greedy,greedy")
        found = median_round(7, partial(ours, *flags), partial(theirs, *flags))
        show_ratio("a one-line Python bot", found[0], found[1], "games/s")
