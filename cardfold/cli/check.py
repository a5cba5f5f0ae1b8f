"""`cardfold check`."""

import sys

import click


@click.command()
@click.argument("source", metavar="FILE|MODULE|GAME")
@click.option("--games", type=click.IntRange(min=1), default=40, help="How many to play.")
@click.option("--seed", default="check", help="Another seed tries other games.")
def check(source: str, games: int, seed: str) -> None:
    """Test a game of your own, as the built-in games are tested.

    \b
    Example:
      cardfold check examples/goofspiel.py
    """
    from cardfold import own_games
    from cardfold.conformance import FAILED, findings
    from cardfold.lookup import find_game

    game, failed = find_game(source) or own_games.load(source), False
    for verdict, claim, why in findings(game, games, seed):
        click.echo(f"{verdict:<8}{claim}" + (f"\n{why}\n" if verdict == FAILED else why))
        failed |= verdict == FAILED
    click.echo(f"{game.name} does not conform." if failed else f"{game.name} conforms.")
    sys.exit(failed)
