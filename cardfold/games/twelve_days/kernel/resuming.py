"""Playing a table of 12 Days to its end, from any point of a turn."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from cardfold.compiled.chance import Array, stir
from cardfold.compiled.hands import VALUES
from cardfold.compiled.jit import compiled
from cardfold.compiled.observing import HUMAN
from cardfold.compiled.records import blanks
from cardfold.compiled.resuming import ONLY_ROW, keys, own_simulator
from cardfold.engine.table import Table
from cardfold.games.cards import Cards
from cardfold.games.twelve_days.kernel.games import Match, bots_for, play_on
from cardfold.games.twelve_days.kernel.reading import read_into
from cardfold.games.twelve_days.rules import result_of
from cardfold.games.twelve_days.schema import Result


def play_out(table: Table, bots: Sequence[int]) -> Result:
    plain, setup, matches = table.state, table.setup, blanks(Match, 1)
    read_into(matches, plain, setup.options.unwon_gift)
    _set_chance(matches, keys(setup.seed, setup.seats, "reshuffle"), setup.deal)
    lineup, won = np.array([bots], np.uint8), np.empty((2, setup.seats), np.int64)
    play = partial(play_on, own_simulator(bots_for, setup.seats), matches, lineup, ONLY_ROW, 0, 0)
    for seat, card in enumerate(plain.laid):
        if card is not None:  # play stops at a human, so that this card can be put in
            lineup[0, seat] = HUMAN
            play()
            _lay(matches, card)
            lineup[0, seat] = bots[seat]
    play()
    _read_winnings(matches, won)
    gifts_won, majorities = (tuple(map(_values, row)) for row in won.tolist())
    return result_of(gifts_won, majorities, plain.days)


@cache
def _values(bits: int) -> Cards:
    return tuple(value for value in range(VALUES) if bits >> value & 1)


@compiled
def _set_chance(matches: Array, keys: Array, deal: int) -> None:
    match = matches[0]
    match.deal = deal
    for word in range(4):
        match.state.reshuffle_key[word] = stir(keys[-1], deal)[word]
        for seat in range(match.state.seats):
            match.bot_keys[seat, word] = stir(keys[seat], deal)[word]


@compiled
def _lay(matches: Array, card: int) -> None:
    match = matches[0]
    match.state.laid[match.seat] = card
    match.seat += 1


@compiled
def _read_winnings(matches: Array, won: Array) -> None:
    state = matches[0].state
    for seat in range(state.seats):
        won[0, seat], won[1, seat] = state.gifts[seat], state.majorities[seat]
