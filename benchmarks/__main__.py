import importlib
import os
import platform

import click

from benchmarks.measure import minding_the_host

NAMES = (
    "war",
    "decisions",
    "environments",
    "simulations",
    "bots",
    "search_bot",
    "arena",
    "fairness",
    "expert",
    "calibration",
    "findings",
    "moves",
    "scale",
    "log",
    "cluster",
    "sizing",
    "latency",
    "streams",
    "any_game",
    "contests",
    "waiting",
    "data",
    "release",
    "first_start",
)


@click.command()
@click.argument("only", nargs=-1, type=click.Choice(NAMES))
def main(only: tuple[str, ...]) -> None:
    """Run the benchmarks, or only some. Let nothing else run meanwhile."""
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in only or NAMES:
        benchmark = importlib.import_module(f"benchmarks.{name}")
        print(f"\n{name}: {benchmark.__doc__}", flush=True)
        with minding_the_host():
            benchmark.run()


if __name__ == "__main__":
    main()
