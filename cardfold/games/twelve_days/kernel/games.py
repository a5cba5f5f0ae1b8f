"""Whole games of 12 Days between bots, and as much of a game as bots play between humans' moves."""

from functools import partial
from typing import Annotated

import numpy as np

from cardfold.compiled.chance import Array, Words, below, key, stir
from cardfold.compiled.dealing import Dealer, Key, deal, dealer_for
from cardfold.compiled.guessing import look
from cardfold.compiled.hands import distinct, how_many, nth_value, pack
from cardfold.compiled.jit import compiled, inner, pasted
from cardfold.compiled.matches import PlayOn
from cardfold.compiled.network import Network, Workspace
from cardfold.compiled.observing import HUMAN
from cardfold.compiled.records import MAX_SEATS, PerSeat, blank, boxed
from cardfold.engine import Setup
from cardfold.games.twelve_days import GAME
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.kernel.expert import expert, policy
from cardfold.games.twelve_days.kernel.observation import (
    NOT_LAID,
    Memory,
    Observation,
    forget,
    observe,
    remember,
)
from cardfold.games.twelve_days.kernel.search import InfoSet, Scratch, search
from cardfold.games.twelve_days.kernel.state import TURNS, State, award_majorities, end_turn, score
from cardfold.games.twelve_days.kernel.styles import GREEDY as GREEDY_STYLE
from cardfold.games.twelve_days.kernel.styles import Styles, cheapest, styles_for
from cardfold.games.twelve_days.rules import HAND_SIZE

GREEDY, SEARCH, EXPERT = map(GAME.bots.index, ("greedy", "search", "expert"))
WHOLE_DECK = pack(DECK)


class Match:
    """One deal in play."""

    seat: int  # the next to lay a card in this turn
    is_over: int
    deal: int
    points: PerSeat  # once it is over
    state: State
    memory: Memory
    bot_keys: Annotated[Array, np.uint64, (MAX_SEATS, 4)]  # stirred with the deal


class Simulator:
    """What all the matches of a setup share."""

    dealer: Dealer
    carries_over: int
    reshuffle_key: Key
    styles: Styles
    policy: Network
    info: InfoSet
    scratch: Scratch
    seen: Observation
    work: Workspace


def carries_over(unwon_gift: str) -> bool:
    return unwon_gift == "carry_over"


def bots_for(seats: int) -> Simulator:
    """One that cannot deal."""
    sim = blank(Simulator)
    sim.styles, sim.policy = styles_for(seats), policy()
    return sim


def simulator_for(setup: Setup) -> Simulator:
    sim = bots_for(setup.seats)
    sim.dealer = dealer_for(setup, DECK, HAND_SIZE)
    sim.carries_over = carries_over(setup.options.unwon_gift)
    sim.reshuffle_key = key(setup.seed, "reshuffle")
    return sim


def player_for(setup: Setup) -> PlayOn:
    return partial(play_on, boxed(simulator_for(setup)))


@compiled
def play_quickly(
    sim: Simulator, match: Match, bots: Array, gifts: Array, majorities: Array
) -> None:
    """Whole games among `random` and `greedy`, in one match that stays in the nearest cache."""
    state = match.state
    for row in range(len(bots)):
        set_up(match, sim, sim.dealer.first_deal + row)
        while state.turn <= TURNS:
            turn, on_offer = state.turn, state.on_offer  # read once, so that the seats share work
            for seat in range(state.seats):
                state.laid[seat] = quick_move(match, sim, bots[row, seat], seat, turn, on_offer)
            end_turn(state)
        award_majorities(state)
        for seat in range(state.seats):
            gifts[row, seat], majorities[row, seat] = state.gifts[seat], state.majorities[seat]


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
    match.seat, match.is_over, match.deal = 0, False, number
    state.seats, state.carries_over = dealer.seats, sim.carries_over
    state.turn, state.on_offer = 1, 1 << 1
    state.top, state.bottom = deal(dealer, number, state.hands, state.stock), dealer.pile_size
    state.discards = state.reshuffles = 0
    forget(match.memory)
    _store(state.reshuffle_key, stir(sim.reshuffle_key, number))
    for seat in range(state.seats):
        state.gifts[seat] = 0
        _store(match.bot_keys[seat], stir(dealer.bot_keys[seat], number))


@inner
def _store(key: Array, words: Words) -> None:
    key[0], key[1], key[2], key[3] = words


@pasted
def _play(match: Match, sim: Simulator, bots: Array) -> None:
    state, slowest = match.state, 0
    for seat in range(state.seats):
        slowest = max(slowest, bots[seat])
    needs_memory = slowest >= EXPERT
    while not match.is_over:
        seat = match.seat
        while seat < state.seats and bots[seat] != HUMAN:
            state.laid[seat] = _move(match, sim, bots[seat], seat)
            seat += 1
        match.seat = seat
        if seat < state.seats:
            break
        close_turn(match, needs_memory)


@inner
def quick_move(match: Match, sim: Simulator, bot: int, seat: int, turn: int, on_offer: int) -> int:
    hand = match.state.hands[seat]
    if bot == GREEDY:
        return cheapest(sim.styles, GREEDY_STYLE, hand, turn, on_offer)
    position, _ = below(stir(match.bot_keys[seat], turn), how_many(distinct(hand)))
    return nth_value(hand, position)


@inner
def close_turn(match: Match, needs_memory: bool) -> None:
    """Once every seat has laid its card."""
    state = match.state
    if needs_memory:
        remember(match.memory, state)
    end_turn(state)
    match.seat, match.is_over = 0, state.turn > TURNS
    if match.is_over:
        award_majorities(state)
        for seat in range(state.seats):
            match.points[seat] = score(state, seat)


@pasted
def _move(match: Match, sim: Simulator, bot: int, seat: int) -> int:
    state = match.state
    if bot <= GREEDY:
        return quick_move(match, sim, bot, seat, state.turn, state.on_offer)
    generator = stir(match.bot_keys[seat], state.turn)
    if bot == SEARCH:
        inform(sim.info, state, seat)
        return search(sim.info, sim.scratch, sim.styles, generator)
    observe(sim.seen, state, match.memory, seat, NOT_LAID)
    return expert(sim.seen, sim.policy, sim.work, generator)


@inner
def inform(info: InfoSet, state: State, seat: int) -> None:
    """What the seat's view in the API would tell it."""
    in_play = WHOLE_DECK - state.discards
    look(info.known, seat, state.hands[: state.seats], state.bottom - state.top, in_play)
    if state.reshuffles:
        info.known.stock_within = state.reshuffled
    info.carries_over, info.turn = state.carries_over, state.turn
    info.on_offer, info.discards = state.on_offer, state.discards
    for other in range(state.seats):
        info.gifts[other] = state.gifts[other]
