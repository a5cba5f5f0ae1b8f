"""`cardfold compare`."""

from collections.abc import Iterator
from functools import partial
from math import isclose

import click

from cardfold.cli import options
from cardfold.engine import Json

VERDICTS = {
    "better": "{new} is better than {old}.",
    "worse": "{new} is worse than {old}.",
    "undecided": "Undecided: these games do not show whether {new} or {old} does better.",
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
@options.of_a_run(games=20_000, move_seconds="1", on_fault="random")
def compare(game: str, new: str, old: str, against: str | None, flags: options.Flags) -> None:
    """Tell whether a new version of a bot does better than the old one.

    Both play the same seats of the same deals, until the answer is known. A bot is a built-in one,
    FILE.py, FILE.py:FUNCTION, MODULE:FUNCTION or exec:COMMAND.

    \b
    Examples:
      cardfold compare twelve_days v2/bot.py v1/bot.py --against greedy,greedy,greedy
      cardfold compare twelve_days 'exec:node mybot.js' greedy --games 5000 --json
    """
    from cardfold.arena.compare import Comparison, comparison
    from cardfold.cli.bodies import kinds_in, simulation_from
    from cardfold.cli.report import print_headed
    from cardfold.cli.session import Session
    from cardfold.lookup import load_game

    rules = load_game(game)
    usual = ["greedy" if "greedy" in rules.bots else "random"] * (rules.usual_seats - 1)
    rivals = usual if against is None else kinds_in(against)
    spec, with_old = (simulation_from(rules, flags, [bot.strip(), *rivals]) for bot in (new, old))
    found, plan = Comparison(rules), comparison(spec, with_old.players[0])
    with Session(spec.games, flags, rules) as session:
        log = session.fault_log(plan)
        for chunk in session.play(plan):
            found.add(chunk.played)
            log.add(chunk.reports, before_deal=found.test.size)
            if found.test.decided:
                break
    faults = [log.faults[0], log.faults[len(spec.players)]]
    summary = found.summary() | {"faults": faults, "seed": spec.seed}
    lines = (f"Against {', '.join(rivals)}", "", *_in_words(summary, new, old))
    told = partial(print_headed, spec, f"{summary['games']:,} deals", session.seconds, *lines)
    session.end(summary, told, is_whole=found.test.decided)


def _in_words(summary: Json, new: str, old: str) -> Iterator[str]:
    from cardfold.cli.report import decimals_for

    yield VERDICTS[summary["verdict"]].format(new=new, old=old)
    if not summary["games"]:
        return
    gain, (low, high) = summary["difference"], summary["ci95"]
    wins = "It wins {:.1%} of its games, and the other {:.1%}".format(*summary["win_rates"])
    if all(map(isclose, summary["mean_payoffs"], summary["win_rates"])):
        interval = f"95% interval {100 * low:+.1f} to {100 * high:+.1f}"
        yield f"{wins}: {100 * gain:+.1f} in a hundred ({interval})."
    else:
        spell = f"{{:+,.{decimals_for((high - low) / 2)}f}}".format
        own, other = map(spell, summary["mean_payoffs"])
        interval = f"95% interval {spell(low)} to {spell(high)}"
        yield f"Its mean payoff is {own}, and the other's {other}: {spell(gain)} ({interval})."
        yield f"{wins}."
    if lead := summary["lead"]:
        points, ci95 = lead["difference"], lead["ci95"]
        spell = f"{{:+.{max(2, decimals_for((ci95[1] - points) if ci95 else 1))}f}}".format
        interval = f" (95% interval {spell(ci95[0])} to {spell(ci95[1])})" if ci95 else ""
        yield f"Its lead over the best rival differs by {spell(points)} points a game{interval}."
        if summary["verdict"] == "undecided" and ci95 and ci95[0] * ci95[1] > 0:
            yield f"So in points it is {'better' if points > 0 else 'worse'}."
    for bot, games in zip((new, old), summary["forfeits"], strict=True):
        if games:
            yield f"`random` made some of the moves of {bot}, so it forfeits {games:,} games."
