"""Options that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cardfold.machine import CORES

FILE = click.Path(dir_okay=False, path_type=Path)

data_dir = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    default=".cardfold",
    help="Where the private Redis keeps its files. Not used with REDIS_URL.",
)
port = click.option("--port", type=click.IntRange(0, 65535), default=8000, envvar="PORT")
players = click.option(
    "--players",
    metavar="N|BOT,BOT,…",
    help="How many random bots, or a list of the game's bots, FILE.py:FUNCTION and exec:COMMAND.",
)
seed = click.option("--seed", help="Any text. The same seed gives the same games, for good.")
option = click.option(
    "--option", "options", multiple=True, metavar="NAME=VALUE", help="A rule option; repeatable."
)
layout = click.option("--layout", type=FILE, help="A JSON file that sets the cards out by hand.")
shuffle_seats = click.option(
    "--shuffle-seats", is_flag=True, help="Seat the players anew for each deal."
)
jobs = click.option("--jobs", type=click.IntRange(1, 1024), default=CORES, help="Cores to play on.")
records = click.option("--records", type=FILE, help="Write each game's record as a line of JSON.")


def _seconds(context: click.Context, flag: click.Parameter, typed: str) -> float | None:
    if typed.strip().lower() in ("none", "inf"):
        return None
    try:
        if 0 < (seconds := float(typed.strip().removesuffix("s"))) < 1e9:
            return seconds
    except ValueError:
        pass
    raise click.BadParameter(f"{typed!r} is neither seconds above 0, like 0.5, nor `none`.")


def move_seconds(default: str) -> Callable[[Any], Any]:
    told = "How long a bot of your own may take for a move, or `none`."
    return click.option(
        "--move-seconds", metavar="S", default=default, callback=_seconds, help=told
    )


def on_fault(default: str) -> Callable[[Any], Any]:
    told = "After an error, an exit, or an illegal or late move: end the run, or move at random."
    policies = click.Choice(["stop", "random"], case_sensitive=False)
    return click.option("--on-fault", type=policies, default=default, help=told)
