"""A match of 12 Days, move by move: the `Rules` of compiled/matches. A move is its card."""

import numpy as np

from cardfold.compiled.chance import Words, below
from cardfold.compiled.hands import VALUES, count, distinct, how_many, nth_value
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.lanes import lowest_bit, signed
from cardfold.compiled.matches.contract import (
    SEARCH,
    BaseEnding,
    BaseMatch,
    BaseSimulator,
    FigureBySeat,
)
from cardfold.compiled.network import Network, Workspace
from cardfold.compiled.records import blank
from cardfold.games.twelve_days.kernel import observation
from cardfold.games.twelve_days.kernel.expert import expert, policy
from cardfold.games.twelve_days.kernel.observation import NOT_LAID, Memory, remember
from cardfold.games.twelve_days.kernel.observation import Observation as Observation
from cardfold.games.twelve_days.kernel.search import Scratch, search
from cardfold.games.twelve_days.kernel.state import (
    TURNS,
    State,
    award_majorities,
    end_turn,
    score,
    worth,
)
from cardfold.games.twelve_days.kernel.styles import Styles, cheapest, styles_for
from cardfold.games.twelve_days.schema import DAYS
from cardfold.games.twelve_days.styles import GREEDY

VERSION = 1
ACTIONS = np.arange(2 * VALUES) % VALUES  # to give each card, and then to bid it


class Match(BaseMatch):
    state: State
    waiting: int  # a bit for each seat that has yet to lay a card in this turn
    memory: Memory


class Simulator(BaseSimulator):
    styles: Styles
    policy: Network
    scratch: Scratch
    seen: Observation
    work: Workspace


class Ending(BaseEnding):
    score: FigureBySeat
    gift_points: FigureBySeat
    majority_points: FigureBySeat
    gifts: FigureBySeat
    majorities: FigureBySeat


def simulator_for(seats: int) -> Simulator:
    sim = blank(Simulator)
    sim.styles, sim.policy = styles_for(seats), policy()
    return sim


@inner
def step(match: Match, card: int, remembers: bool) -> None:
    state = match.state
    state.laid[match.seat] = card
    waiting = match.waiting & match.waiting - 1
    if not waiting:
        if remembers:
            remember(match.memory, state)
        end_turn(state)
        waiting, match.turn, match.is_over = (1 << state.seats) - 1, state.turn, state.turn > TURNS
        if match.is_over:
            award_majorities(state)
    match.seat, match.waiting = lowest_bit(waiting), waiting


@inner
def points(match: Match, seat: int) -> int:
    return score(match.state, seat)


@inner
def sum_up(match: Match, ending: Ending) -> None:
    state, ending.rounds = match.state, DAYS
    for seat in range(state.seats):
        ending.score[seat] = score(state, seat)
        ending.gifts[seat], ending.gift_points[seat] = state.gifts[seat], worth(state.gifts[seat])
        held = state.majorities[seat]
        ending.majorities[seat], ending.majority_points[seat] = held, worth(held)


@inner
def random_move(match: Match, sim: Simulator, generator: Words) -> int:
    hand = match.state.hands[match.seat]
    return nth_value(hand, below(generator, how_many(distinct(hand)))[0])


@inner
def greedy_move(match: Match, sim: Simulator) -> int:
    state = match.state
    return cheapest(sim.styles, GREEDY, state.hands[match.seat], state.turn, state.on_offer)


@compiled
def think(match: Match, sim: Simulator, bot: int, generator: Words) -> int:
    if bot == SEARCH:
        return search(match.state, signed(match.seat), sim.scratch, sim.styles, generator)
    observe(match, signed(match.seat), sim.seen)
    return expert(sim.seen, sim.policy, sim.work, generator)


@compiled
def observe(match: Match, seat: int, seen: Observation) -> None:
    laid = NOT_LAID if match.waiting >> seat & 1 else match.state.laid[seat]
    observation.observe(seen, match.state, match.memory, seat, laid)


@inner
def allows(match: Match, action: int) -> bool:
    card = action - VALUES * (1 - match.state.turn % 2)
    return 0 <= card < VALUES and count(match.state.hands[match.seat], card) > 0


@inner
def mark_allowed(match: Match, mask: Array) -> None:
    hand, first = match.state.hands[match.seat], np.uint64(VALUES * (1 - match.state.turn % 2))
    for card in range(VALUES):
        mask[first + np.uint64(card)] = count(hand, card) > 0
