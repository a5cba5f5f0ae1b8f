"""The kernel of 12 Days: between the plain rules and the compiled code."""

from functools import reduce

import numpy as np

from cardfold.compiled.guessing import read, words_of
from cardfold.compiled.hands import pack
from cardfold.compiled.kernel import Deals, Figures, Kernel, mask
from cardfold.compiled.matches import finished
from cardfold.compiled.network import Workspace
from cardfold.compiled.records import blank
from cardfold.compiled.warming import environment_of, warm_up_learned
from cardfold.engine import Generator, Json, Setup
from cardfold.games.twelve_days import GAME
from cardfold.games.twelve_days.imagining import last_reshuffled
from cardfold.games.twelve_days.kernel import environment, evaluation
from cardfold.games.twelve_days.kernel.expert import expert, policy
from cardfold.games.twelve_days.kernel.games import (
    EXPERT,
    GREEDY,
    WHOLE_DECK,
    Match,
    carries_over,
    play_quickly,
    player_for,
    simulator_for,
)
from cardfold.games.twelve_days.kernel.resuming import play_out
from cardfold.games.twelve_days.kernel.search import InfoSet, Scratch, search
from cardfold.games.twelve_days.kernel.skipping import Days
from cardfold.games.twelve_days.kernel.state import SUMS
from cardfold.games.twelve_days.kernel.styles import greedy, styles_for
from cardfold.games.twelve_days.rules import DAYS
from cardfold.games.twelve_days.schema import Bid, Give, Options


def play(deals: Deals) -> Figures:
    setup, bots = deals.setup, deals.lineups(known=EXPERT + 1)
    gifts, majorities = np.empty((2, *bots.shape), np.int32)
    if bots.max(initial=0) <= GREEDY:
        play_quickly(simulator_for(setup), blank(Match), bots, gifts, majorities)
    else:
        for rows, matches in finished(player_for(setup), Match, bots, setup.deal):
            gifts[rows] = matches["state"]["gifts"][:, : setup.seats]
            majorities[rows] = matches["state"]["majorities"][:, : setup.seats]
    gift_points, majority_points = SUMS[gifts].astype(np.int32), SUMS[majorities].astype(np.int32)
    score = gift_points + majority_points
    best = reduce(np.maximum, score.T)  # numpy is slow along a short axis
    return {
        "outcome": np.full(len(bots), list(GAME.outcomes).index("won")),
        "winners": np.sum([(column == best) << n for n, column in enumerate(score.T)], axis=0),
        "rounds": np.full(len(bots), DAYS),
        "score": score,
        "gift_points": gift_points,
        "majority_points": majority_points,
        "gifts": gifts,
        "majorities": majorities,
    }


def choose(bot: str, view: Json, generator: Generator) -> Give | Bid:
    state = view["state"]
    styles = styles_for(len(state["hand_sizes"]))
    if bot == "greedy":
        card = greedy(styles, pack(state["hand"]), view["turn"], mask(state["on_offer"]))
    elif bot == "search":
        card = search(_info_set(view), blank(Scratch), styles, words_of(generator))
    elif bot == "expert":
        card = expert(environment.observe(view), policy(), blank(Workspace), words_of(generator))
    else:
        raise ValueError(f"This kernel has no bot {bot}.")
    return Give(card) if state["phase"] == "give" else Bid(card)


def warm_up() -> None:
    setup = Setup(4, "", 0, Options(), None, GAME.version)
    Days(setup)
    play(Deals(setup, np.zeros((1, setup.seats), np.uint8)))
    greedy(styles_for(setup.seats), pack([0]), 1, 0)
    search(blank(InfoSet), blank(Scratch), styles_for(setup.seats), words_of(setup.chance("")))
    warm_up_learned(GAME, KERNEL, environment)


def _info_set(view: Json) -> InfoSet:
    state, info = view["state"], blank(InfoSet)
    info.carries_over, info.turn = carries_over(view["options"]["unwon_gift"]), view["turn"]
    info.on_offer, info.discards = mask(state["on_offer"]), pack(state["discards"])
    read(info.known, view, WHOLE_DECK - info.discards)
    if state["reshuffles"]:
        bids = [tuple(auction["bids"]) for auction in state["auctions"]]
        latest = last_reshuffled(state["stock_size"], state["discards"], bids)
        info.known.stock_within = pack(latest)
    for seat, gifts in enumerate(state["gifts"]):
        info.gifts[seat] = mask(gifts)
        # A card laid in this turn counts as held, so that the order of moves changes nothing.
        info.known.hand_sizes[seat] += seat not in view["to_move"]
    return info


KERNEL = Kernel(play, play_out, choose, Days, evaluation, environment_of(environment))
