"""The kernel of 12 Days of Christmas: between the plain rules and the compiled code."""

import numpy as np

from cardfold.compiled.chance import Array
from cardfold.compiled.guessing import read, words_of
from cardfold.compiled.hands import VALUES, pack, unpack
from cardfold.compiled.kernel import Deals, Figures, Kernel
from cardfold.compiled.matches import finished
from cardfold.compiled.network import Workspace
from cardfold.compiled.records import blank
from cardfold.compiled.warming import environment_of, warm_up_learned
from cardfold.engine import Generator, Json, Setup
from cardfold.games.twelve_days_of_christmas import GAME
from cardfold.games.twelve_days_of_christmas.kernel import environment, evaluation
from cardfold.games.twelve_days_of_christmas.kernel.expert import agent, expert
from cardfold.games.twelve_days_of_christmas.kernel.games import (
    EXPERT,
    GREEDY,
    WHOLE_DECK,
    Match,
    greedy_move,
    play_quickly,
    player_for,
    simulator_for,
)
from cardfold.games.twelve_days_of_christmas.kernel.inference import Beliefs
from cardfold.games.twelve_days_of_christmas.kernel.resuming import play_out
from cardfold.games.twelve_days_of_christmas.kernel.search import InfoSet, Scratch, search
from cardfold.games.twelve_days_of_christmas.kernel.skipping import Tricks
from cardfold.games.twelve_days_of_christmas.kernel.state import Trick
from cardfold.games.twelve_days_of_christmas.schema import Options, Pass, Play


def play(deals: Deals) -> Figures:
    turns, cards_left = _play(deals)
    return {
        "outcome": np.full(len(turns), list(GAME.outcomes).index("won")),
        "winners": (cards_left == 0) @ (1 << np.arange(deals.setup.seats)),
        "rounds": (turns - 1) // deals.setup.seats + 1,
        "cards_left": cards_left,
    }


def decisions(deals: Deals) -> int:
    """How many moves these games have in all, forced passes included."""
    return int(_play(deals)[0].sum())


def _play(deals: Deals) -> tuple[Array, Array]:
    """Each game's number of turns, and the cards that each seat has left."""
    setup, bots = deals.setup, deals.lineups(known=EXPERT + 1)
    turns, cards_left = np.empty(len(bots), np.int32), np.empty(bots.shape, np.int32)
    if bots.max(initial=0) <= GREEDY:
        play_quickly(simulator_for(setup), blank(Match), bots, turns, cards_left)
    else:
        for rows, matches in finished(player_for(setup), Match, bots, setup.deal):
            turns[rows], cards_left[rows] = matches["turns"], -matches["points"][:, : setup.seats]
    return turns, cards_left


def choose(bot: str, view: Json, generator: Generator) -> Play | Pass:
    if bot == "greedy":
        cards = greedy_move(pack(view["state"]["hand"]), _trick(view["state"]), blank(Scratch))
    elif bot == "search":
        cards = search(_info_set(view), blank(Scratch), words_of(generator))
    elif bot == "expert":
        seen, info = environment.observe(view), _info_set(view)
        room = blank(Scratch), blank(Beliefs), blank(Workspace)
        cards = expert(agent(), seen, info, *room, words_of(generator))
    else:
        raise ValueError(f"This kernel has no bot {bot}.")
    return Play(tuple(unpack(cards))) if cards else Pass()


def warm_up() -> None:
    setup = Setup(3, "", 0, Options(hand_size=1), None, GAME.version)
    Tricks(setup)
    play(Deals(setup, np.zeros((1, setup.seats), np.uint8)))
    greedy_move(0, blank(Trick), blank(Scratch))
    search(blank(InfoSet), blank(Scratch), words_of(setup.chance("")))
    warm_up_learned(GAME, KERNEL, environment)


def _info_set(view: Json) -> InfoSet:
    state, info = view["state"], blank(InfoSet)
    plays = [play for trick in (*state["past_tricks"], state["trick"]) for play in trick]
    read(info.known, view, WHOLE_DECK - sum(pack(play["cards"]) for play in plays))
    info.draws, info.trick = view["options"]["draw_after_trick"], _trick(state)
    return info


def _trick(state: Json) -> Trick:
    trick, plays = blank(Trick), [play for play in state["trick"] if play["cards"]]
    trick.to_come, trick.lowest = len(state["hand_sizes"]) - len(state["trick"]), VALUES
    if plays:
        best = min(plays, key=lambda play: play["cards"][0])
        trick.lead = pack(plays[0]["cards"])
        trick.lowest, trick.winner = best["cards"][0], best["seat"]
    return trick


KERNEL = Kernel(play, play_out, choose, Tricks, evaluation, environment_of(environment))
