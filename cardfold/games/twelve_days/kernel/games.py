"""Whole games of 12 Days between bots."""

from typing import Annotated

import numpy as np

from cardfold.compiled.chance import Array, Words, below, stir
from cardfold.compiled.dealing import Dealer, Key, deal
from cardfold.compiled.guessing import look
from cardfold.compiled.hands import distinct, how_many, nth_value, pack
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.records import MAX_SEATS
from cardfold.games.twelve_days import GAME
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.kernel.search import InfoSet, Scratch, search
from cardfold.games.twelve_days.kernel.state import TURNS, State, award_majorities, end_turn
from cardfold.games.twelve_days.kernel.styles import Styles, greedy

RANDOM, GREEDY, SEARCH = map(GAME.bots.index, ("random", "greedy", "search"))
WHOLE_DECK = pack(DECK)


class Simulator:
    dealer: Dealer
    reshuffle_key: Key
    bot_keys: Annotated[Array, np.uint64, (MAX_SEATS, 4)]  # stirred with the deal
    state: State
    info: InfoSet
    scratch: Scratch


@compiled
def play_games(
    sim: Simulator, styles: Styles, bots: Array, gifts: Array, majorities: Array
) -> None:
    state = sim.state
    for row in range(len(bots)):
        _set_up(sim, sim.dealer.first_deal + row)
        while state.turn <= TURNS:
            for seat in range(state.seats):
                state.laid[seat] = _move(sim, styles, bots[row, seat], seat)
            end_turn(state)
        award_majorities(state)
        for seat in range(state.seats):
            gifts[row, seat], majorities[row, seat] = state.gifts[seat], state.majorities[seat]


@inner
def _set_up(sim: Simulator, number: int) -> None:
    dealer, state = sim.dealer, sim.state
    state.seats, state.turn, state.on_offer = dealer.seats, 1, 1 << 1
    state.top, state.bottom = deal(dealer, number, state.hands, state.stock), dealer.pile_size
    state.discards = state.reshuffles = 0
    _store(state.reshuffle_key, stir(sim.reshuffle_key, number))
    for seat in range(state.seats):
        state.gifts[seat] = 0
        _store(sim.bot_keys[seat], stir(dealer.bot_keys[seat], number))


@inner
def _store(key: Array, words: Words) -> None:
    key[0], key[1], key[2], key[3] = words


@inner
def _move(sim: Simulator, styles: Styles, bot: int, seat: int) -> int:
    state = sim.state
    hand = state.hands[seat]
    if bot == GREEDY:
        return greedy(styles, hand, state.turn, state.on_offer)
    if bot == RANDOM:
        position, _ = below(stir(sim.bot_keys[seat], state.turn), how_many(distinct(hand)))
        return nth_value(hand, position)
    _look(sim.info, state, seat)
    return search(sim.info, sim.scratch, styles, stir(sim.bot_keys[seat], state.turn))


@inner
def _look(info: InfoSet, state: State, seat: int) -> None:
    """What the seat's view in the API would tell it."""
    in_play = WHOLE_DECK - state.discards
    look(info.known, seat, state.hands[: state.seats], state.bottom - state.top, in_play)
    if state.reshuffles:
        info.known.stock_within = state.reshuffled
    info.carries_over, info.turn = state.carries_over, state.turn
    info.on_offer, info.discards = state.on_offer, state.discards
    for other in range(state.seats):
        info.gifts[other] = state.gifts[other]
