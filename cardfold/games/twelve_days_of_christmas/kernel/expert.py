"""`expert` for 12 Days of Christmas: a policy proposes moves, and a short search checks them."""

from functools import cache
from pathlib import Path

from cardfold.compiled import network
from cardfold.compiled.chance import Words
from cardfold.compiled.halving import Halving, drop_worse_half, start
from cardfold.compiled.jit import inner, pasted
from cardfold.compiled.network import ONE, Network, Workspace, evaluate, softmax
from cardfold.compiled.records import blank
from cardfold.games.twelve_days_of_christmas.kernel.features import describe_moves, describe_seats
from cardfold.games.twelve_days_of_christmas.kernel.inference import (
    Beliefs,
    form,
    guess_again,
    guess_habits,
    start_from,
)
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.search import (
    TO_THE_END,
    Scratch,
    imagine,
    play_ahead,
)
from cardfold.games.twelve_days_of_christmas.kernel.state import State

WEIGHTS = Path(__file__).with_name("weights")

CANDIDATES = 8
PLAYOUTS = 240  # in each of up to three stages
FIRST_SWAPS, SWAPS = 400, 120  # that make the first world likely, and each later one new
# The rounds that a playout goes on for after this one, by turns: they err in different ways.
HORIZONS = (1, TO_THE_END, 0, 2, TO_THE_END)
WIN = 16 * ONE  # the points of a playout that is won
TRUST = 4  # a move starts with so many times its score: a quarter of a win for each unit
# A move that scores so far behind is not tried. Late in a game, the search knows better.
HOPELESS, HOPELESS_LATE = 6 * ONE * TRUST, 18 * ONE * TRUST
EARLY, LATE = 5, 3  # rounds of drawing to come. With more than `EARLY`, a search adds nothing


class Agent:
    policy: Network
    critic: Network
    reader: Network
    playouts: int  # with none, it is the bare policy
    seen: Observation
    beliefs: Beliefs
    work: Workspace


@cache
def agent() -> Agent:
    own = blank(Agent)
    for name in ("policy", "critic", "reader"):
        setattr(own, name, network.load(WEIGHTS / f"{name}.npz"))
    own.playouts = PLAYOUTS
    return own


@pasted
def expert(agent: Agent, state: State, unseen: int, scratch: Scratch, generator: Words) -> int:
    """Once `agent.seen` is the mover's observation."""
    seen, work, halving = agent.seen, agent.work, scratch.halving
    to_draw = seen.stock_size * seen.draws
    describe_moves(seen, work)
    for move in range(work.inputs.count):
        if work.inputs.count == 1 or work.moves[move] == state.hands[state.seat]:
            return int(work.moves[move])
    evaluate(agent.policy, work)
    _shortlist(halving, work, HOPELESS_LATE if to_draw <= LATE * seen.seats else HOPELESS)
    if halving.candidates > 1 and agent.playouts and to_draw <= EARLY * seen.seats:
        form(agent.beliefs, agent.reader, seen, state.seat, work)
        generator = imagine(state, unseen, scratch, generator)
        start_from(scratch.world, unseen, agent.beliefs)
        _search(agent, scratch, generator)
    return int(halving.moves[0])


@pasted
def _search(agent: Agent, scratch: Scratch, generator: Words) -> None:
    halving, world, beliefs = scratch.halving, scratch.world, agent.beliefs
    swaps = FIRST_SWAPS
    while halving.candidates > 1:
        for guess in range(agent.playouts // halving.candidates):
            generator = guess_again(world, beliefs, swaps, generator)
            generator = guess_habits(scratch.is_shrewd, world.seats, beliefs, generator)
            turns = world.trick.to_come + HORIZONS[guess % len(HORIZONS)] * world.seats
            swaps = SWAPS
            for candidate in range(halving.candidates):
                cards = halving.moves[candidate]
                halving.points[candidate] += _try(agent.critic, scratch, agent.work, cards, turns)
        drop_worse_half(halving)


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
    """Play on in the guessed world. If the game is not over by then, the critic judges it."""
    seat, trial = scratch.world.seat, scratch.trial
    play_ahead(scratch, cards, turns)
    if not trial.hands[trial.seat]:
        return WIN * (trial.seat == seat)
    describe_seats(trial, work)
    evaluate(critic, work)
    total = softmax(work, 100)
    return int(WIN * work.scores[seat] // total)
