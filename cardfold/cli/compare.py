"""`cardfold compare`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from cardfold.cli import options
from cardfold.engine import Json

VERDICTS = {
    "better": "{new} is better than {old}.",
    "worse": "{new} is worse than {old}.",
    "undecided": "Undecided: these games do not show whether {new} or {old} wins more.",
}


@click.command()
@click.argument("game")
@click.argument("new")
@click.argument("old")
@click.option(
    "--against",
    metavar="BOT,BOT,…",
    help="Their rivals.  [default: `greedy`, or else `random`, at a table of four or the nearest]",
)
@click.option("--games", metavar="MOST", default="20000", help="The most deals to play.")
@options.seed
@options.option
@options.layout
@options.jobs
@options.move_seconds("1")
@options.on_fault("random")
@click.option("--json", "as_json", is_flag=True, help="Print only the verdict and its figures.")
def compare(
    game: str,
    new: str,
    old: str,
    against: str | None,
    games: str,
    seed: str | None,
    options: tuple[str, ...],
    layout: Path | None,
    jobs: int,
    move_seconds: float | None,
    on_fault: str,
    as_json: bool,
) -> None:
    """Tell whether a new version of a bot wins more than the old one.

    Both play the same seats of the same deals, until the answer is known. A bot is a built-in one,
    FILE.py, FILE.py:FUNCTION, MODULE:FUNCTION or exec:COMMAND.

    \b
    Examples:
      cardfold compare twelve_days v2/bot.py v1/bot.py --against greedy,greedy,greedy
      cardfold compare twelve_days 'exec:node mybot.js' greedy --games 5000 --json
    """
    from cardfold.arena.compare import Comparison, comparison
    from cardfold.arena.guest import Policy
    from cardfold.cli.bodies import game_of, kinds_in, request_from, simulation_of, usual_seats
    from cardfold.cli.compile import compile_for
    from cardfold.cli.report import headed
    from cardfold.cli.session import Session
    from cardfold.input.requests import SimulationRequest

    rules = game_of(game)
    usual = ["greedy" if "greedy" in rules.bots else "random"] * (usual_seats(rules) - 1)
    rivals = usual if against is None else kinds_in(against)
    body = simulation_of(rules, seed, games=games, shuffle_seats=True)
    request, with_old = (
        request_from(SimulationRequest, body, [bot.strip(), *rivals], options, layout)
        for bot in (new, old)
    )
    plan = comparison(request, with_old["players"][0], Policy(move_seconds, on_fault))
    compile_for(rules)

    found, session = Comparison(), Session(request["games"], {}, layout)
    register = session.register(plan)
    with session:
        for chunk in session.play(plan, jobs):
            found.add(chunk.played)
            register.add(chunk, before_deal=found.test.size)
            if found.test.decided:
                break
    faults = [register.faults[0], register.faults[len(request["players"])]]
    summary = found.summary() | {"faults": faults, "seed": request["seed"]}
    if session.has_news and as_json:
        print(json.dumps(summary))
    elif session.has_news:
        played = f"{summary['games']:,} deals"
        console = headed(request, played, session.seconds)
        console.print(f"Against {', '.join(rivals)}", "", *_in_words(summary, new, old), sep="\n")
    session.end(is_whole=found.test.decided)


def _in_words(summary: Json, new: str, old: str) -> Iterator[str]:
    yield VERDICTS[summary["verdict"]].format(new=new, old=old)
    if not summary["games"]:
        return
    gain, low, high = (100 * share for share in (summary["difference"], *summary["ci95"]))
    yield (
        "It wins {:.1%} of its games, and the other {:.1%}: ".format(*summary["win_rates"])
        + f"{gain:+.1f} in a hundred (95% interval {low:+.1f} to {high:+.1f})."
    )
    if lead := summary["lead"]:
        points, ci95 = lead["difference"], lead["ci95"]
        interval = " (95% interval {:+.2f} to {:+.2f})".format(*ci95) if ci95 else ""
        yield f"Its lead over the best rival differs by {points:+.2f} points a game{interval}."
        if summary["verdict"] == "undecided" and ci95 and ci95[0] * ci95[1] > 0:
            yield f"So in points it is {'better' if points > 0 else 'worse'}."
    for bot, faults in zip((new, old), summary["faults"], strict=True):
        if faults:
            yield f"Because of its faults, `random` made some of the moves of {bot}."
