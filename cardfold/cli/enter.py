"""`cardfold enter`."""

from pathlib import Path

import click


@click.command()
@click.argument("url")
@click.argument("bot")
@click.option(
    "--code", required=True, envvar="CARDFOLD_ENTRY_CODE", help="From the contest's host."
)
@click.option("--name", required=True, help="Your name in its table.")
@click.option(
    "--at-once",
    type=click.IntRange(1),
    help="Fewer games at a time than the contest gives. Each has a process of the bot's.",
)
@click.option("--key", envvar="CARDFOLD_PLAYER_KEY", help="Of a player that you already are.")
@click.option(
    "--keys",
    type=click.Path(dir_okay=False, path_type=Path),
    default=".cardfold-keys.json",
    help="Where your key is kept, so that you can come back as the same player.",
)
def enter(
    url: str, bot: str, code: str, name: str, at_once: int | None, key: str | None, keys: Path
) -> None:
    """Enter a bot in a contest, and play until that has ended.

    URL is the contest's address, in the API or on the page. BOT is a built-in one, FILE.py,
    FILE.py:FUNCTION, MODULE:FUNCTION or exec:COMMAND.

    \b
    Example:
      cardfold enter http://127.0.0.1:8000/v1/contests/6f1c… mybot.py --code K7PD2MXQ4A --name Ada
    """
    from cardfold.cli.entrant import take_part

    take_part(url, bot.strip(), code, name.strip(), at_once, key, keys)
