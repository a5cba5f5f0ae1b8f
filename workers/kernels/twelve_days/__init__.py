"""The kernel of 12 Days: between the service's JSON and the compiled code."""

from collections.abc import Sequence

import numpy as np

from schemas.outcomes import OUTCOMES
from service.games.rules import Json, Move, Setup
from service.games.twelve_days import DAYS, DECK, HAND_SIZE
from workers.kernels.chance import key
from workers.kernels.dealing import dealer_for
from workers.kernels.guessing import read, words_of
from workers.kernels.hands import pack
from workers.kernels.kernel import Batch, Figures, common_figures, mask
from workers.kernels.records import blank
from workers.kernels.twelve_days.games import WHOLE_DECK, Game, play_games
from workers.kernels.twelve_days.search import Mind, Sight, search
from workers.kernels.twelve_days.styles import greedy, styles_for
from workers.kernels.twelve_days.table import SUMS

DISTRIBUTIONS = ()
SEAT_DISTRIBUTIONS = CSV_COLUMNS = ("score", "gift_points", "majority_points")


def play(batch: Batch) -> Figures:
    setup, bots = batch.setup, np.ascontiguousarray(batch.bots)
    game = blank(Game)
    game.dealer = dealer_for(setup, DECK, HAND_SIZE)
    game.reshuffle_key = key(setup.seed, "reshuffle")
    game.table.carries_over = _carries_over(setup.options)
    gifts, majorities = np.empty((2, *bots.shape), np.int32)
    play_games(game, styles_for(setup.seats), bots, gifts, majorities)
    gift_points, majority_points = SUMS[gifts].astype(np.int32), SUMS[majorities].astype(np.int32)
    score = gift_points + majority_points
    return {
        "outcome": np.full(len(bots), OUTCOMES.index("won")),
        "winners": (score == score.max(axis=1, keepdims=True)) @ (1 << np.arange(setup.seats)),
        "rounds": np.full(len(bots), DAYS),
        "score": score,
        "gift_points": gift_points,
        "majority_points": majority_points,
        "gifts": gifts,
        "majorities": majorities,
    }


def figures(result: Json) -> dict[str, int | list[int]]:
    return {
        **common_figures(result),
        "score": result["scores"],
        "gift_points": [sum(gifts) for gifts in result["gifts"]],
        "majority_points": [sum(values) for values in result["majorities"]],
        "gifts": [mask(gifts) for gifts in result["gifts"]],
        "majorities": [mask(values) for values in result["majorities"]],
    }


def choose(bot: str, view: Json, generator: Sequence[int]) -> Move:
    state = view["state"]
    styles = styles_for(len(state["hand_sizes"]))
    if bot == "greedy":
        card = greedy(styles, pack(state["hand"]), view["turn"], mask(state["on_offer"]))
    else:
        card = search(_sight(view), blank(Mind), styles, words_of(generator))
    return {"type": state["phase"], "card": card}


def warm_up() -> None:
    setup = Setup("twelve_days", 4, "", 0, {"unwon_gift": "discard"})
    play(Batch(setup, np.zeros((1, setup.seats), np.uint8)))
    greedy(styles_for(setup.seats), pack([0]), 1, 0)
    search(blank(Sight), blank(Mind), styles_for(setup.seats), words_of([0] * 4))


def _sight(view: Json) -> Sight:
    state, sight = view["state"], blank(Sight)
    sight.carries_over, sight.turn = _carries_over(view["options"]), view["turn"]
    sight.on_offer, sight.discards = mask(state["on_offer"]), pack(state["discards"])
    read(sight.known, view, WHOLE_DECK - sight.discards)
    if state["reshuffles"]:
        sight.known.stock_within = _last_reshuffled(state)
    for seat, gifts in enumerate(state["gifts"]):
        sight.gifts[seat] = mask(gifts)
        # A card laid in this turn counts as held, so that the order of moves changes nothing.
        sight.known.hand_sizes[seat] += seat not in view["to_move"]
    return sight


def _last_reshuffled(state: Json) -> int:
    """Go through the days again. Between them, stock and discards always have the same number."""
    outside_hands = state["stock_size"] + len(state["discards"])
    reshuffled, discards = 0, list[int]()
    for auction in state["auctions"]:
        if outside_hands - len(discards) < len(auction["bids"]):
            reshuffled, discards = pack(discards), []
        discards += auction["bids"]
    return reshuffled


def _carries_over(options: Json) -> bool:
    return bool(options["unwon_gift"] == "carry_over")
