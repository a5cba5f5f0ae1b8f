import importlib
from pathlib import Path

import click
import torch

from cardfold.games import GAMES
from cardfold.sources import PACKAGE
from training.recipes import RECIPES

STAGES = ("policy", "evaluator", "exploiter", "reader")


@click.command()
@click.argument("game", type=click.Choice(list(RECIPES)))
@click.argument("stages", nargs=-1, required=True, type=click.Choice(STAGES))
@click.option("--weights", type=Path, help="A folder to train in. `expert` keeps the game's own.")
def main(game: str, stages: tuple[str, ...], weights: Path | None) -> None:
    """Run stages of the recipe, on one core. Each starts from the weights of the last."""
    shipped = PACKAGE.parent.joinpath(*str(GAMES[game].kernel).split("."), "weights")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for stage in stages:
        torch.manual_seed(STAGES.index(stage))
        importlib.import_module(f"training.{stage}").train(game, weights or shipped)


if __name__ == "__main__":
    main()
