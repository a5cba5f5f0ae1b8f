"""`cardfold compile`."""

import sys
from concurrent.futures import ThreadPoolExecutor

import click

from cardfold.engine import Game


@click.command("compile")
def compile_kernels() -> None:
    """Compile the kernels now, which otherwise happens at their first use.

    \b
    Example:
      CARDFOLD_CACHE_DIR=/var/cache/cardfold cardfold compile
    """
    from cardfold.games import BUILT_IN

    compile_for(*BUILT_IN, announce=True)


def compile_for(*games: Game, announce: bool = False) -> None:
    from cardfold import compiled

    kernels = [game.kernel for game in games if game.kernel]
    needed = [*kernels, compiled.SEATING] if kernels else []
    missing = [module for module in needed if not compiled.is_compiled(module)]
    if missing and (announce or sys.stderr.isatty()):
        click.echo("Compiling the kernels. This happens once.", err=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(compiled.compile_once, missing))
