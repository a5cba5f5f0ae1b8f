"""one bot against others of a kind, seats shuffled, on a seed that no bot was tuned on"""

from functools import partial
from threading import Event

from benchmarks.measure import dealt, in_turns, rate, show, show_ratio, simulation
from benchmarks.strangers import STRANGERS
from cardfold.engine import Json
from cardfold.engine.play import play as play_on
from cardfold.machine import CORES
from cardfold.players import bots_at
from cardfold.simulation import runner
from cardfold.simulation.chunks import Plan, play
from cardfold.simulation.counting import tally_of
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally

OPTIONS: dict[str, list[Json]] = {
    "twelve_days": [{"unwon_gift": "discard"}],
    "twelve_days_of_christmas": [{"draw_after_trick": False}, {"hand_size": 5}, {"hand_size": 19}],
}


def match(game: str, bot: str, rival: str, games: int, seats: int = 4, **options: object) -> None:
    spec = simulation(game, seats, games=games, shuffle_seats=True, options=options)
    spec, tally = spec.with_kinds(dict(enumerate([bot] + [rival] * (seats - 1)))), Tally()
    for chunk in runner.run(Plan.of(spec), CORES, Event()):
        tally.add(tally_of(*chunk.played))
    standing = summarise(spec, tally)["players"][0]
    what = [f"{bot} against {seats - 1} {rival.rpartition(':')[2]}"]
    what += [f"{name}={value}".lower() for name, value in options.items()]
    detail = "{:.1%} to {:.1%}, of {:,} games".format(*standing["ci95"], games)
    show(f"  {', '.join(what)}", f"{standing['win_rate']:.1%}", detail)


def games_per_second(game: str, bot: str) -> float:
    return rate(lambda: len(play(simulation(game, [bot] * 4), 0, 100_000).figures["rounds"]))


def searches(game: str) -> int:
    """The moves of five games among four of them, by the way of a live game."""
    drafts = (dealt(simulation(game, ["search"] * 4), deal) for deal in range(5))
    return sum(len(list(play_on(draft, bots_at(draft.table)))) for draft in drafts)


def run() -> None:
    for game, strangers in STRANGERS.items():
        show(game, "")
        speeds = (partial(games_per_second, game, bot) for bot in ("greedy", "random"))
        greedy, random = in_turns(5, *speeds)
        show_ratio("  greedy's games beside random's", greedy, random, "games/s")
        show("  a move of search, on one core", f"{1000 / rate(partial(searches, game)):.1f} ms")
        for bot, rival, most, fewer in (
            ("greedy", "random", 100_000, 100_000),
            ("search", "greedy", 2_000, 300),
        ):
            match(game, bot, rival, most)
            for seats in (3, 5, 6):
                match(game, bot, rival, fewer, seats)
            for options in OPTIONS[game]:
                match(game, bot, rival, fewer, **options)
        for stranger in strangers:
            match(game, "search", f"{stranger.__module__}:{stranger.__name__}", 400)
