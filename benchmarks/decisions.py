"""random play with four seats on one core, beside OpenSpiel driven from Python"""

import random
from functools import partial

import pyspiel

from benchmarks.measure import in_turns, rate, show_ratio, simulation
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


def kernel(game: str) -> int:
    return int(play(simulation(game, 4), 0, GAMES).figures["moves"].sum())


def run() -> None:
    for game, peer in (("twelve_days", "goofspiel"), ("twelve_days_of_christmas", "dou_dizhu")):
        ours, theirs = partial(kernel, game), partial(open_spiel, peer)
        figures = in_turns(7, partial(rate, ours), partial(rate, theirs))
        show_ratio(f"{game} beside {peer}", figures[0], figures[1], "decisions/s")
