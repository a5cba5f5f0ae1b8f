"""A match of 12 Days of Christmas, move by move: the `Rules` of compiled/matches."""

import numpy as np

from cardfold.compiled.chance import Words, below
from cardfold.compiled.hands import ONE_OF_EACH, VALUES, lowest, pack, size
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.matches.contract import (
    SEARCH,
    BaseEnding,
    BaseMatch,
    BaseSimulator,
    FigureBySeat,
)
from cardfold.compiled.records import blank
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.kernel import observation
from cardfold.games.twelve_days_of_christmas.kernel.combinations import (
    KINDS,
    PASS,
    kind_of,
    list_moves,
)
from cardfold.games.twelve_days_of_christmas.kernel.expert import Agent, agent, expert
from cardfold.games.twelve_days_of_christmas.kernel.greedy import greedy
from cardfold.games.twelve_days_of_christmas.kernel.observation import Memory, remember
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation as Observation
from cardfold.games.twelve_days_of_christmas.kernel.search import Scratch, search
from cardfold.games.twelve_days_of_christmas.kernel.state import State, make_move
from cardfold.games.twelve_days_of_christmas.rules import combinations, follows

VERSION = 1
PLAYS = list(combinations(DECK))
ACTIONS = np.array([*map(pack, PLAYS), PASS])
WHOLE_DECK = pack(DECK)

_LEADS = [((low,), (low, low), (low, low + 1)) for low in range(VALUES)]  # one of each kind
_MAY_FOLLOW = [[[*(follows(p, lead) for p in PLAYS), True] for lead in row] for row in _LEADS]
FITS = np.array([*_MAY_FOLLOW, [ACTIONS != PASS] * KINDS])
"""By the lead's lowest card, its kind, and an action. The last row is the leader's."""


class Match(BaseMatch):
    state: State
    played: int  # all the cards that have been
    memory: Memory


class Simulator(BaseSimulator):
    agent: Agent
    scratch: Scratch


class Ending(BaseEnding):
    cards_left: FigureBySeat


def simulator_for(seats: int) -> Simulator:
    sim = blank(Simulator)
    sim.agent = agent()
    return sim


@inner
def step(match: Match, cards: int, remembers: bool) -> None:
    if remembers:
        remember(match.memory, match.state, cards)
    match.played += cards
    match.is_over = make_move(match.state, cards)
    match.seat, match.turn = match.state.seat, match.turn + 1


@inner
def points(match: Match, seat: int) -> int:
    return -size(match.state.hands[seat])


@inner
def sum_up(match: Match, ending: Ending) -> None:
    ending.rounds = (match.turn - 2) // match.state.seats + 1
    for seat in range(match.state.seats):
        ending.cards_left[seat] = size(match.state.hands[seat])


@inner
def random_move(match: Match, sim: Simulator, generator: Words) -> int:
    hand, lead, moves = match.state.hands[match.seat], match.state.trick.lead, sim.scratch.moves
    return int(moves[below(generator, list_moves(hand, lead, moves, True))[0]])


@inner
def greedy_move(match: Match, sim: Simulator) -> int:
    return greedy(match.state.hands[match.seat], match.state.trick, sim.scratch.moves)


@compiled
def think(match: Match, sim: Simulator, bot: int, generator: Words) -> int:
    unseen = WHOLE_DECK - match.played - match.state.hands[match.seat]
    if bot == SEARCH:
        return search(match.state, unseen, sim.scratch, generator)
    observe(match, match.state.seat, sim.agent.seen)
    return expert(sim.agent, match.state, unseen, sim.scratch, generator)


@compiled
def observe(match: Match, seat: int, seen: Observation) -> None:
    observation.observe(seen, match.state, match.memory, seat)


@inner
def allows(match: Match, action: int) -> bool:
    hand, lead = match.state.hands[match.seat], match.state.trick.lead
    return _holds(hand, ACTIONS[action]) & bool(FITS[lowest(lead), kind_of(lead), action])


@inner
def mark_allowed(match: Match, mask: Array) -> None:
    """Trying every action takes vectors and no branch, so it beats listing the legal ones."""
    hand, lead = match.state.hands[match.seat], match.state.trick.lead
    fits = FITS[lowest(lead), kind_of(lead)]
    for action in range(len(ACTIONS)):
        mask[action] = _holds(hand, ACTIONS[action]) & fits[action]


@inner
def _holds(hand: int, cards: int) -> bool:
    """Then no value has to borrow from the next when they are taken away."""
    return ((hand - cards) ^ hand ^ cards) & ONE_OF_EACH << 4 == 0
