"""`cardfold export`, `import` and `verify`."""

import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardfold.cli import options
from cardfold.engine.errors import Problem, Unusable
from cardfold.engine.values import encode
from service.cli.store import opened

if TYPE_CHECKING:
    from service.storage import Store


class Faults:
    """One bad game does not stop the others from being dealt with."""

    def __init__(self) -> None:
        from service.store import damage

        self.count = 0
        damage.log.addHandler(logging.NullHandler())  # or each would be named twice

    @contextmanager
    def noted(self, where: str) -> Iterator[None]:
        from service.store.damage import MISSHAPEN, Damaged

        try:
            yield
        except Damaged as error:
            self._note(str(error) if str(error).startswith(where) else f"{where}: {error}")
        except (Problem, Unusable) as error:
            if not (isinstance(error, Problem) and error.code == "not_found"):  # deleted meanwhile
                self._note(f"{where}: {error}")
        except MISSHAPEN:
            self._note(f"{where}: its events do not fit together.")

    def _note(self, fault: str) -> None:
        self.count += 1
        click.echo(fault, err=True)

    def close(self, summary: str, err: bool = False) -> None:
        click.echo(f"{summary}, {self.count:,} at fault.", err=err)
        sys.exit(1 if self.count else 0)


@click.command()
@options.data_dir
def verify(data_dir: Path) -> None:
    """Play every stored game again from its seed, and report any whose events differ.

    \b
    Example:
      cardfold verify --data-dir /var/lib/cardfold
    """
    from cardfold.engine.replay import first_difference
    from service.games.archive import history_of, stored_game

    faults, sound = Faults(), 0
    with opened(data_dir) as store:
        for game_id in store.indexes.all_games():
            with faults.noted(f"Game {game_id}"):
                if difference := first_difference(*history_of(stored_game(store.log, game_id))):
                    raise Unusable(difference)
                sound += 1
    faults.close(f"{sound:,} games verified")


@click.command()
@click.argument("file", default="-")
@options.data_dir
def export(file: str, data_dir: Path) -> None:
    """Write every game as a line of JSON. That holds live games' cards: keep it secret.

    \b
    Example:
      cardfold export games.ndjson
    """
    from service.cli.replacing import replacing
    from service.games.archive import export_game

    faults, lengths = Faults(), dict[str, int]()
    with opened(data_dir) as store, replacing(file, lambda: _loss(file, store, lengths)) as output:
        for game_id in store.indexes.all_games():
            with faults.noted(f"Game {game_id}"):
                archived = export_game(store.log, game_id)
                output.write(encode(archived) + b"\n")
                lengths[game_id] = len(archived.events)
        store.backups.remember(lengths)
    faults.close(f"{len(lengths):,} games exported", err=True)


def _loss(file: str, store: "Store", lengths: Mapping[str, int]) -> str | None:
    """What would be lost with an older export, given how many events each game has in the new."""
    from service.games.archive import outline_of

    older: dict[str, int] = {}
    try:
        for _, text in _games_in(file):
            game_id, length = outline_of(text)
            older[game_id] = max(length, older.get(game_id, 0))
    except (Unusable, OSError):
        return "it holds something that cannot be read as an export"
    missing = older.keys() - lengths.keys()
    losses = {
        "cannot be read in the store": set(filter(store.log.exists, missing)),
        "are missing from this store, which is not known to be the one that it came from": (
            missing & store.backups.never_held(older)
        ),
        "have fewer events in the store": {i for i, n in older.items() if lengths.get(i, n) < n},
    }
    for what, ids in losses.items():
        if ids:
            return f"{len(ids):,} of its games, such as {min(ids)}, {what}"
    return None


def _games_in(file: str) -> Iterator[tuple[int, str]]:
    from cardfold.cli.files import marked_lines
    from service.cli.json_objects import json_objects

    return json_objects(marked_lines(file))


@click.command("import")
@click.argument("file", default="-")
@options.data_dir
def import_(file: str, data_dir: Path) -> None:
    """Add the games of an export. Importing twice changes nothing.

    \b
    Example:
      REDIS_URL=redis://new-host cardfold import games.ndjson
    """
    from cardfold.cli.files import require_text
    from service.games.archive import import_game, read_game

    faults, added, held = Faults(), 0, []
    games = _games_in(file)
    first = list(islice(games, 1))  # a file that cannot be read leaves no empty store behind
    if not first:
        click.echo(f"Warning: {file} is empty. Did its export fail?", err=True)
    with opened(data_dir, create=True) as store:
        for number, text in chain(first, games):
            with faults.noted(f"{file}, line {number}"):
                added += import_game(store.log, archived := read_game(require_text(text)))
                held.append(archived.id)
        store.backups.remember(held)
    faults.close(f"{added:,} games imported, {len(held) - added:,} already here")
