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
from cardfold.games.twelve_days_of_christmas.kernel.inference import make_likely
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.search import (
    InfoSet,
    Scratch,
    imagine,
    play_ahead,
)

WEIGHTS = Path(__file__).with_name("weights")

CANDIDATES = 8
PLAYOUTS = 330  # in each of up to three stages
WIN = 16 * ONE  # the points of a playout that is won
TRUST = 6  # a move starts with so many times its score: 3/8 of a win for each unit
# A move that scores so far behind is not tried. Late in a game, the search knows better.
HOPELESS, HOPELESS_LATE = 6 * ONE * TRUST, 18 * ONE * TRUST
LATE = 3  # rounds of drawing to come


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
    is_late = seen.stock_size * seen.draws <= LATE * seen.seats
    _shortlist(halving, work, HOPELESS_LATE if is_late else HOPELESS)
    while halving.candidates > 1:
        for world in range(agent.playouts // halving.candidates):
            generator = imagine(info, scratch, generator)
            generator = make_likely(scratch.world, seen, scratch.moves, generator)
            # To the end of this round, or of one of the next two: they err in different ways.
            turns = info.trick.to_come + world % 3 * seen.seats
            for candidate in range(halving.candidates):
                cards = halving.moves[candidate]
                halving.points[candidate] += _try(agent.critic, scratch, work, cards, turns)
        drop_worse_half(halving)
    return int(halving.moves[0])


@inner
def _shortlist(halving: Halving, work: Workspace, hopeless: int) -> None:
    start(halving, work.inputs.count)
    for move in range(work.inputs.count):
        halving.moves[move], halving.points[move] = work.moves[move], TRUST * work.scores[move]
    drop_worse_half(halving)  # for the order alone
    halving.candidates = min(work.inputs.count, CANDIDATES)
    while halving.points[halving.candidates - 1] < halving.points[0] - hopeless:
        halving.candidates -= 1


@pasted
def _try(critic: Network, scratch: Scratch, work: Workspace, cards: int, turns: int) -> int:
    """Play on a little in the guessed world, and let the critic say how that stands."""
    seat, trial = scratch.world.seat, scratch.trial
    play_ahead(scratch, cards, turns)
    if not trial.hands[trial.seat]:
        return WIN * (trial.seat == seat)
    describe_seats(trial, work)
    evaluate(critic, work)
    total = softmax(work, 100)
    return int(WIN * work.scores[seat] // total)
