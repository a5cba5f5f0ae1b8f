"""`cardfold export`, `import` and `verify`."""

import logging
import sys
from collections import Counter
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
    """Play every stored game again from its seed, and check each contest against its games.

    \b
    Example:
      cardfold verify --data-dir /var/lib/cardfold
    """
    from service import archive

    faults, sound = Faults(), Counter[str]()
    with opened(data_dir) as store:
        for kind in archive.KINDS:
            for its_id in archive.ids_of(store, kind):
                with faults.noted(f"{kind.title()} {its_id}"):
                    if fault := archive.fault_in(store, kind, its_id):
                        raise Unusable(fault)
                    sound[kind] += 1
    faults.close(f"{_spelled(sound)} verified")


def _spelled(counts: Counter[str]) -> str:
    others = (f", {counts[kind]:,} {kind}s" for kind in ("player", "contest") if counts[kind])
    return f"{counts['game']:,} games{''.join(others)}"


@click.command()
@click.argument("file", default="-")
@options.data_dir
def export(file: str, data_dir: Path) -> None:
    """Write each game, player and contest as a line of JSON. Keep it secret: it has the cards.

    \b
    Example:
      cardfold export games.ndjson
    """
    from service import archive
    from service.cli.replacing import replacing

    faults, lengths, counts = Faults(), dict[str, int](), Counter[str]()

    def lines(kind: str) -> Iterator[bytes]:
        for its_id in archive.ids_of(store, kind):
            with faults.noted(f"{kind.title()} {its_id}"):
                archived = archive.export(store, kind, its_id)
                lengths[its_id], counts[kind] = len(archived.events), counts[kind] + 1
                yield encode(archived) + b"\n"

    with opened(data_dir) as store, replacing(file, lambda: _loss(file, store, lengths)) as output:
        # A contest is read before its games and imported after them, so it never lacks one.
        contests = list(lines(archive.CONTEST))
        for line in chain(lines(archive.PLAYER), lines(archive.GAME), contests):
            output.write(line)
        store.backups.remember(lengths)
    faults.close(f"{_spelled(counts)} exported", err=True)


def _loss(file: str, store: "Store", lengths: Mapping[str, int]) -> str | None:
    """What would be lost with an older export, given how many events each game has in the new."""
    from service.archive import exists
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
        "cannot be read in the store": {one for one in missing if exists(store, one)},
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
    """Add what an export holds. Importing twice changes nothing.

    \b
    Example:
      REDIS_URL=redis://new-host cardfold import games.ndjson
    """
    from cardfold.cli.files import require_text
    from service.archive import import_line

    faults, added, held = Faults(), Counter[str](), []
    games = _games_in(file)
    first = list(islice(games, 1))  # a file that cannot be read leaves no empty store behind
    if not first:
        click.echo(f"Warning: {file} is empty. Did its export fail?", err=True)
    with opened(data_dir, create=True) as store:
        for number, text in chain(first, games):
            with faults.noted(f"{file}, line {number}"):
                kind, its_id, is_new = import_line(store, require_text(text))
                added[kind] += is_new
                held.append(its_id)
        store.backups.remember(held)
    faults.close(f"{_spelled(added)} imported, {len(held) - added.total():,} already here")
