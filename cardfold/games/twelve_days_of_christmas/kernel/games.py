"""Whole games of 12 Days of Christmas between bots, and what they play between humans' moves."""

from functools import partial

from cardfold.compiled.chance import Array, below, stir
from cardfold.compiled.dealing import Dealer, deal, dealer_for
from cardfold.compiled.guessing import look
from cardfold.compiled.hands import pack, size
from cardfold.compiled.jit import compiled, inner, pasted
from cardfold.compiled.matches import PlayOn
from cardfold.compiled.network import Workspace
from cardfold.compiled.observing import HUMAN
from cardfold.compiled.records import PerSeat, blank, boxed, copy
from cardfold.engine import Setup
from cardfold.games.twelve_days_of_christmas import GAME
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.kernel.combinations import list_moves
from cardfold.games.twelve_days_of_christmas.kernel.expert import Agent, agent, expert
from cardfold.games.twelve_days_of_christmas.kernel.greedy import greedy
from cardfold.games.twelve_days_of_christmas.kernel.inference import Beliefs
from cardfold.games.twelve_days_of_christmas.kernel.observation import (
    Memory,
    Observation,
    forget,
    observe,
    remember,
)
from cardfold.games.twelve_days_of_christmas.kernel.search import InfoSet, Scratch, search
from cardfold.games.twelve_days_of_christmas.kernel.state import (
    State,
    Trick,
    begin_round,
    make_move,
)

GREEDY, SEARCH, EXPERT = map(GAME.bots.index, ("greedy", "search", "expert"))
WHOLE_DECK = pack(DECK)


class Match:
    """One deal in play."""

    is_over: int
    deal: int
    points: PerSeat  # once it is over: less one for each card left
    turns: int  # that have been taken
    in_play: int  # the deck, less what has been played
    state: State
    memory: Memory


class Simulator:
    """What all the matches of a setup share."""

    dealer: Dealer
    draws: int
    agent: Agent
    info: InfoSet
    scratch: Scratch
    seen: Observation
    beliefs: Beliefs
    work: Workspace


def bots_for(seats: int) -> Simulator:
    """One that cannot deal."""
    sim = blank(Simulator)
    sim.agent = agent()
    return sim


def simulator_for(setup: Setup) -> Simulator:
    sim = bots_for(setup.seats)
    sim.dealer = dealer_for(setup, DECK, setup.options.hand_size)
    sim.draws = setup.options.draw_after_trick
    return sim


def player_for(setup: Setup) -> PlayOn:
    return partial(play_on, boxed(simulator_for(setup)))


@compiled
def play_quickly(
    sim: Simulator, match: Match, bots: Array, turns: Array, cards_left: Array
) -> None:
    """Whole games among `random` and `greedy`, in one match that stays in the nearest cache."""
    state = match.state
    for row in range(len(bots)):
        number, turn, won = sim.dealer.first_deal + row, 0, False
        set_up(match, sim, number)
        while not won:
            turn += 1
            won = make_move(state, quick_move(state, sim, bots[row, state.seat], number, turn))
        turns[row] = turn
        for seat in range(state.seats):
            cards_left[row, seat] = size(state.hands[seat])


@compiled
def play_on(sims: Array, matches: Array, bots: Array, rows: Array, number: int, tries: int) -> int:
    """Let the bots move in these matches, until a human is to or the game is over.

    With any `tries`, each first takes the next deal from `number` on, and again if no human gets
    to move in it. Return the next deal's number. `bots` has a row for each match, or one for all.
    """
    sim: Simulator = sims[0]
    for place in range(len(rows)):
        match, lineup = matches[rows[place]], bots[min(place, len(bots) - 1)]
        for _ in range(max(tries, 1)):
            if tries:
                set_up(match, sim, number)
                number += 1
            _play(match, sim, lineup)
            if not match.is_over:
                break
    return number


@inner
def set_up(match: Match, sim: Simulator, number: int) -> None:
    dealer, state = sim.dealer, match.state
    match.is_over, match.deal, match.turns, match.in_play = False, number, 0, WHOLE_DECK
    state.seats, state.draws = dealer.seats, sim.draws
    state.top, state.bottom = deal(dealer, number, state.hands, state.stock), dealer.pile_size
    begin_round(state, 0)
    forget(match.memory)


@pasted
def _play(match: Match, sim: Simulator, bots: Array) -> None:
    state, slowest = match.state, 0
    for seat in range(state.seats):
        slowest = max(slowest, bots[seat])
    while not match.is_over and bots[state.seat] != HUMAN:
        take_turn(match, _move(match, sim, bots[state.seat]), slowest >= EXPERT)


@inner
def quick_move(state: State, sim: Simulator, bot: int, number: int, turn: int) -> int:
    hand, moves = state.hands[state.seat], sim.scratch.moves
    if bot == GREEDY:
        return greedy(hand, state.trick, moves)
    generator = stir(stir(sim.dealer.bot_keys[state.seat], number), turn)
    return int(moves[below(generator, list_moves(hand, state.trick.lead, moves, True))[0]])


@inner
def take_turn(match: Match, cards: int, needs_memory: bool) -> None:
    if needs_memory:
        remember(match.memory, match.state, cards)
    match.turns += 1
    match.in_play -= cards
    match.is_over = make_move(match.state, cards)
    if match.is_over:
        for seat in range(match.state.seats):
            match.points[seat] = -size(match.state.hands[seat])


@pasted
def _move(match: Match, sim: Simulator, bot: int) -> int:
    state, turn = match.state, match.turns + 1
    if bot <= GREEDY:
        return quick_move(state, sim, bot, match.deal, turn)
    generator = stir(stir(sim.dealer.bot_keys[state.seat], match.deal), turn)
    _inform(sim.info, state, match.in_play)
    if bot == SEARCH:
        return search(sim.info, sim.scratch, generator)
    observe(sim.seen, state, match.memory, state.seat)
    return expert(sim.agent, sim.seen, sim.info, sim.scratch, sim.beliefs, sim.work, generator)


@inner
def _inform(info: InfoSet, state: State, in_play: int) -> None:
    """What the view of the seat to move would tell it."""
    look(info.known, state.seat, state.hands[: state.seats], state.bottom - state.top, in_play)
    info.draws = state.draws
    copy(info.trick, state.trick)


@compiled
def greedy_move(hand: int, trick: Trick, scratch: Scratch) -> int:
    return greedy(hand, trick, scratch.moves)
