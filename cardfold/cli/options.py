"""Options that several commands take."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import reduce, wraps
from pathlib import Path
from typing import Any, NamedTuple, cast

import click

from cardfold.cli.outputs import FORMATS
from cardfold.machine import CORES

FILE = click.Path(dir_okay=False, path_type=Path)

Command = Callable[..., None]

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
    with suppress(ValueError):
        if 0 < (seconds := float(typed.strip().removesuffix("s"))) < 1e9:
            return seconds
    raise click.BadParameter(f"{typed!r} is neither seconds above 0, like 0.5, nor `none`.")


class Flags(NamedTuple):
    """Those of a run, and the files that it is to write, by their flags' names."""

    games: str
    seed: str
    options: tuple[str, ...]
    layout: Path | None
    jobs: int
    move_seconds: float | None
    on_fault: str
    as_json: bool
    files: dict[str, Path]


def of_a_run(games: int, move_seconds: str, on_fault: str) -> Callable[[Command], Command]:
    """What `simulate`, `compare` and `league` take, by these defaults. They get it as `flags`."""
    limit = "How long a bot of your own may take for a move, or `none`."
    faults = "After an error, an exit, or an illegal or late move: end the run, or move at random."
    policies = click.Choice(["stop", "random"], case_sensitive=False)
    shared = [
        click.option("--games", metavar="N", default=str(games), help="The most deals to play."),
        seed,
        option,
        layout,
        jobs,
        click.option("--move-seconds", default=move_seconds, callback=_seconds, help=limit),
        click.option("--on-fault", type=policies, default=on_fault, help=faults),
        click.option("--json", "as_json", is_flag=True, help="Print only the figures, as JSON."),
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_flags(**given: Any) -> None:
            given["seed"] = secrets.token_hex(8) if given["seed"] is None else given["seed"]
            files = {name: path for name in FORMATS if (path := given.pop(name, None))}
            flags = Flags._make([*map(given.pop, Flags._fields[:-1]), files])
            command(flags=flags, **given)

        return reduce(lambda inner, add: add(inner), reversed(shared), cast(Command, with_flags))

    return decorate
