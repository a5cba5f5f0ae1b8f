"""`cardfold simulations`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardfold.cli import options
from service.cli.store import opened

if TYPE_CHECKING:
    from service.runs.repository import Runs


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

    with opened(data_dir) as store:
        runs = store.runs["analyses" if analyses else "simulations"]
        listed = cancel or [*runs.active(), *(runs.ended(until=now()) if ended_too else ())]
        for run_id in listed:
            click.echo(f"{run_id}  {_standing(runs, run_id, cancelling=bool(cancel))}")
    if not listed:
        click.echo(f"There are no {runs.tag}" + ("." if ended_too else " under way."), err=True)


def _standing(runs: "Runs", run_id: str, cancelling: bool) -> str:
    from cardfold.engine.views import timestamp
    from service.runs.run import Run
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
    done = f"{run.done:,} of {len(run.items):,} {items} of {run.request.game}"
    return f"{timestamp(run.created_at)}  {run.status:9}  {done}"
