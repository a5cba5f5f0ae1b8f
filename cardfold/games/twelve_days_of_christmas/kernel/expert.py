"""`expert` for 12 Days of Christmas: a policy proposes moves, and a short search checks them."""

from functools import cache
from pathlib import Path

from cardfold.compiled import network
from cardfold.compiled.chance import Words
from cardfold.compiled.halving import Halving, drop_worse_half, start
from cardfold.compiled.jit import compiled, inner, pasted
from cardfold.compiled.network import ONE, Network, Workspace, evaluate, softmax
from cardfold.compiled.records import blank
from cardfold.games.twelve_days_of_christmas.kernel.features import describe_moves, describe_seats
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.search import (
    InfoSet,
    Scratch,
    imagine,
    play_ahead,
)

WEIGHTS = Path(__file__).with_name("weights")

CANDIDATES = 4
PLAYOUTS = 200  # in each of up to two stages
ROUNDS_AHEAD = 2
WIN = 16 * ONE  # the points of a playout that is won
TRUST = 8  # a move starts with so many times its score: half a win for each unit
HOPELESS = 6 * ONE * TRUST  # so far behind at the start


class Agent:
    policy: Network
    critic: Network
    playouts: int  # with none, it is the bare policy


@cache
def agent() -> Agent:
    own = blank(Agent)
    own.policy, own.critic = (network.load(WEIGHTS / f"{n}.npz") for n in ("policy", "critic"))
    own.playouts = PLAYOUTS
    return own


@compiled
def expert(
    agent: Agent,
    seen: Observation,
    info: InfoSet,
    scratch: Scratch,
    work: Workspace,
    generator: Words,
) -> int:
    halving = scratch.halving
    describe_moves(seen, work)
    for move in range(work.inputs.count):
        if work.inputs.count == 1 or work.moves[move] == info.known.hand:
            return int(work.moves[move])
    evaluate(agent.policy, work)
    _shortlist(halving, work)
    while halving.candidates > 1:
        for _ in range(agent.playouts // halving.candidates):
            generator = imagine(info, scratch, generator)
            for candidate in range(halving.candidates):
                points = _try(agent.critic, info, scratch, work, halving.moves[candidate])
                halving.points[candidate] += points
        drop_worse_half(halving)
    return int(halving.moves[0])


@inner
def _shortlist(halving: Halving, work: Workspace) -> None:
    start(halving, work.inputs.count)
    for move in range(work.inputs.count):
        halving.moves[move], halving.points[move] = work.moves[move], TRUST * work.scores[move]
    drop_worse_half(halving)  # for the order alone
    halving.candidates = min(work.inputs.count, CANDIDATES)
    while halving.points[halving.candidates - 1] < halving.points[0] - HOPELESS:
        halving.candidates -= 1


@pasted
def _try(critic: Network, info: InfoSet, scratch: Scratch, work: Workspace, cards: int) -> int:
    """Play on a little in the guessed world, and let the critic say how that stands."""
    seat, trial = info.known.seat, scratch.trial
    play_ahead(scratch, cards, ROUNDS_AHEAD * info.known.seats)
    if not trial.hands[trial.seat]:
        return WIN * (trial.seat == seat)
    describe_seats(trial, work)
    evaluate(critic, work)
    total = softmax(work, 100)
    return int(WIN * work.scores[seat] // total)
