"""Playing a table of 12 Days of Christmas to its end, from any turn."""

from collections.abc import Sequence

import numpy as np

from cardfold.compiled.chance import Array
from cardfold.compiled.hands import size
from cardfold.compiled.jit import compiled
from cardfold.compiled.records import blanks
from cardfold.compiled.resuming import ONLY_ROW, keys, numbers, packed
from cardfold.engine.table import Table
from cardfold.games.twelve_days_of_christmas.kernel.expert import agent
from cardfold.games.twelve_days_of_christmas.kernel.games import (
    SEARCH,
    WHOLE_DECK,
    Match,
    Simulator,
    play_on,
    take_turn,
)
from cardfold.games.twelve_days_of_christmas.kernel.observation import forget
from cardfold.games.twelve_days_of_christmas.kernel.state import begin_round
from cardfold.games.twelve_days_of_christmas.schema import Result


def play_out(table: Table, bots: Sequence[int]) -> Result:
    plain, setup, matches = table.state, table.setup, blanks(Match, 1)
    recalled = plain.past_tricks if max(bots) >= SEARCH else ()  # the others look no further back
    turns = [turn for trick in (*recalled, plain.trick) for turn in trick]
    moves, hands = numbers([packed(t.cards) for t in turns]), numbers([*map(packed, plain.hands)])
    _play_again(matches, setup.seats, turns[0].seat if turns else plain.leader, moves)
    _set_cards(matches, hands, numbers(plain.stock), setup.options.draw_after_trick)
    sims, left = blanks(Simulator, 1), np.empty(setup.seats, np.int64)
    _set_chance(matches, sims, keys(setup.seed, setup.seats), setup.deal, table.turn)
    play_on(sims[0], agent(), matches, np.array([bots], np.uint8), ONLY_ROW, 0, 0)
    last_turn = _read_ending(matches, left)
    cards_left = left.tolist()
    return {
        "outcome": "won",
        "winners": [cards_left.index(0)],
        "rounds": (last_turn - 1) // setup.seats + 1,
        "cards_left": cards_left,
    }


@compiled
def _play_again(matches: Array, seats: int, leader: int, moves: Array) -> None:
    """For the trick and the memory. Each seat plays from a whole deck, and nobody draws."""
    match, state = matches[0], matches[0].state
    state.seats, match.in_play = seats, WHOLE_DECK
    for seat in range(state.seats):
        state.hands[seat] = WHOLE_DECK
    forget(match.memory)
    begin_round(state, leader)
    for cards in moves:
        take_turn(match, cards, True)


@compiled
def _set_cards(matches: Array, hands: Array, stock: Array, draws: bool) -> None:
    state = matches[0].state
    for seat in range(state.seats):
        state.hands[seat] = hands[seat]
    state.bottom, state.draws = len(stock), draws
    for place in range(len(stock)):
        state.stock[place] = stock[place]


@compiled
def _set_chance(matches: Array, sims: Array, keys: Array, deal: int, turn: int) -> None:
    matches[0].deal, matches[0].turns = deal, turn - 1
    for seat in range(len(keys)):
        for word in range(4):
            sims[0].dealer.bot_keys[seat, word] = keys[seat, word]


@compiled
def _read_ending(matches: Array, cards_left: Array) -> int:
    """Returns the last turn."""
    for seat in range(len(cards_left)):
        cards_left[seat] = size(matches[0].state.hands[seat])
    return int(matches[0].turns)
