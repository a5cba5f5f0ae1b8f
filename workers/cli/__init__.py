"""The `cardfold` command. Each command imports what it needs when it runs, so help is quick."""

from typing import Any

import click

from cardfold import __version__
from schemas.problems import Problem, Unusable
from workers.cli.replay import replay
from workers.cli.running import compile_kernels, serve, web, worker
from workers.cli.simulate import simulate
from workers.cli.stored import export, import_, simulations, verify


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (Problem, Unusable) as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly on this, as `| head` expects
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from None


@click.group(
    "cardfold",
    cls=Commands,
    commands=[
        serve,
        simulate,
        replay,
        web,
        worker,
        compile_kernels,
        verify,
        export,
        import_,
        simulations,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, prog_name="cardfold")
def main() -> None:
    """Card games as event logs: serve them, replay them, simulate them by the million.

    \b
    Examples:
      cardfold serve
      cardfold replay war --players 2 --seed 42
      cardfold simulate war --players 2 --games 1000000
    """
