"""Playing a table of 12 Days of Christmas to its end, from any turn."""

from collections.abc import Sequence

import numpy as np

from cardfold.compiled.chance import Array
from cardfold.compiled.hands import size
from cardfold.compiled.jit import compiled
from cardfold.compiled.records import blanks
from cardfold.compiled.resuming import ONLY_ROW, keys, own_simulator
from cardfold.engine import replace
from cardfold.engine.table import Table
from cardfold.games.twelve_days_of_christmas.kernel.games import SEARCH, Match, bots_for, play_on
from cardfold.games.twelve_days_of_christmas.kernel.reading import read_into
from cardfold.games.twelve_days_of_christmas.schema import Result


def play_out(table: Table, bots: Sequence[int]) -> Result:
    plain, setup, matches = table.state, table.setup, blanks(Match, 1)
    if max(bots) < SEARCH:  # the quick bots look no further back than this round
        plain = replace(plain, past_tricks=())
    read_into(matches, plain, setup.options.draw_after_trick)
    sims, left = own_simulator(bots_for, setup.seats), np.empty(setup.seats, np.int64)
    _set_chance(matches, sims, keys(setup.seed, setup.seats), setup.deal, table.turn)
    play_on(sims, matches, np.array([bots], np.uint8), ONLY_ROW, 0, 0)
    last_turn = _read_ending(matches, left)
    cards_left = left.tolist()
    return {
        "outcome": "won",
        "winners": [cards_left.index(0)],
        "rounds": (last_turn - 1) // setup.seats + 1,
        "cards_left": cards_left,
    }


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
