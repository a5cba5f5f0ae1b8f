"""Options that several commands take."""

import os
from pathlib import Path

import click

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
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
    help="How many random bots, or a list of the game's bots and FILE.py:FUNCTION.",
)
seed = click.option("--seed", help="Any text. The same seed gives the same games, for good.")
option = click.option(
    "--option", "options", multiple=True, metavar="NAME=VALUE", help="A rule option; repeatable."
)
layout = click.option("--layout", type=FILE, help="A JSON file that sets the cards out by hand.")
shuffle_seats = click.option(
    "--shuffle-seats", is_flag=True, help="Seat the players anew for each deal."
)
