"""The operator's commands, on the store of REDIS_URL or of a data directory."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from cardfold.cli import options
from cardfold.engine.errors import Problem, Unusable

if TYPE_CHECKING:
    from service.store import Store
    from service.store.runs import Runs


@contextmanager
def _store(data_dir: Path, create: bool = False) -> Iterator["Store"]:
    from dataclasses import replace

    from redis import RedisError

    from service.settings import from_environment
    from service.store import Store

    settings = from_environment()
    with ExitStack() as stack:
        url = settings.redis_url or stack.enter_context(_redis_of(data_dir, create))
        source = click.get_current_context().get_parameter_source("data_dir")
        if settings.redis_url and source is ParameterSource.COMMANDLINE:
            click.echo("Warning: REDIS_URL is set, so --data-dir is not used.", err=True)
        store = Store(replace(settings, redis_url=url))
        store.require_answer()
        try:
            yield store
        except RedisError as error:
            raise Unusable(f"Redis failed: {error}") from None


@contextmanager
def _redis_of(path: Path, create: bool) -> Iterator[str]:
    """Its URL. If the data directory's Redis is not running, it runs for as long as the command."""
    from service.launch.data_dir import DataDir
    from service.launch.private_redis import private_redis, running_url, server_program

    data_dir = DataDir(path)
    if url := running_url(data_dir):
        yield url
    elif not (create or data_dir.has_store()):
        raise Unusable(f"There is no store in {path}. Set REDIS_URL, or give --data-dir.")
    elif not server_program():
        raise Unusable(f"Opening {path} takes a redis-server on the PATH. Or set REDIS_URL.")
    else:
        with private_redis(path, memory=0) as redis:
            yield redis.url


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
    from service.archive import log_of, stored_game

    faults, sound = Faults(), 0
    with _store(data_dir) as store:
        for game_id in store.indexes.all_games():
            with faults.noted(f"Game {game_id}"):
                if difference := first_difference(*log_of(stored_game(store, game_id))):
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
    from service.archive import export_game
    from service.cli.replacing import replacing

    faults, written = Faults(), 0
    with _store(data_dir) as store, replacing(file) as output:
        for game_id in store.indexes.all_games():
            with faults.noted(f"Game {game_id}"):
                output.write(export_game(store, game_id))
                written += 1
        if not written and file != "-" and Path(file).is_file() and Path(file).stat().st_size:
            raise Unusable(f"No game could be exported, so {file} is left as it was.")
    faults.close(f"{written:,} games exported", err=True)


@click.command("import")
@click.argument("file", default="-")
@options.data_dir
def import_(file: str, data_dir: Path) -> None:
    """Add the games of an export. Importing twice changes nothing.

    \b
    Example:
      REDIS_URL=redis://new-host cardfold import games.ndjson
    """
    from cardfold.cli.files import marked_lines, require_text
    from service.archive import import_game, read_game
    from service.cli.json_objects import json_objects

    faults, added, present = Faults(), 0, 0
    games = json_objects(marked_lines(file))
    first = list(islice(games, 1))  # a file that cannot be read leaves no empty store behind
    if not first:
        click.echo(f"Warning: {file} is empty. Did its export fail?", err=True)
    with _store(data_dir, create=True) as store:
        for number, text in chain(first, games):
            with faults.noted(f"{file}, line {number}"):
                is_new = import_game(store, read_game(require_text(text)))
                added, present = added + is_new, present + (not is_new)
    faults.close(f"{added:,} games imported, {present:,} already here")


@click.command()
@click.option("--cancel", metavar="ID", multiple=True, help="Stop this one; repeatable.")
@click.option("--all", "ended_too", is_flag=True, help="List those that have ended too.")
@click.option("--analyses", is_flag=True, help="Analyses, in place of simulations.")
@options.data_dir
def simulations(cancel: tuple[str, ...], ended_too: bool, analyses: bool, data_dir: Path) -> None:
    """List the unfinished simulations, or cancel some.

    \b
    Examples:
      cardfold simulations
      cardfold simulations --cancel 6f1c…
    """
    from service.clock import now

    with _store(data_dir) as store:
        runs = store.analyses if analyses else store.simulations
        listed = cancel or [*runs.active(), *(runs.ended(until=now()) if ended_too else ())]
        for run_id in listed:
            click.echo(f"{run_id}  {_standing(runs, run_id, cancelling=bool(cancel))}")
    if not listed:
        click.echo(f"There are no {runs.tag}" + ("." if ended_too else " under way."), err=True)


def _standing(runs: "Runs", run_id: str, cancelling: bool) -> str:
    from cardfold.engine.views import timestamp
    from service.runs import Run
    from service.store.damage import Damaged

    try:
        if cancelling:
            runs.change(run_id, Run.cancel)
        run = runs.load(run_id).run
    except Damaged:
        if cancelling:
            runs.delete(run_id)
        return "damaged, and now deleted" if cancelling else "damaged: --cancel deletes it"
    items = "moves" if run.noun == "analysis" else "games"
    done = f"{run.done:,} of {len(run.items):,} {items} of {run.request['game']}"
    return f"{timestamp(run.created_at)}  {run.status:9}  {done}"
