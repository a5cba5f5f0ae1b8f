"""how often `compare` and `league` are wrong, and how many games pairing saves"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from threading import Event

import numpy as np

from benchmarks.measure import show, simulation
from cardfold.arena.compare import own_seats
from cardfold.arena.league import league as league_of
from cardfold.arena.ratings import ELO, Ratings
from cardfold.arena.schedule import schedule
from cardfold.arena.sequential import SequentialTest
from cardfold.compiled.kernel import Array
from cardfold.engine import Json
from cardfold.engine.specs import PlayerSpec
from cardfold.players.function import Choose
from cardfold.simulation import runner
from cardfold.simulation.chunks import Plan, Referee
from cardfold.user_code import import_source

mybot = import_source(str(Path(__file__).parents[1] / "examples" / "mybot.py"))

TRIALS = 1_000
SLOW_TRIALS = 200  # of close versions, where each takes very many deals
POOL = 10_000  # deals that each version plays. A trial draws from these
MOST = 20_000  # deals of a trial among equals, as by default

Draw = Callable[[int], Array]  # so many differences


def spender(rich: int, view: Json, rng: Random) -> object:
    """examples/mybot.py in 12 Days, which takes gifts of 7 points for rich."""
    state, moves = view["state"], view["legal_moves"]
    rng.shuffle(moves)
    bid = state["phase"] == "bid" and sum(state["on_offer"]) >= rich
    return mybot.twelve_days(state | {"on_offer": [7 * bid]}, moves)


def careless(chance: float, stream: int, view: Json, rng: Random) -> object:
    """examples/mybot.py with some random moves. Two streams differ in their luck alone."""
    own = Random(rng.getrandbits(64) + stream) if stream else rng
    move = mybot.choose(view, own)
    return own.choice(view["legal_moves"]) if own.random() < chance else move


def shares(game: str, choose: Choose) -> Array:
    spec = simulation(game, ["greedy"] * 4, games=POOL, shuffle_seats=True)
    chunks = runner.run(Plan.of(spec.with_kinds({0: "pool:bot"}), {0: choose}), 1, Event())
    return np.concatenate([one.payoffs()[own_seats(one)] for (one,) in (c.played for c in chunks)])


def drawn(rng: np.random.Generator, pool: Array, size: int) -> Array:
    return rng.choice(pool, size)


def trials(draw: Draw, count: int, most: float = np.inf) -> Iterator[SequentialTest]:
    for _ in range(count):
        test = SequentialTest()
        while not test.decided and test.size < most:
            test.add(draw(1_000))
        yield test


def false_verdicts(one: Array, other: Array, rng: np.random.Generator) -> None:
    """Either may be called the new one, which takes the pool's own luck out."""
    pool = np.concatenate([one - other, other - one])
    wrong = sum(test.decided for test in trials(partial(drawn, rng, pool), TRIALS, MOST))
    show(
        "  false verdicts among equals",
        f"{wrong / TRIALS:.1%}",
        f"{pool.astype(bool).mean():.0%} of deals differ",
    )


def saving(what: str, new: Array, old: Array, rng: np.random.Generator) -> None:
    def apart(size: int) -> Array:
        return np.asarray(rng.choice(new, size) - rng.choice(old, size))

    true, tests = (new - old).mean(), list(trials(partial(drawn, rng, new - old), SLOW_TRIALS))
    covered = np.mean([low <= true <= high for low, high in map(SequentialTest.interval, tests)])
    paired, unpaired = (
        np.mean([t.size for t in own]) for own in (tests, trials(apart, SLOW_TRIALS))
    )
    detail = f"{paired:,.0f} deals against {unpaired:,.0f}; {new.mean():.1%} and {old.mean():.1%}"
    show(f"  pairing saves, {what}", f"{unpaired / paired:.1f}×", f"{detail}; covers {covered:.1%}")


def fitted(lineups: Array, won: Array, entrants: int) -> Array:
    ratings = Ratings(entrants, lineups.shape[1])
    ratings.add(lineups, won)
    return ratings.fit()


def coverage(what: str, true: Array, league: Callable[[int], Array]) -> None:
    _, low, high = np.array([league(trial) for trial in range(TRIALS)]).transpose(2, 0, 1)
    covered = ((low <= true) & (true <= high)).mean(axis=0)
    show(what, f"{covered.mean():.1%}", f"the least for an entrant {covered.min():.1%}")


def on_the_kernel(game: str, games: int, trial: int) -> Array:
    entrants = list(map(PlayerSpec, ["greedy"] * 2 + ["random"] * 4))
    plan = league_of(simulation(game, 4, seed=f"league {trial}", games=games), entrants)
    (played,) = Referee(plan, {}, Event()).play(range(games)).played
    assert played.players is not None
    return fitted(played.players, played.payoffs(), len(entrants))


def by_the_model(strengths: Array, lineups: Array, trial: int) -> Array:
    luck = np.random.default_rng(trial).gumbel(size=lineups.shape)
    winners = (np.log(strengths[lineups]) + luck).argmax(axis=1)
    return fitted(lineups, np.eye(4)[winners], len(strengths))


def run() -> None:
    rng = np.random.default_rng(1)
    for game in ("twelve_days", "twelve_days_of_christmas"):
        show(game, "")
        one, other = (shares(game, partial(careless, 0.1, stream)) for stream in (0, 1))
        false_verdicts(one, other, rng)
        old = shares(game, mybot.choose)
        saving("one move in ten at random", one, old, rng)
        if game == "twelve_days":
            saving("bids low from 9 points", shares(game, partial(spender, 9)), old, rng)
        true = on_the_kernel(game, 300_000, -1)[:, 0]
        coverage("  a league's intervals cover", true, partial(on_the_kernel, game, 600))
    strengths = np.geomspace(1, 100, 30)
    league = partial(by_the_model, strengths, schedule(30, 4, 2_010, "class"))
    coverage("in a class of 30 they cover", ELO * np.log(strengths / strengths.mean()), league)
