"""The `cardfold` command. Each subcommand lives beside what it runs, and is found by its name."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from pkgutil import resolve_name

import click

from cardfold import __version__
from cardfold.engine import Problem, Unusable

COMMANDS = {
    "serve": "service.cli.running:serve",
    "web": "service.cli.running:web",
    "worker": "workers.cli:worker",
    "replay": "cardfold.cli.replay:replay",
    "analyse": "cardfold.cli.analyse:analyse",
    "simulate": "cardfold.cli.simulate:simulate",
    "playtest": "cardfold.cli.playtest:playtest",
    "compare": "cardfold.cli.compare:compare",
    "league": "cardfold.cli.league:league",
    "enter": "cardfold.cli.enter:enter",
    "check": "cardfold.cli.check:check",
    "compile": "cardfold.cli.compile:compile_kernels",
    "verify": "service.cli.backups:verify",
    "export": "service.cli.backups:export",
    "import": "service.cli.backups:import_",
    "simulations": "service.cli.queued:simulations",
}


def _import_our_packages() -> None:
    """From beside this one, as a user's own `service.py` may come earlier on the path."""
    for name in {"schemas", "service", "workers"} - sys.modules.keys():
        spec = PathFinder.find_spec(name, [str(Path(__file__).parents[2])])
        assert spec and spec.loader
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        if not COMMANDS[cmd_name].startswith("cardfold."):
            _import_our_packages()
        command: click.Command = resolve_name(COMMANDS[cmd_name])
        return command

    def invoke(self, ctx: click.Context) -> object:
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
      cardfold playtest examples/hearts.py
      cardfold compare twelve_days new.py old.py --against greedy,greedy,greedy
    """
