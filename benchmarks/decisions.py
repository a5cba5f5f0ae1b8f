"""random play with four seats on one core, beside OpenSpiel driven from Python"""

import random
from functools import partial

import numpy as np
import pyspiel

from benchmarks.measure import in_turns, rate, show_ratio, simulation
from cardfold.compiled.kernel import Deals
from cardfold.games.twelve_days_of_christmas import GAME as CHRISTMAS
from cardfold.games.twelve_days_of_christmas.kernel import decisions as count_decisions
from cardfold.simulation.chunks import play

GAMES = 200_000
PEER_DECISIONS = 150_000


def open_spiel(name: str) -> int:
    """Only players' decisions count, there as here: dealing is part of the cost."""
    game, rng, decisions = pyspiel.load_game(name), random.Random(1), 0
    seats = range(game.num_players())
    while decisions < PEER_DECISIONS:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_simultaneous_node():
                state.apply_actions([rng.choice(state.legal_actions(seat)) for seat in seats])
                decisions += len(seats)
            else:  # all chance in these two games is uniform
                decisions += not state.is_chance_node()
                state.apply_action(rng.choice(state.legal_actions()))
    return decisions


def kernel(game: str, decisions: int) -> int:
    play(simulation(game, 4), 0, GAMES)
    return decisions


def run() -> None:
    setup = CHRISTMAS.set_up(simulation(CHRISTMAS.id, 4), 0)
    counted = count_decisions(Deals(setup, np.zeros((GAMES, 4), np.uint8)))
    for game, decisions, peer in (
        ("twelve_days", GAMES * 12 * 2 * 4, "goofspiel"),
        (CHRISTMAS.id, counted, "dou_dizhu"),
    ):
        ours, theirs = partial(kernel, game, decisions), partial(open_spiel, peer)
        figures = in_turns(7, partial(rate, ours), partial(rate, theirs))
        show_ratio(f"{game} beside {peer}", figures[0], figures[1], "decisions/s")
